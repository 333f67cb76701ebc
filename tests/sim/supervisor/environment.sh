#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Children that are given an environment of their own, or another user.
# shellcheck source=tests/sim/supervisor/lib.sh
. "$SOURCE_DIR/tests/sim/supervisor/lib.sh"

printf 'echo $KEPT; read rate <%s/rate; echo $rate\n' "$port" >probe
for call in execve execv execvp execvpe execl execle execlp fexecve execveat posix_spawn posix_spawnp system popen; do
	check "$call keeps a dynamic and a static child on the node" \
		"madlab run -n hdr1 -- $starter $call /bin/sh -e probe && madlab run -n hdr1 -- $starter $call $busybox sh probe" \
		'^(yes\n200 Gb[^\n]*\n){2}$'
done
check 'so do env -i and Python' "madlab run -- env -i /usr/sbin/sminfo &&
	madlab run -- /usr/bin/python3 -c 'import subprocess; subprocess.run([\"/usr/sbin/sminfo\"], env={}, check=True)'" \
	'MASTER.*MASTER'
check "a child's own LD_PRELOAD stays in front" \
	"madlab run -- env LD_PRELOAD=libm.so.6 sh -c 'echo \$LD_PRELOAD; sminfo'" '^libm.so.6:[^\n]*libmadlab-preload.*MASTER'
check 'a static parent keeps sysfs for its child' "madlab run -- busybox env -i /bin/cat $port/state" '^4: ACTIVE\n$'
check 'an empty MADLAB_FABRIC leaves the fabric' \
	"madlab run -- env -i MADLAB_FABRIC= /bin/sh -c 'env; $busybox cat $port/state; echo done'" 'done' 'ACTIVE|PRELOAD'
check 'a nested run joins without an environment, and makes a new fabric after leaving' \
	"madlab run -n hdr1 -- sh -c 'env -i $(command -v madlab) run -- cat $port/rate
		madlab ctl link ndr1/1 down; MADLAB_FABRIC= madlab run -n ndr1 -- cat $port/state'" '^200 [^\n]*\n4: ACTIVE\n$'

if [[ ${as_user[0]} == setpriv ]]; then
	closed='madlab: the fabric is closed to user 65534'
	check 'a child that drops root is told why it has no fabric' "! madlab run -- ${as_user[*]} sminfo" "$closed"
	check 'so is a static one' "! madlab run -- ${as_user[*]} busybox cat $port/state" "$closed" ACTIVE
	check "and root's supervisor opens nothing for it" \
		"echo private >own && chmod 600 own &&
		 ! madlab run -- busybox env $(command -v setpriv) ${as_user[*]:1} busybox cat $port/state /sys/class/infiniband/../../..$PWD/own" \
		"$closed|may not read its memory" 'ACTIVE|private'
else
	skip 'dropping root' 'needs root'
fi
