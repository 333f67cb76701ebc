// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/series.h"

/* Two changes are never the same, since each is for another reply. */
static bool is_same_request(const struct daemon_step *a, const struct daemon_step *b)
{
	return a->sender && a->sender == b->sender && a->size == b->size &&
	       a->is_raw == b->is_raw && memcmp(a->mad, b->mad, a->size) == 0;
}

void series_append(struct step_series *series, const struct daemon_step *step)
{
	if (series->count && is_same_request(series_last(series), step)) {
		series->repeats++;
		return;
	}
	if (series->count == SERIES_STEPS)
		memmove(series->steps, series->steps + 1, --series->count * sizeof(*step));
	series->steps[series->count++] = *step;
	series->repeats = 0;
}

void series_drop_prefix(struct step_series *series)
{
	memmove(series->steps, series_last(series), sizeof(*series->steps));
	series->count = 1;
	series->repeats = 0;
}
