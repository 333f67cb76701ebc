// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* -t: the time of a packet, in each of tshark's forms. */
#include "dissect/print/internal.h"

static const struct time_form time_forms[] = {
	{ "r", NULL, TIME_RELATIVE, false },
	{ "e", NULL, TIME_EPOCH, false },
	{ "d", NULL, TIME_DELTA, false },
	{ "dd", NULL, TIME_DELTA_SHOWN, false },
	{ "a", "%T", TIME_CALENDAR, false },
	{ "ad", "%F %T", TIME_CALENDAR, false },
	{ "adoy", "%Y/%j %T", TIME_CALENDAR, false },
	{ "u", "%T", TIME_CALENDAR, true },
	{ "ud", "%F %T", TIME_CALENDAR, true },
	{ "udoy", "%Y/%j %T", TIME_CALENDAR, true },
};

const struct time_form *time_form_find(const char *name)
{
	for (size_t i = 0; i < ML_COUNT(time_forms); i++) {
		if (strcmp(time_forms[i].name, name) == 0)
			return &time_forms[i];
	}
	return NULL;
}

char *print_calendar(struct printer *printer, char *p, uint64_t unix_ns, unsigned int decimals)
{
	const struct time_form *form = printer->options.time;
	time_t seconds = ml_timespec(unix_ns).tv_sec;
	char *end = memo_recall(printer, p, form, seconds);
	char fraction[PUT_SLACK];
	struct tm tm;

	if (!end) {
		if (form->is_utc)
			gmtime_r(&seconds, &tm);
		else
			localtime_r(&seconds, &tm);
		end = memo_remember(printer, form, seconds, p,
				    p + strftime(p, PUT_SLACK, form->format, &tm));
	}
	put_seconds(fraction, (int64_t)(unix_ns % ML_NS_PER_S), 0, decimals);
	return put(end, fraction + strlen("0"), strlen(".") + decimals);
}

char *print_other_time(struct printer *printer, char *p, const struct dissection *dissection,
		       unsigned int width, unsigned int decimals)
{
	const struct capture_record *record = &dissection->packet.record;

	switch (printer->options.time->base) {
	case TIME_CALENDAR:
		return print_calendar(printer, p, record->unix_ns, decimals);
	case TIME_EPOCH:
		return put_seconds(p, (int64_t)record->unix_ns, width, decimals);
	case TIME_DELTA:
		return put_seconds(p, dissection->packet.delta_ns, width, decimals);
	case TIME_DELTA_SHOWN:
		return put_seconds(p, print_since_last(printer, record->unix_ns), width, decimals);
	default:
		return put_seconds(p, dissection->relative_ns, width, decimals);
	}
}
