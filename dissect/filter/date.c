// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/filter/date.h"

#include <ctype.h>
#include <string.h>

#include "base/clock.h"

/* Advances *@text and changes @tm only if all of @format fits. */
static bool take_format(const char **text, const char *format, struct tm *tm)
{
	struct tm trial = *tm;
	const char *end = strptime(*text, format, &trial);

	if (!end)
		return false;
	*text = end;
	*tm = trial;
	return true;
}

static int64_t take_fraction(const char **text)
{
	int64_t ns = 0, weight = ML_NS_PER_S;

	if (**text != '.')
		return 0;
	for ((*text)++; isdigit((unsigned char)**text); (*text)++) {
		weight /= 10;
		ns += (**text - '0') * weight;
	}
	return ns;
}

static bool day_exists(struct tm tm)
{
	int day = tm.tm_mday;

	tm.tm_sec = 0;
	timegm(&tm);
	return tm.tm_mday == day;
}

/* tshark prints a local time with the name of its zone. */
static bool to_seconds(struct tm tm, const char *zone, time_t *seconds)
{
	tzset();
	if (strcmp(zone, "UTC") == 0 || strcmp(zone, "GMT") == 0)
		zone = "Z";
	if (take_format(&zone, "%z", &tm)) {
		long offset = tm.tm_gmtoff;

		*seconds = timegm(&tm) - offset;
		return !*zone;
	}
	if (!*zone)
		tm.tm_isdst = -1;
	else if (strcmp(zone, tzname[0]) == 0)
		tm.tm_isdst = 0;
	else if (strcmp(zone, tzname[1]) == 0)
		tm.tm_isdst = 1;
	else
		return false;
	*seconds = mktime(&tm);
	return true;
}

bool date_parse(const char *text, int64_t *unix_ns)
{
	struct tm tm = { 0 };
	int64_t fraction = 0;
	time_t seconds;

	if (!take_format(&text, "%Y-%m-%d", &tm) && !take_format(&text, "%b %d, %Y", &tm))
		return false;
	if ((take_format(&text, "T%H:%M", &tm) || take_format(&text, " %H:%M", &tm)) &&
	    take_format(&text, ":%S", &tm))
		fraction = take_fraction(&text);
	if (!day_exists(tm) || !to_seconds(tm, text + strspn(text, " "), &seconds))
		return false;
	return !__builtin_mul_overflow(seconds, ML_NS_PER_S, unix_ns) &&
	       !__builtin_add_overflow(*unix_ns, fraction, unix_ns);
}
