// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* `ctl script`: a timed list of actions, checked whole before the first is played. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <time.h>

#include "sim/topology/load.h"
#include "tools/madlab/ctl.h"
#include "tools/madlab/quantity.h"

#define MAX_WORDS 64
#define BLANKS " \t\r"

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
			if (quote ? *line == quote : *line == '"' || *line == '\'')
				quote = (char)(quote ? 0 : *line);
			else
				*out++ = *line;
		}
		if (quote)
			return ml_fail(error, "a quote is not closed");
		line += *line != '\0';
		*out = '\0';
	}
	words[count] = NULL;
	return 0;
}

static void sleep_until(uint64_t moment)
{
	const struct timespec until = { (time_t)(moment / NS_PER_S), (long)(moment % NS_PER_S) };

	fflush(stdout);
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
	if (parse_duration(words[0], &time, error) || ctl_check_usage(words + 1, error))
		return -1;
	if (strcasecmp(words[1], "script") == 0)
		return ml_fail(error, "a script cannot play a script");
	if (words[0][0] == '+')
		time += *elapsed;
	if (time < *elapsed)
		return ml_fail(error, "%s is earlier than the line before; +%s would be after it",
			       words[0], words[0]);
	*elapsed = time;
	if (!ctl->rehearsal)
		sleep_until(start + time);
	if (ctl->fabric->header->ended)
		return ml_fail(error, "the fabric has ended");
	return ctl_perform(ctl, words + 1, error);
}

static int play(const struct ctl *ctl, const char *name, const char *text, struct ml_error *error)
{
	uint64_t start = fabric_now(), elapsed = 0;
	char *copy = strdup(text), *rest = copy;
	int result = copy ? 0 : ml_fail(error, "out of memory");

	for (unsigned int number = 1; rest && !result; number++) {
		if (play_line(ctl, strsep(&rest, "\n"), start, &elapsed, error))
			result = ml_fail(error, "%s:%u: %s", name, number, error->message);
	}
	free(copy);
	return result;
}

int ctl_script(const struct ctl *ctl, char **words, struct ml_error *error)
{
	struct ctl rehearsal = *ctl;
	struct ml_span text;
	FILE *file;
	int result;

	/* The file may be a pipe, which can be read only once. */
	if (ctl->rehearsal)
		return 0;
	file = fopen(strcmp(words[0], "-") == 0 ? "/dev/stdin" : words[0], "re");
	if (!file)
		return ml_fail(error, "%s: %s", words[0], strerror(errno));
	result = topology_read(file, words[0], &text, error);
	fclose(file);
	if (result)
		return -1;
	rehearsal.rehearsal = true;
	result = play(&rehearsal, words[0], (const char *)text.data, error)
			 ?: play(ctl, words[0], (const char *)text.data, error);
	free(text.data);
	return result;
}
