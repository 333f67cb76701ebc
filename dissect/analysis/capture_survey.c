// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/capture_survey.h"

#include "dissect/analysis/dissector.h"
#include "survey/collector.h"

static void collect(void *collector, const struct dissection *dissection, const struct fact *fact,
		    const struct known_node *node)
{
	(void)node;
	if (packet_has_lids(&dissection->packet))
		collector_add(collector, fact);
}

static int collect_all(struct collector *collector, struct reader *reader, struct ml_log *log)
{
	const struct dissector_options options = {
		.tracking = TRACK_FACTS,
		.observer = { .fact = collect, .context = collector },
	};
	struct dissector *dissector = dissector_new(&options, log->error);
	const struct dissection *dissection;
	int status;

	if (!dissector)
		return -1;
	do
		status = dissector_next(dissector, reader, &dissection, log->error);
	while (status > 0);
	dissector_free(dissector);
	if (status == 0 || !reader_totals(reader)->mads)
		return status;
	if (log->warn)
		log->warn(log->error->message);
	return 0;
}

int capture_survey(struct survey *survey, const struct ml_input *input, struct ml_log *log)
{
	struct reader *reader = reader_open(input, NULL, log->error);
	struct collector collector = { .survey = survey };
	int status = reader ? collect_all(&collector, reader, log) : -1;

	reader_close(reader);
	if (status == 0)
		status = collector_finish(&collector, log);
	collector_free(&collector);
	return status;
}
