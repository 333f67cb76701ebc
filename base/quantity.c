// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "base/quantity.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/clock.h"

/* Keeps every result inside 64 bits, with room for sums. */
#define LARGEST 1e17

struct unit {
	const char *name;
	double factor;
};

/* @units ends with a NULL name. The first spelt exactly wins, as GB/s and Gb/s differ by case. */
static bool parse(const char *text, const struct unit *units, double *value)
{
	const struct unit *found = NULL;
	char *suffix;
	double number = strtod(text, &suffix);

	if (suffix == text || !(number >= 0))
		return false;
	suffix += strspn(suffix, " ");
	for (; units->name; units++) {
		if (strcmp(suffix, units->name) == 0 ||
		    (!found && strcasecmp(suffix, units->name) == 0))
			found = units;
	}
	*value = found ? number * found->factor : 0;
	return found ? *value <= LARGEST : number == 0 && !*suffix;
}

int ml_duration_parse(const char *text, uint64_t *ns, struct ml_error *error)
{
	static const struct unit units[] = {
		{ "ns", 1 },   { "us", 1e3 },	{ "ms", 1e6 },	 { "s", 1e9 },
		{ "m", 60e9 }, { "min", 60e9 }, { "h", 3600e9 }, { NULL, 0 },
	};
	double value;

	if (!parse(text, units, &value))
		return ml_fail(error, "'%s' is not a time, such as 50ms or 2s", text);
	*ns = (uint64_t)(value + 0.5);
	return 0;
}

bool ml_seconds_parse(const char *text, int64_t *ns)
{
	const char *number = text + (*text == '-'), *rest = number;
	uint64_t seconds = 0, rest_ns = 0;
	struct ml_error unused;
	const char *unit;

	/* A double is too short for the seconds and the nanoseconds of a date together. */
	ml_number_take(&rest, 10, &seconds);
	unit = *rest == '.' ? rest + 1 + strspn(rest + 1, "0123456789") : rest;
	if (strpbrk(number, "0123456789") && (!*unit || strcmp(unit, "s") == 0))
		rest_ns = (uint64_t)(strtod(rest, NULL) * ML_NS_PER_S + 0.5);
	else if (ml_duration_parse(number, &rest_ns, &unused) == 0)
		seconds = 0;
	else
		return false;
	if (__builtin_mul_overflow(seconds, ML_NS_PER_S, ns) ||
	    __builtin_add_overflow(*ns, rest_ns, ns))
		return false;
	*ns = number == text ? *ns : -*ns;
	return true;
}

int ml_bit_rate_parse(const char *text, uint64_t *bits_per_second, struct ml_error *error)
{
	static const struct unit units[] = {
		{ "b/s", 1 }, { "kb/s", 1e3 }, { "Mb/s", 1e6 }, { "Gb/s", 1e9 }, { "Tb/s", 1e12 },
		{ "bps", 1 }, { "kbps", 1e3 }, { "Mbps", 1e6 }, { "Gbps", 1e9 }, { "Tbps", 1e12 },
		{ "B/s", 8 }, { "kB/s", 8e3 }, { "MB/s", 8e6 }, { "GB/s", 8e9 }, { "M", 1e6 },
		{ "G", 1e9 }, { NULL, 0 },
	};
	double value;

	if (!parse(text, units, &value))
		return ml_fail(error, "'%s' is not a rate, such as 100Gb/s", text);
	*bits_per_second = (uint64_t)value;
	return 0;
}

int ml_frequency_parse(const char *text, double *per_second, struct ml_error *error)
{
	static const struct unit units[] = {
		{ "", 1 }, { "/s", 1 }, { "/min", 1.0 / 60 }, { "/h", 1.0 / 3600 }, { NULL, 0 },
	};

	if (!parse(text, units, per_second))
		return ml_fail(error, "'%s' is not a frequency, such as 10/s", text);
	return 0;
}

int ml_chance_parse(const char *text, double *chance, struct ml_error *error)
{
	static const struct unit units[] = { { "", 1 }, { "%", 0.01 }, { NULL, 0 } };

	if (!parse(text, units, chance) || *chance > 1)
		return ml_fail(error, "'%s' is not a chance from 0 to 1, such as 0.1 or 10%%",
			       text);
	return 0;
}

static bool has_hex_prefix(const char *text)
{
	return text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
}

ssize_t ml_hex_parse(const char *text, struct ml_span to)
{
	size_t count = 0;

	if (has_hex_prefix(text))
		text += 2;
	for (; *text; count++) {
		int high = ml_hex_digit(text[0]), low = ml_hex_digit(text[1]);

		if (high < 0 || low < 0)
			return -1;
		if (count < to.size)
			to.data[count] = (uint8_t)(high * 16 + low);
		text += 2;
		if (*text == ':' || *text == ' ')
			text++;
	}
	return (ssize_t)count;
}

bool ml_number_take(const char **text, unsigned int base, uint64_t *value)
{
	const char *at = *text;
	uint64_t number = 0;
	int digit;

	if ((!base || base == 16) && has_hex_prefix(at) && ml_hex_digit(at[2]) >= 0) {
		base = 16;
		at += 2;
	}
	base = base ?: 10;
	for (; (digit = ml_hex_digit(*at)) >= 0 && digit < (int)base; at++) {
		if (__builtin_mul_overflow(number, base, &number) ||
		    __builtin_add_overflow(number, digit, &number))
			return false;
	}
	if (at == *text)
		return false;
	*text = at;
	*value = number;
	return true;
}

bool ml_number_parse(const char *text, uint64_t *value)
{
	uint64_t number;

	if (!ml_number_take(&text, 0, &number) || *text)
		return false;
	*value = number;
	return true;
}
