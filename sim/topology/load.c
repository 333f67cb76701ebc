// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/topology/load.h"

#include "base/text.h"
#include "sim/topology/file/file.h"

static const uint8_t builtin_fabric[] = {
#include "sim/topology/builtin.inc"
};

bool topology_is_fabric_file(struct ml_span bytes)
{
	struct ml_text text = { 0 };
	struct ml_error unused;
	bool is_one = ml_text_decode(&text, &bytes, true, &unused) == 0 &&
		      fabric_file_recognises(text.plain);

	ml_text_free(&text);
	return is_one;
}

int topology_load(struct loader *loader, struct ml_span bytes)
{
	struct ml_log *log = loader->log;
	struct ml_text text = { 0 };
	struct ml_span rest = bytes;
	bool has_nodes = false;
	int status = 0;

	if (!bytes.data)
		return topology_generate(loader->fabric, log);
	if (ml_text_decode(&text, &rest, true, log->error))
		status = ml_log_fail(log, 0, "%s", log->error->message);
	else if (memchr(text.plain.data, 0, text.plain.size))
		status = ml_log_fail(log, 0, NOT_A_FABRIC);
	else
		has_nodes = strcasestr((char *)text.plain.data, "nodes:");
	ml_text_free(&text);
	return status ?: fabric_file_load(loader, bytes, has_nodes) ?: loader_finish(loader);
}

int topology_load_builtin(struct fabric *fabric, struct ml_log *log)
{
	return fabric_file_load(&(struct loader){ .fabric = fabric, .log = log },
				ML_SPAN(builtin_fabric), true);
}
