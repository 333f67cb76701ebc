/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A stream of JSON values, one after another or in arrays. Only one is in memory at a time. */
#ifndef MADLAB_DISSECT_ENCODE_INPUT_H
#define MADLAB_DISSECT_ENCODE_INPUT_H

#include "base/source.h"
#include "dissect/encode/json.h"

/* The value is valid during the call. Returns 0, or -1 to stop. */
typedef int (*json_taker)(void *context, struct json *value, struct ml_error *error);

/* A failure, @take's too, names the file and the line. */
int json_read(struct ml_source *source, json_taker take, void *context, struct ml_error *error);

#endif
