// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/madlab/fabric_source.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "dissect/analysis/dissector.h"
#include "sim/topology/survey.h"
#include "tools/madlab/command.h"

static void warn(const char *text)
{
	message("warning: %s", text);
}

const struct topology_log fabric_warnings = { warn };

static void add_packet(struct survey *survey, const struct ml_dissection *dissection)
{
	const struct ml_packet *packet = &dissection->packet;

	if (!packet->lrh.size)
		return;
	if (ml_get(packet->mad, MAD_MgmtClass) != CLASS_SubnAdm) {
		survey_add_mad(survey, packet->address.slid, packet->address.dlid, packet->mad);
	} else if (dissection->role != ML_ROLE_REQUEST && !ml_mad_status(packet->mad)) {
		for (size_t i = 0; i < dissection->images.count; i++)
			survey_add_record(survey, packet->attribute->id,
					  ml_image(&dissection->images, i));
	}
}

/* A capture that breaks off, as after a crash, still tells of the fabric. */
static int survey_capture(struct survey *survey, struct ml_reader *reader, struct ml_error *error)
{
	const struct ml_dissector_options options = { .tracking = ML_TRACK_RMPP };
	struct ml_dissector *dissector = ml_dissector_new(&options, error);
	const struct ml_dissection *dissection;
	int status;

	if (!dissector)
		return -1;
	while ((status = ml_dissector_next(dissector, reader, &dissection, error)) > 0)
		add_packet(survey, dissection);
	ml_dissector_free(dissector);
	if (status == 0 || !ml_reader_totals(reader)->mads)
		return status;
	warn(error->message);
	return 0;
}

static int load_capture(struct fabric *fabric, const struct ml_input *input, struct ml_error *error)
{
	struct ml_reader *reader = ml_reader_open(input, NULL, error);
	struct survey *survey = survey_new(true);
	int status = reader ? 0 : -1;

	if (status == 0)
		status = survey ? survey_capture(survey, reader, error)
				: ml_fail(error, "out of memory");
	if (status == 0)
		status = survey_build(survey, fabric, input->path, &fabric_warnings, error);
	survey_free(survey);
	ml_reader_close(reader);
	return status;
}

static bool holds_a_mad(const struct ml_input *input)
{
	struct ml_error unused;
	struct ml_reader *reader = ml_reader_open(input, NULL, &unused);
	struct ml_packet packet;
	bool found = reader && ml_reader_next(reader, &packet, &unused) > 0;

	ml_reader_close(reader);
	return found;
}

/* A hex dump is text with no mark of its own, so it is what remains. */
static int load_bytes(struct fabric *fabric, const struct ml_input *input, struct ml_error *error)
{
	if (!ml_is_capture(input)) {
		if (topology_parse(fabric, input->path, input->bytes, &fabric_warnings, error) == 0)
			return 0;
		if (fabric->header->node_count || !holds_a_mad(input))
			return -1;
	}
	return load_capture(fabric, input, error);
}

static int load_whole(struct fabric *fabric, struct ml_input *input, struct ml_error *error)
{
	struct ml_source *source = ml_source_open(input, error);
	int status;

	if (!source)
		return -1;
	input->path = ml_source_name(source);
	status = topology_read(ml_source_stream(source), input->path, &input->bytes, error);
	if (status == 0)
		status = ml_source_check(source, error);
	ml_source_close(source);
	if (status == 0)
		status = load_bytes(fabric, input, error);
	free(input->bytes.data);
	return status;
}

int fabric_source_load(struct fabric *fabric, const char *source, struct ml_error *error)
{
	struct ml_input input = { .path = source };
	struct stat file;

	if (!source || topology_is_generator(source))
		return topology_load(fabric, source, &fabric_warnings, error);
	/* A capture may be larger than memory, but a pipe can be read only once. */
	if (stat(source, &file) == 0 && S_ISREG(file.st_mode) && ml_is_capture(&input))
		return load_capture(fabric, &input, error);
	return load_whole(fabric, &input, error);
}
