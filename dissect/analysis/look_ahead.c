// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/look_ahead.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "base/progress.h"
#include "dissect/analysis/dissector.h"

#define MADS_PER_PROGRESS 4096

static bool is_stream(const char *path)
{
	struct stat status;

	if (strcmp(path, "-") == 0)
		return true;
	return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static void note_unanswered(void *unanswered, const struct open_request *request)
{
	ml_table_add(unanswered, request->frame);
}

static void read_through(struct dissector *dissector, const char *path,
			 const struct read_options *read)
{
	struct ml_error ignored;
	struct reader *reader = reader_open(&(struct ml_input){ .path = path }, read, &ignored);
	const struct dissection *dissection;

	while (reader && dissector_next(dissector, reader, &dissection, &ignored) > 0) {
		uint64_t mads = reader_totals(reader)->mads;

		if (mads % MADS_PER_PROGRESS == 0)
			ml_progress_show("%d%% of a first pass, %" PRIu64 " MADs",
					 ml_source_progress(reader_source(reader)), mads);
	}
	ml_progress_clear();
	reader_close(reader);
}

int look_ahead(struct ml_table *unanswered, const char *const *paths, size_t count,
	       const struct read_options *read, struct ml_error *error)
{
	const struct dissector_options options = {
		.schema = read->schema,
		.tracking = TRACK_TRANSACTIONS,
		.observer = { .unanswered = note_unanswered, .context = unanswered },
	};
	struct dissector *dissector;

	for (size_t i = 0; i < count; i++) {
		if (is_stream(paths[i]))
			return ml_fail(
				error,
				"frame.unanswered reads a capture twice; save '%s' to a file, and name that",
				paths[i]);
	}
	*unanswered =
		(struct ml_table){ .entry_size = sizeof(struct ml_entry), .limit = ML_NO_LIMIT };
	if (ml_table_init(unanswered))
		return ml_fail(error, "out of memory");
	dissector = dissector_new(&options, error);
	if (!dissector)
		return -1;
	for (size_t i = 0; i < count; i++)
		read_through(dissector, paths[i], read);
	dissector_finish(dissector);
	dissector_free(dissector);
	return unanswered->forgotten ? ml_fail(error, "out of memory") : 0;
}
