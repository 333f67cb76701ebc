// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/kept.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "tools/common/message.h"
#include "tools/fuzz/directory.h"
#include "tools/fuzz/server/sequence.h"

#define KEPT_FOLDER "requests"
#define KEPT_SUFFIX ".yaml"

static uint64_t hash_request(const struct step_series *request)
{
	uint64_t hash = request->repeats;

	for (const struct daemon_step *step = request->steps;
	     step < request->steps + request->count; step++)
		hash = ml_hash_bytes(ml_hash(hash, step->sender ?: step->edit.value),
				     step_mad(step));
	return hash;
}

int kept_save(const char *directory, const struct ml_schema *schema,
	      const struct step_series *request, struct ml_error *error)
{
	char path[PATH_MAX];
	struct whole_file whole;
	FILE *file;

	snprintf(path, sizeof(path), "%s/" KEPT_FOLDER, directory);
	if (make_directory(path, error) < 0)
		return -1;
	snprintf(path, sizeof(path), "%s/" KEPT_FOLDER "/%016" PRIx64 KEPT_SUFFIX, directory,
		 hash_request(request));
	if (access(path, F_OK) == 0)
		return 0;
	file = whole_file_open(&whole, path, error);
	if (!file)
		return -1;
	for (unsigned int i = 0; i < series_length(request); i++)
		step_print_item(file, schema, series_step(request, i));
	return whole_file_close(&whole, error);
}

static bool can_send(const struct composer *composer, const struct daemon_step *step)
{
	const struct daemon_service *service = services_match(composer->services, step_mad(step));
	bool has_port = false;

	for (size_t i = 0; i < composer->port_count; i++)
		has_port |= composer->ports[i]->guid == step->sender;
	return has_port && service_takes(service, step_mad(step));
}

static int load_file(const char *path, struct request_search *search, struct ml_error *error)
{
	struct step_series *request = &search->kept[search->kept_count].series;
	struct ml_yaml *list = ml_yaml_load(path, error);
	struct step_sequence sequence = { 0 };
	int result = list ? sequence_read(&sequence, list, error) : -1;

	/* The search varies the last step, which must be a request. */
	while (sequence.count && !can_send(&search->composer, &sequence.steps[sequence.count - 1]))
		sequence.count--;
	for (size_t i = 0; result == 0 && i < sequence.count; i++) {
		const struct daemon_step *step = &sequence.steps[i];

		if (!step->sender || can_send(&search->composer, step))
			series_append(request, step);
	}
	search->kept_count += request->count > 0;
	free(sequence.steps);
	ml_yaml_free(list);
	return result;
}

void kept_load(const char *directory, struct request_search *search)
{
	struct file_list files;
	struct ml_error error;
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/" KEPT_FOLDER, directory);
	if (file_list_read(&files, path, KEPT_SUFFIX, &error) < 0)
		return;
	for (size_t i = 0; i < files.count && search->kept_count < KEPT_MAX; i++) {
		if (load_file(files.paths[i], search, &error) < 0)
			warning(error.message);
	}
	file_list_free(&files);
	search->loaded = search->kept_count;
}
