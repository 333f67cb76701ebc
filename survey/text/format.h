/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What read.c asks of the reader of each format, and what it gives it. */
#ifndef MADLAB_SURVEY_TEXT_FORMAT_H
#define MADLAB_SURVEY_TEXT_FORMAT_H

#include "survey/survey.h"
#include "survey/text/section.h"

/* One format's part of a file. */
struct format_reader {
	struct survey survey;
	struct ml_log *log;
	struct section section; /* if the format has no scan() */
	void *state;		/* starts zeroed */
	struct ml_index index;	/* for the format's own use */
	unsigned int line;
};

/* Lines come without mail quoting and pdsh's prefix, and must not be written to. */
struct text_format {
	/* Whether the line is of this format. So are those after it, until another starts. */
	bool (*starts)(struct cursor line);
	/* Optional. A quick test for lines that start no other format, to spare asking each. */
	bool (*goes_on)(struct cursor line);
	/*
	 * Optional, for text that may be too large to hold. It returns 1 if it took the line, 0 if
	 * that may be of another format, or -1. Without it, the lines are kept in the section.
	 */
	int (*scan)(struct format_reader *reader, struct cursor line);
	/* Optional. Called after the last line. */
	int (*finish)(struct format_reader *reader);
	size_t state_size;
	bool is_about_routes; /* and so tells of no cables */
};

extern const struct text_format db_csv_format, dump_format, lane_tables_format, linkinfo_format,
	subnet_list_format, tables_format;

/* Says why the survey could not take more. Returns -1. */
static inline int format_fail_for_room(const struct format_reader *reader)
{
	return survey_fail_for_room(&reader->survey, reader->log, reader->line);
}

/* A string in the survey's arena. NULL if there is no memory. */
char *format_keep_text(struct format_reader *reader, struct cursor text);

/* Takes "4x" or "4X". 0 for a width that is not known. */
uint8_t format_take_width(struct cursor *cursor);

/* Takes the Gb/s of one lane, as signalled or rounded, or "FDR10". 0 if it is not known. */
uint16_t format_take_lane_speed(struct cursor *cursor);

/* Takes the name of a speed, such as "NDR". 0 if it is none. */
uint16_t format_take_speed_name(struct cursor *cursor);

/*
 * The GUID of the adapter that has the port @number with @guid. @port_numbers leads from the GUIDs
 * of all ports to their numbers, each an unsigned int.
 */
uint64_t format_guess_adapter_guid(const struct ml_index *port_numbers, uint64_t guid,
				   unsigned int number);

#endif
