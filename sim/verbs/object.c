// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Handles, and what objects of all kinds have in common. */
#include <stdlib.h>
#include <strings.h>
#include <sys/shm.h>

#include "sim/verbs/file.h"
#include "sim/verbs/uverbs.h"

#define FIRST_ROOM 64

static const enum ml_limit limit_of_kind[OBJECT_KINDS] = {
	[OBJECT_PD] = ML_MAX_PD, [OBJECT_MR] = ML_MAX_MR, [OBJECT_MW] = ML_MAX_MW,
	[OBJECT_AH] = ML_MAX_AH, [OBJECT_CQ] = ML_MAX_CQ, [OBJECT_SRQ] = ML_MAX_SRQ,
	[OBJECT_QP] = ML_MAX_QP,
};

static bool grow(struct handle_table *table)
{
	uint32_t room = table->room ? 2 * table->room : FIRST_ROOM;
	void *grown;

	if (room > MAX_HANDLES)
		return false;
	grown = reallocarray(table->objects, room, sizeof(struct uverbs_object *));
	if (!grown)
		return false;
	table->objects = grown;
	grown = reallocarray(table->unused, room, sizeof(*table->unused));
	if (!grown)
		return false;
	table->unused = grown;
	table->room = room;
	return true;
}

/* 0 if there is none. */
static uint32_t take_handle(struct handle_table *table)
{
	if (table->unused_count)
		return table->unused[--table->unused_count];
	if (table->top + 1 >= table->room && !grow(table))
		return 0;
	return ++table->top;
}

/* These variables have the mlx5 provider put a queue in huge pages, and fail if there are none. */
static bool lacks_huge_page(const struct uverbs_file *file, enum object_kind kind)
{
	static const char *const variables[OBJECT_KINDS] = { [OBJECT_CQ] = "MLX_CQ_ALLOC_TYPE",
							     [OBJECT_SRQ] = "MLX_SRQ_ALLOC_TYPE",
							     [OBJECT_QP] = "MLX_QP_ALLOC_TYPE" };
	const char *type = variables[kind] ? getenv(variables[kind]) : NULL;
	int segment;

	if (!type || strcasecmp(type, "HUGE") != 0 || !uverbs_is_mlx5(file))
		return false;
	segment = shmget(IPC_PRIVATE, 1, SHM_HUGETLB | SHM_R | SHM_W);
	if (segment < 0)
		return true;
	shmctl(segment, IPC_RMID, NULL);
	return false;
}

void *object_create(struct uverbs_file *file, enum object_kind kind, size_t size,
		    struct uverbs_object *pd)
{
	uint32_t limit = uverbs_limit(file, limit_of_kind[kind]);
	struct uverbs_object *object;

	if (lacks_huge_page(file, kind) ||
	    !resources_add(file->fabric, file->device->node, file->counts, kind, limit))
		return NULL;
	object = calloc(1, size);
	if (object)
		object->handle = take_handle(&file->handles);
	if (!object || !object->handle) {
		resources_remove(file->counts, kind);
		free(object);
		return NULL;
	}
	object->kind = kind;
	object->pd = pd;
	if (pd)
		pd->users++;
	object->link = &file->objects[kind];
	object->next = *object->link;
	if (object->next)
		object->next->link = &object->next;
	*object->link = object;
	file->handles.objects[object->handle] = object;
	return object;
}

void object_destroy(struct uverbs_file *file, struct uverbs_object *object)
{
	struct handle_table *table = &file->handles;

	if (object->pd)
		object->pd->users--;
	*object->link = object->next;
	if (object->next)
		object->next->link = object->link;
	table->objects[object->handle] = NULL;
	table->unused[table->unused_count++] = object->handle;
	resources_remove(file->counts, object->kind);
	free(object);
}

void objects_free_all(struct uverbs_file *file)
{
	for (uint32_t handle = 1; handle <= file->handles.top; handle++)
		free(file->handles.objects[handle]);
	free(file->handles.objects);
	free(file->handles.unused);
}
