/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What replayed cases came to, as text, JSON or JUnit's XML. */
#ifndef MADLAB_TOOLS_FUZZ_REPLAY_REPORT_H
#define MADLAB_TOOLS_FUZZ_REPLAY_REPORT_H

#include "base/error.h"
#include "tools/fuzz/failure.h"

enum replay_format {
	REPLAY_TEXT,
	REPLAY_JSON,
	REPLAY_JUNIT,
};

/* From the best to the worst. */
enum replay_verdict {
	REPLAY_PASSED,
	REPLAY_UNREACHED, /* a change met no reply, so the case shows nothing */
	REPLAY_ERROR,
	REPLAY_FAILED,
	REPLAY_VERDICTS,
};

struct replay_result {
	const char *path;
	enum replay_verdict verdict;
	struct failure failure; /* located, if it FAILED */
	struct ml_error reason; /* if it was UNREACHED or is an ERROR */
	double seconds;
};

void replay_report(const struct replay_result *results, size_t count, enum replay_format format);

#endif
