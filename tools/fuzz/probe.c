// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Preloaded into the program under test. It stops the program and forks it for each run, which
 * saves starting it again; reports the stack of a crash or a hang; and cuts timeouts short.
 */
#include "tools/fuzz/probe.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <infiniband/umad.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/single_threaded.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "codec/bits.h"
#include "sim/preload/fuzz_hook.h"
#include "sim/umad/tamper.h"

#define EXPORT __attribute__((visibility("default")))

#define FUZZER_GONE_SIGNAL SIGHUP
#define FRAMES 48
#define WAIT_SLICE_MS 20
#define OUTPUT_MAX (16 << 20)
#define HURRIED_WAIT_MS 10
#define MOST_SKIPPED_WAITS 8

static const int fatal_signals[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS };
static bool is_served, is_daemon;
static char program[PATH_MAX];

static struct {
	pid_t pid;
	bool has_started;
	enum fork_point point;
	uint32_t inherited; /* probe_descriptors() */
} server;

/* As the sanitizers do. The frame after @trampoline was interrupted; later ones made a call. */
static void print_stack(int fd, void *const *frames, const void *trampoline)
{
	int first = 0;

	while (first < FRAMES && frames[first++] != trampoline)
		;
	for (int i = first; i < FRAMES && frames[i]; i++) {
		char *address = (char *)frames[i] - (i > first), line[PATH_MAX + 256];
		struct link_map *module;
		Dl_info info;

		if (!dladdr1(address, &info, (void **)&module, RTLD_DL_LINKMAP))
			return;
		snprintf(line, sizeof(line), "    #%d %p%s%.128s (%s+%#lx)\n", i - first, address,
			 info.dli_sname ? " in " : "", info.dli_sname ?: "",
			 module->l_name[0] ? module->l_name : program,
			 (unsigned long)address - module->l_addr);
		if (write(fd, line, strlen(line)) < 0)
			return;
	}
}

/* The program is silenced, since a loop that prints would bury the samples. */
static void report_sample(int number)
{
	static int fd;
	void *frames[FRAMES] = { 0 };
	int cause = errno;

	(void)number;
	if (!fd) {
		fd = dup(STDERR_FILENO);
		dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
	}
	backtrace(frames, FRAMES);
	if (write(fd, PROBE_SAMPLE, strlen(PROBE_SAMPLE)) > 0)
		print_stack(fd, frames, __builtin_return_address(0));
	errno = cause;
}

/* Unwinding a smashed stack faults too. The handler then comes back here with what it has. */
static void report_signal(int number, siginfo_t *info, void *context)
{
	static void *frames[FRAMES];
	static void *trampoline;
	static int first;

	(void)context;
	if (!first) {
		char line[80];
		int count;

		first = number;
		trampoline = __builtin_return_address(0);
		count = snprintf(line, sizeof(line), PROBE_REPORT "%d at address %#lx\n", number,
				 info->si_code > 0 ? (unsigned long)info->si_addr : 0);
		if (write(STDERR_FILENO, line, count) > 0)
			backtrace(frames, FRAMES);
	}
	for (size_t i = 0; i < ML_COUNT(fatal_signals); i++)
		signal(fatal_signals[i], SIG_DFL);
	print_stack(STDERR_FILENO, frames, trampoline);
	if (is_served)
		prctl(PR_SET_DUMPABLE, 0); /* no core file, and no crash reporter */
	raise(first);
}

/* A sanitizer's handlers, and later the program's own, take precedence. */
static void catch_fatal_signals(void)
{
	static char stack[1 << 16];
	struct sigaction old, action = { .sa_sigaction = report_signal,
					 .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER };
	stack_t current;
	void *frame;

	backtrace(&frame, 1); /* loads the unwinder, which a handler must not do */
	if (readlink("/proc/self/exe", program, sizeof(program) - 1) < 0)
		program[0] = '\0';
	sigaction(PROBE_SAMPLE_SIGNAL,
		  &(struct sigaction){ .sa_handler = report_sample, .sa_flags = SA_RESTART }, NULL);
	if (sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_DISABLE))
		sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
	for (size_t i = 0; i < ML_COUNT(fatal_signals); i++) {
		if (sigaction(fatal_signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
			sigaction(fatal_signals[i], &action, NULL);
	}
}

/* The output goes to memory, which a program that prints in a loop would fill. */
static bool trim_output(int fd, off_t kept)
{
	struct stat status;

	return fstat(fd, &status) == 0 && status.st_size > OUTPUT_MAX && ftruncate(fd, kept) == 0;
}

static struct probe_result await(pid_t pid, uint32_t limit_ms, const sigset_t *awaited)
{
	const struct timespec slice = { .tv_nsec = WAIT_SLICE_MS * 1000000L };
	struct probe_result result = { .pid = pid };
	siginfo_t info = { 0 };

	for (uint32_t waited = 0; !info.si_pid && !result.timed_out;) {
		int number = sigtimedwait(awaited, NULL, &slice);

		if (number == FUZZER_GONE_SIGNAL)
			break;
		if (number < 0 && errno == EAGAIN) {
			trim_output(STDOUT_FILENO, OUTPUT_MAX);
			trim_output(STDERR_FILENO, 0);
			waited += WAIT_SLICE_MS;
		}
		waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT);
		result.timed_out = !info.si_pid && waited >= limit_ms;
	}
	/* Until the child is reaped, its id cannot pass to another process or group. */
	kill(-pid, SIGKILL);
	kill(pid, SIGKILL);
	waitpid(pid, &result.status, 0);
	return result;
}

static bool has_printed(int fd)
{
	return lseek(fd, 0, SEEK_END) != 0;
}

/* A fork loses threads, children and timers, and the runs would share what the program opened. */
static bool can_fork(void)
{
	struct itimerval timer;
	siginfo_t child;

	getitimer(ITIMER_REAL, &timer);
	return __libc_single_threaded && probe_descriptors(false) == server.inherited &&
	       !timerisset(&timer.it_value) &&
	       waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) < 0 &&
	       !has_printed(STDOUT_FILENO) && !has_printed(STDERR_FILENO);
}

/*
 * The kernel gives a child the page tables of a file's mapping only if a page of it was written.
 * Writing a byte of each back in place halves the page faults of a run.
 */
static int share_page_tables(struct dl_phdr_info *module, size_t size, void *memory_fd)
{
	(void)size;
	for (int i = 0; i < module->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
		off_t start = (off_t)(module->dlpi_addr + segment->p_vaddr);
		int fd = *(const int *)memory_fd;
		char byte;

		if (segment->p_type == PT_LOAD && pread(fd, &byte, 1, start) == 1 &&
		    pwrite(fd, &byte, 1, start) < 0)
			return -1;
	}
	return 0;
}

static void speed_up_children(void)
{
	int fd = open("/proc/self/mem", O_RDWR | O_CLOEXEC);

	if (fd < 0)
		return;
	dl_iterate_phdr(share_page_tables, &fd);
	close(fd);
}

/* Returns in each child. */
static void serve(void)
{
	const struct sigaction by_default = { .sa_handler = SIG_DFL };
	struct sigaction child_action;
	sigset_t awaited, mask;
	bool is_ready = server.point == FORK_BEFORE_EXEC || can_fork();
	uint32_t limit_ms;

	server.has_started = true;
	if (write(PROBE_SOCKET, &is_ready, sizeof(is_ready)) < 0 || !is_ready)
		_exit(EXIT_FAILURE);
	if (server.point == FORK_AT_DEVICE)
		speed_up_children();
	sigaction(SIGCHLD, &by_default, &child_action);
	sigemptyset(&awaited);
	sigaddset(&awaited, SIGCHLD);
	sigaddset(&awaited, FUZZER_GONE_SIGNAL);
	sigprocmask(SIG_BLOCK, &awaited, &mask);
	/* If the fuzzer is killed, this process must live to end a script's children. */
	prctl(PR_SET_PDEATHSIG, FUZZER_GONE_SIGNAL);
	while (read(PROBE_SOCKET, &limit_ms, sizeof(limit_ms)) == sizeof(limit_ms)) {
		pid_t pid = _Fork(); /* a fresh start runs no handlers of pthread_atfork() */
		struct probe_result result = { .pid = -errno };

		if (pid == 0) {
			close(PROBE_SOCKET);
			setpgid(0, 0);
			prctl(PR_SET_PDEATHSIG, SIGKILL);
			sigaction(SIGCHLD, &child_action, NULL);
			sigprocmask(SIG_SETMASK, &mask, NULL);
			return;
		}
		if (pid > 0)
			result = await(pid, limit_ms, &awaited);
		if (write(PROBE_SOCKET, &result, sizeof(result)) < 0)
			break;
	}
	_exit(EXIT_SUCCESS);
}

/* Looked up when called, since a program may load libibumad late. */
static void *real(const char *name)
{
	void *function = dlsym(RTLD_NEXT, name);

	return function ?: dlsym(dlopen("libibumad.so.3", RTLD_LAZY), name);
}

#define REAL(name)                                    \
	({                                            \
		static __typeof__(name) *function;    \
		function ?: (function = real(#name)); \
	})

/* The fabric answers at once or never, so a longer wait would only be lost time. */
static int shortened(int timeout_ms, int most)
{
	return !is_daemon && timeout_ms > most ? most : timeout_ms;
}

static atomic_ulong requests_sent, mads_received;

/*
 * True if each request has had its answer, as when the program has thrown a changed reply away. A
 * program that goes on waiting has to sleep, or it would be taken for one that spins.
 */
static bool skips_wait(int portid, int timeout_ms)
{
	static unsigned int skipped;

	if (is_daemon || timeout_ms <= 0 || !__libc_single_threaded || !requests_sent ||
	    mads_received < requests_sent || skipped == MOST_SKIPPED_WAITS ||
	    REAL(umad_poll)(portid, 0) != -ETIMEDOUT)
		return false;
	skipped++;
	return true;
}

EXPORT int umad_send(int portid, int agentid, void *umad, int length, int timeout_ms, int retries)
{
	int result = REAL(umad_send)(portid, agentid, umad, length,
				     shortened(timeout_ms, TAMPER_TIMEOUT_MS), retries);

	requests_sent += result == 0 && timeout_ms;
	return result;
}

EXPORT int umad_recv(int portid, void *umad, int *length, int timeout_ms)
{
	int agent;

	if (skips_wait(portid, timeout_ms)) {
		errno = ETIMEDOUT;
		return -ETIMEDOUT;
	}
	agent = REAL(umad_recv)(portid, umad, length, shortened(timeout_ms, HURRIED_WAIT_MS));
	mads_received += agent >= 0;
	return agent;
}

EXPORT int umad_poll(int portid, int timeout_ms)
{
	if (skips_wait(portid, timeout_ms))
		return -ETIMEDOUT;
	return REAL(umad_poll)(portid, shortened(timeout_ms, HURRIED_WAIT_MS));
}

/* The program may have noted its id before it was forked. */
EXPORT int kill(pid_t pid, int number)
{
	return REAL(kill)(server.has_started && pid == server.pid ? getpid() : pid, number);
}

void madlab_before_device_open(void)
{
	int cause = errno;

	if (server.pid && !server.has_started && server.pid == getpid())
		serve();
	errno = cause;
}

__attribute__((constructor)) static void start(void)
{
	char *order = getenv(PROBE_SERVER_VARIABLE);

	is_served = order;
	is_daemon = getenv(PROBE_DAEMON_VARIABLE);
	catch_fatal_signals();
	if (!order)
		return;
	server.pid = (pid_t)strtol(order, &order, 10);
	server.point = strtol(order, &order, 10);
	server.inherited = strtoul(order, NULL, 10);
	if (server.pid == getpid() && server.point != FORK_AT_DEVICE)
		serve();
}
