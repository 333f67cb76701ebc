#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# What docs/fabrics.md gives as limits is refused quickly, and in little memory.
# shellcheck source=tests/sim/topology/lib.sh
. "$SOURCE_DIR/tests/sim/topology/lib.sh"

# The sanitizers reserve terabytes, and are slow.
capped() (
	if grep -q '__[at]san_init' "$(command -v madlab)"; then
		ulimit -t 120
	else
		ulimit -t 10 -v $((1536 * 1024))
	fi
	madlab run -f "$1" -- echo started
)

# over NAME WANT takes the fabric on its standard input.
over() {
	cat >big
	check "$1" 'exits 125 capped big' "^madlab: big[:0-9]*: [^\\n]*$2[^\\n]*\\n\$"
}

over 'nodes in a range' 'limited to 65536 nodes' <<<'nodes: {"n[0-65536]": }'
over 'nodes in a dump' 'limited to 65536 nodes' < <(seq -f 'Ca 1 "n%.0f"' 70000)
over 'ports of a node' '254' <<<'nodes: {n: {ports: 255}}'
over 'ports of a node in a dump' '1 to 254 ports' <<<'Switch 99999999999 "s"'
over 'ports in all' 'at most 1048576 ports' <<<'nodes: {"n[1-5000]": {ports: 254}}'
over 'a name' 'longer than 255 bytes' <<<"nodes: {$(printf 'n%.0s' {1..256}): }"
over 'a range' 'limit of 1048576 names' <<<'nodes: {"n[1-9999999999]": }'
over 'a range past 64 bits' 'has a range that is not like' <<<'nodes: {"n[1-99999999999999999999]": }'
over 'ranges that multiply' 'limit of 1048576 names' <<<"nodes: {\"n$(printf '[0-65535]%.0s' {1..8})\": }"
over 'ranges in all' 'names in all' < <(
	echo 'nodes: {"s[1-4096]": {device: switch, ports: 250}}' && echo ports:
	seq -f '  s[1-4096]/[1-%.0f]: {}' 250 -1 1
)
over 'devices' 'limited to 256 devices' < <(echo devices: && seq -f '  d%.0f: {like: quantum}' 257)
over 'depth' 'nested more than 32 deep' < <(printf 'nodes: ' && printf '[%.0s' {1..100000})
over 'aliases' 'aliases expand too far' < <(
	echo 'nodes: &a0 [x, x]'
	for i in {1..20}; do
		echo "k$i: &a$i [$(printf "*a$((i - 1)), %.0s" {1..9})x]"
	done
)
over 'settings that multiply' 'settings in all' < <(
	echo "nodes: {\"s[1-4000]\": {device: switch, ports: 250, $(seq -f '"P_KeyTable.P_Key[%.0f]": 1,' 0 31 | xargs -d '\n')}}"
)
over 'values' 'limited to 448 MiB of memory' < <(echo 'nodes: [' && yes a, | head -c 30M)
over 'one value' 'limited to 8 MiB' < <(echo 'nodes: |' && yes ' a' | head -c 10M)
over 'directives' 'TAG directives' < <(seq -f '%%TAG !t%.0f! x' 100000 && echo '--- {nodes: {}}')
over 'port lines' 'limited to 1048576 ends' < <(echo 'Ca 1 "a"' && yes '[1]"a"' | head -n 1100000)
over 'a file that unpacks without end' 'limited to 256 MiB' < <(yes '#' | head -c 300M | gzip -1)
check 'LIDs' 'echo "nodes: {\"s[1-50000]\": {device: switch, ports: 1}}" >big && exits 125 capped big' \
	'more than the 49151 LIDs'
for generator in fat-tree:hosts=4000000000 fat-tree:hosts=49000 torus:dims=999x999x999 \
	dragonfly:groups=49151,switches=254; do
	check $generator "exits 125 capped $generator" '^madlab: [^\n]*limit of 49151[^\n]*\n$'
done
check 'the largest tree that fits' 'capped fat-tree:hosts=45000' '^started\n$'
