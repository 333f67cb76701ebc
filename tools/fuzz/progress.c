// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "sim/lab/child.h"

/* Another build may react to other values, and so gets a walk of its own. */
static uint64_t hash_command(char *const *command)
{
	char path[PATH_MAX], block[BUFSIZ];
	FILE *program = child_find(command[0], path) ? fopen(path, "re") : NULL;
	uint64_t hash = 0;
	size_t size;

	while (program && (size = fread(block, 1, sizeof(block), program)))
		hash = ml_hash_bytes(hash, ml_span(block, size));
	if (program)
		fclose(program);
	while (*++command)
		hash = ml_hash_name(hash, *command);
	return hash;
}

static uint64_t spot_key(const struct spot *spot)
{
	uint64_t key = ml_hash_name(ml_hash(spot->reply->kind, spot->reply->ordinal), spot->name);

	/* On another fabric, the same field has other odd values. */
	return spot->site.role == ML_SITE_DELIVERY
		       ? key
		       : ml_hash(key, spot->odd.count > 4 ? spot->odd.values[4] : 0);
}

static int compare_keys(const void *left, const void *right)
{
	const struct spot_progress *a = left, *b = right;

	return (a->key > b->key) - (a->key < b->key);
}

static bool add_spot(struct walk_progress *progress, const struct spot_progress *spot)
{
	size_t count = progress->spot_count;

	if (powerof2(count)) {
		void *grown = reallocarray(progress->spots, 2 * count + 1, sizeof(*spot));

		if (!grown)
			return false;
		progress->spots = grown;
	}
	progress->spots[progress->spot_count++] = *spot;
	return true;
}

/* A line that cannot be read costs only a few runs, so it is passed over. */
static int read_file(struct walk_progress *progress, const char *path, struct ml_error *error)
{
	FILE *file = fopen(path, "re");
	char line[ML_ODD_MAX + 32], *end;
	bool has_room = true;

	if (!file)
		return ml_fail(error, "cannot read %s: %s", path, strerror(errno));
	if (fgets(line, sizeof(line), file))
		progress->runs += strtoull(line, NULL, 10);
	while (has_room && fgets(line, sizeof(line), file)) {
		struct spot_progress spot = { .key = strtoull(line, &end, 16) };

		_Static_assert(ML_ODD_MAX == 96 && FATAL == 3, "the format below");
		if (sscanf(end, " %96[0-3]", spot.verdicts) == 1)
			has_room = add_spot(progress, &spot);
	}
	fclose(file);
	return has_room ? 0 : ml_fail(error, "%s: %s", path, strerror(ENOMEM));
}

/* Of several records of one spot, the one that went furthest stays. */
static void sort_and_merge(struct walk_progress *progress)
{
	struct spot_progress *spots = progress->spots;
	size_t last = 0;

	if (!spots)
		return;
	qsort(spots, progress->spot_count, sizeof(*spots), compare_keys);
	for (size_t i = 1; i < progress->spot_count; i++) {
		if (spots[i].key != spots[last].key)
			spots[++last] = spots[i];
		else if (strlen(spots[i].verdicts) > strlen(spots[last].verdicts))
			spots[last] = spots[i];
	}
	progress->spot_count = last + 1;
}

int walk_progress_read(struct walk_progress *progress, const char *directory, char *const *command,
		       struct ml_error *error)
{
	snprintf(progress->suffix, sizeof(progress->suffix), "-%08" PRIx32 ".walk",
		 (uint32_t)hash_command(command));
	if (file_list_read(&progress->files, directory, progress->suffix, error) < 0)
		return -1;
	for (size_t i = 0; i < progress->files.count; i++) {
		if (read_file(progress, progress->files.paths[i], error) < 0)
			return -1;
	}
	sort_and_merge(progress);
	return 0;
}

static void apply_to_spot(struct walk_progress *progress, struct spot *spot)
{
	struct spot_progress wanted = { .key = spot_key(spot) };
	struct spot_progress *found = bsearch(&wanted, progress->spots, progress->spot_count,
					      sizeof(wanted), compare_keys);

	if (!found)
		return;
	found->is_taken = true;
	for (; spot->walked < spot->odd.count && found->verdicts[spot->walked]; spot->walked++) {
		enum verdict_of_value verdict = found->verdicts[spot->walked] - '0';

		if (verdict != UNTRIED)
			spot_set_verdict(spot, spot->odd.values[spot->walked], verdict);
	}
}

void walk_progress_apply(struct walk_progress *progress, struct knowledge *knowledge)
{
	while (progress->spots && progress->replies_done < knowledge->reply_count) {
		const struct reply *reply = &knowledge->replies[progress->replies_done++];

		for (size_t i = 0; i < reply->spot_count; i++)
			apply_to_spot(progress, &reply->spots[i]);
	}
}

static void print_reply(FILE *file, const struct reply *reply)
{
	for (const struct spot *spot = reply->spots; spot < reply->spots + reply->spot_count;
	     spot++) {
		if (!spot->walked)
			continue;
		fprintf(file, "%016" PRIx64 " ", spot_key(spot));
		for (unsigned int i = 0; i < spot->walked; i++)
			fputc('0' + spot->verdicts[i], file);
		fputc('\n', file);
	}
}

int walk_progress_write(const struct walk_progress *progress, const struct knowledge *knowledge,
			const char *directory, uint64_t new_runs, struct ml_error *error)
{
	char path[PATH_MAX + 64];
	struct whole_file whole;

	/* No other machine's file may have this name. */
	snprintf(path, sizeof(path), "%s/%016" PRIx64 "%s", directory,
		 ml_hash(ml_now(CLOCK_REALTIME), getpid()), progress->suffix);
	if (!whole_file_open(&whole, path, error))
		return -1;
	fprintf(whole.file, "%" PRIu64 " runs\n", progress->runs + new_runs);
	for (size_t i = 0; i < knowledge->reply_count; i++)
		print_reply(whole.file, &knowledge->replies[i]);
	for (size_t i = 0; i < progress->spot_count; i++) {
		if (!progress->spots[i].is_taken)
			fprintf(whole.file, "%016" PRIx64 " %s\n", progress->spots[i].key,
				progress->spots[i].verdicts);
	}
	if (whole_file_close(&whole, error) < 0)
		return -1;
	for (size_t i = 0; i < progress->files.count; i++)
		unlink(progress->files.paths[i]);
	return 0;
}

void walk_progress_free(struct walk_progress *progress)
{
	file_list_free(&progress->files);
	free(progress->spots);
}
