#!/bin/bash
# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# UCX and Open MPI, between two hosts that are two switches apart.
# shellcheck disable=SC2119
# shellcheck source=tests/sim/lib.sh
. "$SOURCE_DIR/tests/sim/lib.sh"

allreduce=$BUILD_DIR/tests/sim/mpi/allreduce
counts=(1 1000 100000)
sums='of 1 sums is 3\n.*of 1000 sums is 3000\n.*of 100000 sums is 300000\n'

if is_sanitizer_build; then
	skip 'UCX and Open MPI' 'UCX and the sanitizers both replace the functions that map memory'
	exit
fi
fresh

for transport in rc_verbs ud_verbs; do
	check "ucx_info lists $transport" 'on hdr ucx_info -d -t $transport' \
		"Transport: $transport\n#\s+Device: mlx5_0:1\n" 'ERROR|WARN'
done

# mpirun listens on every address, so it gets a network namespace that nobody can reach.
isolated() {
	on manager unshare -Urn sh -c 'ip link set lo up && exec "$@"' sh "$@"
}

# sum_over TRANSPORTS leaves the ranks no other way to each other.
sum_over() {
	UCX_TLS=$1 TMPDIR=$scratch isolated mpirun --allow-run-as-root --oversubscribe \
		--bind-to none --mca oob_tcp_if_include lo --mca btl self --mca pml ucx -n 2 bash -c \
		'hosts=(manager hdr); exec madlab run -n "${hosts[OMPI_COMM_WORLD_RANK]}" -- "$@"' \
		rank "$allreduce" "${counts[@]}"
}

# The counter is in words of 4 bytes, and a rank sends at least as much as it has to sum.
trunk_carried_the_numbers() {
	local words

	words=$(tool perfquery -x 20 10 | sed -n 's/^PortXmitData:\.*//p')
	((words * 4 >= counts[-1] * 8))
}

if [[ ! -x $allreduce ]]; then
	skip 'Open MPI' 'it was not installed when the build was set up'
elif ! unshare -Urn true; then
	skip 'Open MPI' 'needs user namespaces'
else
	# RC sets up its connections over UD.
	for transports in rc_verbs,ud_verbs ud_verbs; do
		fresh
		check "an allreduce over $transports gives the right sums" 'sum_over $transports' \
			"$sums" 'ERROR|WARN'
		check 'and its numbers cross the cable between the switches' trunk_carried_the_numbers
	done
fi
