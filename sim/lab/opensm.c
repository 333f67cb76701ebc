// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/lab/opensm.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include "base/clock.h"
#include "base/escape.h"
#include "base/progress.h"
#include "sim/fabric/baseline_file.h"
#include "sim/fabric/route.h"
#include "sim/fabric/sys.h"
#include "sim/lab/child.h"
#include "sim/lab/runtime.h"
#include "sim/preload/environment.h"

/* opensm holds a lock on this file, so the kernel can name the process with no stale id. */
#define LOCK_FILE "opensm.lock"
#define LOG_FILE "opensm.log"
#define OPTIONS_FILE "opensm.conf"
#define LIDS_FILE OPENSM_FOLDER "/guid2lid"

/* An empty partition file would make each port a limited member, so this one cannot exist. */
#define NO_PARTITION_FILE "/dev/null/none"

/* In a line of the log, before an error. */
#define ERROR_MARK " 0x01 -> "
#define MAX_RELAYED_ERRORS 10

#define POLL_INTERVAL_US 2000
#define PATIENCE (60 * ML_NS_PER_S)
#define PATIENCE_PER_NODE (20 * ML_NS_PER_MS)

/* Each of these has a default in /etc/opensm. */
static const char options[] = "partition_config_file " NO_PARTITION_FILE "\n"
			      "qos_policy_file /dev/null\n"
			      "prefix_routes_file /dev/null\n"
			      "torus_config /dev/null\n"
			      "per_module_logging_file /dev/null\n"
			      "node_name_map_name /dev/null\n";

struct log_reader {
	FILE *stream;
	char last_line[256];
	unsigned int errors_to_relay;
};

static bool means_no_room(int cause)
{
	return cause == ENOSPC || cause == EDQUOT;
}

static int fail_no_room(const struct fabric *fabric, struct ml_error *error)
{
	char link[PATH_MAX + 16], folder[PATH_MAX];
	int cause = errno;

	snprintf(link, sizeof(link), "%s/" OPENSM_FOLDER, fabric->directory);
	return ml_fail(error,
		       "no room for opensm's files in %s: %s; set " ENV_RUNTIME_DIR
		       " to a folder with more",
		       realpath(link, folder) ?: fabric->directory, strerror(cause));
}

static int fail_to_make(const struct fabric *fabric, const char *name, struct ml_error *error)
{
	if (means_no_room(errno))
		return fail_no_room(fabric, error);
	return ml_fail(error, "--sm: cannot make %s: %s", name, strerror(errno));
}

/* The log goes there too, and so does the baseline, which holds all that opensm has written. */
static int make_folder(const struct fabric *fabric)
{
	int directory = open(fabric->directory, O_PATH | O_CLOEXEC);
	bool made;

	if (runtime_put_opensm_on_disk(fabric->directory))
		made = symlinkat(OPENSM_FOLDER "/" LOG_FILE, directory, LOG_FILE) == 0 &&
		       symlinkat(OPENSM_FOLDER "/" BASELINE_FILE, directory, BASELINE_FILE) == 0;
	else
		made = mkdirat(directory, OPENSM_FOLDER, 0700) == 0;
	sys_close(directory);
	return made ? 0 : -1;
}

/* opensm gives all adapters one LMC. */
static unsigned int subnet_lmc(const struct fabric *fabric)
{
	uint64_t lmc = UINT64_MAX;

	for_each_node(node, fabric) {
		for_each_port(port, node) {
			if (node_is_switch(node))
				break;
			if (port->peer && port_get(port, PortInfo_LID))
				lmc = MIN(lmc, port_get(port, PortInfo_LMC));
		}
	}
	return lmc == UINT64_MAX ? 0 : (unsigned int)lmc;
}

static int write_options(const struct fabric *fabric, struct ml_error *error)
{
	int fd = fabric_open_in(fabric->directory, OPTIONS_FILE, O_WRONLY | O_CREAT | O_TRUNC);
	int result = 0;

	if (fd < 0)
		return fail_to_make(fabric, OPTIONS_FILE, error);
	if (dprintf(fd, "%slmc %u\n", options, subnet_lmc(fabric)) < 0)
		result = fail_to_make(fabric, OPTIONS_FILE, error);
	close(fd);
	return result;
}

static void write_lids(const struct fabric *fabric, FILE *out)
{
	bool is_taken[ML_LID_MAX_UNICAST + 1] = { false };

	for_each_node(node, fabric) {
		for_each_port(port, node) {
			uint64_t lid = port_get(port, PortInfo_LID);

			if (end_port(port) != port || !lid || lid > ML_LID_MAX_UNICAST ||
			    is_taken[lid])
				continue;
			is_taken[lid] = true;
			fprintf(out, "0x%016" PRIx64 " 0x%04" PRIx64 " 0x%04" PRIx64 "\n\n",
				port->guid, lid, lid + (1U << port_get(port, PortInfo_LMC)) - 1);
		}
	}
}

int opensm_prepare(const struct fabric *fabric, struct ml_error *error)
{
	FILE *out;

	if (write_options(fabric, error) < 0)
		return -1;
	if (make_folder(fabric) < 0)
		return fail_to_make(fabric, OPENSM_FOLDER, error);
	out = fdopen(fabric_open_in(fabric->directory, LIDS_FILE, O_WRONLY | O_CREAT | O_TRUNC),
		     "w");
	if (!out)
		return fail_to_make(fabric, LIDS_FILE, error);
	write_lids(fabric, out);
	return fclose(out) ? fail_to_make(fabric, LIDS_FILE, error) : 0;
}

/* opensm would go on without these, and say nothing. */
static int check_files(char **words, struct ml_error *error)
{
	static const char *const file_options[] = { "-F", "--config", "-P", "--Pconfig" };

	for (; words[0] && words[1]; words++) {
		for (size_t i = 0; i < ML_COUNT(file_options); i++) {
			if (strcmp(words[0], file_options[i]) == 0 && access(words[1], R_OK) < 0)
				return ml_fail(error, "%s %s: %s", words[0], words[1],
					       strerror(errno));
		}
	}
	return 0;
}

/* Leaves room for madlab's own arguments before the user's. */
static int split_arguments(const char *arguments, size_t room, wordexp_t *words,
			   struct ml_error *error)
{
	*words = (wordexp_t){ .we_offs = room };
	if (wordexp(arguments ?: "", words, WRDE_DOOFFS | WRDE_NOCMD))
		return ml_fail(error,
			       "--sm-args has an open quote, or a shell's operator outside quotes");
	return check_files(words->we_wordv + room, error);
}

static void unset_opensm_variables(void)
{
	char **kept = environ;

	for (char **variable = environ; *variable; variable++) {
		if (strncmp(*variable, "OSM_", strlen("OSM_")) != 0)
			*kept++ = *variable;
	}
	*kept = NULL;
}

/* Returns only if it fails. */
static int become_opensm(const struct fabric *fabric, const char *arguments, int log, bool lasting,
			 struct ml_error *error)
{
	char options_path[PATH_MAX + 16];
	/* Its output comes to the log, which -d2 flushes. */
	char *const own[] = { "opensm", "-F", options_path, "-f", "stdout", "-d2" };
	const struct flock whole = { .l_type = F_WRLCK };
	int input = open("/dev/null", O_RDONLY), lock;
	wordexp_t words;

	if (dup2(input, STDIN_FILENO) < 0 || dup2(log, STDOUT_FILENO) < 0 ||
	    dup2(log, STDERR_FILENO) < 0 || setsid() < 0)
		return ml_fail(error, "cannot start opensm: %s", strerror(errno));
	closefrom(STDERR_FILENO + 1);
	snprintf(options_path, sizeof(options_path), "%s/" OPTIONS_FILE, fabric->directory);
	if (split_arguments(arguments, ML_COUNT(own), &words, error))
		return -1;
	memcpy(words.we_wordv, own, sizeof(own));
	unset_opensm_variables();
	setenv(ENV_NO_SYSLOG, "1", true);
	if (child_prepare(fabric, fabric_at(fabric, fabric->header->default_node), error) < 0)
		return -1;
	lock = fabric_open_in(fabric->directory, LOCK_FILE, O_WRONLY | O_CREAT);
	if ((!lasting && prctl(PR_SET_PDEATHSIG, SIGKILL) < 0) || fcntl(lock, F_SETLK, &whole) < 0)
		return ml_fail(error, "cannot lock " LOCK_FILE ": %s", strerror(errno));
	return child_exec(words.we_wordv, error);
}

/* With an engine or a policy that it cannot use, opensm logs an error and goes on without. */
static void relay_error(struct log_reader *log, const char *line)
{
	const char *mark = strstr(line, ERROR_MARK);
	char escaped[ML_ESCAPED_SIZE(sizeof(log->last_line))];

	if (!mark || !log->errors_to_relay)
		return;
	mark += strlen(ERROR_MARK);
	ml_escape(escaped, ml_span(mark, strlen(mark)), ML_TEXT_TERMINAL);
	fprintf(stderr, "madlab: opensm: %s\n", escaped);
	log->errors_to_relay--;
}

/* Whether one of the log's new lines holds @text. A line that is not whole yet is left. */
static bool log_shows(struct log_reader *log, const char *text)
{
	char line[sizeof(log->last_line)];

	clearerr(log->stream);
	while (fgets(line, sizeof(line), log->stream)) {
		if (feof(log->stream)) {
			fseek(log->stream, -(long)strlen(line), SEEK_CUR);
			break;
		}
		line[strcspn(line, "\n")] = '\0';
		relay_error(log, line);
		/* After getopt's complaint about an option comes the whole usage. */
		if (line[0] && strstr(log->last_line, "opensm: ") != log->last_line)
			memcpy(log->last_line, line, sizeof(line));
		if (strstr(line, text))
			return true;
	}
	return false;
}

/* opensm goes on when it cannot write, and its "SUBNET UP" would be lost. */
static bool can_grow(int log)
{
	return fallocate(log, FALLOC_FL_KEEP_SIZE, lseek(log, 0, SEEK_END), BUFSIZ) == 0 ||
	       !means_no_room(errno);
}

static int wait_for_subnet(const struct fabric *fabric, pid_t opensm, int log_fd,
			   struct log_reader *log, struct ml_error *error)
{
	uint64_t start = ml_now(CLOCK_MONOTONIC);
	uint64_t deadline = start + PATIENCE + fabric->header->node_count * PATIENCE_PER_NODE;

	for (;;) {
		bool ended = waitpid(opensm, NULL, WNOHANG) != 0;

		if (log_shows(log, "SUBNET UP"))
			return 0;
		if (fabric->header->no_room_errno) {
			errno = fabric->header->no_room_errno;
			return fabric_fail_no_room(fabric, error);
		}
		if (!can_grow(log_fd))
			return fail_no_room(fabric, error);
		if (strstr(log->last_line, "madlab: ") == log->last_line && ended)
			return ml_fail(error, "--sm: %s", log->last_line + strlen("madlab: "));
		if (ended || ml_now(CLOCK_MONOTONIC) > deadline)
			return ml_fail(error, "--sm: opensm %s before the subnet was up: %s",
				       ended ? "ended" : "ran out of time", log->last_line);
		ml_progress_show("waiting for opensm, %u s",
				 (unsigned int)((ml_now(CLOCK_MONOTONIC) - start) / ML_NS_PER_S));
		usleep(POLL_INTERVAL_US);
	}
}

static bool has_link(const struct node *node)
{
	for_each_port(port, node) {
		if (port_is_linked(port))
			return true;
	}
	return node_is_switch(node);
}

/* opensm may route for minutes before it writes a table. Each node takes a LID at least. */
static int reserve_tables(struct fabric *fabric, struct ml_error *error)
{
	const struct fabric_header *header = fabric->header;
	size_t size = header->switch_count * route_table_size(header->node_count);

	if (fabric_reserve(fabric, size) == 0)
		return 0;
	fabric_fail_no_room(fabric, error);
	return ml_fail(error, "--sm needs %zu MiB: %s", howmany(header->used + size, 1 << 20),
		       error->message);
}

int opensm_start(struct fabric *fabric, const char *arguments, bool lasting, struct ml_error *error)
{
	const struct node *node = fabric_at(fabric, fabric->header->default_node);
	struct log_reader reader = { .errors_to_relay = arguments ? MAX_RELAYED_ERRORS : 0 };
	int log, result;
	pid_t opensm;

	if (!has_link(node))
		return ml_fail(error, "--sm: opensm would run on %s, which has no link",
			       node_name(fabric, node));
	if (reserve_tables(fabric, error) < 0)
		return -1;
	log = fabric_open_in(fabric->directory, LOG_FILE, O_WRONLY | O_CREAT | O_APPEND);
	if (log < 0)
		return fail_to_make(fabric, LOG_FILE, error);
	reader.stream = fdopen(fabric_open_in(fabric->directory, LOG_FILE, O_RDONLY), "r");
	opensm = reader.stream ? fork() : -1;
	if (opensm == 0) {
		become_opensm(fabric, arguments, log, lasting, error);
		/* That is the log, where wait_for_subnet() finds the cause. */
		dprintf(STDERR_FILENO, "madlab: %s\n", error->message);
		_exit(EXIT_RUN_FAILED);
	}
	result = opensm < 0 ? ml_fail(error, "--sm: cannot start opensm: %s", strerror(errno))
			    : wait_for_subnet(fabric, opensm, log, &reader, error);
	ml_progress_clear();
	close(log);
	if (reader.stream)
		fclose(reader.stream);
	return result;
}

/* Returns its id, or 0 if it is not running. @lock is a descriptor of LOCK_FILE. */
static pid_t signal_opensm(int lock, int signal)
{
	struct flock holder = { .l_type = F_WRLCK };

	if (fcntl(lock, F_GETLK, &holder) < 0 || holder.l_type == F_UNLCK || holder.l_pid <= 0)
		return 0;
	return kill(holder.l_pid, signal) == 0 ? holder.l_pid : 0;
}

void opensm_ask_for_sweep(const char *directory)
{
	int lock = fabric_open_in(directory, LOCK_FILE, O_WRONLY | O_CLOEXEC);

	if (lock < 0)
		return;
	signal_opensm(lock, SIGHUP);
	close(lock);
}

/* Its orderly exit takes seconds, and all that it would save is about to be removed. */
void opensm_stop(const char *directory)
{
	const struct flock whole = { .l_type = F_WRLCK };
	int lock = fabric_open_in(directory, LOCK_FILE, O_WRONLY | O_CLOEXEC);
	pid_t opensm;

	if (lock < 0)
		return;
	opensm = signal_opensm(lock, SIGKILL);
	if (opensm) {
		fcntl(lock, F_SETLKW, &whole);
		waitpid(opensm, NULL, 0);
	}
	close(lock);
}
