/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* An open umad port for each test, and requests to send on it. */
#ifndef MADLAB_TESTS_SIM_PRELOAD_PORT_H
#define MADLAB_TESTS_SIM_PRELOAD_PORT_H

#include <infiniband/umad.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include <cmocka.h>

#include "codec/frame.h"
#include "codec/wire.h"

#define PATIENCE_MS 60000
#define UNUSED_LID 0xbff0
#define SHORT_TIMEOUT_MS 20

struct message {
	_Alignas(struct ib_user_mad) uint8_t bytes[sizeof(struct ib_user_mad) + ML_MAD_SIZE];
};

/* It has agent 0 registered. */
extern int port;

int open_port(void **state);

/* Fails if the test has left a descriptor open. */
int close_port(void **state);

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_port, close_port)

struct message request(uint16_t lid, uint32_t timeout_ms, uint32_t retries);
bool send_request(int fd, struct message message);

/* The first is answered at once; the second is sent three times and then times out. */
bool ask(int fd);
bool ask_in_vain(int fd);

/* Reads a message and returns its umad status, or the read's errno negated. */
int status_of_next(int fd);
bool round_trip(int fd);

void assert_child_succeeds(pid_t child);

#endif
