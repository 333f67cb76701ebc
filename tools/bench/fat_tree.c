// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Prints a three-level fat tree as ibnetdiscover would, which both madlab and ibsim read. The seed
 * picks the GUIDs and the port that each cable is in.
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_RADIX 64
#define MAX_HOSTS 32768

/* A host's port has the GUID after its node's. */
#define GUIDS_PER_NODE 2

struct box {
	struct {
		const struct box *peer;
		int peer_port;
	} ports[MAX_RADIX + 1];
	uint64_t guid;
	int lid, port_count;
};

static int divide_up(int a, int b)
{
	return (a + b - 1) / b;
}

static int free_port(const struct box *box)
{
	int port = (int)(drand48() * box->port_count) + 1;

	while (box->ports[port].peer)
		port = port < box->port_count ? port + 1 : 1;
	return port;
}

static void cable(struct box *a, struct box *b)
{
	int a_port = free_port(a), b_port = free_port(b);

	a->ports[a_port].peer = b;
	a->ports[a_port].peer_port = b_port;
	b->ports[b_port].peer = a;
	b->ports[b_port].peer_port = a_port;
}

static void print_host(const struct box *host)
{
	const struct box *leaf = host->ports[1].peer;

	printf("vendid=0x2c9\ndevid=0x101b\nsysimgguid=0x%" PRIx64 "\ncaguid=0x%" PRIx64 "\n",
	       host->guid, host->guid);
	printf("Ca\t1 \"H-%016" PRIx64 "\"\t\t# \"node%d\"\n", host->guid, host->lid);
	printf("[1](%" PRIx64 ") \t\"S-%016" PRIx64 "\"[%d]", host->guid + 1, leaf->guid,
	       host->ports[1].peer_port);
	printf("\t\t# lid %d lmc 0 \"node%d\" lid %d 4xHDR\n\n", host->lid, leaf->lid, leaf->lid);
}

static void print_switch(const struct box *sw)
{
	printf("vendid=0x2c9\ndevid=0xd2f0\nsysimgguid=0x%" PRIx64 "\n", sw->guid);
	printf("switchguid=0x%" PRIx64 "(%" PRIx64 ")\n", sw->guid, sw->guid);
	printf("Switch\t%d \"S-%016" PRIx64 "\"\t\t# \"node%d\" enhanced port 0 lid %d lmc 0\n",
	       sw->port_count, sw->guid, sw->lid, sw->lid);
	for (int port = 1; port <= sw->port_count; port++) {
		const struct box *peer = sw->ports[port].peer;

		if (!peer)
			continue;
		printf("[%d]\t\"%c-%016" PRIx64 "\"[%d]", port, peer->port_count == 1 ? 'H' : 'S',
		       peer->guid, sw->ports[port].peer_port);
		if (peer->port_count == 1)
			printf("(%" PRIx64 ") ", peer->guid + 1);
		printf("\t\t# \"node%d\" lid %d 4xHDR\n", peer->lid, peer->lid);
	}
	putchar('\n');
}

static void print_tree(int hosts, int radix)
{
	int half = radix / 2, leaves = divide_up(hosts, half);
	int spines = divide_up(leaves, half) * half, cores_per_plane = divide_up(spines, radix);
	int count = hosts + leaves + spines + half * cores_per_plane;
	struct box *host = calloc(count, sizeof(*host)), *leaf, *spine, *core;
	uint64_t first_guid = UINT64_C(0x0002c90000000000) + ((uint64_t)lrand48() << 8);

	if (!host)
		err(1, "calloc");
	leaf = host + hosts;
	spine = leaf + leaves;
	core = spine + spines;
	for (int i = 0; i < count; i++) {
		host[i].guid = first_guid + (uint64_t)i * GUIDS_PER_NODE;
		host[i].lid = i + 1;
		host[i].port_count = i < hosts ? 1 : radix;
	}

	/* A pod has half leaves and half spines. The nth spine of every pod joins plane n. */
	for (int i = 0; i < hosts; i++)
		cable(&host[i], &leaf[i / half]);
	for (int i = 0; i < leaves; i++)
		for (int up = 0; up < half; up++)
			cable(&leaf[i], &spine[i / half * half + up]);
	for (int i = 0; i < spines; i++)
		for (int up = 0; up < half; up++)
			cable(&spine[i], &core[i % half * cores_per_plane +
					       (i / half * half + up) % cores_per_plane]);

	for (int i = 0; i < count; i++)
		(i < hosts ? print_host : print_switch)(&host[i]);
	free(host);
}

int main(int argc, char **argv)
{
	long hosts = argc == 3 ? strtol(argv[2], NULL, 10) : 0;

	if (hosts < 1 || hosts > MAX_HOSTS)
		errx(2, "usage: bench-fat-tree SEED HOSTS, with up to %d hosts", MAX_HOSTS);
	srand48(strtol(argv[1], NULL, 10));

	/* Switches of 40 ports have room for 16,000 hosts. */
	print_tree((int)hosts, hosts <= 16000 ? 40 : MAX_RADIX);
	return fflush(stdout) != 0;
}
