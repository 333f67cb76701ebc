#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Containers, link layers, and files that cannot be read.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

cp "$samples"/{sa,ndr,cm-roce}.pcap .
madlab dissect sa.pcap >expected
reads_as_expected() { madlab dissect "$@" >got && diff got expected && grep GetTableResp got; }

for format in nsecpcap modpcap pcapng; do
	check "$format" 'editcap -F "$format" sa.pcap converted && reads_as_expected converted'
done
check "raw ERF" 'raw_erf sa.pcap >converted && reads_as_expected converted && tshark -r converted' GetTable
for type in 1b 30 01; do
	check "raw ERF that starts with a record of type 0x$type" \
		'{ bytes 0000000005000000 "$type" 04 0018 0000 0008 0000000000000000 && raw_erf ndr.pcap; } |
		madlab dissect -e frame.number -e frame.attribute - | xargs' '^2 PortInfo 3 PortInfo\n'
done
check "-r names a file too" 'reads_as_expected -r sa.pcap'
check "frame numbers run on through several files" 'madlab dissect -e frame.number ndr.pcap ndr.pcap | xargs' '^1 2 3 4\n'
check "a pcapng file with several link types" 'mergecap -a -w mixed.pcapng ndr.pcap cm-roce.pcap &&
	madlab dissect -e frame.attribute mixed.pcapng | xargs' '^PortInfo PortInfo ConnectRequest ConnectReject\n'
check "several sections, in both byte orders" 'madlab dissect -w big.pcapng ndr.pcap ndr.pcap &&
	cat mixed.pcapng big.pcapng mixed.pcapng | madlab dissect - | wc -l' '^12\n'
check "nanoseconds are kept" 'typed "{\"frame\":{\"time\":\"5.000000007\"},\"Ethernet\":{},\"ReadyToUse\":{}}" >ns.pcap &&
	editcap -F pcapng ns.pcap ns.pcapng && madlab dissect -e frame.time ns.pcap ns.pcapng | xargs' '^5.000000007 5.000000007\n'

mkfifo live
exec 8<>live
cat ndr.pcap >&8
background sh -c 'exec madlab dissect live >live.out 8>&-'
check "a live pipe shows packets as they come" 'eventually "grep NDR live.out"'
exec 8>&-

native=$(tail -c 290 ndr.pcap | hex)
frame=$(tail -c 322 cm-roce.pcap | hex)
# shellcheck disable=SC2034
erf_time='0000000005000000'
ndr='SubnGetResp\(PortInfo\).*4x NDR'
check "link type 247, in a big-endian file" 'pcap 247 "$native" | madlab dissect -' "$ndr"
check "without CRCs" 'pcap 247 "${native:0:568}" | madlab check -' 'no findings'
check "ERF extension headers" \
	'pcap 197 "$erf_time 95 04 0142 0000 0122 8100000000000000 0100000000000000 $native" | madlab dissect -' "$ndr"
check "an ERF length beyond what was stored" 'pcap 197 "$erf_time 15 04 0138 0000 0122 $native" | madlab dissect -' "$ndr"
check "ERF padding is no part of the packet" \
	'pcap 197 "$erf_time 15 04 0138 0000 0122 $native ffffffffffff" | madlab dissect -e frame.cap_len -e frame.time -' '^290\t5\.0+\n'
check "Ethernet in ERF" 'pcap 197 "$erf_time 02 04 0154 0000 0142 0000 $frame" | madlab dissect -' ConnectReject
check "Ethernet that ibdump labels as InfiniBand" 'pcap 197 "$erf_time 15 04 0152 0000 0142 $frame" | madlab dissect -' ConnectReject
check "a frame check sequence is not taken for the ICRC" 'pcap 1 "$frame 01020304" | madlab dissect -Y "!frame.bad_icrc" -' ConnectReject
check "an unknown link type says what to do" 'pcap 147 "$native" >user.pcap && madlab dissect user.pcap' \
	'^madlab: user.pcap: no MADs in 1 packet; link type 147 is unknown, see --link-type\n$'
check "--link-type" 'madlab dissect --link-type infiniband user.pcap' "$ndr"
check "a file with no MADs says so" 'pcap 1 "${frame:0:24} 0806 0001" | madlab dissect -' 'standard input: no MADs in 1 packet\n'
check "packets without a MAD keep their numbers" 'pcap 1 "${frame:0:24} 0806 0001" "$frame" | madlab dissect -e frame.number -' '^2\n$'

madlab encode -w wrappers.pcapng "$SOURCE_DIR/tests/dissect/wrappers.json"
check "each link layer" 'madlab dissect -e ConnectRequest.LocalCommID wrappers.pcapng | diff - <(printf "0x%08x\n" {1..16})'
check "tshark finds the same MADs behind them" \
	'tshark -r wrappers.pcapng -T fields -e infiniband.cm.req 2>/dev/null | diff - <(printf "0x%08x\n" {1..16})'
check "their CRCs are right" 'madlab dissect -Y "!frame.bad_icrc && !frame.bad_vcrc" wrappers.pcapng | wc -l' '^16\n'
check "a tunnel shows both sets of layers" 'madlab dissect -V -Y VXLAN wrappers.pcapng' 'Ethernet.*IPv4.*UDP.*VNI: 5.*Ethernet.*IPv6.*UDP.*BTH'

check "a short snap length shows what is there and marks the rest" \
	'editcap -F pcap -s 130 ndr.pcap short.pcap && madlab dissect -V -Y frame.number==2 short.pcap' \
	'truncated after \d+ bytes of the MAD.* LID: 2\n.*the rest was not captured' LinkSpeedExtActive

check "a file cut short gives its whole packets, then the place" 'head -c 400 ndr.pcap >cut.pcap && exits 1 madlab dissect cut.pcap' \
	'^[^\n]*SubnGet\(PortInfo[^\n]*\nmadlab: cut.pcap: truncated: the file ends at byte 400, after 1 whole packet\n$'

: >empty
echo 'Dear reader,' >letter
head -c 100 /dev/zero >zeros
{ head -c 32 ndr.pcap && bytes ffffff7f ffffff7f && cat zeros; } >huge.pcap
{ head -c -4 mixed.pcapng && bytes 00000000; } >ends.pcapng
bytes 1f8b0800000000000003 ffffffffffffffff >bad.gz
while read -r -u 7 file cause; do
	for command in dissect stats check; do
		# check reads text of other kinds too.
		[[ $command == check && $file =~ empty|letter|zeros ]] &&
			cause='(there are no nodes|not a fabric file, a capture)'
		check "$command $file" 'exits 1 madlab "$command" "$file" >/dev/null' \
			"^madlab: $file:(1:)? ${cause}[^\n]*\n(madlab: the capture ends.*)?\$"
	done
done 7<<'END'
missing No such file or directory
. Is a directory
empty the file is empty
letter byte 0: not a capture
zeros byte 0: not a capture
huge.pcap packet 1: invalid packet capture length
ends.pcapng packet 4: the lengths at the two ends
bad.gz .*gzip
END
if ((EUID)); then
	check "an unreadable file" 'chmod 0 empty && exits 1 madlab dissect empty' '^madlab: empty: Permission denied\n$'
else
	check "an unreadable file" 'chmod 0 empty && exits 1 setpriv --bounding-set=-all madlab dissect empty' \
		'^madlab: empty: Permission denied\n$'
fi
check "the files after a bad one are read" 'exits 1 madlab dissect missing ndr.pcap' "missing: No such.*$ndr"

# A long file is read ahead by a thread, and a pipe is not.
madlab run -f fat-tree:hosts=1000 --capture long.pcap -- ibnetdiscover >/dev/null
check "a long file reads as a pipe does" \
	'madlab dissect long.pcap >lines && gzip <long.pcap | madlab dissect - | diff - lines && tail -n 1 lines' '^ *\d{5} '
check "it may be left early" 'madlab dissect -c 5000 long.pcap >first && diff first <(head -n 5000 lines) && wc -l <first' '^5000\n'
check "or be cut short" 'head -c -1 long.pcap >cut.pcap && exits 1 madlab dissect cut.pcap >fewer && diff fewer <(head -n -1 lines)' \
	"after $(($(wc -l <lines) - 1)) whole packets"
