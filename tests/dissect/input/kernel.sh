#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Captures of a real kernel's traffic; data/README.md describes them.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

cp "$SOURCE_DIR"/tests/dissect/input/data/*.pcap .

for capture in cm probe rmpp; do
	tshark -r $capture.pcap -Y 'infiniband.bth.destqp == 1' -T fields -e frame.number >numbers 2>/dev/null
	check "$capture: tshark finds MADs in the same frames" 'test -s numbers && madlab dissect -e frame.number $capture.pcap | diff - numbers'
	check "$capture: the kernel's CRCs are right" 'madlab dissect -Y "!frame.bad_icrc" -e frame.number $capture.pcap | diff - numbers'
	check "$capture: it comes back from JSON" 'madlab dissect -K -T json $capture.pcap | madlab encode -w again.pcap &&
		madlab dissect -w mads.pcap $capture.pcap && test -s mads.pcap && cmp <(tail -c +25 again.pcap) <(tail -c +25 mads.pcap)'
done

check "a connection, a reject and a lookup" 'madlab dissect -e frame.attribute cm.pcap | xargs' \
	'^ConnectRequest ConnectReply ReadyToUse DisconnectRequest DisconnectReply ConnectRequest ConnectReject ServiceIDResReq ServiceIDResReqResp\n'
check "only the reject is a finding" 'exits 3 madlab check cm.pcap' '^cm-reject: frames 30, 31: [^\n]*InvalidServiceID[^\n]*\n[^\n]*1 finding in 9 MADs'
check "tcpdump -i any gives the same counts" 'for capture in cm cm-any; do
	madlab stats $capture.pcap | grep -iE "^ *(MADs|requests|responses|retries|unanswered)" >$capture.counts; done &&
	diff cm.counts cm-any.counts && cat cm.counts' '\b9\b'
check "and the same finding" 'exits 3 madlab check cm-any.pcap' '^cm-reject: [^\n]*\n[^\n]*1 finding in 9 MADs'

madlab check probe.pcap >findings 2>&1
while read -r -u 7 finding; do
	check "$finding" 'cat findings' "(?m)^${finding//.../[^\\n]*}"
done 7<<'END'
error-status: frame 3: ... UnsupportedAttribute
unanswered: frames 16, 21, 25, 29, 32, 33 and 3 more: ... in 3 tries
error-status: frames 38, 40: ... UnsupportedAttribute
unanswered: frame 43: ... VendorLowReport
unanswered: frame 44: ... VendorLow 0x12
unanswered: frame 45: ... CMGet
error-status: frame 47: ... Class 0x60
error-status: frames 49, 51, 53, 67: ... UnsupportedAttribute
broken-rmpp: frame 69: ... segment 2 is missing
broken-rmpp: frames 81, 83, 89: ... segment 2 is missing
broken-rmpp: frame 86: ... an ACK ends the window before its own segment
broken-rmpp: frame 87: ... NewWindowLastTooSmall
broken-rmpp: frame 90: ... segment 2 is missing
broken-rmpp: frames 108, 110: ... the First flag and the segment number disagree
broken-rmpp: frames 109, 111: ... InconsistentFirstSegment
broken-rmpp: frame 114: ... do not add up to the length
broken-rmpp: frame 116: ... the RMPP version is not 1
broken-rmpp: frame 117: ... UnsupportedVersion
madlab: 18 findings in 117 MADs
END
check "whole RMPP transfers are no finding" 'exits 3 madlab check rmpp.pcap' \
	'^unanswered: frame 206: [^\n]*\nbroken-rmpp: frame 223: [^\n]*SegmentNumberTooBig.\n[^\n]*2 findings in 235 MADs'
