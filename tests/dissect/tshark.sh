#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Compares every field that both tshark and madlab decode. tshark.fields pairs them.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

here=$SOURCE_DIR/tests/dissect

tshark -G fields 2>/dev/null | awk -F '\t' -v OFS='\t' '
	NR == FNR { if (/^[a-z]/) line[$1] = $2; next }
	sub(/^infiniband\./, "", $3) && $3 ~ /\./ && !seen[$3]++ {
		rule = $3 in line ? line[$3] : $3
		for (name in line)
			if (!($3 in line) && name ~ /\*$/ && index($3, substr(name, 1, length(name) - 1)) == 1)
				rule = line[name]
		verdict = "same"
		for (i = 1; rule != "-" && i <= split(rule, words, " "); i++) {
			split(words[i], field, ":")
			if (words[i] == "differs")
				verdict = "differs"
			else
				print "infiniband." $3, field[1], field[2], verdict, $4 == "FT_BYTES"
		}
	}' "$here/tshark.fields" - >pairs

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

on_fabric tools.pcap --sm -- "$diagnostics; saquery SWIR; saquery LFTR 2; saquery PKTR 1
	saquery SL2VL 1; saquery VLAR 1; saquery GIR 1; saquery SMIR; madlab ctl link leaf1/2 down"
check "both find the same frames in what the tools and opensm send" 'same_frames tools.pcap'
check "and the same values" 'compare tools.pcap' '\d{6} values'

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
