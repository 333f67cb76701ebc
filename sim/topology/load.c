// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/topology/load.h"

#include "base/text.h"
#include "sim/topology/file/file.h"
#include "sim/topology/twin/twin.h"
#include "survey/text/dump.h"

static const uint8_t builtin_fabric[] = {
#include "sim/topology/builtin.inc"
};

int topology_parse(struct fabric *fabric, struct ml_span bytes, struct ml_log *log)
{
	struct loader loader = { fabric, log };
	struct survey survey = { 0 };
	struct ml_text text = { 0 };
	struct ml_span rest = bytes;
	bool has_nodes;
	int status = 0;

	if (ml_text_decode(&text, &rest, true, log->error))
		status = ml_log_fail(log, 0, "%s", log->error->message);
	else if (!is_fabric_file(text.plain))
		status = dump_read(&survey, text.plain, log);
	if (status == 0 && !survey.node_count && memchr(text.plain.data, 0, text.plain.size))
		status = ml_log_fail(log, 0, NOT_A_FABRIC);
	has_nodes = !status && !survey.node_count && strcasestr((char *)text.plain.data, "nodes:");
	ml_text_free(&text);

	/* Text of neither kind may be a fabric file with a mistake, which its reader can name. */
	if (status == 0 && survey.node_count)
		status = twin_build(fabric, &survey, log);
	else if (status == 0)
		status = fabric_file_load(&loader, bytes, has_nodes) ?: loader_finish(&loader);
	survey_free(&survey);
	return status;
}

int topology_load_builtin(struct fabric *fabric, struct ml_log *log)
{
	return fabric_file_load(&(struct loader){ fabric, log }, ML_SPAN(builtin_fabric), true);
}
