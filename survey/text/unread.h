/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Formats that people bring, and that are not read. */
#ifndef MADLAB_SURVEY_TEXT_UNREAD_H
#define MADLAB_SURVEY_TEXT_UNREAD_H

#include "base/log.h"
#include "base/span.h"

/* If @bytes are of such a format, fails with its name and with what to give instead. */
int unread_format_refuse(struct ml_span bytes, const struct ml_log *log);

#endif
