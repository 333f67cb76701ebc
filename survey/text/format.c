// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/text/format.h"

/* What line codes add to a lane's nominal rate is less than this. */
#define MOST_OVERHEAD_PERCENT 7

char *format_keep_text(struct format_reader *reader, struct cursor text)
{
	return ml_arena_text(&reader->survey.arena, text.at, text.end - text.at);
}

uint8_t format_take_width(struct cursor *cursor)
{
	struct cursor rest = *cursor;
	unsigned int lanes;

	if (!take_decimal(&rest, &lanes) || !take_word(&rest, "x"))
		return 0;
	*cursor = rest;
	for (enum ml_width width = 0; width < ML_WIDTHS; width++) {
		if (ml_width_lanes(width) == lanes)
			return 1U << width;
	}
	return 0;
}

uint16_t format_take_speed_name(struct cursor *cursor)
{
	/* Slowest first, so that FDR10 is not taken for FDR. */
	for (enum ml_speed speed = 0; speed < ML_SPEEDS; speed++) {
		if (take_word(cursor, ml_speed_name(speed)))
			return 1U << speed;
	}
	return 0;
}

static bool take_mbps(struct cursor *cursor, unsigned int *mbps)
{
	if (!take_decimal(cursor, mbps))
		return false;
	*mbps *= 1000;
	if (*cursor->at != '.')
		return true;
	cursor->at++;
	for (unsigned int unit = 100; is_decimal_digit(*cursor->at); unit /= 10)
		*mbps += unit * (*cursor->at++ - '0');
	return true;
}

uint16_t format_take_lane_speed(struct cursor *cursor)
{
	unsigned int mbps;

	if (!take_mbps(cursor, &mbps))
		return format_take_speed_name(cursor);
	if (take_word(cursor, "Gbps") && take_word(cursor, "(FDR10)"))
		return 1U << ML_FDR10;
	for (enum ml_speed speed = 0; speed < ML_SPEEDS; speed++) {
		unsigned int nominal = ml_link_mbps(speed, ML_1X);

		if (mbps >= nominal && mbps - nominal < nominal * MOST_OVERHEAD_PERCENT / 100)
			return 1U << speed;
	}
	return 0;
}

/*
 * Older adapters count their port GUIDs up from the node's. Newer ones are a node for each port,
 * with the port's GUID, which is even or follows that of a sibling.
 */
uint64_t format_guess_adapter_guid(const struct ml_index *port_numbers, uint64_t guid,
				   unsigned int number)
{
	uint64_t base = guid - number;

	if (ml_index_find(port_numbers, base))
		return guid;
	if (number == 1 && guid % 2 == 0) {
		const unsigned int *next = ml_index_find(port_numbers, guid + 1);

		return next && *next == 2 ? base : guid;
	}
	return base;
}
