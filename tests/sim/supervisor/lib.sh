# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# shellcheck shell=bash disable=SC2034
# shellcheck source=tests/lib.sh
. "$SOURCE_DIR/tests/lib.sh"

port=/sys/class/infiniband/mlx5_0/ports/1
busybox=$(command -v busybox)
starter=$BUILD_DIR/tests/sim/supervisor/starter

# "${as_user[@]}" COMMAND runs it as an ordinary user, who can use madlab.
as_user=(env)
if ((EUID == 0)) && setpriv --reuid 65534 true; then
	copy_madlab_for_others
	as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
	PATH=$scratch/bin:$PATH
fi
