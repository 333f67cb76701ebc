#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# What the commands write, and what they leave alone.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

umask 022
madlab run --capture good.pcap -- ibnetdiscover >good.topo
madlab dissect -K -T json good.pcap >good.json
printf '#!/bin/sh\ntrue\n' >script && chmod +x script
printf '#!/no/such/shell\n' >broken && chmod +x broken
printf 'changes: []\n' >a.case
gzip -k good.pcap
ln -s good.topo soft && ln good.topo hard

# keeps FILE COMMAND... succeeds if the command fails and FILE is as it was.
keeps() {
	cp "$1" "$scratch/before" && ! "${@:2}" && cmp "$1" "$scratch/before"
}

refused='also an input'
for name in good.topo soft hard; do
	check "run keeps its fabric as $name" "keeps good.topo madlab run -f good.topo --capture $name -- true" "$refused"
done
check 'up keeps its fabric' 'keeps good.pcap madlab up f -f good.pcap --capture good.pcap' "$refused"
check 'a fabric on stdin is kept' 'keeps hard madlab up f -f - --capture hard <good.topo' "$refused"
check 'a case is kept' 'keeps a.case madlab fuzz --replay a.case --capture a.case -- true' "$refused"
for start in 'run --capture' 'record -w' 'fuzz --replay a.case --capture'; do
	check "$start keeps the program" "PATH=\$PWD:\$PATH keeps script madlab $start script -- script" "$refused"
	check "$start keeps a script" "keeps script madlab $start script -- sh script" "$refused"
	check "$start keeps a file that a shell's command names" \
		"keeps good.topo madlab $start soft -- sh -c 'wc -l<good.topo;true'" "$refused"
	check "$start keeps another program's capture" \
		"keeps good.pcap.gz madlab $start good.pcap.gz -- zcat good.pcap.gz" "$refused"
	check "$start keeps the program's stdin" "keeps hard madlab $start hard -- cat <good.topo" "$refused"
	check "$start keeps the input of madlab" "keeps good.pcap madlab $start good.pcap -- madlab run -fgood.pcap -- true" "$refused"
done
for start in 'run --capture' 'record -w'; do
	check "$start: a missing program keeps the old capture" "keeps good.pcap madlab $start good.pcap -- no-such" 'not found'
	check "$start: so does a missing interpreter" "keeps good.pcap madlab $start good.pcap -- ./broken" 'No such file'
done
check 'a start that fails after opensm ran keeps it' \
	'keeps good.pcap madlab run --sm -n nobody --capture good.pcap -- true' 'nobody'
check 'a start that succeeds replaces it, from the first MAD of opensm' \
	'cp good.json old.pcap && madlab run --sm --capture old.pcap -- true && madlab dissect old.pcap' '^ +1 .*SubnGet\(NodeInfo'
check 'a script may be told where its capture is' \
	'madlab run --capture old.pcap -- sh -c "wc -c <\$0" old.pcap >/dev/null && wc -c <old.pcap' '^24\n'
check 'a capture that is being written is kept' \
	'madlab up f --capture live.pcap && keeps live.pcap madlab dissect -w live.pcap good.pcap && madlab down f' 'another capture'
check 'corpus does not write through a link' \
	'mkdir seeds && ln -s ../good.topo seeds/mad.dict && cp good.topo copy && madlab corpus seeds && cmp good.topo copy &&
	test -s seeds/mad.dict -a ! -L seeds/mad.dict'

for writer in 'run --capture new.pcap -- true' 'record -w new.pcap -- true' \
	'dissect -w new.pcap good.pcap' 'encode -w new.pcap good.json'; do
	check "$writer: the file is private" "rm -f new.pcap && madlab $writer && stat -c %a new.pcap" '^600\n'
	check "$writer: so is one that replaces another" \
		"cat good.json >new.pcap && chmod 644 new.pcap && madlab $writer && stat -c %a new.pcap && madlab dissect new.pcap" '^600\n'
done
check 'a pipe keeps its mode' 'mkfifo -m 644 fifo && { timeout 60 cat fifo >piped.pcap & } &&
	madlab dissect -w fifo good.pcap && eventually "cmp good.pcap piped.pcap" && stat -c %a fifo' '^644\n'

for command in --version --help 'run --help' 'dissect --usage' 'dissect good.pcap' 'dissect -w - good.pcap' \
	'stats good.pcap' 'encode good.json' 'explain PortInfo' 'record -w - -- true' 'run -- madlab snapshot' \
	'run -- madlab ctl show' 'run --capture /dev/stdout -- true'; do
	check "$command fails on a full stdout" "! madlab $command >/dev/full" 'madlab: '
	check "$command fails on a closed stdout" "! madlab $command >&-" 'madlab: '
done
check 'a closed stdout is no fault if nothing is printed' 'madlab dissect -w quiet.pcap good.pcap >&- && cmp quiet.pcap good.pcap'
check 'the program finds it closed' 'madlab run -- sh -c "test ! -e /proc/\$\$/fd/1 && echo closed >&2" >&-' closed
check 'no message lands in a capture' \
	'head -c 3000 good.pcap | exits 1 madlab dissect -w cut.pcap - >&- 2>&- && test -s cut.pcap && ! grep -a madlab: cut.pcap'
