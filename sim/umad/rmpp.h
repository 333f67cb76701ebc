/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * RMPP as the kernel's mad_rmpp.c does it for an agent. Between two such agents a message travels
 * whole, and counts as acknowledged once it is in the receiver's inbox.
 */
#ifndef MADLAB_SIM_UMAD_RMPP_H
#define MADLAB_SIM_UMAD_RMPP_H

#include "sim/umad/file_state.h"

/* For all of a transfer. */
#define RMPP_TOTAL_TIMEOUT (40 * ML_NS_PER_S)

static inline bool rmpp_is_acknowledged(const struct entry *transfer)
{
	return transfer->rmpp.last_ack == transfer->rmpp.seg_count;
}

/* rmpp_send.c */
int rmpp_send(struct umad_file *file, const struct ib_user_mad_hdr *header, struct ml_span message);
void rmpp_retry(struct umad_file *file, struct entry *send);

/* Takes what has arrived with the Active flag. True if @entry then holds a message to deliver. */
bool rmpp_process(struct umad_file *file, struct entry *entry);

/* rmpp_recv.c */
bool rmpp_recv_data(struct umad_file *file, struct entry *entry);
void rmpp_recv_expire(struct umad_file *file, struct entry *recv);

/* Answers @cause with an ACK, or with an ABORT. */
void rmpp_ack(struct umad_file *file, const struct mad_message *cause, uint32_t seg_num,
	      uint32_t newwin);
void rmpp_nack(struct umad_file *file, const struct mad_message *cause, uint8_t status);

/* Notes the window that a requester offers for the reply, with an ACK of segment 0. */
void rmpp_recv_offer_window(struct umad_file *file, const struct mad_message *ack, uint32_t newwin);

/* The window with which a send starts. */
uint32_t rmpp_recv_first_window(const struct umad_file *file, const struct entry *send);

/*
 * rmpp_builtin.c: the built-in SA has no file, so its half of a transfer to a program that handles
 * segments itself runs in that program's file.
 */
void rmpp_builtin_start(struct umad_file *file, struct entry *message);

/* False if @mad, which the program wrote, is no ACK, STOP or ABORT for such a transfer. */
bool rmpp_builtin_take_reply(struct umad_file *file, unsigned int agent_id, struct ml_span mad);

#endif
