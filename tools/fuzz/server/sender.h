/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The ports from which the fuzzer talks to a daemon, each with a umad file. */
#ifndef MADLAB_TOOLS_FUZZ_SERVER_SENDER_H
#define MADLAB_TOOLS_FUZZ_SERVER_SENDER_H

#include <rdma/ib_user_mad.h>

#include "sim/umad/file.h"
#include "tools/fuzz/server/step.h"

#define SENDERS_MAX 8

struct daemon_sender {
	struct port *port;
	struct umad_file *file;
	int fd;
};

/* Starts zeroed. */
struct daemon_senders {
	struct daemon_sender list[SENDERS_MAX];
	size_t count;
	uint32_t last_tid;
	struct ib_user_mad_hdr *received; /* followed by the message */
	size_t room;
};

/* The sender on the end port with @guid, which is opened at its first use. */
struct daemon_sender *sender_get(struct daemon_senders *senders, struct fabric *fabric,
				 uint64_t guid, struct ml_error *error);
void senders_close(struct daemon_senders *senders);

/* Returns the lower half of the TID that the request got, or 0 if umad refuses it. */
uint32_t sender_send(struct daemon_senders *senders, const struct daemon_sender *sender,
		     const struct daemon_step *step, const struct port *to, uint32_t timeout_ms);

/* The next answer, valid until the next call. Empty if there is none. Never waits. */
struct ml_span sender_receive(struct daemon_senders *senders, const struct daemon_sender *sender);

/* Waits until the sender may have an answer, or @other_fd is readable. */
void sender_wait(const struct daemon_sender *sender, int other_fd, uint64_t ns);

#endif
