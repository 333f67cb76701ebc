// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Capabilities as people spell them. */
#include <stdio.h>
#include <strings.h>

#include "base/suggest.h"
#include "sim/fabric/capability.h"

#define ONLY "only:"

static const char *const fec_names[] = {
	[FECMode_None] = "none",   [FECMode_FireCode] = "firecode", [FECMode_RS_528] = "rs-528",
	[FECMode_LL_RS] = "ll-rs", [FECMode_RS_544] = "rs-544",
};

struct vocabulary {
	const char *noun;
	const char *choices;
	unsigned int count;
	const char *(*name)(unsigned int member);
};

static const char *speed_name(unsigned int member)
{
	return ml_speed_name(member);
}

static const char *width_name(unsigned int member)
{
	return ml_width_name(member);
}

static int parse_member(const struct vocabulary *words, const char *text, size_t length,
			struct ml_error *error)
{
	char word[32];
	struct ml_suggestion nearest = { .typed = word };

	snprintf(word, sizeof(word), "%.*s", (int)length, text);
	for (unsigned int member = 0; member < words->count; member++) {
		if (strcasecmp(word, words->name(member)) == 0)
			return (int)member;
		ml_suggest(&nearest, words->name(member));
	}
	return ml_fail(error, "'%s' is not a %s (%s)%s", word, words->noun, words->choices,
		       nearest.hint);
}

/* Returns the set, or -1. A lone member without "only:" stands for all up to it. */
static int parse_set(const struct vocabulary *words, const char *text, struct ml_error *error)
{
	bool exact = strncasecmp(text, ONLY, strlen(ONLY)) == 0;
	int set = 0;

	if (exact)
		text += strlen(ONLY);
	for (;; exact = true) {
		size_t length = strcspn(text, ", ");
		int member = parse_member(words, text, length, error);

		if (member < 0)
			return -1;
		set |= 1 << member;
		text += length + strspn(text + length, ", ");
		if (!*text)
			return exact ? set : 2 * set - 1;
	}
}

int speeds_parse(const char *text, uint16_t *speeds, struct ml_error *error)
{
	static const struct vocabulary words = { "speed",
						 "sdr, ddr, qdr, fdr10, fdr, edr, hdr, ndr or xdr",
						 ML_SPEEDS, speed_name };
	int set = parse_set(&words, text, error);

	if (set < 0)
		return -1;
	*speeds = (uint16_t)set;
	return 0;
}

int widths_parse(const char *text, uint8_t *widths, struct ml_error *error)
{
	static const struct vocabulary words = { "width", "1x, 2x, 4x, 8x or 12x", ML_WIDTHS,
						 width_name };
	int set = parse_set(&words, text, error);

	if (set < 0)
		return -1;
	*widths = (uint8_t)set;
	return 0;
}

const char *fec_name(unsigned int fec)
{
	if (fec == FEC_AUTO)
		return "auto";
	return fec < ML_COUNT(fec_names) ? fec_names[fec] : NULL;
}

int fec_parse(const char *text, uint8_t *fec, struct ml_error *error)
{
	static const struct vocabulary words = { "FEC mode",
						 "none, firecode, rs-528, ll-rs, rs-544 or auto",
						 ML_COUNT(fec_names), fec_name };
	int mode = strcasecmp(text, fec_name(FEC_AUTO)) == 0
			   ? FEC_AUTO
			   : parse_member(&words, text, strlen(text), error);

	if (mode < 0)
		return -1;
	*fec = (uint8_t)mode;
	return 0;
}
