#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# madlab fuzz and madlab corpus, on a client with planted faults and on real tools.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"
PATH=$BUILD_DIR/tests/fuzz:$PATH

faults_in() {
	grep -ohP "^said: 'planted fault \K\d+" "$@" | sort -nu | xargs
}

# change_case CHANGE... writes a case to the standard output.
change_case() {
	echo changes:
	printf '  - %s\n' "$@"
}

replay_all() {
	local case

	for case in found/*.case; do
		exits 3 madlab fuzz --replay "$case" --timeout 1 -- faulty-client 2>replay.log &&
			grep -q "planted fault $(grep -ohP 'fault \K\d+' "${case%.case}.log" | sed -n 1p)$" replay.log ||
			return
	done
}

# A script's background job ignores SIGINT, which a campaign must still see.
background madlab fuzz -o found -j2 --timeout 1.5 -- faulty-client
campaign=$!
# The search is random. The last fault can take 50,000 runs, which is minutes under a sanitizer.
for _ in {1..8}; do
	eventually '(($(ls found/*.case | wc -l) >= 12))' && break
done
kill -INT "$campaign"
check 'Ctrl-C ends a campaign with findings' 'exits 3 wait $campaign; cat "$scratch/background.log"' \
	'runs in .* 11 crashes, 1 hang, \d+ duplicates'
check 'each planted crash is found once' 'faults_in found/crash*.case; ls found/*.case | wc -l' \
	'^1 2 3 4 5 6 7 8 10 11 12\n12\n'
check 'a retry loop is a hang' 'cat found/hang-*.case' 'reply 6 onwards, MAD.Status = 1\nfailure: .hang \(spinning\)'
check 'a case names its one field' 'cat $(grep -l "fault 1.$" found/*.case)' \
	'changes:\n  - reply 2, PortInfo.NeighborMTU = 7\nfailure: .(SIG)?SEGV'
check 'a fault of two fields is shrunk to those' 'grep reply $(grep -l "fault 12" found/*.case) | sort' \
	'^[^\n]*LinkDownedCounter = 255\n[^\n]*SymbolErrorCounter = 65535\n$'
check 'the capture holds the changed reply' \
	'tshark -r "$(grep -l "fault 1.$" found/*.case | sed s/case$/pcap/)" -T fields -e infiniband.portinfo.neighbormtu' \
	'0x07'
check 'the capture of a hang stays small' '(($(stat -c %s found/hang-*.pcap) < 2000000))'
check 'every case replays' replay_all
check 'nothing is left in the runtime folder' 'test -d found && ! ls "$scratch"/madlab-*/*'

cp "$SOURCE_DIR/tests/released/files/crash.case" found/crash-01.case
rm "$(grep -l 'fault 3.$' found/crash-????????.case)"
check 'a second campaign saves no finding again, whatever its name' \
	'exits 3 madlab fuzz -o found --runs 200 -j1 -- faulty-client && ls found/*.case | wc -l' \
	'known: found/crash-01.case.*\(12 known before\).*\n12\n'

# A campaign runs its folder's bases first. These reach fault 12 only in the answer to a second retry.
mkdir -p retried/state
change_case 'reply '{6,7}', MAD.Status = 1' >retried/state/02.base
change_case 'reply '{6,7}', MAD.Status = 1' 'reply 8, PortCounters.SymbolErrorCounter = 65535' \
	'reply 8, PortCounters.LinkDownedCounter = 255' >retried/state/04.base
check 'a fault found in a retry is shrunk to the first reply' \
	'exits 3 madlab fuzz -o retried --runs 1 -j1 -- faulty-client >/dev/null && grep reply $(grep -l "fault 12" retried/*.case)' \
	'^  - reply 6, PortCounters.SymbolErrorCounter = 65535\n  - reply 6, PortCounters.LinkDownedCounter = 255\n$'

change_case 'reply 1, PortInfo.NeighborMTU = 7' >mtu.case
check 'a change reaches a real tool' 'madlab fuzz --replay mtu.case -- smpquery -D portinfo 0 1' \
	'NeighborMTU:\.+\?\(7\).*not reproduced'
check 'a change that misses is a failure' 'exits 1 madlab fuzz --replay mtu.case -- smpquery -D nodeinfo 0' \
	'no reply 1 with PortInfo.NeighborMTU'

change_case 'reply 2, PortInfo.LID = 4000' >lost.case
check 'a lost request costs no real timeout' \
	'madlab fuzz --replay lost.case --timeout 2 -- faulty-client' 'no reply.*exited with status 1'

change_case 'reply 2, PortInfo.NeighborMTU = 7' >crash.case
check "a script's child counts" \
	'exits 3 madlab fuzz --replay crash.case -- bash -c "faulty-client; true"' 'reproduced: SIGSEGV|SEGV'
if is_sanitizer_build; then
	skip 'a case replays under gdb' 'gdb cannot load a sanitizer'
elif gdb -batch -ex run true 2>&1 | grep -q 'exited normally'; then
	check 'a case replays under gdb, twice' \
		'madlab fuzz --replay crash.case -- gdb -batch -ex run -ex run faulty-client' \
		'received signal SIGSEGV.*received signal SIGSEGV'
else
	skip 'a case replays under gdb' 'gdb cannot run programs here'
fi

check 'a Set in one run is gone in the next' \
	'madlab fuzz -o fresh --runs 12 -j2 -- sh -c "ibstat | grep -q \"Base lid: 1$\" || kill -SEGV \$\$; ibportstate -D 0 1 lid 99"' \
	'0 crashes'
check 'the case remembers its fabric' \
	'exits 3 madlab fuzz -o own -f fat-tree:hosts=4 --runs 100 -j1 -- faulty-client && cat own/crash-*.case &&
	exits 3 madlab fuzz --replay own -- faulty-client' "fabric: 'fat-tree:hosts=4'"

if [[ -x $BUILD_DIR/tests/fuzz/overrun-client ]]; then
	check "AddressSanitizer's report is a finding" \
		'exits 3 madlab fuzz -o asan --runs 120 -j1 -- overrun-client && cat asan/*.case asan/*.log' \
		'NodeInfo.NodeType = .*global-buffer-overflow.*overrun_client.c:\d+'
	check 'and is one finding, whatever the value' 'ls asan/crash*.case | wc -l' '^1\n'
else
	skip "AddressSanitizer's report is a finding" 'no AddressSanitizer for a single program'
fi

check 'a program that sends nothing is refused' 'exits 1 madlab fuzz -o none -- true' 'gets no replies'
check 'a missing program is named' 'exits 1 madlab fuzz -o none -- no-such-tool' \
	'^madlab: no-such-tool: command not found\n$'
check 'a program that always fails is refused' 'exits 1 madlab fuzz -o none -- sh -c "kill -ABRT \$\$"' \
	'fails even on a healthy fabric'
check 'a program that never ends is refused' 'exits 1 madlab fuzz -o none --timeout 0.2 -- sleep 100' \
	'does not end within 0.2 s'
check 'wrong usage' 'exits 2 madlab fuzz -- true && exits 2 madlab fuzz -o none --time x -- true && [[ ! -e none ]]'
change_case 'reply one, PortInfo.LMC = 1' >bad.case
check 'a bad case names its line' 'exits 1 madlab fuzz --replay bad.case -- true' 'bad.case:2: a change reads like'

cat >mine.yaml <<'END'
- attribute: Fan
  class: Mlnx
  id: 0x7001
  size: 4
  source: a test
  fields:
    - {name: Speed, at: 0, bits: 16, default: 0x1234}
END
check 'corpus writes seeds and a dictionary' 'madlab corpus seeds && ls seeds' \
	'(?=.*Subn-PortInfo-1.mad)(?=.*SubnAdm-NodeRecord-2.mad)(?=.*CM-ConnectRequest-2.mad)(?=.*mad.dict)'
check "a user's attribute gets a seed" \
	'madlab corpus --schema mine.yaml mine && od -An -tx1 -j32 -N2 mine/Mlnx-Fan-1.mad' '12 34'
