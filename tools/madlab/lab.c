// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/madlab/lab.h"

#include <argz.h>
#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "sim/fabric/build.h"
#include "sim/fabric/configure.h"
#include "sim/fabric/find.h"
#include "sim/preload/environment.h"
#include "sim/umad/process_lock.h"
#include "tools/madlab/capture_writer.h"
#include "tools/madlab/fabric_source.h"
#include "tools/madlab/opensm.h"
#include "tools/madlab/overwrite.h"

enum {
	OPTION_COLD = 0x200,
	OPTION_SM,
	OPTION_SET,
	OPTION_CAPTURE,
	OPTION_SEED
};

static uint64_t parse_seed(const char *text, const struct argp_state *state)
{
	uint64_t seed;
	char *end;

	errno = 0;
	seed = strtoull(text, &end, 0);
	if (!isdigit((unsigned char)text[0]) || *end || errno)
		argp_error(state, "--seed takes a number, not '%s'", text);
	return seed;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct lab_options *options = state->input;

	switch (key) {
	case 'f':
		options->source = arg;
		return 0;
	case 'n':
		options->node = arg;
		return 0;
	case OPTION_COLD:
		options->cold = true;
		return 0;
	case OPTION_SM:
		options->sm = true;
		return 0;
	case OPTION_SET:
		return argz_add(&options->settings, &options->settings_size, arg);
	case OPTION_CAPTURE:
		options->capture = strcmp(arg, "-") == 0 ? "./-" : arg;
		return 0;
	case OPTION_SEED:
		options->seed = parse_seed(arg, state);
		options->seeded = true;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp lab_argp = {
	.options =
		(const struct argp_option[]){
			{ "fabric", 'f', "FABRIC", 0,
			  "A fabric file, ibnetdiscover output, an ibsim net file, a capture, or a generator "
			  "such as fat-tree:hosts=2000 (default: a small mix of HDR and NDR)",
			  0 },
			{ "node", 'n', "NODE", 0,
			  "The local node: a name, a description, a GUID or lid:N (default: $SIM_HOST, else "
			  "the node that the file was taken from, else the first adapter)",
			  0 },
			{ "cold", OPTION_COLD, NULL, 0, "Start as after power-on, with no manager",
			  0 },
			{ "sm", OPTION_SM, NULL, 0,
			  "Start cold, run opensm, and wait for the subnet", 0 },
			{ "set", OPTION_SET, "PORT:KEY=VALUE", 0,
			  "Set a capability or a raw Attribute.Field of a port or node; repeatable",
			  0 },
			{ "capture", OPTION_CAPTURE, "FILE", 0, "Write every MAD to a pcap file",
			  0 },
			{ "seed", OPTION_SEED, "N", 0, "The seed of random faults (default: 0)",
			  0 },
			{ 0 },
		},
	.parser = parse_option,
};

enum moment {
	BEFORE_START = 1, /* so that the links train only once */
	AFTER_START = 2,  /* for ports that are named by LID */
};

static int apply_settings(struct fabric *fabric, const struct lab_options *options,
			  enum moment moments, struct ml_error *error)
{
	const char *setting = NULL;

	while ((setting = argz_next(options->settings, options->settings_size, setting))) {
		enum moment due = strncasecmp(setting, "lid:", 4) == 0 ? AFTER_START : BEFORE_START;

		if (moments & due && fabric_configure(fabric, setting, error) < 0)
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

	lab->node = fabric_find_node(lab->fabric, name, error);
	if (!lab->node && name && !options->node)
		ml_fail(error, ENV_SIM_HOST ": %s", error->message);
	return lab->node ? 0 : -1;
}

struct lab_watch {
	const struct lab *lab;
	pid_t maker;
};

/* The fabric was removed, or its maker died before it came to last. */
static bool is_abandoned(void *context)
{
	const struct lab_watch *watch = context;

	return !runtime_is_published(&watch->lab->home) && kill(watch->maker, 0) < 0;
}

int lab_start_capture(struct lab *lab, const char *path, struct ml_error *error)
{
	struct capture_queue *queue = fabric_alloc(lab->fabric, sizeof(*queue));
	struct lab_watch context = { lab, getpid() };
	const struct capture_watch watch = { is_abandoned, &context };

	if (!queue)
		return ml_fail(error, "no room in the fabric for a capture: %s", strerror(errno));
	if (capture_writer_start(queue, path, &watch, error) < 0)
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

static int protect_inputs(const struct lab_options *options, struct ml_error *error)
{
	if (!options->capture)
		return 0;
	return refuse_to_overwrite(options->capture, &options->source, 1, error);
}

static int build(struct lab *lab, bool lasting, const struct lab_options *options,
		 struct ml_error *error)
{
	struct fabric *fabric = lab->fabric;

	fabric->header->seed = options->seed;
	snprintf(fabric->header->source, sizeof(fabric->header->source), "%s",
		 options->source ?: "built-in");
	if (fabric_source_load(fabric, options->source, error) < 0 ||
	    apply_settings(fabric, options, BEFORE_START, error) < 0 ||
	    fabric_start(fabric, options->cold || options->sm, error) < 0)
		return -1;

	/* Under --sm a LID names nothing until opensm is done; other mistakes need not wait. */
	if (!options->sm && (apply_live_settings(fabric, options, AFTER_START, error) < 0 ||
			     choose_node(lab, options, error) < 0))
		return -1;
	if (options->capture && lab_start_capture(lab, options->capture, error) < 0)
		return -1;
	if (options->sm && (opensm_start(fabric, lasting, error) < 0 ||
			    apply_live_settings(fabric, options, AFTER_START, error) < 0 ||
			    choose_node(lab, options, error) < 0))
		return -1;
	return 0;
}

int lab_create(struct lab *lab, const char *name, const struct lab_options *options,
	       struct ml_error *error)
{
	struct ml_error ignored;

	lab->capture = NULL;
	if (protect_inputs(options, error) < 0 || runtime_create(&lab->home, name, error) < 0)
		return -1;
	lab->fabric = fabric_create(lab->home.path, error);
	if (lab->fabric && build(lab, name != NULL, options, error) == 0)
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
	lab->capture = NULL;
	lab->fabric = runtime_open(name, error);
	if (!lab->fabric)
		return -1;
	lab->node = options->node || getenv(ENV_SIM_HOST) ? NULL : enclosing_node(lab->fabric);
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
	return result;
}
