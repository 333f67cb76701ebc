#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Ordinary programs behave under run as they do without it.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

python=/usr/bin/python3

# unchanged NAME COMMAND passes if the shell COMMAND prints the same with and without madlab.
unchanged() {
	printf '%s\n' "$2" >"$scratch/script"
	check "$1" 'bash "$scratch/script" >"$scratch/plain" 2>&1 && test -s "$scratch/plain" &&
		madlab run -- bash "$scratch/script" 2>&1 | diff "$scratch/plain" -'
}

# needs PROGRAM NAME COMMAND WANT [FORBID] is a check for a program that cannot load a sanitizer.
needs() {
	if ! command -v "$1" >/dev/null; then
		skip "$2" "$1 is not installed"
	elif is_sanitizer_build; then
		skip "$2" 'a sanitizer build'
	else
		check "${@:2}"
	fi
}

unchanged 'descriptors, signals and the mask are inherited unchanged' \
	'ls /proc/self/fd; grep -E "^(SigBlk|SigIgn|Umask|NoNewPrivs)" /proc/self/status'
unchanged 'pipes, redirections and subshells' \
	'exec 3>f 9<f; (seq 3 | tac >&3); cat <&9; exec 3>&-; umask 027; touch g; stat -c %a g; rm f g; cat absent; :'
unchanged 'find, tar and a path through ..' \
	'mkdir -p a/b; ln -s a/b c; echo x >a/f; cat c/../f; tar c a | tar t | sort; find a c | sort; rm -r a c'
unchanged 'Python: high descriptors, subprocesses and asyncio' "$python -c '
import asyncio, os, resource, subprocess
resource.setrlimit(resource.RLIMIT_NOFILE, (2048, 2048))
os.write(os.dup2(1, 1500), subprocess.check_output([\"echo\", \"ok\"]))
asyncio.run(asyncio.sleep(0.01))'"
check 'stdin reaches the command' 'echo hello | madlab run -- cat' '^hello\n'
check 'a library that is already preloaded stays' \
	'madlab run -- sh -c "LD_PRELOAD=\$LD_PRELOAD:libm.so.6 madlab run -- sh -c \"ibstat; cat /proc/self/maps\""' 'Active.*libm\.so\.6'
check 'a device opened by a shell passes to its children' \
	'madlab run -- bash -c "exec 3<>/dev/infiniband/umad0 4</dev/null 5<&3 3<&-; $python -c \"
import fcntl; print(fcntl.ioctl(5, 0x1b03))\""' '^0\n'
check 'a device is kept from children that are not to have it' 'madlab run -- $python -c "
import os, subprocess
os.set_inheritable(os.open(\"/dev/infiniband/umad0\", os.O_RDWR), True)
subprocess.run([\"ls\", \"/proc/self/fd\"])"' '^0\n1\n2\n3\n$'

needs gdb 'gdb' 'madlab run -- gdb -batch -ex "set breakpoint pending on" -ex "break umad_send" -ex run -ex delete -ex continue \
	--args smpquery nodeinfo 1' 'Breakpoint 1,.*NodeType.*exited normally'
needs strace 'strace, inside and outside' \
	'madlab run -- strace -fo /dev/null sminfo && strace -fo /dev/null madlab run -- sminfo' 'MASTER.*MASTER'
needs valgrind 'valgrind' 'madlab run -- valgrind -q --error-exitcode=9 smpquery nodeinfo 1' 'NodeType' '=='
needs valgrind 'signals under valgrind' \
	'madlab run -- timeout -s KILL 120 valgrind -q "$BUILD_DIR/tests/sim/preload/signals" "no_real_time*"' 'PASSED  \] 1 '
for library in preload record; do
	if is_sanitizer_build; then
		skip "what libmadlab-$library needs" 'a sanitizer build'
		continue
	fi
	check_without_madlab "libmadlab-$library needs only libc and exports only others' names" \
		'readelf -dW --dyn-syms "$BUILD_DIR"/*/"$library/libmadlab-$library.so"' 'NEEDED[^\n]*libc\.so' \
		'NEEDED[^\n]*\[(?!libc\.so|ld-linux)|DEFAULT +\d+ (ml_|fabric|umad|sysfs|device|crc32)'
done
