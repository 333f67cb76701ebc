// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/common/sources.h"

#include <stdlib.h>

#include "base/progress.h"
#include "dissect/analysis/dissector.h"
#include "sim/fabric/build.h"
#include "sim/topology/load.h"
#include "sim/topology/twin/plan_survey.h"
#include "sim/topology/twin/twin.h"
#include "survey/merge.h"
#include "tools/common/message.h"
#include "tools/common/source.h"

struct sources {
	const struct sources_options *options;
	struct ml_log log;     /* for the subnet as a whole */
	struct source *cabled; /* the dumps and plans, in order */
	size_t cabled_count;
	struct survey tables, lanes, captured;
	const char *tables_name, *capture_name; /* of the first of that kind; NULL if none */
	struct collector collector;
	struct twin_file *files; /* the fabric files that were merged with other sources */
	size_t file_count;
	struct fabric *twin; /* if they are merged to be simulated */
};

static void collect(void *collector, const struct dissection *dissection, const struct fact *fact,
		    const struct known_node *node)
{
	(void)node;
	if (packet_has_lids(&dissection->packet))
		collector_add(collector, fact);
}

/* A capture that breaks off is used up to there, with a warning. */
static int read_capture(void *context, struct reader *reader, struct collector *collector,
			struct ml_error *error)
{
	const struct sources_options *given = context;
	const struct dissector_options options = {
		.schema = given->read ? given->read->schema : NULL,
		.tracking = TRACK_FACTS,
		.observer = { .fact = collect, .context = collector },
	};
	struct dissector *dissector = dissector_new(&options, error);
	const struct dissection *dissection;
	unsigned int packets = 0;
	int status;

	if (!dissector)
		return -1;
	while ((status = dissector_next(dissector, reader, &dissection, error)) > 0) {
		if (++packets % PACKETS_PER_PROGRESS == 0)
			show_capture_progress(reader);
	}
	ml_progress_clear();
	dissector_free(dissector);
	if (status == 0 || !reader_totals(reader)->mads)
		return status;
	warning(error->message);
	return 0;
}

/* Leaves @later empty. */
static int absorb(struct survey *survey, struct survey *later, const struct ml_log *log)
{
	int status = 0;

	if (survey->node_count || survey->routing_engine || survey->arena.newest) {
		status = survey_merge(survey, later, log);
		survey_free(later);
	} else {
		*survey = *later;
	}
	*later = (struct survey){ 0 };
	return status;
}

static int take(struct sources *sources, struct source *source)
{
	const struct sources_options *options = sources->options;
	struct ml_error *error = source->log.error;

	if (source->kind == SOURCE_LANES)
		return absorb(&sources->lanes, &source->survey, &source->log);
	if (source->kind == SOURCE_TABLES) {
		sources->tables_name = sources->tables_name ?: source->log.source;
		return absorb(&sources->tables, &source->survey, &source->log);
	}
	if (source->kind == SOURCE_CAPTURE) {
		sources->capture_name = sources->capture_name ?: source->log.source;
		if (options->read_capture)
			return options->read_capture(options->context, source->reader,
						     &sources->collector, error);
		return read_capture((void *)options, source->reader, &sources->collector, error);
	}
	sources->cabled[sources->cabled_count++] = *source;
	*source = (struct source){ 0 };
	return 0;
}

/* Passes on the status of one source, unless the caller would go on without it. */
static int skip_if_allowed(const struct sources *sources, int status)
{
	if (status == 0 || !sources->options->skip)
		return status;
	sources->options->skip(sources->options->context, sources->log.error);
	return 0;
}

static int open_all(struct sources *sources, const char *const *paths, size_t count,
		    struct ml_error *error)
{
	int status = 0;

	sources->log = (struct ml_log){ .source = "sources", .error = error, .warn = warning };
	sources->collector.survey = &sources->captured;
	sources->cabled = calloc(count, sizeof(*sources->cabled));
	sources->files = calloc(count, sizeof(*sources->files));
	if (!sources->cabled || !sources->files)
		return ml_fail(error, "out of memory");
	for (size_t i = 0; status == 0 && i < count; i++) {
		struct source source;

		status = source_open(&source, paths[i], sources->options->read, error);
		if (i == 0)
			sources->log = source.log;
		status = skip_if_allowed(sources, status ?: take(sources, &source));
		source_close(&source);
	}
	return status;
}

static void close_all(struct sources *sources)
{
	for (size_t i = 0; i < sources->cabled_count; i++)
		source_close(&sources->cabled[i]);
	free(sources->cabled);
	free(sources->files);
	collector_free(&sources->collector);
	survey_free(&sources->tables);
	survey_free(&sources->lanes);
	survey_free(&sources->captured);
}

static bool has_lone_plan(const struct sources *sources)
{
	return sources->cabled_count == 1 && sources->cabled->kind == SOURCE_PLAN &&
	       !sources->capture_name;
}

/* A lone plan takes the tables itself, since they may go by the GUIDs that it makes up. */
static int load_plan(struct sources *sources, const struct source *plan, struct loader *loader)
{
	struct ml_log log = sources->log;
	struct loader for_tables = { .fabric = loader->fabric, .log = &log };
	int status;

	loader->origins = calloc(ML_SUBNET_MAX_NODES, sizeof(*loader->origins));
	if (!loader->origins)
		return ml_log_fail(loader->log, 0, "out of memory");
	status = topology_load(loader, plan->text);
	if (status || !has_lone_plan(sources) || !sources->tables_name)
		return status;
	log.source = sources->tables_name;
	for_tables.origins = loader->origins;
	return twin_lay_routes(&for_tables, &sources->tables);
}

static int survey_plan(struct sources *sources, struct source *plan)
{
	struct loader loader = { .fabric = fabric_create(NULL, plan->log.error),
				 .log = &plan->log };
	bool as_it_runs = has_lone_plan(sources) && sources->options->with_routes;
	const struct plan_extras extras = { .addresses = as_it_runs,
					    .routes = as_it_runs && !sources->tables_name,
					    .images = has_lone_plan(sources) };
	int status;

	if (!loader.fabric)
		return -1;
	/* Its warnings are about running it. */
	plan->log.warn = NULL;
	status = load_plan(sources, plan, &loader) ?: plan_survey(&plan->survey, &loader, extras);
	if (status == 0 && sources->twin &&
	    fabric_copy_users_models(sources->twin, loader.fabric, plan->log.error))
		status = ml_log_fail(&plan->log, 0, "%s", plan->log.error->message);
	free(loader.origins);
	fabric_close(loader.fabric);
	return status;
}

/* Whether answers would find their nodes in @survey, and not add them a second time. */
static bool can_place_answers(const struct collector *collector, const struct survey *survey)
{
	const struct responder *responder = collector->first;

	while (responder && !responder->node_info)
		responder = responder->next;
	survey_for_each_node(node, survey) {
		if (responder && (!node->guid || node->is_inferred || node->guid_is_guessed))
			return false;
	}
	return true;
}

static int add_captures(struct sources *sources, struct survey *survey)
{
	struct ml_log log = sources->log;

	log.source = sources->capture_name;
	/* Then an answer from a LID alone finds the node that another source describes. */
	if (survey->node_count && can_place_answers(&sources->collector, survey)) {
		if (absorb(&sources->captured, survey, &log))
			return -1;
	}
	if (collector_finish(&sources->collector, &log)) {
		bool may_be_empty = sources->options->read_capture || survey->node_count;

		return may_be_empty && !sources->collector.out_of_memory ? 0 : -1;
	}
	if (sources->cabled_count)
		sources->captured.from_answers = false;
	return absorb(survey, &sources->captured, &log);
}

static int merge_cabled(struct sources *sources, struct survey *survey, struct source *source)
{
	if (source->kind != SOURCE_PLAN)
		return absorb(survey, &source->survey, &source->log);
	if (survey_plan(sources, source))
		return skip_if_allowed(sources, -1);
	if (has_lone_plan(sources) || !source->text.data)
		return absorb(survey, &source->survey, &source->log);
	sources->files[sources->file_count++] =
		(struct twin_file){ source->text, &source->log, &source->survey,
				    survey_latest_time(survey) };
	return survey_merge(survey, &source->survey, &source->log);
}

static int merge_all(struct sources *sources, struct survey *survey)
{
	for (size_t i = 0; i < sources->cabled_count; i++) {
		if (merge_cabled(sources, survey, &sources->cabled[i]))
			return -1;
	}
	if (sources->capture_name && add_captures(sources, survey))
		return -1;
	if (!sources->tables_name || has_lone_plan(sources))
		return 0;
	return absorb(survey, &sources->tables, &sources->log);
}

int sources_load(struct survey *survey, const char *const *paths, size_t count,
		 const struct sources_options *options, struct ml_error *error)
{
	struct sources sources = { .options = options };
	int status = open_all(&sources, paths, count, error) ?: merge_all(&sources, survey);

	if (status == 0 && (sources.lanes.node_count || sources.lanes.routing_engine))
		status = absorb(survey, &sources.lanes, &sources.log);
	if (options->is_plan)
		*options->is_plan = has_lone_plan(&sources);
	close_all(&sources);
	return status;
}

static int build_fabric(struct sources *sources, struct fabric *fabric)
{
	struct survey survey = { 0 };
	int status;

	if (!sources->cabled_count && !sources->capture_name)
		return ml_log_fail(
			&sources->log, 0,
			"forwarding tables hold no cables; add -f with a fabric file or the output of ibnetdiscover");
	if (has_lone_plan(sources)) {
		struct loader loader = { .fabric = fabric, .log = &sources->cabled->log };

		status = load_plan(sources, sources->cabled, &loader);
		free(loader.origins);
		return status;
	}
	sources->twin = fabric;
	status = merge_all(sources, &survey);
	if (status == 0) {
		const struct twin_options options = { .files = sources->files,
						      .file_count = sources->file_count };

		status = twin_build(fabric, &survey, &options, &sources->log);
	}
	survey_free(&survey);
	return status;
}

int sources_build_fabric(struct fabric *fabric, const char *const *paths, size_t count,
			 struct ml_error *error)
{
	struct sources sources = { .options = &(struct sources_options){ 0 } };
	int status = open_all(&sources, paths, count, error) ?: build_fabric(&sources, fabric);

	close_all(&sources);
	return status;
}
