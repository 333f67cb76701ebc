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

int kept_save(const char *directory, const struct ml_schema *schema,
	      const struct kept_request *request, struct ml_error *error)
{
	const struct daemon_step *last = &request->steps[request->count - 1];
	char path[PATH_MAX];
	struct whole_file whole;
	FILE *file;

	snprintf(path, sizeof(path), "%s/" KEPT_FOLDER, directory);
	if (make_directory(path, error) < 0)
		return -1;
	snprintf(path, sizeof(path), "%s/" KEPT_FOLDER "/%016" PRIx64 KEPT_SUFFIX, directory,
		 ml_hash_bytes(last->sender, step_mad(last)));
	if (access(path, F_OK) == 0)
		return 0;
	file = whole_file_open(&whole, path, error);
	if (!file)
		return -1;
	sequence_print(
		file, schema,
		(struct step_sequence){ (struct daemon_step *)request->steps, request->count });
	return whole_file_close(&whole, error);
}

static bool can_send(const struct composer *composer, const struct daemon_step *step)
{
	const struct daemon_service *service = services_match(composer->services, step_mad(step));
	bool has_port = false;

	for (size_t i = 0; i < composer->port_count; i++)
		has_port |= composer->ports[i]->guid == step->sender;
	return has_port && service->agent.mgmt_class == ml_get(step_mad(step), MAD_MgmtClass);
}

static int load_file(const char *path, struct request_search *search, struct ml_error *error)
{
	struct kept_request *request = &search->kept[search->kept_count];
	struct ml_yaml *list = ml_yaml_load(path, error);
	struct step_sequence sequence = { 0 };
	int result = list ? sequence_read(&sequence, list, error) : -1;

	for (size_t i = 0; result == 0 && i < MIN(sequence.count, KEPT_STEPS); i++) {
		if (can_send(&search->composer, &sequence.steps[i]))
			request->steps[request->count++] = sequence.steps[i];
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
}
