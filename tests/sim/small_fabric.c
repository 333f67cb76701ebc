// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tests/sim/small_fabric.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/fabric/build.h"
#include "sim/fabric/link.h"

static struct node *add(struct fabric *fabric, const char *name, const char *device)
{
	struct ml_error error;
	struct node_spec spec = { .name = name,
				  .model = fabric_find_model(fabric, device, &error) };

	assert_non_null(spec.model);
	return fabric_add_node(fabric, &spec, &error);
}

int small_fabric_set_up(void **state)
{
	static const char *const names[HOSTS] = { "a", "b", "c" };
	static struct small_fabric small;
	char directory[] = "/dev/shm/madlab-test-XXXXXX";
	struct ml_error error;

	assert_non_null(mkdtemp(directory));
	small.fabric = fabric_create(directory, &error);
	assert_non_null(small.fabric);
	small.leaf = add(small.fabric, "leaf", "quantum-2");
	for (size_t i = 0; i < HOSTS; i++) {
		small.hosts[i] = node_port(add(small.fabric, names[i], "connectx-7"), 1);
		link_connect(small.fabric, small.hosts[i], node_port(small.leaf, i + 1),
			     (struct ml_rates){ 0 });
	}
	*state = &small;
	return fabric_start(small.fabric, false, &error);
}

int small_fabric_tear_down(void **state)
{
	struct small_fabric *small = *state;
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/" FABRIC_FILE, small->fabric->directory);
	assert_int_equal(unlink(path), 0);
	assert_int_equal(rmdir(small->fabric->directory), 0);
	fabric_close(small->fabric);
	return 0;
}
