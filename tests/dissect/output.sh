#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The forms of output, what they keep out, and -w.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

cp "$samples/ndr.pcap" .
chmod u+w ndr.pcap

check "fields are raw numbers between tabs" \
	'madlab dissect -T fields -e LRH.DLID -e MAD.Method -e MAD.AttributeID -e PortInfo.LinkSpeedExtActive -e NodeInfo.NumPorts ndr.pcap' \
	'^2\t1\t0x0015\t0x0\t\n1\t129\t0x0015\t0x8\t\n$'
check "JSON is keyed by layer, with 64 bits as a string" \
	'madlab dissect -T json ndr.pcap | jq -c "[keys_unsorted, .PortInfo.GIDPrefix, .PortInfo.LID]"' \
	'\["frame","LRH","BTH","DETH","MAD","SMP","PortInfo"\],"0xfe80000000000000",2\]'
check "CSV has a heading and default columns" 'madlab dissect -T csv ndr.pcap' '^frame.number,.*\n2,.*,"4x NDR, 400 Gb/s"\n$'
check "the tree names values" 'madlab dissect -V ndr.pcap' 'PortState: Active \(4\).*NeighborMTU: 4096 .*LinkSpeedExtActive: 0x8 \(NDR\)'
check "a misspelt column gets a suggestion" 'exits 2 madlab dissect -e MAD.Stats ndr.pcap' "did you mean 'Status'"
check "a status has its class's name" \
	'typed "{\"MAD\":{\"Status\":\"NoRecords\"},\"PathRecord\":{}}" | madlab dissect -' 'status NoRecords'
check "an attribute without a layout gets its name and a dump" \
	'typed "{\"CableInfo\":{},\"payload\":\"c0ffee\"}" | madlab dissect -V -' 'CableInfo data: 64 bytes.*0x0000: c0 ff ee 00'
check "an unknown class gets numbers and a dump" \
	'typed "{\"MAD\":{\"MgmtClass\":96,\"AttributeID\":5},\"payload\":\"c0ffee\"}" | madlab dissect -V -' 'Class 0x60 Get\(0x0005\).*c0 ff ee'
check "a path ends with its last hop" \
	'typed "{\"MAD\":{\"HopCount\":1},\"DirectedRoute\":{\"InitialPath\":[0,1,9]},\"NodeInfo\":{}}" | madlab dissect -V -' 'InitialPath: 0,1\n'

cat >acme.yaml <<'END'
- {attribute: Acme, class: Subn, id: 0xff10, size: 2, fields: [{name: Heat, at: 0, bits: 16, unit: K}]}
END
check "--schema adds an attribute" 'madlab encode --schema acme.yaml -w acme.pcap <<<"{\"Acme\":{\"Heat\":300}}" &&
	madlab dissect --schema acme.yaml -V -Y "Acme.Heat == 300" acme.pcap' 'Heat: 300 K'

on_terminal() { TERM=xterm script -qec "$1" /dev/null; }
check "a terminal gets colour" 'NO_COLOR= on_terminal "madlab dissect ndr.pcap"' '\e\[32m'
check "unless NO_COLOR is set" 'NO_COLOR=1 on_terminal "madlab dissect ndr.pcap"' NDR '\e'
check "a pipe gets none" 'madlab dissect -V ndr.pcap' NDR '\e'
check "a terminal gets no capture" 'exits 2 on_terminal "madlab dissect -w - ndr.pcap"' refusing

# Each description comes with something for check and stats to say about its node.
describe() {
	typed "{\"MAD\":{\"Method\":\"GetResp\"},\"NodeDescription\":{},\"payload\":\"$(printf '%b' "$1" | hex)\"}" \
		'{"NodeInfo":{}}' '{"MAD":{"Status":"Busy"},"NodeInfo":{}}' >described.pcap
}
describe 'a\e[2J\a\r\n\t"\\\xff\xc2\x9b\xe2\x80\xaez \xc3\xa9'
for command in dissect 'dissect -V' 'dissect -T csv' 'dissect -e NodeDescription.NodeString -e frame.source_name' stats check; do
	check "$command keeps control bytes out" "madlab $command described.pcap; true" \
		'a\\x1b\[2J\\x07\\x0d\\x0a\\x09"+\\\\\\xff\\xc2\\x9b\\xe2\\x80\\xaez \xc3\xa9' '[\e\a\r\xff\x9b\xae]'
done
for command in dissect stats check; do
	check "$command -T json stays JSON" "madlab $command -T json described.pcap >out; jq -a . out && ! grep -P '[\x00-\x1f]' out" 'z \\u00e9'
done
for formula in '=1+1' '+1' '-1' '@SUM(A1)' ' =1'; do
	describe "$formula"
	check "CSV defuses '$formula'" 'madlab dissect -T csv -c 1 -e NodeDescription.NodeString -e frame.source_name described.pcap | tail -1' \
		"^\"'\\Q$formula\\E\",\"'\\Q$formula\\E\"\n"
done

check "-w writes the matching packets" 'madlab dissect -Y frame.is_response -w out.pcap ndr.pcap &&
	tshark -r out.pcap 2>/dev/null' '^[^\n]*GetResp[^\n]*\n$'
check "and all of them unchanged" 'madlab dissect -w - ndr.pcap | cmp - ndr.pcap'
check "of several link types" 'madlab dissect -w out.pcap ndr.pcap "$samples/cm-roce.pcap" && tshark -r out.pcap' 'PortInfo.*ConnectReject'
check "in a form that tshark opens" 'pcap 247 "$(tail -c 290 ndr.pcap | hex)" | madlab dissect -w out.pcap - && tshark -r out.pcap' PortInfo
check "or none" 'madlab dissect -Y NodeInfo -w out.pcap ndr.pcap && madlab dissect out.pcap' 'no MADs in 0 packets'

ln ndr.pcap hard
ln -s ndr.pcap soft
echo '0x1 "one"' >names
while read -r -u 7 arguments; do
	check "-w spares its input: $arguments" \
		"exits 1 madlab dissect $arguments && cmp ndr.pcap \"\$samples/ndr.pcap\" && grep -q one names && grep -q Acme acme.yaml" 'also an input'
done 7<<'END'
-w ndr.pcap ndr.pcap
-w ./ndr.pcap described.pcap ndr.pcap
-w hard ndr.pcap
-w soft ndr.pcap
-w ndr.pcap - <ndr.pcap
-w - ndr.pcap >>ndr.pcap
-w names --node-name-map names ndr.pcap
-w acme.yaml --schema acme.yaml ndr.pcap
END
check "a failure leaves an old output alone" 'exits 1 madlab dissect -w names missing && exits 2 madlab dissect -w names -Y x ndr.pcap &&
	grep one names'
check "a full disk is an error" 'exits 1 madlab dissect -w /dev/full ndr.pcap && exits 1 madlab dissect ndr.pcap >/dev/full' 'No space.*No space'
