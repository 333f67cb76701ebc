// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/words/members.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/escape.h"

void member_print_quoted(FILE *out, struct ml_span text)
{
	fputc('"', out);
	ml_escape_write(out, text, ML_TEXT_JSON);
	fputc('"', out);
}

void member_print_text(FILE *out, const char *key, struct ml_span text)
{
	fprintf(out, ",\"%s\":", key);
	if (text.data)
		member_print_quoted(out, text);
	else
		fputs("null", out);
}

void member_print_string(FILE *out, const char *key, const char *text)
{
	member_print_text(out, key, ml_span(text, text ? strlen(text) : 0));
}

void member_print_guid(FILE *out, const char *key, uint64_t guid)
{
	fprintf(out, ",\"%s\":\"0x%016" PRIx64 "\"", key, guid);
}

void member_print_time(FILE *out, const char *key, uint64_t unix_ns)
{
	fprintf(out, ",\"%s\":%" PRIu64 ".%09" PRIu64, key, unix_ns / ML_NS_PER_S,
		unix_ns % ML_NS_PER_S);
}
