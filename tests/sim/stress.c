// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Clients that misuse one fabric together, for stress.sh. Each asks for PortInfo and resets ports
 * of the leaf switch of fabric.yaml, by directed route, through libibumad.
 *
 *   stress crowd CLIENTS ROUNDS    all at once
 *   stress threads THREADS ROUNDS  the same in one process, in pairs that share a descriptor
 *   stress kill TIMES SEED         kills them at random moments
 *   stress stop TIMES SEED         stops one at random moments; another must still get answers
 *
 * Prints the number of exchanges that were completed.
 */
#include <err.h>
#include <errno.h>
#include <infiniband/umad.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "codec/wire.h"

#define PATIENCE_MS 60000
#define FOR_EVER (-1L)
#define MAX_CLIENTS 256
#define MARK 0x5712e55 /* in M_Key, to tell these MADs from opensm's */

static struct {
	unsigned long completed, next_tid;
} * shared;

struct client {
	int fd, agent;
	long rounds;
};

static struct client open_client(long rounds)
{
	int fd = umad_open_port(NULL, 0);
	int agent = fd < 0 ? fd : umad_register(fd, CLASS_SubnDirected, 1, 0, NULL);

	if (agent < 0)
		errx(1, "cannot open the device: %s", strerror(-agent));
	return (struct client){ fd, agent, rounds };
}

static void exchange(const struct client *client, uint8_t method, unsigned int port,
		     struct ml_span info)
{
	_Alignas(struct ib_user_mad) uint8_t buffer[sizeof(struct ib_user_mad) + 256] = { 0 };
	struct ml_span mad = ml_span(umad_get_mad(buffer), 256);
	int length = 256, result;

	ml_set(mad, MAD_BaseVersion, 1);
	ml_set(mad, MAD_MgmtClass, CLASS_SubnDirected);
	ml_set(mad, MAD_ClassVersion, 1);
	ml_set(mad, MAD_Method, method);
	ml_set(mad, MAD_HopCount, 2);
	ml_set(mad, MAD_TransactionID, __atomic_add_fetch(&shared->next_tid, 1, __ATOMIC_RELAXED));
	ml_set(mad, MAD_AttributeID, ATTR_PortInfo);
	ml_set(mad, MAD_AttributeModifier, port);
	ml_set(mad, SMP_M_Key, MARK);
	ml_set(mad, DirectedRoute_DrSLID, 0xffff);
	ml_set(mad, DirectedRoute_DrDLID, 0xffff);
	ml_set(mad, ml_element(DirectedRoute_InitialPath, 1), 1);
	ml_set(mad, ml_element(DirectedRoute_InitialPath, 2), 10);
	ml_copy(ml_from(mad, DATA_AT_Subn), info);
	umad_set_addr(buffer, 0xffff, 0, 0, 0);
	if (umad_send(client->fd, client->agent, buffer, length, PATIENCE_MS, 0) < 0)
		err(1, "send");
	/* A thread that shares the descriptor may take the message that poll announced. */
	do
		result = umad_recv(client->fd, buffer, &length, PATIENCE_MS);
	while (result == -EAGAIN);
	if (result < 0 || umad_status(buffer))
		errx(1, "no answer");
	ml_copy(info, ml_from(mad, DATA_AT_Subn));
	__atomic_add_fetch(&shared->completed, 1, __ATOMIC_RELAXED);
}

static void *work(void *argument)
{
	const struct client *client = argument;

	for (long round = 0; round != client->rounds; round++) {
		uint8_t info[SIZEOF_PortInfo] = { 0 };
		unsigned int port = 1 + round % 4;

		exchange(client, Method_Get, port, ML_SPAN(info));
		memset(info, 0, sizeof(info));
		ml_set(ML_SPAN(info), PortInfo_PortPhysicalState,
		       round % 3 ? PortPhysicalState_Polling : PortPhysicalState_Disabled);
		exchange(client, Method_Set, port, ML_SPAN(info));
	}
	return NULL;
}

static pid_t spawn(long rounds)
{
	pid_t pid = fork();

	if (pid < 0)
		err(1, "fork");
	if (pid == 0) {
		struct client client = open_client(rounds);

		work(&client);
		_exit(0);
	}
	return pid;
}

static void reap(pid_t pid, int expected_signal)
{
	int status;

	if (waitpid(pid, &status, 0) < 0 || status != expected_signal)
		errx(1, "a client ended with status %#x", status);
}

static void crowd(long count, long rounds)
{
	for (long i = 0; i < count; i++)
		spawn(rounds);
	for (long i = 0; i < count; i++)
		reap(-1, 0);
}

static void threads(long count, long rounds)
{
	struct client clients[MAX_CLIENTS];
	pthread_t ids[MAX_CLIENTS];

	for (long i = 0; i < count; i++) {
		clients[i] = i % 2 ? clients[i - 1] : open_client(rounds);
		pthread_create(&ids[i], NULL, work, &clients[i]);
	}
	for (long i = 0; i < count; i++)
		pthread_join(ids[i], NULL);
}

/* Until a client has got going, and then for a random part of an exchange or two. */
static void wait_a_moment(unsigned int *seed)
{
	unsigned long before = __atomic_load_n(&shared->completed, __ATOMIC_RELAXED);

	while (__atomic_load_n(&shared->completed, __ATOMIC_RELAXED) == before)
		usleep(20);
	for (volatile int spin = rand_r(seed) % 20000; spin; spin--)
		;
}

static void kill_often(long times, unsigned int seed)
{
	for (long i = 0; i < times; i++) {
		pid_t victim = spawn(FOR_EVER);

		wait_a_moment(&seed);
		kill(victim, SIGKILL);
		reap(victim, SIGKILL);
	}
}

static void stop_often(long times, unsigned int seed)
{
	struct client client = open_client(0);
	pid_t victim = spawn(FOR_EVER);
	int status;

	for (long i = 0; i < times; i++) {
		wait_a_moment(&seed);
		kill(victim, SIGSTOP);
		waitpid(victim, &status, WUNTRACED);
		for (unsigned int port = 1; port <= 4; port++) {
			uint8_t info[SIZEOF_PortInfo] = { 0 };

			exchange(&client, Method_Get, port, ML_SPAN(info));
		}
		kill(victim, SIGCONT);
	}
	kill(victim, SIGKILL);
	reap(victim, SIGKILL);
}

int main(int argc, char **argv)
{
	long count = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
	long second = argc == 4 ? strtol(argv[3], NULL, 10) : 0;

	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	if (count <= 0 || shared == MAP_FAILED)
		errx(2, "usage: stress crowd|threads|kill|stop COUNT ROUNDS|SEED");
	if (strcmp(argv[1], "crowd") == 0)
		crowd(count, second);
	else if (strcmp(argv[1], "threads") == 0 && count <= MAX_CLIENTS)
		threads(count, second);
	else if (strcmp(argv[1], "kill") == 0)
		kill_often(count, (unsigned int)second);
	else
		stop_often(count, (unsigned int)second);
	printf("%lu\n", shared->completed);
	return 0;
}
