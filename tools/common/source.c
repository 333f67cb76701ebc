// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/common/source.h"

#include <stdlib.h>

#include "sim/topology/load.h"
#include "survey/text/read.h"
#include "tools/common/message.h"

static bool holds_a_mad(const struct ml_input *input, const struct read_options *options)
{
	struct ml_error unused;
	struct reader *reader = reader_open(input, options, &unused);
	struct packet_layers packet;
	bool found = reader && reader_next(reader, &packet, &unused) > 0;

	reader_close(reader);
	return found;
}

static enum source_kind kind_of(const struct survey *survey)
{
	enum source_kind kind = SOURCE_LANES;

	survey_for_each_node(node, survey) {
		if (!node->is_inferred)
			return SOURCE_DUMP;
		survey_for_each_port(port, node) {
			if (port->peer)
				return SOURCE_DUMP;
		}
		if (node->routes)
			kind = SOURCE_TABLES;
	}
	return kind;
}

static int read_text(struct source *source, struct ml_source *stream, const char *path,
		     const struct read_options *options)
{
	struct ml_input again = { .path = path };
	struct ml_log *log = &source->log;
	int status = survey_read_head(stream, &source->text, log->error);
	bool is_whole = status == 0 && ml_source_has_ended(stream);

	source->kind = SOURCE_PLAN;
	if (is_whole && topology_is_fabric_file(source->text))
		return 0;
	if (status == 0)
		status = survey_read_text(&source->survey, source->text, stream, log);
	if (source->survey.node_count || source->survey.routing_engine) {
		source->kind = kind_of(&source->survey);
		free(source->text.data);
		source->text = (struct ml_span){ 0 };
		return status;
	}

	/* A hex dump is text with no mark of its own. A file of one may be too long to hold. */
	if (is_whole)
		again = (struct ml_input){ .path = log->source, .bytes = source->text };
	if (!(is_whole || ml_source_is_file(stream)) || !holds_a_mad(&again, options))
		return status;
	source->kind = SOURCE_CAPTURE;
	source->reader = reader_open(&again, options, log->error);
	return source->reader ? 0 : -1;
}

int source_open(struct source *source, const char *path, const struct read_options *options,
		struct ml_error *error)
{
	struct ml_source *stream;
	int status;

	*source = (struct source){ .kind = SOURCE_PLAN,
				   .log = { .source = path, .error = error, .warn = warning } };
	if (topology_is_generator(path))
		return 0;
	stream = ml_source_open(&(struct ml_input){ .path = path }, error);
	if (!stream)
		return -1;
	source->log.source = ml_source_name(stream);
	if (reader_recognises(stream)) {
		source->kind = SOURCE_CAPTURE;
		source->reader = reader_open_source(stream, options, error);
		return source->reader ? 0 : -1;
	}
	status = read_text(source, stream, path, options);
	ml_source_close(stream);
	return status;
}

void source_close(struct source *source)
{
	reader_close(source->reader);
	survey_free(&source->survey);
	free(source->text.data);
}
