/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A cmocka fixture: a started fabric in a file, with hosts on the first ports of one switch. */
#ifndef MADLAB_TESTS_SIM_SMALL_FABRIC_H
#define MADLAB_TESTS_SIM_SMALL_FABRIC_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "sim/fabric/fabric.h"

#define HOSTS 3

struct small_fabric {
	struct fabric *fabric;
	struct node *leaf;
	struct port *hosts[HOSTS];
};

int small_fabric_set_up(void **state);
int small_fabric_tear_down(void **state);

#define TEST(name) \
	cmocka_unit_test_setup_teardown(name, small_fabric_set_up, small_fabric_tear_down)

#endif
