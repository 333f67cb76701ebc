#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# The custom mutator, in libFuzzer and in AFL++.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

libraries=$BUILD_DIR/tools/fuzz
if nm -D "$libraries/libmadlab-mutator.so" | grep -q '__[a-z]*san_'; then
	skip 'the mutator in the engines' "it is built with another compiler's sanitizers"
	exit
fi

# compile COMPILER ARGUMENT...
compile() {
	"$1" -O1 -D_GNU_SOURCE -fsanitize=fuzzer -I"$SOURCE_DIR" -I"$BUILD_DIR" \
		"$SOURCE_DIR"/tests/fuzz/faulty{,_target}.c "${@:2}" >/dev/null 2>&1
}

madlab corpus seeds >/dev/null
if compile clang -o libfuzzer -Wl,--no-as-needed,-rpath,"$libraries" -L"$libraries" -lmadlab-mutator; then
	check 'libFuzzer reaches every planted fault' \
		'mkdir new && ./libfuzzer -seed=1 -runs=1000000 -dict=seeds/mad.dict new seeds 2>/dev/null | wc -l' '^12\n'
	check_without_madlab 'a bad schema is named' 'echo "- x" >bad.yaml && ! MADLAB_SCHEMA=bad.yaml ./libfuzzer -runs=1000' \
		'MADLAB_SCHEMA: bad.yaml:1'
else
	skip 'libFuzzer' 'no clang with libFuzzer'
fi

if compile afl-clang-fast -o afl; then
	export AFL_CUSTOM_MUTATOR_LIBRARY=$libraries/libmadlab-mutator.so AFL_CUSTOM_MUTATOR_ONLY=1
	export AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 AFL_SKIP_CPUFREQ=1 AFL_NO_AFFINITY=1 AFL_NO_UI=1
	mkdir one && cp seeds/Subn-PortInfo-1.mad one
	check 'AFL++ finds new paths with the mutator alone' \
		'afl-fuzz -i one -x seeds/mad.dict -o out -s 1 -E 3000 ./afl >/dev/null && ls out/default/queue' 'id:000005'
else
	skip 'AFL++' 'no afl-clang-fast'
fi
