// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Runs the schema loader at build time and writes what it read in another form. */
#include <err.h>
#include <stdio.h>

#include "codec/loader.h"
#include "tools/plugin/plugin.h"
#include "tools/schemagen/schemagen.h"

static const struct output {
	const char *name;
	void (*write)(const struct ml_schema *schema);
} outputs[] = {
	{ "header", write_header },
	{ "tables", write_tables },
	{ "reference", write_reference },
	{ "lua", plugin_write },
};

static int generate(const struct output *output, const char *const *paths, size_t count)
{
	struct ml_error error;
	const struct ml_schema *schema = ml_schema_load(NULL, paths, count, &error);

	if (!schema)
		errx(1, "%s", error.message);
	output->write(schema);
	ml_schema_free(schema);
	if (fflush(stdout) != 0 || ferror(stdout))
		err(1, "cannot write the output");
	return 0;
}

int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 1 && i < ML_COUNT(outputs); i++) {
		if (strcmp(argv[1], outputs[i].name) == 0)
			return generate(&outputs[i], (const char *const *)argv + 2, argc - 2);
	}
	fputs("usage: schemagen OUTPUT SCHEMA...\noutputs:", stderr);
	for (size_t i = 0; i < ML_COUNT(outputs); i++)
		fprintf(stderr, " %s", outputs[i].name);
	fputc('\n', stderr);
	return 2;
}
