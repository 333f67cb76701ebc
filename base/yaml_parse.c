// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Builds the tree of yaml_tree.h from libyaml's events. */
#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <yaml.h>

#include "base/arena.h"
#include "base/hash.h"
#include "base/progress.h"
#include "base/text.h"
#include "base/yaml_tree.h"

#define MAX_DEPTH 32
#define MAX_MEMORY_MIB 448U /* for the text and its tree together */
#define MAX_EVENT_MIB 8U
#define RECENT_STRINGS 1024
#define ALLOCATION_OVERHEAD 8U
#define SEARCH_NODE_SIZE 32U /* what tsearch() allocates for a key */
#define MAX_ALIASED_NODES 4000000
#define TAG_DIRECTIVE "%TAG"
#define MERGE_KEY "<<"

struct document {
	struct ml_yaml root;
	struct ml_arena arena;
};

/* An alias shares the nodes of its anchor, but costs whoever walks the tree their number. */
struct anchor {
	const char *name;
	struct ml_yaml node;
	size_t nodes;
	unsigned int height;
};

struct tree_builder {
	yaml_parser_t parser;
	yaml_event_t event;
	const char *file;
	struct ml_span text;
	struct ml_arena *arena;
	struct ml_error *error;
	void *anchors;
	struct ml_yaml *pending; /* the items of the lists and maps that are still open */
	size_t pending_count, pending_room;
	size_t nodes, aliased_nodes;
	size_t memory;
	size_t bytes_read, event_start; /* offsets in @text */
	const char *recent_strings[RECENT_STRINGS];
	unsigned int deepest;
};

static int build_node(struct tree_builder *builder, struct ml_yaml *node, unsigned int depth);

static int out_of_memory(const struct tree_builder *builder)
{
	return ml_fail(builder->error, "%s: out of memory", builder->file);
}

static int charge(struct tree_builder *builder, size_t bytes)
{
	struct ml_yaml place = { .file = builder->file, .line = builder->parser.mark.line + 1 };

	builder->memory += bytes;
	if (builder->memory <= MAX_MEMORY_MIB << 20)
		return 0;
	return ml_yaml_fail(&place, builder->error,
			    "too many values; YAML is limited to %u MiB of memory", MAX_MEMORY_MIB);
}

static void *allocate(struct tree_builder *builder, size_t size)
{
	void *memory;

	if (charge(builder, size + ALLOCATION_OVERHEAD))
		return NULL;
	memory = ml_arena_alloc(builder->arena, 1, size);
	if (!memory)
		out_of_memory(builder);
	return memory;
}

/* A large file repeats a few keys millions of times, so recent strings are shared. */
static const char *keep_string(struct tree_builder *builder, const char *text)
{
	size_t size = strlen(text) + 1;
	const char **recent = &builder->recent_strings[ml_hash_name(0, text) % RECENT_STRINGS];
	char *copy;

	if (*recent && strcmp(*recent, text) == 0)
		return *recent;
	copy = allocate(builder, size);
	if (copy)
		*recent = memcpy(copy, text, size);
	return copy;
}

static bool event_is_too_long(const struct tree_builder *builder)
{
	return builder->bytes_read - builder->event_start > MAX_EVENT_MIB << 20;
}

/* libyaml holds a whole value in memory, several times over, before it tells of it. */
static int feed_parser(void *context, unsigned char *buffer, size_t room, size_t *size)
{
	struct tree_builder *builder = context;

	if (event_is_too_long(builder))
		return 0;
	*size = MIN(room, builder->text.size - builder->bytes_read);
	memcpy(buffer, builder->text.data + builder->bytes_read, *size);
	builder->bytes_read += *size;
	if (*size)
		ml_progress_show("%zu%% of the YAML",
				 builder->bytes_read * 100 / builder->text.size);
	return 1;
}

/* libyaml's message gives no hint of it. */
static bool is_indented_by_tab(struct ml_span text, unsigned int line)
{
	size_t i = 0;

	for (; i < text.size && (line > 1 || text.data[i] == ' '); i++)
		line -= text.data[i] == '\n';
	return i < text.size && text.data[i] == '\t';
}

static int syntax_error(const struct tree_builder *builder)
{
	const yaml_parser_t *parser = &builder->parser;
	struct ml_yaml place = { .file = builder->file, .line = parser->problem_mark.line + 1 };

	if (!parser->problem)
		return out_of_memory(builder);
	if (parser->error == YAML_READER_ERROR) {
		for (size_t i = 0; i < MIN(parser->problem_offset, builder->text.size); i++)
			place.line += builder->text.data[i] == '\n';
	}
	if (event_is_too_long(builder))
		return ml_yaml_fail(&place, builder->error,
				    "a value or a run of comments is limited to %u MiB",
				    MAX_EVENT_MIB);
	if (is_indented_by_tab(builder->text, place.line))
		return ml_yaml_fail(&place, builder->error, "YAML is indented by spaces, not tabs");
	if (parser->context && parser->context_mark.line != parser->problem_mark.line)
		return ml_yaml_fail(&place, builder->error, "%s %s from line %zu", parser->problem,
				    parser->context, parser->context_mark.line + 1);
	return ml_yaml_fail(&place, builder->error, "%s", parser->problem);
}

static int next_event(struct tree_builder *builder)
{
	yaml_event_delete(&builder->event);
	builder->event_start = builder->bytes_read;
	return yaml_parser_parse(&builder->parser, &builder->event) ? 0 : syntax_error(builder);
}

static int push(struct tree_builder *builder, const struct ml_yaml *node)
{
	if (builder->pending_count == builder->pending_room) {
		size_t room = builder->pending_room * 2 + 64;
		struct ml_yaml *grown;

		if (charge(builder,
			   (room - builder->pending_room) * (sizeof(*grown) + SEARCH_NODE_SIZE)))
			return -1;
		grown = reallocarray(builder->pending, room, sizeof(*grown));
		if (!grown)
			return out_of_memory(builder);
		builder->pending = grown;
		builder->pending_room = room;
	}
	builder->pending[builder->pending_count++] = *node;
	return 0;
}

static int compare_anchors(const void *a, const void *b)
{
	return strcmp(((const struct anchor *)a)->name, ((const struct anchor *)b)->name);
}

static int compare_strings(const void *a, const void *b)
{
	return strcmp(a, b);
}

static void leave_to_arena(void *key)
{
	(void)key;
}

static int define_anchor(struct tree_builder *builder, const struct anchor *anchor)
{
	struct anchor *copy = allocate(builder, sizeof(*copy)), **slot;

	if (!copy || charge(builder, SEARCH_NODE_SIZE))
		return -1;
	*copy = *anchor;
	slot = tsearch(copy, &builder->anchors, compare_anchors);
	if (!slot)
		return out_of_memory(builder);
	**slot = *anchor;
	return 0;
}

static int build_alias(struct tree_builder *builder, struct ml_yaml *node, unsigned int depth)
{
	struct anchor wanted = { .name = (const char *)builder->event.data.alias.anchor };
	struct anchor **found = tfind(&wanted, &builder->anchors, compare_anchors);

	if (!found)
		return ml_yaml_fail(node, builder->error, "no anchor '%s' ends before this alias",
				    wanted.name);
	builder->nodes += (*found)->nodes;
	builder->aliased_nodes += (*found)->nodes;
	builder->deepest = MAX(builder->deepest, depth + (*found)->height);
	if (builder->aliased_nodes > MAX_ALIASED_NODES || builder->deepest > MAX_DEPTH)
		return ml_yaml_fail(node, builder->error, "aliases expand too far");
	*node = (*found)->node;
	return 0;
}

static int build_scalar(struct tree_builder *builder, struct ml_yaml *node)
{
	const char *text = (const char *)builder->event.data.scalar.value;

	if (strlen(text) != builder->event.data.scalar.length)
		return ml_yaml_fail(node, builder->error, "a value holds a NUL character");
	node->text = keep_string(builder, text);
	return node->text ? 0 : -1;
}

/* 1 if @key is new to the set @keys, 0 if not. */
static int add_key(struct tree_builder *builder, void **keys, const char *key)
{
	if (tfind(key, keys, compare_strings))
		return 0;
	return tsearch(key, keys, compare_strings) ? 1 : out_of_memory(builder);
}

/* "<<: *defaults" adds the entries that the map does not have already. */
static int merge(struct tree_builder *builder, void **keys, const struct ml_yaml *source)
{
	if (source->kind == ML_YAML_SCALAR)
		return ml_yaml_expect(source, ML_YAML_MAP, builder->error);
	for (size_t i = 0; i < source->count; i++) {
		const struct ml_yaml *item = &source->items[i];
		int added =
			item->key ? add_key(builder, keys, item->key) : merge(builder, keys, item);

		if (added < 0 || (added && push(builder, item)))
			return -1;
	}
	return 0;
}

/* Empty for anything but a scalar without quotes. */
static const char *unquoted_text(const yaml_event_t *event)
{
	if (event->type != YAML_SCALAR_EVENT || event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
		return "";
	return (const char *)event->data.scalar.value;
}

static int build_entry(struct tree_builder *builder, void **keys, struct ml_yaml *value,
		       unsigned int depth)
{
	struct ml_yaml key;
	int added;

	if (build_node(builder, &key, depth))
		return -1;
	if (key.kind != ML_YAML_SCALAR)
		return ml_yaml_fail(&key, builder->error, "a key must be plain text; quote it");
	if (strstr(unquoted_text(&builder->event), "\u00a0"))
		return ml_yaml_fail(&key, builder->error, "the key has a no-break space");
	added = add_key(builder, keys, key.text);
	if (!added)
		return ml_yaml_fail(&key, builder->error, "duplicate key '%s'", key.text);
	if (added < 0 || next_event(builder) || build_node(builder, value, depth))
		return -1;
	value->key = key.text;
	value->line = key.line;
	return 0;
}

static int push_entries(struct tree_builder *builder, void **keys, unsigned int depth)
{
	struct ml_yaml merged = { 0 }, value = { 0 };

	while (next_event(builder) == 0) {
		bool is_merge = strcmp(unquoted_text(&builder->event), MERGE_KEY) == 0;

		if (builder->event.type == YAML_MAPPING_END_EVENT)
			return merged.key ? merge(builder, keys, &merged) : 0;
		if (build_entry(builder, keys, &value, depth))
			break;
		if (is_merge)
			merged = value;
		else if (push(builder, &value))
			break;
	}
	return -1;
}

static int push_items(struct tree_builder *builder, unsigned int depth)
{
	struct ml_yaml item;

	while (next_event(builder) == 0) {
		if (builder->event.type == YAML_SEQUENCE_END_EVENT)
			return 0;
		if (build_node(builder, &item, depth) || push(builder, &item))
			break;
	}
	return -1;
}

static int build_collection(struct tree_builder *builder, struct ml_yaml *node, unsigned int depth)
{
	size_t first = builder->pending_count;
	void *keys = NULL;
	int status;

	if (depth >= MAX_DEPTH)
		return ml_yaml_fail(node, builder->error, "nested more than %d deep", MAX_DEPTH);
	node->kind = builder->event.type == YAML_MAPPING_START_EVENT ? ML_YAML_MAP : ML_YAML_LIST;
	status = node->kind == ML_YAML_MAP ? push_entries(builder, &keys, depth + 1)
					   : push_items(builder, depth + 1);
	tdestroy(keys, leave_to_arena);
	if (status)
		return -1;

	node->count = builder->pending_count - first;
	node->items = allocate(builder, node->count * sizeof(*node->items));
	if (!node->items)
		return -1;
	for (size_t i = 0; i < node->count; i++)
		node->items[i] = builder->pending[first + i];
	builder->pending_count = first;
	return 0;
}

static const char *anchor_of(const yaml_event_t *event)
{
	if (event->type == YAML_SCALAR_EVENT)
		return (const char *)event->data.scalar.anchor;
	if (event->type == YAML_MAPPING_START_EVENT)
		return (const char *)event->data.mapping_start.anchor;
	return (const char *)event->data.sequence_start.anchor;
}

/* Builds the node that the current event starts. */
static int build_node(struct tree_builder *builder, struct ml_yaml *node, unsigned int depth)
{
	unsigned int deepest_outside = builder->deepest;
	size_t nodes_before = builder->nodes;
	struct anchor anchor = { 0 };

	*node = (struct ml_yaml){ .file = builder->file,
				  .line = builder->event.start_mark.line + 1 };
	if (builder->event.type == YAML_ALIAS_EVENT)
		return build_alias(builder, node, depth);
	if (anchor_of(&builder->event)) {
		anchor.name = keep_string(builder, anchor_of(&builder->event));
		if (!anchor.name)
			return -1;
	}

	builder->nodes++;
	builder->deepest = depth;
	if (builder->event.type == YAML_SCALAR_EVENT ? build_scalar(builder, node)
						     : build_collection(builder, node, depth))
		return -1;
	anchor.node = *node;
	anchor.nodes = builder->nodes - nodes_before;
	anchor.height = builder->deepest - depth;
	builder->deepest = MAX(builder->deepest, deepest_outside);
	return anchor.name ? define_anchor(builder, &anchor) : 0;
}

/* A stray "---" makes an empty document, which is passed over. */
static int build_root(struct tree_builder *builder, struct ml_yaml *root)
{
	struct ml_yaml node;

	*root = (struct ml_yaml){ .file = builder->file, .line = 1, .text = "" };
	while (next_event(builder) == 0) {
		if (builder->event.type == YAML_STREAM_END_EVENT)
			return 0;
		if (builder->event.type != YAML_DOCUMENT_START_EVENT)
			continue;
		if (charge(builder, sizeof(node)) || next_event(builder) ||
		    build_node(builder, &node, 0))
			break;
		if (ml_yaml_is_empty(&node))
			continue;
		if (!ml_yaml_is_empty(root))
			return ml_yaml_fail(&node, builder->error,
					    "a second document; the file may hold only one");
		*root = node;
	}
	return -1;
}

/* libyaml's time grows with the square of their number, and tags mean nothing here. */
static bool has_tag_directive(struct ml_span text)
{
	const uint8_t *found;

	while ((found = memmem(text.data, text.size, TAG_DIRECTIVE, strlen(TAG_DIRECTIVE)))) {
		if (found > text.data && (found[-1] == '\n' || found[-1] == '\r'))
			return true;
		text = ml_from(text, found + 1 - text.data);
	}
	return false;
}

static int build_document(struct tree_builder *builder, struct ml_yaml *root)
{
	const char *file = ml_arena_string(builder->arena, builder->file);
	int status;

	if (has_tag_directive(builder->text))
		return ml_fail(builder->error, "%s: %s directives are not supported", builder->file,
			       TAG_DIRECTIVE);
	if (!file || !yaml_parser_initialize(&builder->parser))
		return out_of_memory(builder);
	builder->file = file;
	builder->memory = builder->text.size;
	yaml_parser_set_input(&builder->parser, feed_parser, builder);
	status = build_root(builder, root);
	ml_progress_clear();
	yaml_event_delete(&builder->event);
	yaml_parser_delete(&builder->parser);
	tdestroy(builder->anchors, leave_to_arena);
	free(builder->pending);
	return status;
}

struct ml_yaml *ml_yaml_parse(const char *file, struct ml_span bytes, struct ml_error *error)
{
	struct tree_builder builder = { .file = file, .error = error };
	struct document *document = calloc(1, sizeof(*document));
	struct ml_text text = { .is_yaml = true };
	int status;

	if (!document) {
		out_of_memory(&builder);
		return NULL;
	}
	builder.arena = &document->arena;
	if (ml_text_decode(&text, &bytes, true, error)) {
		status = ml_fail(error, "%s: %s", file, error->message);
	} else {
		builder.text = text.plain.size ? text.plain : ml_span("", 0);
		status = build_document(&builder, &document->root);
	}
	ml_text_free(&text);
	if (status == 0)
		return &document->root;
	ml_yaml_free(&document->root);
	return NULL;
}

struct ml_yaml *ml_yaml_load(const char *path, struct ml_error *error)
{
	FILE *stream = fopen(path, "re");
	struct ml_yaml *root = NULL;
	struct ml_span bytes;

	if (!stream) {
		ml_fail(error, "%s: %s", path, strerror(errno));
		return NULL;
	}
	if (ml_read_all(stream, path, &bytes, error) == 0)
		root = ml_yaml_parse(path, bytes, error);
	fclose(stream);
	free(bytes.data);
	return root;
}

void ml_yaml_free(struct ml_yaml *root)
{
	struct document *document = (struct document *)root;

	if (!document)
		return;
	ml_arena_free(&document->arena);
	free(document);
}
