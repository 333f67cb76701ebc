// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Sums COUNT numbers over all ranks, for each COUNT given. Every rank checks every sum. */
#include <err.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* Rank r gives (r + 1) * (i + 1) as number i. */
static void sum(int rank, int ranks, int count)
{
	long *numbers = calloc((size_t)count, sizeof(*numbers));
	long *sums = calloc((size_t)count, sizeof(*sums));
	long factor = ranks * (ranks + 1L) / 2;

	if (!numbers || !sums)
		err(1, "%d numbers", count);
	for (long i = 0; i < count; i++)
		numbers[i] = (rank + 1) * (i + 1);
	MPI_Allreduce(numbers, sums, count, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
	for (long i = 0; i < count; i++) {
		if (sums[i] != factor * (i + 1))
			errx(1, "rank %d: sum %ld of %d is %ld", rank, i, count, sums[i]);
	}
	if (rank == 0)
		printf("the last of %d sums is %ld\n", count, sums[count - 1]);
	free(numbers);
	free(sums);
}

int main(int argc, char **argv)
{
	int rank, ranks;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);
	for (int i = 1; i < argc; i++)
		sum(rank, ranks, (int)strtol(argv[i], NULL, 10));
	return MPI_Finalize();
}
