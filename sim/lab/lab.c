// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/lab/lab.h"

#include <argz.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "sim/fabric/baseline.h"
#include "sim/fabric/build.h"
#include "sim/fabric/configure.h"
#include "sim/fabric/find.h"
#include "sim/fabric/lock.h"
#include "sim/fabric/schemas.h"
#include "sim/lab/capture_writer.h"
#include "sim/lab/opensm.h"
#include "sim/preload/environment.h"
#include "sim/umad/process_lock.h"

enum moment {
	BEFORE_START = 1, /* so that the links train only once */
	AFTER_START = 2,  /* for ports that are named by LID */
};

void lab_options_free(struct lab_options *options)
{
	free(options->sources);
	free(options->settings);
}

static int apply_settings(struct fabric *fabric, const struct lab_options *options,
			  enum moment moments, struct ml_error *error)
{
	const char *setting = NULL;

	while ((setting = argz_next(options->settings, options->settings_size, setting))) {
		enum moment due = strncasecmp(setting, "lid:", 4) == 0 ? AFTER_START : BEFORE_START;

		if (!(moments & due))
			continue;
		if (options->settings_were_saved ? fabric_configure_saved(fabric, setting, error)
						 : fabric_configure(fabric, setting, error))
			return ml_fail(error, "--set %s: %s", setting, error->message);
	}
	return 0;
}

static int apply_live_settings(struct fabric *fabric, const struct lab_options *options,
			       enum moment moments, struct ml_error *error)
{
	int result;

	process_lock(fabric);
	result = apply_settings(fabric, options, moments, error);
	process_unlock(fabric);
	return result;
}

static int choose_node(struct lab *lab, const struct lab_options *options, struct ml_error *error)
{
	const char *name = options->node ?: getenv(ENV_SIM_HOST);

	lab->node = fabric_find_node_or_host(lab->fabric, name, error);
	if (!lab->node && name && !options->node)
		ml_fail(error, ENV_SIM_HOST ": %s", error->message);
	return lab->node ? 0 : -1;
}

/* The fabric was removed, or its maker died before it came to last. */
static bool is_abandoned(void *context)
{
	const struct lab *lab = context;

	return !runtime_is_published(&lab->home) && kill(lab->maker, 0) < 0;
}

int lab_start_capture(struct lab *lab, const char *path, struct ml_error *error)
{
	struct capture_queue *queue = fabric_alloc(lab->fabric, sizeof(*queue));

	if (!queue)
		return fabric_fail_no_room(lab->fabric, error);
	if (capture_writer_start(queue, path, is_abandoned, lab, error) < 0)
		return -1;
	lab->capture = queue;
	lab->fabric->header->capture = fabric_ref(lab->fabric, queue);
	return 0;
}

int lab_stop_capture(struct lab *lab, struct ml_error *error)
{
	struct capture_queue *queue = lab->capture;

	if (!queue)
		return 0;
	lab->capture = NULL;
	capture_writer_stop(queue);
	return capture_writer_check(queue, error);
}

static int build(struct lab *lab, bool lasting, const struct lab_options *options, lab_loader *load,
		 struct ml_error *error)
{
	struct fabric *fabric = lab->fabric;

	fabric->header->seed = options->seed;
	snprintf(fabric->header->source, sizeof(fabric->header->source), "%s",
		 options->source_count ? options->sources[0] : "built-in");
	for (size_t i = 0; i < options->schema_count; i++) {
		if (fabric_list_schema(fabric, options->schemas[i], NULL, error) < 0)
			return -1;
	}
	if (load(fabric, options, error) < 0 || fabric_load_schemas(fabric, error) < 0 ||
	    apply_settings(fabric, options, BEFORE_START, error) < 0 ||
	    (options->sm && opensm_prepare(fabric, error) < 0) ||
	    fabric_start(fabric, options->cold || options->sm, error) < 0)
		return -1;

	/* Under --sm a LID names nothing until opensm is done; other mistakes need not wait. */
	if (!options->sm && (apply_live_settings(fabric, options, AFTER_START, error) < 0 ||
			     choose_node(lab, options, error) < 0))
		return -1;
	if (options->capture && lab_start_capture(lab, options->capture, error) < 0)
		return -1;
	if (options->sm && (opensm_start(fabric, options->sm_arguments, lasting, error) < 0 ||
			    apply_live_settings(fabric, options, AFTER_START, error) < 0 ||
			    choose_node(lab, options, error) < 0))
		return -1;
	return baseline_save(fabric, error);
}

int lab_create_empty(struct lab *lab, const char *name, struct ml_error *error)
{
	*lab = (struct lab){ .maker = getpid() };
	if (runtime_create(&lab->home, name, error) < 0)
		return -1;
	lab->fabric = fabric_create(lab->home.path, error);
	if (!lab->fabric)
		runtime_remove(&lab->home);
	return lab->fabric ? 0 : -1;
}

int lab_create(struct lab *lab, const char *name, const struct lab_options *options,
	       lab_loader *load, struct ml_error *error)
{
	struct ml_error ignored;

	if (lab_create_empty(lab, name, error) < 0)
		return -1;
	if (build(lab, name != NULL, options, load, error) == 0)
		return 0;
	lab_destroy(lab, &ignored);
	return -1;
}

/* A nested run stays on the node of the enclosing one. */
static struct node *enclosing_node(const struct fabric *fabric)
{
	unsigned long ref = strtoul(getenv(ENV_NODE) ?: "0", NULL, 0);

	if (!runtime_enclosing() || strcmp(runtime_enclosing(), fabric->directory) != 0 ||
	    ref >= fabric->header->used)
		return NULL;
	return fabric_at(fabric, (ref_t)ref);
}

int lab_join(struct lab *lab, const char *name, const struct lab_options *options,
	     struct ml_error *error)
{
	*lab = (struct lab){ .fabric = runtime_open(name, error) };
	if (!lab->fabric)
		return -1;
	if (!options->node && !getenv(ENV_SIM_HOST))
		lab->node = enclosing_node(lab->fabric);
	if ((lab->node || choose_node(lab, options, error) == 0) &&
	    apply_live_settings(lab->fabric, options, BEFORE_START | AFTER_START, error) == 0)
		return 0;
	fabric_close(lab->fabric);
	return -1;
}

int lab_destroy(struct lab *lab, struct ml_error *error)
{
	int result;

	runtime_remove(&lab->home);
	if (!lab->fabric)
		return 0;
	result = lab_stop_capture(lab, error);
	fabric_close(lab->fabric);
	lab->fabric = NULL;
	return result;
}
