// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/topology/load.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

#include "sim/topology/file/file.h"
#include "sim/topology/generate/generate.h"
#include "sim/topology/twin/twin.h"
#include "survey/text/dump.h"

#define MAX_TEXT_MIB 256
#define MAX_UTF16_MIB 64
#define FIRST_READ 65536

static const uint8_t builtin_fabric[] = {
#include "sim/topology/builtin.inc"
};

int topology_read(FILE *stream, const char *name, struct ml_span *text, struct ml_error *error)
{
	const char *cause = NULL;

	*text = (struct ml_span){ 0 };
	for (size_t room = FIRST_READ; !cause; room *= 2) {
		uint8_t *grown = realloc(text->data, room + 1);

		if (!grown) {
			cause = "out of memory";
			break;
		}
		text->data = grown;
		text->size += fread(grown + text->size, 1, room - text->size, stream);
		grown[text->size] = 0;
		if (ferror(stream))
			cause = strerror(errno);
		else if (text->size < room)
			return 0;
		else if (room >= MAX_TEXT_MIB << 20)
			cause = "a fabric's file is limited to 256 MiB";
	}
	free(text->data);
	*text = (struct ml_span){ 0 };
	ml_fail(error, "%s: %s", name, cause);
	return -1;
}

/* Text of neither kind may be a fabric file with a mistake, which its reader can name. */
static int parse_fabric_file(struct loader *loader, struct ml_span text)
{
	if (memchr(text.data, 0, text.size))
		return ml_log_fail(loader->log, 0, NOT_A_FABRIC);
	return fabric_file_load(loader, text) ?: loader_finish(loader);
}

static int parse_utf8(struct loader *loader, struct ml_span text)
{
	struct survey survey = { 0 };
	int status = is_fabric_file(text) ? 0 : dump_read(&survey, text, loader->log);

	if (status == 0 && survey.node_count)
		status = twin_build(loader->fabric, &survey, loader->log);
	else if (status == 0)
		status = parse_fabric_file(loader, text);
	survey_free(&survey);
	return status;
}

/* PowerShell's ">" writes UTF-16. */
static int parse_utf16(struct loader *loader, struct ml_span text)
{
	size_t room = text.size * 2, left = room;
	char *utf8 = calloc(room + 1, 1), *in = (char *)text.data, *out = utf8;
	iconv_t converter = iconv_open("UTF-8", "UTF-16");
	bool opened = (intptr_t)converter != -1;
	int status;

	if (!utf8 || !opened || iconv(converter, &in, &text.size, &out, &left) == (size_t)-1)
		status = ml_log_fail(loader->log, 0, "cannot read it as UTF-16: %s",
				     strerror(errno));
	else
		status = parse_utf8(loader, ml_span(utf8, room - left));
	if (opened)
		iconv_close(converter);
	free(utf8);
	return status;
}

int topology_parse(struct fabric *fabric, struct ml_span text, struct ml_log *log)
{
	struct loader loader = { fabric, log };
	uint64_t mark = text.size >= 2 ? ml_load(text.data, 2) : 0;

	if (mark != 0xfffe && mark != 0xfeff)
		return parse_utf8(&loader, text);
	if (text.size > MAX_UTF16_MIB << 20)
		return ml_log_fail(loader.log, 0,
				   "UTF-16 is limited to %d MiB; convert it to UTF-8",
				   MAX_UTF16_MIB);
	return parse_utf16(&loader, text);
}

int topology_load_builtin(struct fabric *fabric, struct ml_log *log)
{
	return fabric_file_load(&(struct loader){ fabric, log }, ML_SPAN(builtin_fabric));
}

int topology_generate(struct fabric *fabric, struct ml_log *log)
{
	return generate(&(struct loader){ fabric, log });
}
