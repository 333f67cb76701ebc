#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# An open attribute behaves as a file, and every program lists a host's devices in the same order.
# shellcheck source=tests/sim/lib.sh
. "$SOURCE_DIR/tests/sim/lib.sh"
port=/sys/class/infiniband/mlx5_0/ports/1

# shellcheck disable=SC2119
fresh
check 'cp finds that it opened the file that it named' 'tool cp $port/state copy && cat copy' ACTIVE
check 'a child reads an attribute that its shell opened' 'tool sh -c "cat <$port/state"' ACTIVE
check 'fstat keeps the position' 'tool bash -c "{ read -rn 3; cat; } <$port/state"' '^ACTIVE'
check 'a draft that a killed namesake left is no obstacle' \
	'mkdir sys && sh -c "touch sys/.draft-\$\$; exec madlab ctl --in lab -n manager sysfs sys" &&
	cat sys/${port#/sys/}/state' ACTIVE
