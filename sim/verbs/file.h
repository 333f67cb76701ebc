/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* An open uverbs file and its objects, as their own process sees them, under process_lock(). */
#ifndef MADLAB_SIM_VERBS_FILE_H
#define MADLAB_SIM_VERBS_FILE_H

#include "sim/host/host.h"
#include "sim/host/resources.h"
#include "sim/verbs/descriptor.h"
#include "sim/verbs/ring.h"

/* The start of each. */
struct uverbs_object {
	struct uverbs_object *next, **link; /* among those of its kind */
	struct uverbs_object *pd;	    /* NULL for a PD and a CQ */
	enum object_kind kind;
	uint32_t handle;
	uint32_t users; /* objects that need it */
	uint32_t async_events_written;
	uint64_t user_handle; /* what its events carry */
};

struct uverbs_ah {
	struct uverbs_object object;
	struct ib_uverbs_qp_dest address;
};

struct uverbs_cq {
	struct uverbs_object object;
	struct shared_cq *shared;
	struct descriptor_name channel; /* its fd is -1 if there is none */
	uint32_t completion_events_written;
};

struct uverbs_srq {
	struct uverbs_object object;
	struct receive_queue *shared;
};

enum send_stage {
	SEND_READY,
	SEND_ON_ITS_WAY,
	SEND_ENDED, /* all but its completion */
};

/* How far the oldest send of a QP has come. */
struct send_progress {
	enum send_stage stage;
	uint64_t due;	      /* fabric_now() before which it rests; 0 at first */
	struct port *arrival; /* once it is on its way */
	enum ibv_wc_status status;
	uint8_t retries, rnr_retries;
};

struct uverbs_qp {
	struct uverbs_object object;
	struct uverbs_file *file;
	struct shared_qp *shared;
	struct uverbs_cq *send_cq, *receive_cq;
	struct uverbs_srq *srq;
	struct qpn_range *range;
	struct ring send_ring;
	struct ibv_qp_cap capacity;
	struct send_progress progress;
	struct uverbs_qp *next_waiting, **waiting_link; /* see timers.h */
	uint64_t wakes_at;
	uint32_t next_unseen; /* the index of the first send that no doorbell has announced */
	bool signals_all;
};

struct handle_table {
	struct uverbs_object **objects; /* by handle. 0 is never given out */
	uint32_t *unused;
	uint32_t top, unused_count, room;
};

struct uverbs_file {
	struct fabric *fabric;
	const struct host *host;
	const struct host_device *device;
	struct descriptor_name memfd, async_events;
	struct uverbs_file *next; /* see timers.h */
	uint32_t process;	  /* that made the context; 0 before then */
	struct region *region;	  /* mapped for the first object */
	struct region_space space;
	struct handle_table handles;
	struct uverbs_object *objects[OBJECT_KINDS];
	struct object_counts *counts;
	uint64_t mr_serial;
	struct qpn_range *ranges;
	struct port_view *port_views;
	bool has_reported_end;
};

#define for_each_object(object_, file, kind)                                 \
	for (struct uverbs_object *object_ = (file)->objects[kind]; object_; \
	     object_ = object_->next)

static inline const struct ml_device *uverbs_device(const struct uverbs_file *file)
{
	return node_device(file->fabric, file->device->node);
}

static inline uint32_t uverbs_limit(const struct uverbs_file *file, enum ml_limit limit)
{
	return uverbs_device(file)->limits[limit];
}

static inline bool uverbs_port(const struct uverbs_file *file, uint64_t number,
			       struct host_port *port)
{
	return number <= UINT8_MAX &&
	       host_port_select(file->host, file->device, (unsigned int)number, port);
}

/* A zeroed object of @size bytes. NULL at the device's limit, or if there is no memory. */
void *object_create(struct uverbs_file *file, enum object_kind kind, size_t size,
		    struct uverbs_object *pd);
void object_destroy(struct uverbs_file *file, struct uverbs_object *object);
void objects_free_all(struct uverbs_file *file);

/* NULL unless @handle is of that kind. */
static inline void *object_find(const struct uverbs_file *file, enum object_kind kind,
				uint32_t handle)
{
	struct uverbs_object *object =
		handle && handle <= file->handles.top ? file->handles.objects[handle] : NULL;

	return object && object->kind == kind ? object : NULL;
}

#endif
