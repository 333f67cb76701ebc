// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Does what its argument names before it opens its port, and aborts if that is not as it left it
 * afterwards. It is built as a library, so that its constructor comes before any of madlab's.
 */
#include <fcntl.h>
#include <infiniband/mad.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *way = "";
static struct ibmad_port *port;
static sem_t may_end;
static pthread_t thread;

static bool is(const char *name)
{
	return strcmp(way, name) == 0;
}

static void *await_end(void *result)
{
	sem_wait(&may_end);
	return result;
}

static void start_thread(void)
{
	sem_init(&may_end, 0, 0);
	pthread_create(&thread, NULL, await_end, &may_end);
}

static bool thread_ends(void)
{
	void *result = NULL;

	sem_post(&may_end);
	return pthread_join(thread, &result) == 0 && result == &may_end;
}

static void open_port(void)
{
	int classes[] = { IB_SMI_CLASS, IB_SMI_DIRECT_CLASS };

	port = port ?: mad_rpc_open_port(NULL, 0, classes, 2);
}

__attribute__((constructor)) static void construct(int argc, char **argv)
{
	way = argv[argc - 1];
	if (is("constructor-thread"))
		start_thread();
	if (is("constructor-port"))
		open_port();
}

static void append(const char *path, pid_t pid)
{
	FILE *file = fopen(path, "a");

	if (!file || fprintf(file, "%d\n", pid) < 0 || fclose(file) != 0)
		abort();
}

int main(void)
{
	int fd = is("file") ? open("/proc/self/exe", O_RDONLY) : -1;
	pid_t self = getpid(), child = is("child") ? fork() : -1;
	uint8_t info[IB_SMP_DATA_SIZE];
	ib_portid_t here = { 0 };
	char first;

	if (child == 0)
		_exit(EXIT_SUCCESS);
	if (is("thread"))
		start_thread();
	if (is("alarm"))
		alarm(1000);
	append("starts", self);

	open_port();
	if ((strstr(way, "thread") && !thread_ends()) || (is("alarm") && !alarm(0)) ||
	    (is("file") && (read(fd, &first, 1) != 1 || first != 0x7f)) ||
	    (is("child") && waitpid(child, NULL, 0) != child) ||
	    (is("removal") && unlink("starts") < 0))
		abort();
	if (!port || !smp_query_via(info, &here, IB_ATTR_NODE_INFO, 0, 0, port))
		return EXIT_FAILURE;
	if (is("sleep")) {
		append("sleepers", getpid());
		pause();
	}
	if (mad_get_field(info, 0, IB_NODE_TYPE_F) == UINT8_MAX)
		kill(self, SIGBUS);
	return EXIT_SUCCESS;
}
