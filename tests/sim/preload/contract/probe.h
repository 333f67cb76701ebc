/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * The probe uses QP1 of a umad device through bare system calls, and prints a line for each thing
 * that it observes. No line holds an address, so Linux and madlab can print the same.
 */
#ifndef MADLAB_TESTS_SIM_PRELOAD_CONTRACT_PROBE_H
#define MADLAB_TESTS_SIM_PRELOAD_CONTRACT_PROBE_H

#include <errno.h>
#include <fcntl.h>
#include <rdma/ib_user_mad.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "codec/frame.h"
#include "codec/wire.h"

#define HEADER_SIZE sizeof(struct ib_user_mad_hdr)
#define OLD_HEADER_SIZE sizeof(struct ib_user_mad_hdr_old)

#define CLASS_PLAIN 0x0c  /* has no RMPP, and no agent in a device */
#define CLASS_VENDOR 0x31 /* has RMPP and an OUI */
#define CLASS_RESERVED 0x60
#define PROBE_OUI 0x001405
#define RESPONSE 0x80

/* How long to wait for a message that should come, for one that should not, and for one more. */
#define PATIENCE_MS 5000
#define QUIET_MS 250
#define BRIEF_MS 50

struct message {
	struct ib_user_mad_hdr header;
	uint8_t mad[40000];
};

struct agent {
	int fd, id;
};

enum rmpp_mode {
	NO_RMPP,
	KERNEL_RMPP,
	USER_RMPP,
};

/* The message to be written next, and the one read last. */
extern struct message out, in;
#define OUT ML_SPAN(out.mad)
#define IN ML_SPAN(in.mad)

extern struct agent client, server;
extern const char *device_path;
extern struct ib_user_mad_hdr own_address;

/* main.c: the lines. */
void observe(const char *name, const char *format, ...) __attribute__((format(printf, 2, 3)));
void observe_result(const char *name, long result);
/* The number, or the name of errno. It lasts until the next call. */
const char *result_text(long result);
/* Reads a message into @in and describes it. Returns what read() did. */
long observe_message(const char *name, struct agent agent, int wait_ms);

/* agent.c: descriptors, which last until close_all(), and agents. */
int open_device(int flags);
int open_with_pkey_header(void);
void close_all(void);
/* These return the agent's id. The second takes REGISTER_AGENT's older request. */
int register_agent(int fd, struct ib_user_mad_reg_req2 request);
int register_agent_old(int fd, struct ib_user_mad_reg_req2 request);
int unregister_agent(int fd, uint32_t id);
/* A request for version 1 of a class on QP1; for the SA, version 2. */
struct ib_user_mad_reg_req2 registration(uint8_t class, uint64_t methods);
struct agent open_agent(uint8_t class, enum rmpp_mode mode, uint64_t methods);
/* Closes everything, and opens a client and a server that takes every method. */
void open_pair(uint8_t class, enum rmpp_mode client_mode, enum rmpp_mode server_mode);

/* message.c: building @out, and moving messages. Sizes leave out the umad header. */
uint8_t class_version(uint8_t class);
size_t data_offset(const struct message *message);
void prepare(uint8_t class, uint8_t method, uint64_t tid, int timeout_ms);
/* Addresses the headers of @in back to its sender. */
void prepare_answer(uint8_t method, int timeout_ms);
void set_rmpp(uint8_t type, uint8_t flags, uint32_t segment, uint32_t length);
/* Asks the kernel to send @out with RMPP, and puts a pattern in its data. */
void make_long(size_t size);
bool has_pattern(size_t size);
long send_bytes(struct agent agent, size_t size);
long send_mad(struct agent agent);
/* The client sends @out and the server reads it. */
void pass_to_server(size_t size);
void wait_for_message(struct agent agent, int wait_ms);
long receive(struct agent agent, int wait_ms);
/* Reads until nothing comes for @wait_ms, and returns the count. */
int drain(struct agent agent, int wait_ms);
void sleep_ms(unsigned int ms);

/* The topics. */
void probe_registration(void);
void probe_header_versions(void);
void probe_file(void);
void probe_writes(void);
void probe_burst(void);
void probe_transaction_ids(void);
void probe_unclaimed(void);
void probe_timeouts(void);
void probe_unregistration(void);
void probe_rmpp(void);
void probe_segments(void);

#endif
