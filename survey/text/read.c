// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Hands each line to the reader of its format, and merges what the readers found. */
#include "survey/text/read.h"

#include <stdlib.h>

#include "survey/merge.h"
#include "survey/text/format.h"
#include "survey/text/stream.h"
#include "survey/text/unread.h"

#define MAX_HEAD_MIB 256
#define HEAD_STEP (1 << 20)

/* The first gets the lines before any other starts, since ibsim's files may start with anything. */
static const struct text_format *const formats[] = {
	&dump_format,	&linkinfo_format, &subnet_list_format,
	&db_csv_format, &tables_format,	  &lane_tables_format,
};

struct part {
	const struct text_format *format;
	struct format_reader reader;
	unsigned int first_line;   /* 0 until a line starts the format */
	char host[HOST_NAME_SIZE]; /* whose lines count, if pdsh has mixed those of several */
	bool has_other_hosts;
};

struct splitter {
	struct line_stream stream;
	struct part parts[ML_COUNT(formats)];
	struct part *current;
};

/* Whether @bytes are of a format that is no fabric file, and may be too large to hold. */
static bool shows_streamed_format(struct ml_span bytes)
{
	static const char *const signs[] = { "\nsysimgguid=0x", "Unicast lids [",
					     "_ucast_routes: ", "START_NODES", ", base LID " };

	for (size_t i = 0; i < ML_COUNT(signs); i++) {
		if (memmem(bytes.data, bytes.size, signs[i], strlen(signs[i])))
			return true;
	}
	return false;
}

int survey_read_head(struct ml_source *source, struct ml_span *head, struct ml_error *error)
{
	const char *name = ml_source_name(source);
	size_t room = 0;

	*head = (struct ml_span){ 0 };
	while (head->size <= MAX_HEAD_MIB << 20) {
		struct ml_span step;

		if (head->size == room) {
			uint8_t *grown;

			room = MIN(2 * room ?: HEAD_STEP, (MAX_HEAD_MIB << 20) + HEAD_STEP);
			grown = realloc(head->data, room + 1);
			if (!grown)
				return ml_fail(error, "%s: out of memory", name);
			head->data = grown;
		}
		/* No source has so much at hand, so the bytes are copied. */
		step = ml_source_take(source, HEAD_STEP, head->data + head->size);
		head->size += step.size;
		head->data[head->size] = 0;
		if (step.size < HEAD_STEP || shows_streamed_format(step))
			return ml_source_check(source, error);
	}
	return ml_fail(error, "%s: the file is limited to %d MiB", name, MAX_HEAD_MIB);
}

/* @known, which may be NULL, is not asked. */
static struct part *part_starting(struct splitter *splitter, struct cursor line,
				  const struct part *known)
{
	for (size_t i = 0; i < ML_COUNT(formats); i++) {
		if (&splitter->parts[i] != known && formats[i]->starts(line))
			return &splitter->parts[i];
	}
	return NULL;
}

static bool is_from_host(const struct part *part, struct cursor host)
{
	size_t length = host.end - host.at;

	return strncmp(part->host, host.at, length) == 0 && !part->host[length];
}

static int give_line(struct splitter *splitter, struct cursor line)
{
	struct part *part = splitter->current;
	struct format_reader *reader = &part->reader;

	reader->line = splitter->stream.number;
	if (part->format->scan)
		return part->format->scan(reader, line);
	return section_add(&reader->section, line, reader->line, reader->log);
}

/* The first host that prints a format counts for it. @host is empty if the line names none. */
static int start_part(struct splitter *splitter, struct part *part, struct cursor host,
		      struct cursor line)
{
	if (host.at != host.end && !part->host[0])
		memcpy(part->host, host.at, host.end - host.at);
	if (host.at != host.end && !is_from_host(part, host)) {
		if (!part->has_other_hosts)
			ml_log_warn(part->reader.log, splitter->stream.number,
				    "hosts other than %s are left out", part->host);
		part->has_other_hosts = true;
		return 0;
	}
	if (!part->first_line)
		part->first_line = splitter->stream.number;
	splitter->current = part;
	return give_line(splitter, line);
}

/* Negative on failure. */
static int split_line(struct splitter *splitter, struct cursor line)
{
	struct part *current = splitter->current, *started;
	struct cursor host, rest = line;
	bool has_host = line_take_host(&rest, &host);
	bool is_own = has_host && (!current->first_line || is_from_host(current, host));
	bool was_offered = current->format->scan && (is_own || !has_host);

	if (was_offered) {
		int taken = give_line(splitter, has_host ? rest : line);

		if (taken)
			return taken;
	}
	/* Some formats' own lines, such as "CA: NAME:", look as if they named a host. */
	started = has_host ? part_starting(splitter, rest, NULL) : NULL;
	if (started)
		return start_part(splitter, started, host, rest);
	started = part_starting(splitter, line, !has_host && current->first_line ? current : NULL);
	if (started)
		return start_part(splitter, started, (struct cursor){ 0 }, line);
	if (was_offered || (has_host && !is_own && current->host[0]))
		return 0;
	return give_line(splitter, is_own ? rest : line);
}

static int split(struct splitter *splitter)
{
	struct cursor line;
	int status;

	for (size_t i = 0; i < ML_COUNT(formats); i++) {
		struct format_reader *reader = &splitter->parts[i].reader;

		splitter->parts[i].format = formats[i];
		reader->log = splitter->stream.log;
		reader->state = calloc(1, formats[i]->state_size ?: 1);
		if (!reader->state)
			return format_fail_for_room(reader);
	}
	splitter->current = splitter->parts;
	while ((status = line_stream_next(&splitter->stream, &line)) > 0) {
		const struct part *part = splitter->current;
		bool goes_on =
			part->first_line && part->format->goes_on && part->format->goes_on(line);

		if ((goes_on ? give_line(splitter, line) : split_line(splitter, line)) < 0)
			return -1;
	}
	return status;
}

/* What stands later in the file is newer. Tables come last, as they join nodes that others tell. */
static int compare_parts(const void *a, const void *b)
{
	const struct part *first = a, *second = b;

	return ML_COMPARE(first->format->is_about_routes, second->format->is_about_routes)
		       ?: ML_COMPARE(first->first_line, second->first_line);
}

static bool survey_is_empty(const struct survey *survey)
{
	return !survey->node_count && !survey->routing_engine;
}

static int gather(struct survey *survey, struct splitter *splitter)
{
	qsort(splitter->parts, ML_COUNT(formats), sizeof(struct part), compare_parts);
	for (size_t i = 0; i < ML_COUNT(formats); i++) {
		const struct text_format *format = splitter->parts[i].format;
		struct format_reader *reader = &splitter->parts[i].reader;

		if (format->finish && format->finish(reader))
			return -1;
		section_free(&reader->section);
		if (survey_is_empty(&reader->survey))
			continue;
		if (survey_is_empty(survey)) {
			*survey = reader->survey;
			reader->survey = (struct survey){ 0 };
		} else if (survey_merge(survey, &reader->survey, reader->log)) {
			return -1;
		}
	}
	return 0;
}

static void free_splitter(struct splitter *splitter)
{
	for (size_t i = 0; i < ML_COUNT(formats); i++) {
		struct format_reader *reader = &splitter->parts[i].reader;

		survey_free(&reader->survey);
		section_free(&reader->section);
		ml_index_free(&reader->index);
		free(reader->state);
	}
	line_stream_free(&splitter->stream);
	free(splitter);
}

int survey_read_text(struct survey *survey, struct ml_span head, struct ml_source *rest,
		     struct ml_log *log)
{
	struct splitter *splitter = calloc(1, sizeof(*splitter));
	int status;

	if (!splitter)
		return ml_log_fail(log, 0, "out of memory");
	splitter->stream.head = head;
	splitter->stream.rest = rest;
	splitter->stream.log = log;
	status = split(splitter) ?: gather(survey, splitter);
	free_splitter(splitter);
	if (status == 0 && survey_is_empty(survey))
		return unread_format_refuse(head, log);
	return status;
}
