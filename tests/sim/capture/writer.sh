#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The capture, when its file, its reader, its programs or its writer misbehave.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

# Its discovery is larger than the queue and a pipe together.
large=fat-tree:hosts=600

count() {
	madlab dissect -e frame.number "$@" | wc -l
}

# writer_of FILE prints the id of the process that has FILE as its descriptor 0.
writer_of() {
	# find fails whenever some process ends meanwhile.
	grep -oP '^/proc/\K\d+' < <(find /proc/[0-9]*/fd/0 -lname "$PWD/$1" 2>/dev/null)
}

madlab run -f $large --capture whole.pcap -- ibnetdiscover >whole.topo
whole=$(count whole.pcap)

madlab up f --capture first.pcap
check 'the file is complete when a program has exited' \
	'for i in {1..20}; do madlab run --in f -- smpquery nodeinfo 1 >/dev/null; (($(stat -c %s first.pcap) == 24 + i * 644)) || break; done; echo $i' '^20\n'
check 'a later file of the same name is left alone, and so is a link' \
	'mv first.pcap moved.pcap && echo notes >notes && ln -s notes first.pcap &&
	 madlab run --in f -- smpquery nodeinfo 1 >/dev/null && madlab down f && cat notes && count moved.pcap' '^notes\n42\n$'
check 'down ends the writer' 'test -s moved.pcap && eventually "! writer_of moved.pcap"'

# The readers below would wait for ever for a madlab that cannot capture.
((whole)) || exit 2
mkfifo live
check 'up writes to a pipe' \
	'{ cat live >seen.pcap & } && madlab up f -f $large --capture live && madlab run --in f -- ibnetdiscover >/dev/null &&
	 madlab down f && wait $! && count seen.pcap' "^$whole\n"
check 'programs go on when the reader exits' \
	'{ head -c 100 live >/dev/null & } && exits 125 madlab run -f $large --capture live -- ibnetdiscover >on.topo &&
	 diff <(grep -v "^#" on.topo) <(grep -v "^#" whole.topo)' 'incomplete: Broken pipe'
check 'under record too' \
	'{ head -c 100 live >/dev/null & } && exits 1 madlab run -f $large -- madlab record -w live -- ibnetdiscover >on.topo &&
	 diff <(grep -v "^#" on.topo) <(grep -v "^#" whole.topo)' 'incomplete: Broken pipe'
check 'programs go on when the writer is killed' \
	'madlab up f -f $large --capture killed.pcap && kill -9 $(writer_of killed.pcap) &&
	 madlab run --in f -- ibnetdiscover >/dev/null && exits 1 madlab down f' 'writer was killed'
check 'the writer heeds SIGTERM' \
	'madlab up f --capture term.pcap && kill $(writer_of term.pcap) && eventually "! writer_of term.pcap" &&
	 exits 1 madlab down f' 'writer was killed'
check 'a file that cannot grow ends with a whole record' \
	'madlab up f --capture small.pcap && prlimit --fsize=10240 --pid $(writer_of small.pcap) &&
	 madlab run --in f -- ibnetdiscover >/dev/null && exits 1 madlab down f && count small.pcap' 'File too large\n31\n$'

check 'the capture outlasts a run that is killed' \
	'! madlab run -f $large --capture cut.pcap -- sh -c "ibnetdiscover >/dev/null; kill -9 \$PPID" &&
	 eventually "! writer_of cut.pcap" && count cut.pcap' "(^|\n)$whole\n"
check 'record follows a daemon to its end' \
	'madlab up f && madlab run --in f -- madlab record -w late.pcap -- sh -c "(read -r _ <live; smpquery nodeinfo 1) >/dev/null 2>&1 &" &&
	 echo >live && eventually "! writer_of late.pcap" && madlab down f && count late.pcap' '^2\n'

# Stops and kills programs in the middle of their MADs, and asks a question each time.
disturb() {
	for _ in {1..10}; do
		background madlab run --in f -- ibnetdiscover
		sleep 0.01
		kill -STOP $! 2>/dev/null
		madlab run --in f -- smpquery nodedesc 1 >/dev/null || return
		stop_background
	done
}

check 'stopped and killed programs harm nobody' \
	'madlab up f -f fat-tree:hosts=2000 --capture harm.pcap && disturb && madlab down f &&
	 count -Y "frame.bad_icrc || frame.truncated" harm.pcap && count -Y "NodeDescription && LRH.DLID == 1" harm.pcap' '^0\n10\n$'

both='opensm -f stdout >log & until grep -qs "SUBNET UP" log; do sleep 0.05; done; SIM_HOST=ndr1 saquery NR >/dev/null; kill -9 $!'
check 'with both ends recorded, a MAD is written once' \
	'madlab run --cold --capture wire.pcap -- madlab record -w both.pcap -- sh -c "$both" &&
	 diff <(madlab dissect -Y "MAD.MgmtClass == SubnAdm" -e MAD.TransactionID -e MAD.Method both.pcap) \
	      <(madlab dissect -Y "MAD.MgmtClass == SubnAdm" -e MAD.TransactionID -e MAD.Method wire.pcap)'
check 'and in a pipe the response has the TID of its request' \
	'rm log && madlab run --cold -- madlab record -w - -- sh -c "$both" | cat >both.pcap &&
	 madlab dissect -Y "MAD.MgmtClass == SubnAdm" -e MAD.TransactionID both.pcap | sort -u | wc -l' '^1\n'
