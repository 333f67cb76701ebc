// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/server/study.h"

#define MOST_TRIALS 48
#define REPEATS 20

void study_begin(struct request_study *study, struct kept_request *kept, bool is_guided)
{
	*study = (struct request_study){
		.phase = is_guided ? STUDY_ALONE : STUDY_REPEATED,
		.kept = kept,
		.noisy = *series_last(&kept->series),
		.range_count = 1,
	};
	study->ranges[0].end = study->noisy.size;
}

static void add_noise_to_range(struct request_study *study, struct composer *composer)
{
	const struct study_range range = study->ranges[study->range_count - 1];
	struct daemon_step noise = study->noisy;

	compose_noise(composer, &noise);
	memcpy(study->trial.mad + range.first, noise.mad + range.first, range.end - range.first);
}

static void change_noise(struct request_study *study, struct composer *composer)
{
	const struct daemon_step *original = series_last(&study->kept->series);
	struct daemon_step noise = study->noisy;

	compose_noise(composer, &noise);
	for (size_t i = 0; i < noise.size; i++) {
		if (study->noisy.mad[i] != original->mad[i])
			study->trial.mad[i] = noise.mad[i];
	}
}

bool study_plan(struct request_study *study, struct composer *composer, struct step_series *trial)
{
	*trial = study->kept->series;
	study->trial = study->noisy;
	switch (study->phase) {
	case STUDY_ALONE:
		series_drop_prefix(trial);
		break;
	case STUDY_NARROW:
		add_noise_to_range(study, composer);
		break;
	case STUDY_OTHER_NOISE:
		change_noise(study, composer);
		break;
	case STUDY_REPEATED:
		trial->repeats = REPEATS;
		return false;
	default:
		break;
	}
	*series_last(trial) = study->trial;
	return study->phase != STUDY_NARROW;
}

static void narrow(struct request_study *study, bool is_harmless)
{
	const struct study_range range = study->ranges[--study->range_count];
	uint16_t middle = (range.first + range.end) / 2;

	if (is_harmless) {
		study->noisy = study->trial;
	} else if (middle > range.first) {
		/* The first bytes are the likeliest to matter, so the rest is settled before them.
		 */
		study->ranges[study->range_count++] = (struct study_range){ range.first, middle };
		study->ranges[study->range_count++] = (struct study_range){ middle, range.end };
	}
	if (!study->range_count || ++study->trials == MOST_TRIALS)
		study->phase = STUDY_NOISE;
}

void study_learn(struct request_study *study, const struct coverage *coverage)
{
	struct kept_request *kept = study->kept;
	bool takes_edge = coverage && coverage_has(coverage, &kept->news);

	switch (study->phase) {
	case STUDY_ALONE:
		if (takes_edge)
			series_drop_prefix(&kept->series);
		study->phase = takes_edge ? STUDY_NARROW : STUDY_WHOLE;
		break;
	case STUDY_WHOLE:
		/* The edge may be one that only a first time takes. Any noise will do then. */
		if (!takes_edge)
			kept->news = (struct coverage_news){ 0 };
		study->phase = STUDY_NARROW;
		break;
	case STUDY_NARROW:
		narrow(study, takes_edge);
		break;
	case STUDY_NOISE:
		study->phase = STUDY_OTHER_NOISE;
		break;
	case STUDY_OTHER_NOISE:
		study->phase = STUDY_REPEATED;
		break;
	default:
		study->phase = STUDY_OVER;
	}
}
