/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Makes packets of the JSON that `dissect -T json` prints, or of a short form typed by hand. */
#ifndef MADLAB_DISSECT_ENCODE_ENCODER_H
#define MADLAB_DISSECT_ENCODE_ENCODER_H

#include "dissect/capture/reader.h"

/* The record is valid during the call. Returns 0, or -1 to stop. */
typedef int (*record_taker)(void *context, const struct capture_record *record,
			    struct ml_error *error);

/* Hands each packet of @input to @take. A failure names the file and the line. */
int encode_input(const struct ml_input *input, const struct ml_schema *schema, record_taker take,
		 void *context, struct ml_error *error);

#endif
