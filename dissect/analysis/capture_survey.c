// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/capture_survey.h"

#include "dissect/analysis/dissector.h"
#include "survey/collector.h"

static void collect(void *collector, const struct ml_dissection *dissection,
		    const struct fact *fact, const struct ml_node *node)
{
	(void)node;
	if (ml_packet_has_lids(&dissection->packet))
		collector_add(collector, fact);
}

static int collect_all(struct collector *collector, struct ml_reader *reader, struct ml_log *log)
{
	const struct ml_dissector_options options = {
		.tracking = ML_TRACK_FACTS,
		.observer = { .fact = collect, .context = collector },
	};
	struct ml_dissector *dissector = ml_dissector_new(&options, log->error);
	const struct ml_dissection *dissection;
	int status;

	if (!dissector)
		return -1;
	do
		status = ml_dissector_next(dissector, reader, &dissection, log->error);
	while (status > 0);
	ml_dissector_free(dissector);
	if (status == 0 || !ml_reader_totals(reader)->mads)
		return status;
	if (log->warn)
		log->warn(log->error->message);
	return 0;
}

int capture_survey(struct survey *survey, const struct ml_input *input, struct ml_log *log)
{
	struct ml_reader *reader = ml_reader_open(input, NULL, log->error);
	struct collector collector = { .survey = survey };
	int status = reader ? collect_all(&collector, reader, log) : -1;

	ml_reader_close(reader);
	if (status == 0)
		status = collector_finish(&collector, log);
	collector_free(&collector);
	return status;
}
