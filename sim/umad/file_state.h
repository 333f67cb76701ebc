/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The inside of a umad file, shared by the sources that implement file.h. */
#ifndef MADLAB_SIM_UMAD_FILE_STATE_H
#define MADLAB_SIM_UMAD_FILE_STATE_H

#include "sim/umad/client.h"
#include "sim/umad/file.h"
#include "sim/umad/queue.h"

enum private_fd {
	FD_STATE,
	FD_INBOX,
	FD_READY, /* an eventfd, readable while the receive queue is not empty */
	FD_TIMER,
};

/* Lies in a memfd, which every process that has the file maps. */
struct file_state {
	struct mutex lock; /* between processes, once more than one has the file */
	bool adopted;
	bool needs_rebuild; /* a process died holding the lock */
	bool has_registered;
	bool long_header; /* with the P_Key index */
	bool ready_signalled;
	bool has_rmpp_server; /* an agent for which segments may come at any time */
	uint8_t qps;
	uint32_t slot;
	uint32_t watchers;
	uint32_t posts_seen;
	uint64_t timer_set_to;
	int fds[UMAD_PRIVATE_FDS]; /* for whoever inherits the file */
	struct umad_label label;
	struct shared_queue queue;
};

struct umad_file {
	struct fabric *fabric;
	struct file_state *state;
	struct client *client;
	struct port *port;
	int fds[UMAD_PRIVATE_FDS];
	bool locked;
	bool has_asked_for_worker;
	bool has_worker;     /* under the worker's lock */
	uint64_t worker_due; /* when the worker will next look, or NEVER */
	struct umad_file *next_with_worker;
	struct queue queue;
};

ML_INLINE size_t header_size(const struct umad_file *file)
{
	return file->state->long_header ? sizeof(struct ib_user_mad_hdr)
					: sizeof(struct ib_user_mad_hdr_old);
}

ML_INLINE struct message_store *file_store(const struct umad_file *file)
{
	return &file->client->inbox.store;
}

ML_INLINE const struct agent *file_agent(const struct umad_file *file, unsigned int id)
{
	return &file->client->agents[id];
}

/* Frees an unlinked entry. */
ML_INLINE void file_discard(struct umad_file *file, struct entry *entry)
{
	if (entry->message.file)
		message_remove_file(file->fabric, file_store(file), &entry->message);
	queue_free(&file->queue, entry);
}

/* Frees a scheduled entry. */
static inline void file_cancel(struct umad_file *file, struct entry *entry)
{
	queue_unschedule(&file->queue, entry);
	file_discard(file, entry);
}

/* file.c: does the work that is due, for the worker. Returns the new worker_due. */
uint64_t file_work(struct umad_file *file);

/* registration.c */
int file_ioctl(struct umad_file *file, unsigned long request, void *argument);

/* write.c */
ssize_t file_write(struct umad_file *file, const void *buffer, size_t size);

/* read.c */
ssize_t file_read(struct umad_file *file, void *buffer, size_t size);
/* The header that tells who sent @message, and so the one with which to answer it. */
void file_describe(const struct umad_file *file, const struct mad_message *message,
		   struct ib_user_mad_hdr *header);

#endif
