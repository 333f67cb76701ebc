#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Hex dumps of MADs and of whole packets, and the diagnostics' debug output.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

cp "$SOURCE_DIR"/tests/dissect/input/data/* .
ndr='SubnGetResp\(PortInfo\).*4x NDR'

# A directed SMP has bytes after runs of zeros, which od shortens.
tail -c 262 "$samples/sm-directed.pcap" | head -c 256 >mad
hex <mad | sed 's/......../& /g' | fold -w 36 >words
while read -r -u 7 dump; do
	check "a MAD by $dump" "{ $dump; } <mad | madlab dissect -w - - | tail -c 262 | head -c -6 | cmp - mad"
done 7<<'END'
od -Ax -tx1
od -tx1
od -x
od -Ax -tx1 | tr "\n" "\r"
od -Ax -tx1z -v
od -An -tx1 -v
od -An -tx2 --endian=big -v
xxd
xxd -a
xxd -i
hex
hex | tr a-f A-F | fold -w 64 | sed 's/$/\r/'
hex | sed 's/../0x&, /g' | fold -w 48
od -Ax -tx1 -v | sed -E 's/^([0-9a-f]+) /[  812.123456] mlx5_core 0000:3b:00.0: mad: 00\1: /; $d'
echo 'Dump of the reply:'; sed 's/^/Jan 12 10:11:12 host kernel: /' words
printf 'a long line: %9000s.\n' ''; cat words
END
check "several MADs in one dump" 'cat mad mad mad | xxd | madlab dissect - | wc -l' '^3\n'
check "smpdump's data, with --attribute" 'madlab run -- smpdump -D 0,1 0x15 1 | madlab dissect --attribute PortInfo -' "$ndr"
cat >optics.yaml <<'END'
- {class: Acme, id: 0x40, oui: 0x123456, headers: [RMPP, Vendor], data-at: 40}
- {attribute: Optics, class: Acme, id: 0x10, size: 4, fields: [{name: Power, at: 0, bits: 32}]}
END
check "the data of a vendor's attribute" 'echo 00 00 01 02 | madlab dissect --schema optics.yaml --attribute Optics -' \
	'AcmeGetResp\(Optics\): Power 258\n'
check "smpdump's data, without --attribute" 'madlab run -- smpdump -D 0,1 0x15 1 | exits 1 madlab dissect -' 'line 1: .*--attribute'
check "an endless line is refused" 'endless "" 00 | exits 1 madlab dissect -' '^madlab: standard input:1: the line is too long'
check "and an endless dump" '{ echo "SA Response:" && cut_short yes "0103 0292 0000 0000 0000 0000 0000 0000"; } | exits 1 madlab dissect -' \
	'line 2: the hex dump is larger than 16 MiB'

check "a raw IP packet" 'madlab dissect whole-packet.hex' 'CMSend\(ConnectReject\): Reason InvalidServiceID\n$'
tail -c 290 "$samples/ndr.pcap" >infiniband
tail -c 306 "$samples/ndr.pcap" >erf
tail -c 322 "$samples/cm-roce.pcap" >ethernet
# After xxd's and od's forms come those that Wireshark copies.
while read -r -u 7 dump; do
	for packet in infiniband erf ethernet; do
		check "two $packet packets by $dump" \
			"for _ in 1 2; do { $dump; } <$packet; done | madlab dissect -w both.pcap - &&
			tail -c 290 both.pcap | cmp - <(tail -c 290 $packet) && madlab dissect both.pcap | wc -l" '^2\n$'
	done
done 7<<'END'
xxd
xxd -p
xxd -i
od -Ax -tx1
od -Ax -tx1z -v | sed 's/^00\(....\) /\1   /; s/>\(.*\)<$/ \1/; $d'
hex; echo
hex | sed 's/../\\x&/g' | fold -w 64 | sed 's/.*/"&" \\/'; echo
hex | sed 's/../\\x&/g'; echo
echo 'static const unsigned char pkt1[322] = {'; hex | sed 's/../0x&, /g' | fold -w 48 | sed 's|$|/* ........ */|'; echo '};'
END

# same_packets CAPTURE COMMAND... compares the capture with the hex that COMMAND prints for it.
same_packets() {
	local fields=(-e frame.number -e frame.source -e MAD.TransactionID -e frame.attribute -e frame.bad_icrc)

	madlab dissect "${fields[@]}" "$1" >expected && "${@:2}" -r - <"$1" 2>/dev/null >dump &&
		madlab dissect "${fields[@]}" dump | diff - expected && test -s expected
}
for capture in cm.pcap cm-any.pcap probe.pcap; do
	for program in 'tshark -x' 'tshark -P -x' 'tshark -V -x' 'tcpdump -n -xx' 'tcpdump -n -XX'; do
		check "$program of $capture" "same_packets $capture $program"
	done
done
check "tcpdump -x, which leaves out the link layer" 'same_packets cm.pcap tcpdump -n -x'
check "tshark -x of InfiniBand" 'same_packets "$samples/sa.pcap" tshark -x'

check "saquery's log has its request and all records" 'madlab dissect saquery-dd.txt' 'GetTable\(NodeRecord\)\n.*: 3 records'
check "and no findings" 'madlab check saquery-dd.txt' 'no findings'
check "smpquery's log has its Get, then the response" 'madlab dissect smpquery-dd.txt' \
	"^[^\n]*> lid:1 +SubnGet\(PortInfo\) port 1\n[^\n]*lid:1 > [^\n]*${ndr}[^\n]*\n\$"
check "--attribute adds nothing to it" 'madlab dissect --attribute PortInfo smpquery-dd.txt | diff - <(madlab dissect smpquery-dd.txt) &&
	madlab dissect smpquery-dd.txt | wc -l' '^2\n'
check "a message in the middle of a row" 'sed "23s/03 00aa/0ibwarn: [7] umad_close_port: closed fd 3\n3 00aa/" saquery-dd.txt >broken &&
	grep -q ibwarn broken && madlab dissect -e NodeRecord.NodeInfo.PortGUID broken' '0x0002c90300aa0100,0x0002c90300bb0011,'

# A log must show what was on the wire, where the kernel adds ACKs.
same_as_wire() {
	local fields=(-e frame.class -e frame.method -e frame.attribute -e frame.status -e frame.records -e frame.link
		-e frame.retries -e frame.is_response)

	on_fabric wire.pcap -- "$* >log 2>&1"
	madlab dissect "${fields[@]}" -Y '!(RMPP.RMPPType == Ack)' wire.pcap >expected && test -s expected &&
		madlab dissect "${fields[@]}" --attribute PortInfo log | diff - expected
}
while read -r -u 7 program arguments; do
	check "$program -dd $arguments" 'same_as_wire "$program" -dd "$arguments"'
	check "$program -dddd $arguments" 'same_as_wire "$program" -dddd "$arguments"'
done 7<<'END'
ibaddr
ibccquery CI 1
ibportstate -D 0,1 1
ibtracert 1 3
perfquery -x
saquery PIR
saquery SR
saquery -c
saquery -p
sminfo
smpdump -D 0,1 0x15 1
smpquery -D pkeys 0
vendstat -N 1
END
check "smpdump prints data even after a timeout, which is no response" \
	'on_fabric wire.pcap -- "smpdump -dd -t 20 99 0x11 >log 2>&1" && madlab dissect -e frame.method log' '^Get\n$'
check "a log without dumps says what to do" 'on_fabric wire.pcap -- "ibsysstat -dd -t 20 3 >log 2>&1" && exits 1 madlab dissect log' 'madlab record'
check "a request that times out" 'on_fabric wire.pcap -- "smpquery -dd -t 20 -D ni 0,1,60 2>log" && exits 3 madlab check log' \
	'^unanswered: [^\n]*dr:0,1,60 did not answer SubnGet\(NodeInfo\) in 3 tries'
