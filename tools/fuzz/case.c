// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/case.h"

#include <argz.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "codec/value.h"
#include "tools/fuzz/directory.h"

#define ONWARDS " onwards"
#define TIME ", time "

void case_print_changes(FILE *file, const struct trial *trial, const struct tamper *tamper,
			const char *prefix)
{
	for (unsigned int i = 0; i < trial->count; i++) {
		const struct change *change = &trial->changes[i];
		char value[ML_LITERAL_TEXT_MAX];

		if (!tamper->edits[i].hit)
			continue;
		if (change->literal)
			ml_literal_format(change->literal, value);
		else
			ml_edit_format(&change->spot->site, change->value, value);
		fprintf(file, "%sreply %u%s, %s = %s\n", prefix, tamper->edits[i].hit,
			change->onwards ? ONWARDS : "", change->spot->name, value);
	}
}

static void print_quoted(FILE *file, const char *prefix, const char *text)
{
	fprintf(file, "%s'", prefix);
	for (; *text; text++) {
		if (*text == '\'')
			fputc('\'', file);
		fputc(iscntrl((uint8_t)*text) ? ' ' : *text, file);
	}
	fputs("'\n", file);
}

static void print_lab(FILE *file, const struct lab_options *lab)
{
	const char *setting = NULL;
	char path[PATH_MAX];

	if (lab->source_count > 1)
		fputs("fabric:\n", file);
	for (size_t i = 0; i < lab->source_count; i++)
		print_quoted(file, lab->source_count > 1 ? "  - " : "fabric: ",
			     realpath(lab->sources[i], path) ?: lab->sources[i]);
	if (lab->schema_count)
		fputs("schemas:\n", file);
	for (size_t i = 0; i < lab->schema_count; i++)
		print_quoted(file, "  - ", realpath(lab->schemas[i], path) ?: lab->schemas[i]);
	if (lab->node)
		print_quoted(file, "node: ", lab->node);
	if (lab->cold)
		fputs("cold: true\n", file);
	if (lab->seed)
		fprintf(file, "seed: %" PRIu64 "\n", lab->seed);
	if (lab->settings)
		fputs("set:\n", file);
	while ((setting = argz_next(lab->settings, lab->settings_size, setting)))
		print_quoted(file, "  - ", setting);
}

void case_print_header(FILE *file, const struct case_header *header)
{
	const struct failure *failure = header->failure;

	if (failure)
		print_quoted(file, "failure: ", failure->what);
	if (failure && failure->place[0])
		print_quoted(file, "place: ", failure->place);
	if (failure && failure->said[0])
		print_quoted(file, "said: ", failure->said);
	fputs("command:\n", file);
	for (char *const *word = header->command; *word; word++)
		print_quoted(file, "  - ", *word);
	print_lab(file, header->lab);
	if (header->hang_ms)
		fprintf(file, "timeout-ms: %u\n", header->hang_ms);
}

static void print_questions(FILE *file, const struct tamper *tamper, unsigned int count)
{
	const char *key = "asked:\n";

	for (unsigned int i = 0; i < count; i++) {
		const struct question *question = &tamper->questions[i];
		char text[TAMPER_QUESTION_MAX + 32], number[32];
		unsigned int first = 0;

		while (tamper->edits[first].hit != tamper->edits[i].hit)
			first++;
		if (first < i || !tamper->edits[i].hit || !question->time)
			continue;
		snprintf(number, sizeof(number), "%s  %u: ", key, tamper->edits[i].hit);
		snprintf(text, sizeof(text), question->time > 1 ? "%.*s" TIME "%u" : "%.*s",
			 TAMPER_QUESTION_MAX - 1, question->text, question->time);
		print_quoted(file, number, text);
		key = "";
	}
}

int case_write(const char *path, const struct case_header *header, const struct trial *trial,
	       const struct tamper *tamper, struct ml_error *error)
{
	struct whole_file whole;
	FILE *file = whole_file_open(&whole, path, error);

	if (!file)
		return -1;
	fputs("# To run it again: madlab fuzz --replay THIS-FILE -- COMMAND\n", file);
	if (header->failure && !header->recurred)
		fputs("# It did not fail when it was run again for the log and the capture.\n",
		      file);
	fputs("changes:\n", file);
	case_print_changes(file, trial, tamper, "  - ");
	case_print_header(file, header);
	if (tamper->process_count > 1)
		fputs("several-processes: true\n", file);
	print_questions(file, tamper, trial->count);
	return whole_file_close(&whole, error);
}

static bool parse_change(const char *text, struct tamper_edit *edit, char name[ML_SITE_NAME_MAX])
{
	char number[ML_EDIT_TEXT_MAX], value[ML_LITERAL_TEXT_MAX];
	uint64_t ordinal;
	int used = 0;

	_Static_assert(ML_SITE_NAME_MAX == 128 && ML_EDIT_TEXT_MAX == 32 &&
			       ML_LITERAL_TEXT_MAX == 136,
		       "the widths below");
	if (sscanf(text, "reply %31[0-9]%n", number, &used) != 1 ||
	    !ml_number_parse(number, &ordinal) || !ordinal || ordinal > UINT32_MAX)
		return false;
	text += used;
	edit->ordinal = ordinal;
	edit->onwards = strncmp(text, ONWARDS, strlen(ONWARDS)) == 0;
	text += edit->onwards ? strlen(ONWARDS) : 0;
	return sscanf(text, " , %127[]A-Za-z0-9_.[-] = %135s%n", name, value, &used) == 2 &&
	       !text[used] &&
	       (ml_edit_parse(value, &edit->edit.value) || ml_literal_parse(value, &edit->literal));
}

static int read_changes(struct case_file *file, const struct ml_yaml *list, struct ml_error *error)
{
	if (ml_yaml_is_empty(list))
		return 0;
	if (ml_yaml_expect(list, ML_YAML_LIST, error) < 0)
		return -1;
	if (list->count > TAMPER_MAX_EDITS)
		return ml_yaml_fail(list, error, "more than %d changes", TAMPER_MAX_EDITS);
	for (size_t i = 0; i < list->count; i++) {
		const struct ml_yaml *item = &list->items[i];

		if (!item->text || !parse_change(item->text, &file->edits[i], file->names[i]))
			return ml_yaml_fail(
				item, error,
				"a change reads like 'reply 14, PortInfo.NeighborMTU = 7'");
	}
	file->edit_count = list->count;
	return 0;
}

static bool parse_question(const char *text, struct question *question)
{
	const char *end = strstr(text, TIME) ?: strchr(text, '\0');
	uint64_t time = 1;

	if (end == text || end - text >= TAMPER_QUESTION_MAX ||
	    (*end && !ml_number_parse(end + strlen(TIME), &time)) || !time || time > UINT32_MAX)
		return false;
	snprintf(question->text, sizeof(question->text), "%.*s", (int)(end - text), text);
	question->time = time;
	return true;
}

static int read_questions(struct case_file *file, const struct ml_yaml *map, struct ml_error *error)
{
	if (!map || ml_yaml_is_empty(map))
		return 0;
	if (ml_yaml_expect(map, ML_YAML_MAP, error) < 0)
		return -1;
	for (const struct ml_yaml *item = map->items; item < map->items + map->count; item++) {
		struct question question;
		uint64_t number;

		if (!ml_number_parse(item->key, &number) || !item->text ||
		    !parse_question(item->text, &question))
			return ml_yaml_fail(item, error,
					    "a request reads like '14: PortInfo(1) at path 0,1'");
		for (uint32_t i = 0; i < file->edit_count; i++) {
			if (file->edits[i].ordinal == number)
				file->questions[i] = question;
		}
	}
	return 0;
}

static int read_settings(struct lab_options *lab, const struct ml_yaml *list,
			 struct ml_error *error)
{
	if (ml_yaml_expect(list, ML_YAML_LIST, error) < 0)
		return -1;
	for (size_t i = 0; i < list->count; i++) {
		if (ml_yaml_expect(&list->items[i], ML_YAML_SCALAR, error) < 0)
			return -1;
		if (argz_add(&lab->settings, &lab->settings_size, list->items[i].text) != 0)
			return ml_yaml_fail(list, error, "%s", strerror(ENOMEM));
	}
	return 0;
}

static int read_text(const struct ml_yaml *node, const char **text, struct ml_error *error)
{
	*text = node->text;
	return ml_yaml_expect(node, ML_YAML_SCALAR, error);
}

static int read_paths(const struct ml_yaml *list, const char ***paths, size_t *count,
		      struct ml_error *error)
{
	*count = ml_yaml_length(list);
	*paths = calloc(*count + 1, sizeof(**paths));
	if (!*paths)
		return ml_yaml_fail(list, error, "out of memory");
	for (size_t i = 0; i < *count; i++) {
		if (read_text(ml_yaml_item(list, i), &(*paths)[i], error) < 0)
			return -1;
	}
	return 0;
}

static int read_key(struct case_file *file, const struct ml_yaml *node, struct ml_error *error)
{
	if (strcasecmp(node->key, "changes") == 0)
		return read_changes(file, node, error);
	if (strcasecmp(node->key, "fabric") == 0)
		return read_paths(node, &file->lab.sources, &file->lab.source_count, error);
	if (strcasecmp(node->key, "schemas") == 0)
		return read_paths(node, &file->lab.schemas, &file->lab.schema_count, error);
	if (strcasecmp(node->key, "node") == 0)
		return read_text(node, &file->lab.node, error);
	if (strcasecmp(node->key, "cold") == 0)
		return ml_yaml_bool(node, &file->lab.cold, error);
	if (strcasecmp(node->key, "seed") == 0)
		return ml_yaml_number(node, UINT64_MAX, &file->lab.seed, error);
	if (strcasecmp(node->key, "set") == 0)
		return read_settings(&file->lab, node, error);
	if (strcasecmp(node->key, "timeout-ms") == 0)
		return ml_yaml_number(node, UINT32_MAX, &file->hang_ms, error);
	if (strcasecmp(node->key, "ignore-leaks") == 0)
		return ml_yaml_bool(node, &file->ignores_leaks, error);
	if (strcasecmp(node->key, "several-processes") == 0)
		return ml_yaml_bool(node, &file->several_processes, error);
	if (strcasecmp(node->key, "failure") == 0)
		file->failure = node->text;
	if (strcasecmp(node->key, "requests") == 0)
		file->requests = node;
	return 0; /* the rest is for people */
}

static int read_keys(struct case_file *file, struct ml_error *error)
{
	static const char *const keys[] = {
		"changes", "failure",	 "said",	 "command",
		"fabric",  "node",	 "cold",	 "seed",
		"set",	   "timeout-ms", "ignore-leaks", "several-processes",
		"schemas", "asked",	 "place",	 "requests",
		NULL
	};
	const struct ml_yaml *map = file->yaml;

	if (map->kind != ML_YAML_MAP ||
	    (!ml_yaml_find(map, "changes") && !ml_yaml_find(map, "requests")))
		return ml_yaml_fail(map, error, "not a case: it has no 'changes'");
	if (ml_yaml_check_keys(map, keys, error) < 0)
		return -1;
	for (size_t i = 0; i < map->count; i++) {
		if (read_key(file, &map->items[i], error) < 0)
			return -1;
	}
	return read_questions(file, ml_yaml_find(map, "asked"), error);
}

int case_list_read(struct file_list *list, const char *directory, struct ml_error *error)
{
	char variants[PATH_MAX];

	snprintf(variants, sizeof(variants), "%s/" VARIANT_FOLDER, directory);
	if (file_list_read(list, directory, CASE_SUFFIX, error) < 0)
		return -1;
	return access(variants, F_OK) == 0 ? file_list_add(list, variants, CASE_SUFFIX, error) : 0;
}

struct case_file *case_read(const char *path, struct ml_error *error)
{
	struct case_file *file = calloc(1, sizeof(*file));

	if (!file) {
		ml_fail(error, "%s: %s", path, strerror(ENOMEM));
		return NULL;
	}
	file->yaml = ml_yaml_load(path, error);
	if (file->yaml && read_keys(file, error) == 0)
		return file;
	case_free(file);
	return NULL;
}

void case_load(const struct case_file *file, struct tamper *tamper)
{
	tamper_use_questions(tamper);
	tamper->by_name = true;
	tamper->per_process = !file->several_processes;
	tamper->edit_count = file->edit_count;
	memcpy(tamper->edits, file->edits, file->edit_count * sizeof(*file->edits));
	memcpy(tamper->names, file->names, file->edit_count * sizeof(*file->names));
	memcpy(tamper->questions, file->questions, file->edit_count * sizeof(*file->questions));
}

void case_free(struct case_file *file)
{
	if (!file)
		return;
	ml_yaml_free(file->yaml);
	lab_options_free(&file->lab);
	free(file->lab.schemas);
	free(file);
}
