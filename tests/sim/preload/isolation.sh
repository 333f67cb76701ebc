#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# Real hardware, other users, other builds and full disks. Each case has a namespace of its own.
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

base=$MADLAB_RUNTIME_DIR/madlab-$(id -u)

madlab up lab || exit 1
check 'only the owner can enter a fabric' 'stat -Lc %a "$base" "$base/lab"' '^700\n700\n'
check 'a fabric from another build is refused by name' \
	'printf other | dd of="$base/lab/fabric" bs=1 seek=8 conv=notrunc status=none &&
	 exits 125 madlab run --in lab -- true && madlab ls' "fabric 'lab'.*build.*\nlab .*build"
check 'but can be removed' 'test -d "$base" && madlab down lab && test ! -e "$base"'
check 'a folder that others can use is refused' \
	'mkdir -m 777 "$base" && exits 125 madlab run -- true && rmdir "$base"' 'only you can use'
check 'so is a link in its place' \
	'ln -s "$PWD" "$base" && exits 1 madlab up lab && rm "$base" && test -z "$(ls -A)"' 'only you can use'
check 'a tool with no fabric says so' '! madlab run -- env MADLAB_FABRIC= sminfo' 'no fabric is given'
check 'a capture that cannot be written fails the run' 'exits 125 madlab run --capture /dev/full -- true' 'No space'

if ((EUID == 0)) && setpriv --reuid 65534 true; then
	nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups "$scratch/bin/madlab")
	copy_madlab_for_others
	madlab up lab
	check 'an ordinary user can run tools' '"${nobody[@]}" run --sm -- ibnetdiscover' 4xNDR
	check "but not join another's fabric" 'exits 125 "${nobody[@]}" run --in lab -- true' "no fabric 'lab'"
	check 'even by its path' 'MADLAB_FABRIC=$base/lab exits 125 "${nobody[@]}" run -- true' 'Permission denied'
	madlab down lab
else
	skip 'other users' 'needs root'
fi

if ! unshare -Urm true; then
	skip 'real hardware and full disks' 'needs user namespaces'
	exit
fi

# on_host SCRIPT runs it on a pretended host, where plain files stand in for the devices.
on_host() {
	unshare -Urm sh -ec '
		mkdir -p dev/infiniband && touch dev/null && mount --bind /dev/null dev/null
		echo real >dev/infiniband/umad0 && mount --rbind dev /dev
		mount -t tmpfs none /sys/class && mkdir -p /sys/class/infiniband/real_0
		'"$1"
}
probe='env -i MADLAB_FABRIC= /bin/sh -c "cat /dev/infiniband/umad0; ls /sys/class/infiniband; echo done"'
powerless='setpriv --bounding-set -all --inh-caps -all'

check_without_madlab 'the stand-ins are visible without madlab' "on_host '$probe'" '^real\nreal_0\ndone'
check 'a program that leaves the fabric finds no hardware' "on_host 'madlab run -- $probe'" 'done' 'real'
check 'nor under --in' "on_host 'madlab up lab; madlab run --in lab -- $probe; madlab down lab'" 'done' 'real'
check "nor as an ordinary user, who keeps the same id" \
	"on_host 'unshare --map-user 7 --map-group 7 madlab run -- sh -c '\\''id -u; $probe'\\'" '^7\n.*done' 'real'
check 'tools get the simulated devices, and the host keeps its own' \
	"on_host 'madlab run -- madlab run -- ibstat -l; cat /dev/infiniband/umad0'" '^mlx5_0\nreal\n$'
check 'so do static programs' "on_host 'madlab run -- busybox ls /sys/class/infiniband'" '^mlx5_0\n$'
check 'in a chroot too' "mkdir -p root && on_host 'mkdir -p root/host; mount --rbind / root/host
	for name in /*; do
		case \$name in
		/dev | /sys | /proc) mkdir root\$name; mount --rbind \$name root\$name ;;
		*) ln -s host\$name root ;;
		esac
	done
	chroot root madlab run -- $probe'" 'done' 'real'

# /dev/null answers an ioctl that reaches it with ENOTTY. This one is IB_USER_MAD_ENABLE_PKEY.
printf '%s\n' 'open my $f, "<", "/dev/null"; ioctl $f, $_, 0 or print "$!\n" for 0x1b03, 0x1c03' >ioctl.pl
without_namespaces() {
	on_host "echo 0 >/proc/sys/user/max_user_namespaces; $powerless $1"
}
check 'where they cannot be hidden, tools still get the simulated devices' \
	"without_namespaces 'madlab run -- sh -c \"ibstat -l && smpquery -D nodedesc 0\"'" '^mlx5_0\n.*ndr1'
check 'and a program that leaves the fabric cannot use a real one' \
	"without_namespaces 'madlab run -- env -i MADLAB_FABRIC= /usr/bin/perl ioctl.pl'" \
	'^Permission denied\nInappropriate ioctl'

# on_small_disk SIZE SCRIPT
on_small_disk() {
	mkdir -p small && unshare -Urm sh -c "mount -t tmpfs -o size=$1 none small && $2"
}

check 'a fabric that does not fit is an error, and leaves nothing' \
	'on_small_disk 64k "MADLAB_RUNTIME_DIR=small madlab run -f fat-tree:hosts=2000 -- true; echo status \$?; ls small"' \
	'No space.*status 125\n$'
check 'a disk that fills later is an error too' \
	'on_small_disk 1m "MADLAB_RUNTIME_DIR=small madlab run -- sh -c \"cat /dev/zero >small/x; ls /sys/class/infiniband\"; echo status \$?"' \
	'madlab: [^\n]*No space.*status [1-9]\d?\d?\n' 'Bus error'
check 'a capture that fills its disk fails the run' \
	'exits 125 on_small_disk 8k "madlab run --capture small/c.pcap -- ibnetdiscover >/dev/null"' 'c.pcap.*No space'
check 'and fails record' \
	'exits 1 on_small_disk 8k "madlab run -- madlab record -w small/c.pcap -- ibnetdiscover >/dev/null"' 'c.pcap.*No space'
