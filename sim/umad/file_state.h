/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The inside of a umad file, shared by the sources that implement file.h. */
#ifndef MADLAB_SIM_UMAD_FILE_STATE_H
#define MADLAB_SIM_UMAD_FILE_STATE_H

#include <pthread.h>
#include <rdma/ib_user_mad.h>

#include "sim/umad/client.h"
#include "sim/umad/file.h"
#include "sim/umad/spill.h"

#define MAX_ENTRIES 65536

/* A message on one of a file's lists. */
struct entry {
	uint32_t next;
	uint32_t progress; /* of a send, the retries left; of a transfer, the segments done */
	uint64_t deadline;
	bool timed_out;
	struct ib_user_mad_hdr header; /* of a send, as it was written */
	struct letter letter;
};

/* Entries are linked by index, 0 being none, since the state lies at another address after exec. */
struct list {
	uint32_t first, last;
};

enum private_fd {
	FD_STATE,
	FD_INBOX,
	FD_BELL,
	FD_TIMER
};

/* Lies in a memfd of its own, which costs memory only as far as entries were ever in use. */
struct file_state {
	pthread_mutex_t lock; /* between processes, once more than one has the file */
	bool adopted;
	bool has_registered;
	bool long_header; /* with the P_Key index */
	bool bell_rung;
	uint8_t qps;
	uint32_t slot;
	uint32_t watchers;
	uint32_t posts_seen;
	uint32_t waiting_count;
	uint64_t timer_set_to;
	int fds[UMAD_PRIVATE_FDS]; /* for whoever inherits the file */
	struct list ready;	   /* to be read */
	struct list waiting;	   /* sends that expect a response */
	struct list delayed;	   /* on their way here, slowed by a fault */
	struct list transfers;	   /* RMPP messages being cut up or joined */
	uint32_t free, used;
	struct entry entries[MAX_ENTRIES];
};

struct umad_file {
	struct fabric *fabric;
	struct file_state *state;
	struct client *client;
	struct port *port;
	int fds[UMAD_PRIVATE_FDS];
	bool locked;
	bool inbox_grown;
};

ML_INLINE size_t header_size(const struct umad_file *file)
{
	return file->state->long_header ? sizeof(struct ib_user_mad_hdr)
					: sizeof(struct ib_user_mad_hdr_old);
}

ML_INLINE struct entry *entry_at(const struct umad_file *file, uint32_t index)
{
	return index ? &file->state->entries[index] : NULL;
}

ML_INLINE uint32_t entry_index(const struct umad_file *file, const struct entry *entry)
{
	return (uint32_t)(entry - file->state->entries);
}

#define for_each_entry(entry_, file, list)                                 \
	for (struct entry *entry_ = entry_at(file, (list)->first); entry_; \
	     entry_ = entry_at(file, entry_->next))

/* The bytes of a message that are not in its spill file: all of a short one, else its start. */
ML_INLINE struct ml_span entry_mad(const struct entry *entry)
{
	return ml_slice(ML_SPAN(entry->letter.mad), 0, entry->letter.size);
}

/* NULL if the file is full. */
ML_INLINE struct entry *entry_new(struct umad_file *file)
{
	struct file_state *state = file->state;
	struct entry *entry = entry_at(file, state->free);

	if (entry)
		state->free = entry->next;
	else if (state->used < MAX_ENTRIES - 1)
		entry = entry_at(file, ++state->used);
	else
		return NULL;
	entry->timed_out = false;
	entry->letter.spill = 0;
	return entry;
}

ML_INLINE void entry_free(struct umad_file *file, struct entry *entry)
{
	if (entry->letter.spill)
		spill_remove(file->fabric, file->client, entry->letter.spill);
	entry->next = file->state->free;
	file->state->free = entry_index(file, entry);
}

ML_INLINE void list_append(struct umad_file *file, struct list *list, struct entry *entry)
{
	uint32_t index = entry_index(file, entry);

	entry->next = 0;
	__atomic_store_n(list->first ? &entry_at(file, list->last)->next : &list->first, index,
			 __ATOMIC_RELAXED);
	list->last = index;
}

ML_INLINE void list_remove(struct umad_file *file, struct list *list, struct entry *entry)
{
	uint32_t index = entry_index(file, entry), previous = 0, *link = &list->first;

	while (*link && *link != index) {
		previous = *link;
		link = &entry_at(file, previous)->next;
	}
	__atomic_store_n(link, entry->next, __ATOMIC_RELAXED);
	if (list->last == index)
		list->last = previous;
}

/* Keeps @list in the order of its deadlines, which mostly come in that order. */
static inline void list_schedule(struct umad_file *file, struct list *list, struct entry *entry,
				 uint64_t deadline)
{
	uint32_t *link = &list->first;

	entry->deadline = deadline;
	if (!list->first || entry_at(file, list->last)->deadline <= deadline) {
		list_append(file, list, entry);
		return;
	}
	while (entry_at(file, *link)->deadline <= deadline)
		link = &entry_at(file, *link)->next;
	entry->next = *link;
	*link = entry_index(file, entry);
}

/* The waiting send or delayed message whose deadline comes first, or NULL. */
ML_INLINE struct entry *first_due(const struct umad_file *file)
{
	struct entry *send = entry_at(file, file->state->waiting.first);
	struct entry *delayed = entry_at(file, file->state->delayed.first);

	return send && (!delayed || send->deadline < delayed->deadline) ? send : delayed;
}

/* registration.c */
int file_register(struct umad_file *file, unsigned long request, void *argument);

/* send.c */
ssize_t file_send(struct umad_file *file, const void *buffer, size_t size);
/* Sends once, on behalf of the kernel, with the agent and address of @header. */
void file_transmit(struct umad_file *file, const struct ib_user_mad_hdr *header,
		   struct ml_span message, bool whole);
/* Repeats a waiting send that is due, or turns it into a timeout record. */
void file_retry(struct umad_file *file, struct entry *send);
void file_stop_waiting(struct umad_file *file, struct entry *send);

/* receive.c */
ssize_t file_receive(struct umad_file *file, void *buffer, size_t size);
/* These take over an entry that has arrived: before it is matched with a send, and after. */
void file_accept(struct umad_file *file, struct entry *entry);
void file_deliver(struct umad_file *file, struct entry *entry);
void file_drain_inbox(struct umad_file *file);
void file_grow_inbox(struct umad_file *file);
void file_run_deadlines(struct umad_file *file);
/* The header that tells who sent @entry, and so the one with which to answer it. */
void entry_header(const struct umad_file *file, const struct entry *entry,
		  struct ib_user_mad_hdr *header);
/* A copy from malloc() of the whole message, or an empty span. */
struct ml_span entry_load(const struct umad_file *file, const struct entry *entry);

/* transfer.c: for when only one end leaves RMPP to its kernel. */
/* Takes a raw segment, and returns the whole message once it is there. */
struct entry *transfer_join(struct umad_file *file, struct entry *segment);
/* Takes a whole message, and hands out its segments as they are acknowledged. */
void transfer_cut(struct umad_file *file, struct entry *message);
/* False if @mad, which the program wrote, is no ACK, STOP or ABORT for such a message. */
bool transfer_acknowledge(struct umad_file *file, unsigned int agent, struct ml_span mad);

#endif
