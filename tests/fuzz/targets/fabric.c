// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* What -f takes: a fabric file, a dump or a generator. Their seeds make them separate targets. */
#include <stdlib.h>

#include "sim/fabric/build.h"
#include "sim/topology/load.h"
#include "sim/topology/twin/twin.h"
#include "survey/text/read.h"
#include "tests/fuzz/targets/target.h"

/* Starting a larger one only takes longer. */
#define MOST_PORTS_TO_START 2000

/* @text ends with a zero byte that its size does not count. */
static int load(struct fabric *fabric, struct ml_span text, struct ml_error *error)
{
	struct ml_log log = { .source = (char *)text.data, .error = error };
	struct survey survey = { 0 };
	int status = 0;

	if (topology_is_generator((char *)text.data))
		return topology_generate(fabric, &log);
	log.source = "input";
	if (!topology_is_fabric_file(text))
		status = survey_read_text(&survey, text, NULL, &log);
	if (status == 0 && survey.node_count)
		status = twin_build(fabric, &survey, &(struct twin_options){ 0 }, &log);
	else if (status == 0)
		status = topology_load(&(struct loader){ .fabric = fabric, .log = &log }, text);
	survey_free(&survey);
	return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ml_span text = ml_span(calloc(size + 1, 1), size);
	struct ml_error error;
	struct fabric *fabric = fabric_create(NULL, &error);

	if (!text.data || !fabric)
		abort();
	ml_copy(text, ml_span(data, size));
	if (load(fabric, text, &error) == 0 && fabric->header->port_count <= MOST_PORTS_TO_START)
		fabric_start(fabric, false, &error);
	fabric_close(fabric);
	free(text.data);
	return 0;
}
