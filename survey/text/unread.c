// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/text/unread.h"

#include <regex.h>
#include <stdio.h>

/* Each of these formats shows itself in its first lines. */
#define TELLING_BYTES 8192

#define CACHE_MAGIC "\x2b\x83\xe7\x8f"
#define IBDM_PORT "[A-Za-z0-9/]*P[0-9]+"
#define BLANKS "[ \t]+"

static const struct {
	const char *pattern, *message;
} unread_formats[] = {
	{ IBDM_PORT BLANKS "-([^ ]*-)?>" BLANKS "[^ ]+" BLANKS "[^ ]+" BLANKS IBDM_PORT,
	  "an ibdm topology file, which names systems and not nodes; give the ibdiagnet2.db_csv or .lst of an ibdiagnet run, or the output of ibnetdiscover" },
	{ "Multicast mlids \\[|LID +: Out Port",
	  "a multicast forwarding table, which is not read; give the output of dump_fts without -M, or opensm-lfts.dump" },
	{ "(Switch|Ca|Rt)[ \t]*: 0x[0-9a-f]{16} ports [0-9]",
	  "a list of nodes, which has no cables; give the output of ibnetdiscover without options" },
	{ ": IB# +: Sta",
	  "ibdiagnet's net_dump, which is not read; give ibdiagnet2.db_csv from the same folder" },
	{ ":[0-9]{2} [0-9]{6} \\[[0-9A-F]+] 0x[0-9a-f]{2} -> ",
	  "a log of opensm, of which only the line 'ENGINE tables configured on all switches' is read, and it has none" },
};

static bool has_match(const char *pattern, const char *text)
{
	regex_t expression;
	bool is_found;

	if (regcomp(&expression, pattern, REG_EXTENDED | REG_NOSUB | REG_NEWLINE))
		return false;
	is_found = regexec(&expression, text, 0, NULL, 0) == 0;
	regfree(&expression);
	return is_found;
}

int unread_format_refuse(struct ml_span bytes, const struct ml_log *log)
{
	char start[TELLING_BYTES] = "";

	if (ml_starts_with(bytes, CACHE_MAGIC))
		return ml_log_fail(
			log, 0,
			"this is a cache of ibnetdiscover; give the output of 'ibnetdiscover --load-cache %s'",
			log->source);
	ml_copy(ml_span(start, sizeof(start) - 1), bytes);
	for (size_t i = 0; i < ML_COUNT(unread_formats); i++) {
		if (has_match(unread_formats[i].pattern, start))
			return ml_log_fail(log, 0, "this is %s", unread_formats[i].message);
	}
	return 0;
}
