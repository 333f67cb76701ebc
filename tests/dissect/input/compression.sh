#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Compressed input that is whole, cut, damaged or live. The formats' own programs are the judges.
# shellcheck source=tests/dissect/lib.sh
. "$SOURCE_DIR/tests/dissect/lib.sh"

madlab run -f fat-tree:hosts=200 --capture whole.pcap -- ibnetdiscover >/dev/null
madlab dissect whole.pcap >expected
reads_as_expected() { madlab dissect "$@" >got && cmp got expected && grep -m1 NodeInfo got; }

# flip FILE OFFSET prints the file with one bit of that byte changed.
flip() {
	head -c "$2" "$1"
	bytes "$(printf %02x $(($(od -An -tu1 -j"$2" -N1 "$1") ^ 1 << $2 % 8)))"
	tail -c +$(($2 + 2)) "$1"
}

# Every flipped bit in the file is reported, or else changes nothing.
notices_damage() {
	local size offset reported=0

	size=$(wc -c <"$1")
	for ((offset = 20; offset < size; offset += size / 12)); do
		flip "$1" "$offset" >damaged
		if madlab dissect damaged >got 2>message; then
			cmp got expected || return
		else
			grep -q '^madlab: damaged: ' message || return
			reported=$((reported + 1))
		fi
	done
	((reported))
}

for program in gzip xz zstd bzip2 lz4; do
	options=()
	[[ $program == bzip2 ]] && options=(-1)
	[[ $program == lz4 ]] && options=(-B4)
	"$program" -q "${options[@]}" <whole.pcap >"whole.$program"
	check "$program: a file and a pipe" 'reads_as_expected "whole.$program" && cat "whole.$program" | reads_as_expected -'
	check "$program: two streams, with padding" '{ head -c 1000 whole.pcap | "$program" && bytes 00000000 &&
		tail -c +1001 whole.pcap | "$program"; } | reads_as_expected -'
	check "$program: damage is reported" 'notices_damage "whole.$program"'
	check "$program: so is junk after the end" 'cut_short cat "whole.$program" expected | exits 1 madlab dissect - >/dev/null' \
		"the $program data is damaged"

	# These programs drop what they hold when the input ends, so they give a lower bound.
	head -c $(($(wc -c <"whole.$program") * 2 / 3)) "whole.$program" >part
	"$program" -d <part 2>/dev/null | madlab dissect - >fewer 2>/dev/null
	check "$program: a cut file gives every whole packet" 'exits 1 madlab dissect part >got && test -s got &&
		cmp -n "$(wc -c <fewer)" got fewer && cmp -n "$(wc -c <got)" got expected' \
		"^madlab: part: after \d+ bytes: the $program data is cut short\n\$"
	check "$program: so does one that lacks only its last byte" \
		'head -c -1 "whole.$program" | exits 1 madlab dissect - >got && cmp got expected' 'cut short'

	rm -f live live.out
	mkfifo live
	exec 8<>live
	"$program" <"$samples/ndr.pcap" >&8
	background sh -c 'exec madlab dissect live >live.out 8>&-'
	check "$program: a live pipe shows packets as they come" 'eventually "grep NDR live.out"'
	exec 8>&-
	stop_background
done
check "gzip's CRC is checked" 'flip whole.gzip $(($(wc -c <whole.gzip) - 6)) >bad && exits 1 madlab dissect bad >/dev/null' 'gzip data is damaged'
check "lzma" 'xz --format=lzma <whole.pcap | reads_as_expected -'
check "pzstd" 'pzstd -c <whole.pcap | reads_as_expected -'
check "pcapng" 'editcap -F pcapng whole.pcap - | gzip | reads_as_expected -'
check "a file that was compressed twice" 'gzip <whole.xz | reads_as_expected -'
check "a huge xz window is refused" 'xz --lzma2=dict=256MiB,mf=hc3 <"$samples/ndr.pcap" | exits 1 madlab dissect -' 'more than 128 MiB'
check "and a huge zstd window" 'cut_short zstd --long=30 < <(cat whole.pcap) | exits 1 madlab dissect -' 'more than 128 MiB'

mkdir bin
while read -r -u 7 program magic; do
	printf '#!/bin/sh\ntouch started\n' >"bin/$program"
	chmod +x "bin/$program"
	{ bytes "$magic" && cat expected; } >odd
	check "$program is not started" 'PATH=$PWD/bin:$PATH exits 1 madlab dissect odd && test ! -e started' '^madlab: odd: '
done 7<<'END'
lzop 894c5a4f000d0a1a0a
lrzip 4c525a490006
grzip 47525a69704949000204 3a29
END

check "an endless line is refused at once" \
	'endless "" x | exits 1 timeout 60 madlab dissect --node-name-map - whole.pcap' 'input:1: the line is too long'
