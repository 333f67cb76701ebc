#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Compares every field that both tshark and madlab decode. tshark.fields has the exceptions.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

here=$SOURCE_DIR/tests/dissect

# Version 4.0 prints a flag as 0 or 1, as madlab does. Later ones print words.
tshark() {
	command tshark "$@" | sed -E 's/\bFalse\b/0/g; s/\bTrue\b/1/g'
	return "${PIPESTATUS[0]}"
}

tshark -G fields 2>/dev/null | awk -F '\t' -v OFS='\t' '
	NR == FNR { if (/^[a-z]/) line[$1] = $2; next }
	sub(/^infiniband\./, "", $3) && $3 ~ /\./ && !seen[$3]++ {
		rule = $3 in line ? line[$3] : "same"
		for (name in line)
			if (!($3 in line) && name ~ /\*$/ && index($3, substr(name, 1, length(name) - 1)) == 1)
				rule = line[name]
		if (rule == "-")
			next
		if (split(rule, field, ":") < 2)
			field[1] = "infiniband." $3
		print "infiniband." $3, field[1], field[2], rule == "differs" ? rule : "same", $4 == "FT_BYTES"
	}' "$here/tshark.fields" - >pairs
# Later versions have mended these two.
[[ $(tshark -v 2>/dev/null) == *') 4.0.'* ]] || sed -i '/_pktrate/s/differs/same/' pairs

# compare FILE [1] needs, with 1, every pair to occur and each known difference to show.
compare() {
	local theirs ours

	mapfile -t theirs < <(echo frame.number && cut -f1 pairs | sort -u)
	mapfile -t ours < <(echo frame.number && cut -f2 pairs | sort -u)
	tshark -r "$1" -Y infiniband.mad -T fields -E header=y "${theirs[@]/#/-e}" >theirs 2>/dev/null
	# tshark takes the bytes of each later RMPP segment for a record.
	(IFS=$'\t' && echo "${ours[*]}") >ours
	madlab dissect -Y '!(RMPP.SegmentNumber > 1 && RMPP.RMPPFlags.Active && RMPP.RMPPType == Data)' \
		"${ours[@]/#/-e}" "$1" >>ours &&
		LC_ALL=C awk -v complete="$2" -f "$here/compare.awk" pairs theirs ours
}

same_frames() {
	tshark -r "$1" -Y infiniband.mad -T fields -eframe.{number,len,time_epoch} >frames 2>/dev/null &&
		[[ -s frames ]] && madlab dissect -eframe.{number,len,time_epoch} "$1" | diff frames -
}

# same_output FILE OPTION... needs the very same text from both. Only madlab masks keys unasked.
same_output() {
	tshark -r "$@" >theirs 2>/dev/null && grep -q . theirs && madlab dissect -K -r "$@" >ours || return
	diff theirs ours | head
	cmp theirs ours
}

on_fabric tools.pcap --sm -- "$diagnostics; saquery SWIR; saquery LFTR 2; saquery PKTR 1
	saquery SL2VL 1; saquery VLAR 1; saquery GIR 1; saquery SMIR; madlab ctl link leaf1/2 down"
check "both find the same frames in what the tools and opensm send" 'same_frames tools.pcap'
check "and the same values" 'compare tools.pcap' '\d{6} values'

mapfile -t headers < <(awk -F '\t' '$4 == "same" && /^infiniband.(lrh|grh|bth|deth|mad|smp[a-z]*|portinfo)\./ { print "-e" $1 }' pairs)
check "tshark's names print the headers and PortInfo as tshark does" \
	'same_output tools.pcap -n -Y "infiniband.mad.mgmtclass in {1, 0x81}" -T fields -E header=y "${headers[@]}"'
check "-x is the same" 'same_output tools.pcap -c 50 -x'
check "-E is the same" 'same_output tools.pcap -2 -l -T fields -E bom=y -E header=y -E "separator=;" -E quote=d \
	-E aggregator=/s -e frame.time_delta -e infiniband.linearforwardingtable.port -e infiniband.lrh.slid \
	-Y "infiniband.mad.mgmtclass == 0x81"'
check "and its occurrences" 'same_output tools.pcap -T fields -E occurrence=l -E quote=s -e frame.time_delta_displayed \
	-e infiniband.linearforwardingtable.port -Y "infiniband.smpdirected && infiniband.linearforwardingtable.port"'

export TZ=CET-1CEST
moment=$(tshark -r tools.pcap -Y 'frame.number == 100' -T fields -e frame.time_epoch 2>/dev/null)
while read -r -u 7 filter; do
	check "$filter" 'same_output tools.pcap -Y "$filter" -T fields -e frame.number'
done 7<<END
frame contains "leaf" || frame contains 00:15:00:00:00:00:00:02
frame matches "LEAF[12]\\\\x00"
infiniband.nodedescription.nodestring matches r"^\\w+\\d\$" && infiniband.mad.method == 0x81 && infiniband.smpdirected
infiniband.lrh.slid < infiniband.lrh.dlid
infiniband.mad.status == 0x8000 && infiniband.smpdirected.initialpath contains 00:01:02
infiniband.portinfo.capabilitymask.issm == 1 && infiniband.mad.method == 0x81
frame.time_delta > 0.0001
frame.time >= "$(date -d "@$moment" '+%F %T.%N')"
frame.time < "$(LC_ALL=C date -d "@$moment" '+%b %e, %Y %T.%N')"
END

# same_times FORM compares the time of each summary line, down to microseconds.
same_times() {
	tshark -r tools.pcap -Y 'frame.number in {5, 9, 100}' -t "$1" 2>/dev/null |
		grep -oP '^ *\d+ +\K[^.]*\.\d{6}' >theirs &&
		madlab dissect tools.pcap -Y 'frame.number in {5, 9, 100}' -t "$1" |
		grep -oP '^ *\d+ +\K[^.]*\.\d{6}' | diff theirs -
}
for form in r d dd e a ad adoy u ud udoy; do
	check "-t $form is the same" 'same_times "$form"'
done

"$BUILD_DIR/tests/dissect/random-mads" >native.pcap
madlab dissect -K -T json -Y 'ConnectRequest.Primary.LocalPortGID <= ::ffff:255.255.255.255' native.pcap |
	jq '{Ethernet: {}, MAD, ConnectRequest}' | madlab encode -w roce.pcap
madlab dissect -w random.pcap native.pcap roce.pcap
check "random bytes in every attribute give the same values" 'compare random.pcap 1'

for real in native-erf-sminfo-sa-cm:17 rxe-rping:5 rxe-perftest-rdma-cm:12; do
	file=$MADLAB_REAL_FILES/captures/${real%:*}.pcap
	if [[ -z $MADLAB_REAL_FILES ]]; then
		skip "$real" 'MADLAB_REAL_FILES is not set'
		continue
	fi
	check "$real MADs" 'madlab dissect "$file" | wc -l' "^${real#*:}\n"
	check "$real has tshark's frames and values" 'same_frames "$file" && compare "$file"'
	check "$real has good CRCs and no findings" 'madlab check "$file"' 'no findings'
	check "$real comes back from JSON" 'madlab dissect -K -T json "$file" | madlab encode -w back.pcap &&
		diff <(tshark -r "$file" -Y infiniband.mad -x 2>/dev/null) <(tshark -r back.pcap -x 2>/dev/null)'
done
