// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/madlab/captures.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/plural.h"
#include "base/progress.h"
#include "dissect/analysis/look_ahead.h"
#include "tools/madlab/command.h"

enum {
	OPTION_NODE_NAME_MAP = 0x300,
	OPTION_LINK_TYPE,
	OPTION_ATTRIBUTE,
};

static uint32_t parse_link_type(const char *text, struct argp_state *state)
{
	static const struct ml_name names[] = {
		{ LINKTYPE_INFINIBAND, "infiniband" },
		{ LINKTYPE_ERF, "erf" },
		{ LINKTYPE_ETHERNET, "ethernet" },
	};
	uint64_t number;

	for (size_t i = 0; i < ML_COUNT(names); i++) {
		if (strcasecmp(text, names[i].name) == 0)
			return names[i].value;
	}
	if (ml_number_parse(text, &number) && number && number <= UINT16_MAX)
		return number;
	argp_error(state, "--link-type takes infiniband, erf, ethernet or a number, not '%s'",
		   text);
	return 0;
}

static error_t parse_capture_option(int key, char *arg, struct argp_state *state)
{
	struct captures *captures = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &captures->schema_option;
		return 0;
	case 'r':
	case ARGP_KEY_ARG:
		add_argument(state, &captures->paths, &captures->count, arg);
		return 0;
	case OPTION_NODE_NAME_MAP:
		captures->name_map_path = arg;
		return 0;
	case OPTION_LINK_TYPE:
		captures->read.link_type = parse_link_type(arg, state);
		return 0;
	case OPTION_ATTRIBUTE:
		captures->attribute_name = arg;
		return 0;
	case ARGP_KEY_END:
		if (!captures->count)
			argp_error(state, "name a capture file, or - for the standard input");
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp captures_argp = {
	.options =
		(const struct argp_option[]){
			{ "read", 'r', "FILE", 0, "Read FILE, as if it were an argument", 0 },
			{ "node-name-map", OPTION_NODE_NAME_MAP, "FILE", 0,
			  "Name nodes by GUID, from a file as the diagnostics use", 0 },
			{ "link-type", OPTION_LINK_TYPE, "TYPE", 0,
			  "Override the link type: infiniband, erf, ethernet or a number", 0 },
			{ "attribute", OPTION_ATTRIBUTE, "NAME", 0,
			  "The attribute in a hex dump that has no MAD header", 0 },
			{ 0 },
		},
	.parser = parse_capture_option,
	.children = (const struct argp_child[]){ { .argp = &schema_argp }, { 0 } },
};

static error_t parse_filter_option(int key, char *arg, struct argp_state *state)
{
	struct captures *captures = state->input;

	if (key != 'Y')
		return ARGP_ERR_UNKNOWN;
	if (captures->filter_text)
		argp_error(state, "-Y is given twice; join the filters with &&");
	captures->filter_text = arg;
	return 0;
}

const struct argp captures_filter_argp = {
	.options =
		(const struct argp_option[]){
			{ "filter", 'Y', "FILTER", 0, "Report only on the packets that match", 0 },
			{ 0 },
		},
	.parser = parse_filter_option,
};

int captures_prepare(struct captures *captures, struct ml_error *error)
{
	struct read_options *read = &captures->read;

	read->schema = schema_option_load(&captures->schema_option, error);
	if (!read->schema)
		return -1;
	if (captures->attribute_name) {
		read->attribute = ml_layout_find(read->schema, captures->attribute_name, error);
		if (!read->attribute)
			return -1;
		if (!ml_class_of(read->schema, read->attribute))
			return ml_fail(error, "%s is not an attribute", read->attribute->name);
	}
	if (captures->filter_text) {
		captures->filter = filter_compile(read->schema, captures->filter_text, error);
		if (!captures->filter)
			return -1;
	}
	if (!captures->name_map_path)
		return 0;
	captures->name_map =
		name_map_read(&(struct ml_input){ .path = captures->name_map_path }, error);
	return captures->name_map ? 0 : -1;
}

void captures_free(struct captures *captures)
{
	dissector_free(captures->dissector);
	ml_table_destroy(&captures->unanswered);
	filter_free(captures->filter);
	frame_set_free(&captures->selected);
	name_map_free(captures->name_map);
	schema_option_free(&captures->schema_option);
	free(captures->paths);
}

/* 1 if the visitor stopped it, 0 at the end, -1 on failure. */
static int visit_packets(struct captures *captures, struct reader *reader,
			 const struct captures_visitor *visitor, struct ml_error *error)
{
	bool shows_progress = !(visitor->prints_packets && isatty(STDOUT_FILENO));
	const struct dissection *dissection;
	int status;

	captures->format = reader_totals(reader)->format;
	while ((status = dissector_next(captures->dissector, reader, &dissection, error)) > 0) {
		if (captures->filter && filter_matches(captures->filter, dissection) &&
		    !frame_set_add(&captures->selected, dissection->packet.record.number))
			return ml_fail(error, "out of memory");
		if (!visitor->packet(visitor->observer.context, dissection))
			break;
		if (!dissection->original)
			captures->mads++;
		if (shows_progress && captures->mads % PACKETS_PER_PROGRESS == 0)
			show_capture_progress(reader);
	}
	ml_progress_clear();
	captures->records += reader_totals(reader)->records;
	return status;
}

static void say_if_no_mads(const struct reader *reader)
{
	const struct read_totals *totals = reader_totals(reader);
	const char *name = ml_source_name(reader_source(reader));
	struct ml_error note;

	if (totals->mads)
		return;
	ml_fail(&note, "%s: no MADs in %llu packet%s", name, (unsigned long long)totals->records,
		ml_plural(totals->records));
	if (totals->unknown_link_type)
		ml_fail(&note, "%s; link type %u is unknown, see --link-type", note.message,
			totals->unknown_link_type);
	report(&note);
}

void report_loss(const char *what, uint64_t count)
{
	if (count)
		message("there was no room for all %s: forgot %llu, and nothing is reported of those",
			what, (unsigned long long)count);
}

int captures_start(struct captures *captures, const struct captures_visitor *visitor,
		   struct ml_error *error)
{
	struct dissector_options options = { captures->read.schema, visitor->tracking,
					     captures->name_map, visitor->observer,
					     &captures->unanswered };

	if (captures->filter)
		options.tracking |= filter_tracking(captures->filter);
	if (options.tracking & TRACK_AHEAD && look_ahead(&captures->unanswered, captures->paths,
							 captures->count, &captures->read, error))
		return -1;
	captures->dissector = dissector_new(&options, error);
	return captures->dissector ? 0 : -1;
}

bool captures_visit(struct captures *captures, struct reader *reader,
		    const struct captures_visitor *visitor)
{
	struct ml_error error;
	int status = visit_packets(captures, reader, visitor, &error);

	if (visitor->flush)
		visitor->flush(visitor->observer.context);
	if (status < 0)
		captures->has_failed = report(&error);
	else
		say_if_no_mads(reader);
	return status > 0;
}

int captures_read(struct captures *captures, const struct captures_visitor *visitor)
{
	bool is_stopped = false;
	struct ml_error error;

	if (captures_start(captures, visitor, &error))
		return report(&error);
	for (size_t i = 0; i < captures->count && !is_stopped; i++) {
		const struct ml_input input = { .path = captures->paths[i],
						.before_wait = visitor->flush,
						.context = visitor->observer.context };
		struct reader *reader = reader_open(&input, &captures->read, &error);

		if (reader)
			is_stopped = captures_visit(captures, reader, visitor);
		else
			captures->has_failed = report(&error);
		reader_close(reader);
	}
	dissector_report_losses(captures->dissector, report_loss);
	return captures->has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
