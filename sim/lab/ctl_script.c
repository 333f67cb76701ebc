// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* `ctl script`: a timed list of actions, checked whole before the first is played. */
#include <argz.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/clock.h"
#include "base/quantity.h"
#include "base/source.h"
#include "sim/fabric/find.h"
#include "sim/lab/ctl.h"

#define MAX_SCRIPT_MIB 64
#define MAX_WORDS 64
#define BLANKS " \t"

/* Splits @line in place, at blanks outside quotes and up to a comment. */
static int split(char *line, char *words[MAX_WORDS + 1], struct ml_error *error)
{
	size_t count = 0;

	while (*(line += strspn(line, BLANKS)) && *line != '#') {
		char *out = line, quote = 0;

		if (count == MAX_WORDS)
			return ml_fail(error, "a line has at most %d words", MAX_WORDS);
		words[count++] = out;
		for (; *line && (quote || !strchr(BLANKS, *line)); line++) {
			if (*line == quote)
				quote = 0;
			else if (!quote && (*line == '"' || *line == '\''))
				quote = *line;
			else
				*out++ = *line;
		}
		if (quote)
			return ml_fail(error, "a quote is not closed");
		if (*line)
			line++;
		*out = '\0';
	}
	words[count] = NULL;
	return 0;
}

static void sleep_until(uint64_t moment)
{
	const struct timespec until = ml_timespec(moment);

	while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
		;
}

/* *@elapsed is the time of the line before, and becomes that of this one. */
static int play_line(const struct ctl *ctl, char *line, uint64_t start, uint64_t *elapsed,
		     struct ml_error *error)
{
	char *words[MAX_WORDS + 1] = { 0 };
	uint64_t time;

	if (split(line, words, error))
		return -1;
	if (!words[0])
		return 0;
	if (ml_duration_parse(words[0], &time, error) || ctl_check_usage(words + 1, error))
		return -1;
	if (strcasecmp(words[1], "script") == 0)
		return ml_fail(error, "a script cannot play a script");
	if (words[0][0] == '+')
		time += *elapsed;
	if (time < *elapsed)
		return ml_fail(error, "%s is earlier than the line before; +%s would be after it",
			       words[0], words[0]);
	*elapsed = time;
	/* Flows that are due together take effect together. */
	if ((strcasecmp(words[1], "traffic") != 0 || start + time > ml_now(CLOCK_MONOTONIC)) &&
	    ctl_spread_flows(ctl, error))
		return -1;
	if (!ctl->rehearsal) {
		fflush(ctl->out);
		sleep_until(start + time);
	}
	if (ctl->fabric->header->ended)
		return ml_fail(error, "the fabric has ended");
	return ctl_perform(ctl, words + 1, error);
}

/* The lines as an argz vector. The file may be a pipe, which can be read only once. */
struct script {
	const char *name;
	char *lines;
	size_t size;
};

static int read_script(struct script *script, struct ml_source *source, struct ml_error *error)
{
	char line[ML_LONGEST_LINE];

	script->name = ml_source_name(source);
	while (ml_source_line(source, line)) {
		if (script->size > MAX_SCRIPT_MIB << 20)
			return ml_fail(error, "%s: larger than %d MiB", script->name,
				       MAX_SCRIPT_MIB);
		if (argz_add(&script->lines, &script->size, line))
			return ml_fail(error, "out of memory");
	}
	return ml_source_check(source, error);
}

static int play(const struct ctl *ctl, const struct script *script, struct ml_error *error)
{
	uint64_t start = ml_now(CLOCK_MONOTONIC), elapsed = 0;
	const char *line = NULL;
	char copy[ML_LONGEST_LINE];

	for (unsigned int number = 1; (line = argz_next(script->lines, script->size, line));
	     number++) {
		snprintf(copy, sizeof(copy), "%s", line);
		if (play_line(ctl, copy, start, &elapsed, error))
			return ml_fail(error, "%s:%u: %s", script->name, number, error->message);
	}
	return ctl_spread_flows(ctl, error);
}

int ctl_script(const struct ctl *ctl, char **words, struct ml_error *error)
{
	bool flows_wait = false;
	struct ctl player = *ctl;
	struct script script = { 0 };
	struct ml_source *source;
	int result;

	if (ctl->rehearsal)
		return 0;
	source = ml_source_open_text(&(struct ml_input){ .path = words[0] }, error);
	if (!source)
		return -1;
	player.flows_wait = &flows_wait;
	player.rehearsal = true;
	fabric_index_names(ctl->fabric);
	result = read_script(&script, source, error);
	if (result == 0)
		result = play(&player, &script, error);
	player.rehearsal = false;
	if (result == 0)
		result = play(&player, &script, error);
	free(script.lines);
	ml_source_close(source);
	return result;
}
