// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/madlab/tshark_options.h"

#define ACCEPTED(key, argument)                             \
	{                                                   \
		NULL, key, argument, OPTION_HIDDEN, NULL, 0 \
	}

static const struct argp_option options[] = {
	{ "hex", 'x', NULL, 0, "Show the bytes; with -V or -P, after the text", 0 },
	{ "only", 'O', "NAME,...", 0, "As -V, with the fields of these headers or attributes only",
	  0 },
	{ "time", 't', "FORM", 0,
	  "r: since the start (the default); d, dd: since the last packet, or the last shown; "
	  "e: since 1970; a, ad, adoy: local time, with date or day; u, ud, udoy: UTC",
	  0 },
	{ "field-style", 'E', "KEY=VALUE", 0,
	  "For -T fields: header=y, separator=C, aggregator=C, quote=d|s|n, occurrence=f|l|a, bom=y",
	  0 },
	{ "flush", 'l', NULL, 0, "Flush the output after each packet", 0 },
	{ "print", 'P', NULL, 0, "Print the summary lines, even with -w or -x", 0 },
	{ "quiet", 'q', NULL, 0, "Print no summary lines", 0 },
	ACCEPTED('2', NULL),
	ACCEPTED('n', NULL),
	ACCEPTED('N', "FLAGS"),
	/* These are answered with advice. */
	ACCEPTED('D', NULL),
	ACCEPTED('F', "FORMAT"),
	ACCEPTED('G', NULL),
	ACCEPTED('R', "FILTER"),
	ACCEPTED('f', "FILTER"),
	ACCEPTED('i', "INTERFACE"),
	ACCEPTED('z', "STATISTICS"),
	{ 0 },
};

/* The index of @value among the letters of @choices. */
static size_t parse_letter(const char *key, const char *value, const char *choices,
			   struct argp_state *state)
{
	const char *found = *value && *value != '|' ? strchr(choices, *value) : NULL;

	if (found)
		return (found - choices) / strlen("x|");
	argp_error(state, "-E %s takes %s, not '%s'", key, choices, value);
	return 0;
}

static char parse_character(const char *key, const char *value, struct argp_state *state)
{
	if (strcmp(value, "/t") == 0)
		return '\t';
	if (strcmp(value, "/s") == 0)
		return ' ';
	if (strlen(value) != 1)
		argp_error(state, "-E %s takes a character, /t or /s, not '%s'", key, value);
	return *value;
}

static void parse_style(struct field_style *style, const char *text, struct argp_state *state)
{
	static const char quotes[] = { 0, '"', '\'' };
	static const enum occurrence occurrences[] = { OCCURRENCE_ALL, OCCURRENCE_FIRST,
						       OCCURRENCE_LAST };
	const char *end = strchrnul(text, '='), *value = *end ? end + 1 : end;
	char key[32];

	snprintf(key, sizeof(key), "%.*s", (int)(end - text), text);
	if (strcmp(key, "header") == 0)
		style->has_header = parse_letter(key, value, "n|y", state);
	else if (strcmp(key, "bom") == 0)
		style->has_bom = parse_letter(key, value, "n|y", state);
	else if (strcmp(key, "separator") == 0)
		style->separator = parse_character(key, value, state);
	else if (strcmp(key, "aggregator") == 0)
		style->aggregator = parse_character(key, value, state);
	else if (strcmp(key, "quote") == 0)
		style->quote = quotes[parse_letter(key, value, "n|d|s", state)];
	else if (strcmp(key, "occurrence") == 0)
		style->occurrence = occurrences[parse_letter(key, value, "a|f|l", state)];
	else
		argp_error(
			state,
			"-E takes header, separator, aggregator, quote, occurrence or bom, not '%s'",
			key);
}

/* NULL if there is none for this option. */
static const char *advice_for(int key, const char *arg)
{
	switch (key) {
	case 'D':
	case 'f':
	case 'i':
		return "dissect reads files and pipes. For a program's MADs, run 'madlab record -w FILE "
		       "-- PROGRAM'; for an interface, 'tcpdump -U -w - -i INTERFACE | madlab dissect -'";
	case 'F':
		return "-w keeps the input's format; convert its output with 'editcap -F FORMAT'";
	case 'G':
		return "run 'madlab explain --list' for the names of the fields";
	case 'R':
		return "give the filter with -Y";
	case 'z':
		return strncmp(arg, "expert", strlen("expert")) == 0
			       ? "run 'madlab check FILE' for what went wrong"
			       : "run 'madlab stats FILE' for counts and latencies";
	default:
		return NULL;
	}
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct tshark_options *tshark = state->input;
	const char *advice = advice_for(key, arg);

	if (advice)
		argp_error(state, "there is no -%c: %s", key, advice);
	switch (key) {
	case 'x':
		tshark->print->with_hex = true;
		break;
	case 'O':
		tshark->print->only = arg;
		break;
	case 't':
		tshark->print->time = time_form_find(arg);
		if (!tshark->print->time)
			argp_error(state,
				   "-t takes r, d, dd, e, a, ad, adoy, u, ud or udoy, not '%s'",
				   arg);
		break;
	case 'E':
		parse_style(&tshark->style, arg, state);
		tshark->print->style = &tshark->style;
		break;
	case 'l':
		tshark->flushes = true;
		break;
	case 'P':
		tshark->wants_summary = true;
		break;
	case 'q':
		tshark->is_quiet = true;
		break;
	case '2': /* a filter that needs two passes gets them anyway */
	case 'n': /* no name is ever looked up on the network */
	case 'N':
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

const struct argp tshark_argp = { .options = options, .parser = parse_option };
