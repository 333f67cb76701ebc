// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/common/fabric_source.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/text.h"
#include "dissect/analysis/capture_survey.h"
#include "sim/topology/load.h"
#include "sim/topology/twin/twin.h"
#include "tools/common/message.h"
#include "tools/common/overwrite.h"

static int load_capture(struct fabric *fabric, const struct ml_input *input, struct ml_log *log)
{
	struct survey survey = { 0 };
	int status = capture_survey(&survey, input, log) ?: twin_build(fabric, &survey, log);

	survey_free(&survey);
	return status;
}

static bool holds_a_mad(const struct ml_input *input)
{
	struct ml_error unused;
	struct reader *reader = reader_open(input, NULL, &unused);
	struct packet_layers packet;
	bool found = reader && reader_next(reader, &packet, &unused) > 0;

	reader_close(reader);
	return found;
}

/* A hex dump is text with no mark of its own, so it is what remains. */
static int load_bytes(struct fabric *fabric, const struct ml_input *input, struct ml_log *log)
{
	if (!reader_is_capture(input)) {
		if (topology_parse(fabric, input->bytes, log) == 0)
			return 0;
		if (fabric->header->node_count || !holds_a_mad(input))
			return -1;
	}
	return load_capture(fabric, input, log);
}

static int load_whole(struct fabric *fabric, struct ml_input *input, struct ml_log *log)
{
	struct ml_source *source = ml_source_open(input, log->error);
	int status;

	if (!source)
		return -1;
	input->path = ml_source_name(source);
	log->source = input->path;
	status = ml_read_all(ml_source_stream(source), input->path, &input->bytes, log->error);
	if (status == 0)
		status = ml_source_check(source, log->error);
	ml_source_close(source);
	if (status == 0)
		status = load_bytes(fabric, input, log);
	free(input->bytes.data);
	return status;
}

static int load(struct fabric *fabric, const char *source, struct ml_error *error)
{
	struct ml_input input = { .path = source };
	struct ml_log log = { .source = source ?: "the built-in fabric",
			      .error = error,
			      .warn = warning };
	struct stat file;

	if (!source)
		return topology_load_builtin(fabric, &log);
	if (topology_is_generator(source))
		return topology_generate(fabric, &log);
	/* A capture may be larger than memory, but a pipe can be read only once. */
	if (stat(source, &file) == 0 && S_ISREG(file.st_mode) && reader_is_capture(&input))
		return load_capture(fabric, &input, &log);
	return load_whole(fabric, &input, &log);
}

int fabric_source_create_lab(struct lab *lab, const char *name, const struct lab_options *options,
			     struct ml_error *error)
{
	if (options->capture && refuse_to_overwrite(options->capture, &options->source, 1, error))
		return -1;
	return lab_create(lab, name, options, load, error);
}
