#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Static and Go programs, which make their own system calls.
# shellcheck source=tests/sim/supervisor/lib.sh
. "$SOURCE_DIR/tests/sim/supervisor/lib.sh"

run() {
	"${as_user[@]}" madlab run "$@"
}

cat >scrape.sh <<'END'
prometheus-node-exporter --web.listen-address=127.0.0.1:0 --collector.disable-defaults \
	--collector.infiniband 2>exporter.log &
trap 'kill $!' EXIT
until address=$(grep -m1 -oP 'Listening on.* address=\K127\S+' exporter.log); do
	kill -0 $! && sleep 0.05 || exit
done
scrape() {
	busybox wget -Y off -qO- "http://$address/metrics" | grep '^node_infiniband_state_id'
	busybox cat /sys/class/infiniband/mlx5_0/ports/1/state
}
scrape && madlab ctl link ndr1/1 down && scrape
END
check 'node_exporter and busybox see a port go down' 'run -n ndr1 -- bash scrape.sh' \
	'mlx5_0",port="1"} 4\n4: ACTIVE\n.*mlx5_0",port="1"} 1\n1: DOWN\n'

tree() {
	run -- sh -c "$1 find /sys/devices/pci0000:40 /dev/infiniband /sys/class/net | sort
		$1 realpath $port/../../device /sys/class/infiniband_mad/umad0
		$1 stat -c '%F %t:%T' /dev/infiniband/umad0 $port /sys/class/net/ib0
		cd $port && $1 cat lid rate ../../node_guid"
}
check 'a static program sees the tree that a dynamic one does' 'same tree env busybox && cat got' 'ports/1/lid.*e7:0'
check 'at any depth' "run -- sh -c 'busybox sh -c \"/bin/sh -c \\\"busybox cat $port/state; ibstat\\\"\"'" \
	'^4: ACTIVE\n.*State: Active' 'madlab:'
printf '#!%s sh\ncat %s/state\n' "$busybox" "$port" >script && chmod a+rx script
check 'as the interpreter of a script' 'run -- ./script && run -- sh -c ./script' '^4: ACTIVE\n4: ACTIVE\n$'
check 'by the name of a descriptor that closes on exec' "run -- /usr/bin/python3 -c 'import os
os.execv(\"/proc/self/fd/%d\" % os.open(\"$busybox\", 0), [\"cat\", \"$port/state\"])'" '^4: ACTIVE\n$'
check 'its dynamic children keep netlink' "run -- busybox sh -c 'rdma link'" 'mlx5_0/1.* ACTIVE'
check 'with its arguments, input and exit status' \
	"echo in | exits 7 run -- bash -c 'exec -a sh busybox -c \"cat; echo \\\$0; exit 7\" \"a b\"'" '^in\na b\n$'
check 'and the signal that kills it' "exits 143 run -- busybox sh -c 'kill \$\$'"
check 'a nested run under it has its own node, or its own fabric' \
	"run -n ndr1 -- busybox sh -c 'madlab run -n hdr1 -- busybox cat $port/rate; cat $port/rate
		madlab run -f fat-tree:hosts=4,speed=edr -- busybox cat $port/rate'" '^200 .*\n400 .*\n100 ' 'madlab:'
check 'a lasting fabric serves it' "madlab up lab && madlab run --in lab -n hdr1 -- busybox cat $port/rate" '^200 '
check 'it is told when the fabric has ended' \
	"! madlab run --in lab -- busybox sh -c 'cat $port/state; madlab down lab; cat $port/state'" 'ACTIVE.*the fabric has ended'
check 'it can work in a simulated directory' \
	"run -- busybox sh -c 'cd $port && echo \$PWD && pwd -P && cat state && /bin/cat rate && cd ../../.. && ls && cd /etc && pwd -P'" \
	"^$port\n/sys/devices/pci[^\n]*/ports/1\n4: ACTIVE\n400 [^\n]*\nmlx5_0\n/etc\n\$"
check 'and is told what it cannot do' '! run -- busybox cat /dev/infiniband/umad0' '^madlab: [^\n]*cannot open a simulated device'
check 'fuzz runs it too' \
	"madlab fuzz -o findings --runs 4 -j 1 -- busybox sh -c 'cat $port/state >>states; sminfo' && cat states" 'ACTIVE'
if is_sanitizer_build; then
	skip 'gdb' 'a sanitizer build'
else
	check 'gdb debugs it, and not the supervisor' \
		"madlab run -- gdb -q -batch -ex starti -ex 'info proc exe' -ex continue --args busybox cat $port/state" \
		"exe = [^\n]*busybox.*4: ACTIVE"
fi

limits() {
	"$@" sh -c 'busybox true; grep -E "^(NoNewPrivs|Seccomp)" /proc/self/status /proc/$$/status | cut -d: -f2-'
}
check 'other programs get no filter' 'limits "${as_user[@]}" >want && limits run -- >got && diff want got && cat got' Seccomp
check 'where seccomp is denied, it says so and runs the program' \
	"madlab run -- $starter deny-seccomp $busybox echo ran" '^madlab: [^\n]*busybox[^\n]*seccomp[^\n]*\nran\n$'
check 'and so where it may not read memory' \
	"madlab run -- $starter deny-process_vm_readv $busybox cat script" '^madlab: [^\n]*may not read its memory\n#!'
# As under Yama, the supervisor then makes itself the program's parent.
printf '%s\n' 'trap "exit 9" USR1; cat /proc/$PPID/comm; touch waiting; while :; do sleep 0.05; done' >trapper
background madlab run -- "$starter" deny-process_vm_readv "$busybox" sh trapper
check 'as a child of its supervisor, a program gets signals and gives its status' \
	"eventually 'test -e waiting' && kill -USR1 $! && exits 9 wait $! && cat ../background.log" 'madlab-supervis\n'

# The supervisors of this script's fabrics.
supervisors() {
	local pid

	for pid in $(pgrep -x madlab-supervis); do
		"${as_user[@]}" grep -qsa "MADLAB_FABRIC=$scratch" "/proc/$pid/environ" && echo "$pid"
	done
}
mkfifo -m 666 go
check 'a child that outlives the command holds nothing up, and goes on working' \
	"run -- busybox sh -c '(read x <go; cat script >copy) >/dev/null 2>&1 & echo left' | cat &&
	 [[ \$(supervisors) ]] && echo >go && eventually 'cmp script copy'" '^left\n$'
check 'the supervisor ends with its last program' "test -s copy && eventually '[[ -z \$(supervisors) ]]'"
background run -- busybox sh -c 'touch started; read x <go; cat script'
check 'if it is killed, the program does not hang' \
	"eventually 'test -e started' && kill -9 \$(supervisors) && exec 9<>go && echo >&9 && ! wait $!"
