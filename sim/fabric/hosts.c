// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/hosts.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define HCA_PREFIX "HCA-"
#define NO_BREAK_SPACE "\u00a0"
#define DEVICE_NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-"

void device_name_format(char name[DEVICE_NAME_SIZE], const char *driver, unsigned int number)
{
	if (!driver[0])
		driver = HOST_DEFAULT_DRIVER;
	snprintf(name, DEVICE_NAME_SIZE, "%.15s%s%hhu", driver,
		 isdigit((unsigned char)driver[strlen(driver) - 1]) ? "_" : "", (uint8_t)number);
}

static bool can_name_device(const char *name)
{
	return isalnum((unsigned char)name[0]) && strlen(name) < DEVICE_NAME_SIZE &&
	       !name[strspn(name, DEVICE_NAME_CHARACTERS)];
}

/* The names that drivers give, and those of rdma-core's udev rules. */
static bool is_usual_device_name(const char *word)
{
	static const char *const patterns[] = {
		"mlx[45]_*",	 "mthca[0-9]*",	   "qib[0-9]*",	   "hfi1_[0-9]*",
		"bnxt_re[0-9]*", "ib[opPs][0-9]*", "ibx[0-9a-f]*", "roce[opPs][0-9]*",
	};

	for (size_t i = 0; i < ML_COUNT(patterns); i++) {
		if (fnmatch(patterns[i], word, 0) == 0)
			return can_name_device(word);
	}
	return false;
}

/* The N of "HCA-N", which counts from 1; else 0. */
static unsigned int hca_number(const char *word)
{
	unsigned long number;
	char *end;

	if (strncmp(word, HCA_PREFIX, strlen(HCA_PREFIX)) != 0)
		return 0;
	number = strtoul(word + strlen(HCA_PREFIX), &end, 10);
	return !*end && number <= UINT8_MAX ? (unsigned int)number : 0;
}

struct described_adapter node_parse_description(const struct fabric *fabric,
						const struct node *node)
{
	struct described_adapter described = { 0 };
	char text[SIZEOF_NodeDescription + 1] = "", *rest;
	const char *host, *device;

	if (node->type != NodeType_CA)
		return described;
	memcpy(text, node->description, sizeof(node->description));
	/* Pasting may have left no-break spaces, which a quoted description keeps. */
	for (char *at; (at = strstr(text, NO_BREAK_SPACE));)
		memset(at, ' ', strlen(NO_BREAK_SPACE));
	host = strtok_r(text, " ", &rest);
	device = strtok_r(NULL, " ", &rest);
	if (!device || strtok_r(NULL, " ", &rest))
		return described;
	if (hca_number(device))
		device_name_format(described.device, node_device(fabric, node)->driver,
				   hca_number(device) - 1);
	else if (is_usual_device_name(device))
		memcpy(described.device, device, strlen(device) + 1);
	else
		return described;
	/* Any machine that has yet to learn its name has this one. */
	if (strcmp(host, "localhost") != 0 && strcmp(host, "localhost.localdomain") != 0)
		memcpy(described.host, host, strlen(host) + 1);
	return described;
}

static int keep_text(struct fabric *fabric, ref_t *ref, const char *text, struct ml_error *error)
{
	char *copy = fabric_alloc_or_fail(fabric, strlen(text) + 1, error);

	if (!copy)
		return -1;
	memcpy(copy, text, strlen(text) + 1);
	*ref = fabric_ref(fabric, copy);
	return 0;
}

int node_name_host(struct fabric *fabric, struct node *node, const char *name,
		   struct ml_error *error)
{
	return keep_text(fabric, &node->host_name, name, error);
}

int node_name_device(struct fabric *fabric, struct node *node, const char *name,
		     struct ml_error *error)
{
	if (!can_name_device(name))
		return ml_fail(
			error,
			"'%s' cannot name a device: use up to %d letters, digits, '_', '.' and '-'",
			name, DEVICE_NAME_SIZE - 1);
	return keep_text(fabric, &node->device_name, name, error);
}

void fabric_join_host(struct fabric *fabric, struct node *first, struct node *node)
{
	ref_t first_ref = fabric_ref(fabric, first);
	struct node *last = first;

	while (last->next_in_host && last->next_in_host != first_ref)
		last = fabric_at(fabric, last->next_in_host);
	last->next_in_host = fabric_ref(fabric, node);
	node->next_in_host = first_ref;
}

/* An adapter of a host that has a name. */
struct member {
	struct node *node;
	const char *host, *device;
	bool is_stated; /* its file put it in the host, whatever its description says */
};

/* Gives the adapters that fabric_join_host() joined one name for their host, and parts them. */
static int name_joined(struct fabric *fabric, struct node *first, struct ml_error *error)
{
	const struct described_adapter described = node_parse_description(fabric, first);
	struct node *node = first;
	ref_t name = 0;

	do {
		name = name ?: node->host_name;
		node = fabric_object(fabric, node->next_in_host);
	} while (node != first);
	if (!name && described.host[0] && keep_text(fabric, &name, described.host, error))
		return -1;
	while (node->next_in_host) {
		struct node *next = fabric_object(fabric, node->next_in_host);

		node->host_name = name ?: first->name;
		node->next_in_host = 0;
		node = next;
	}
	return 0;
}

static int name_member(struct fabric *fabric, struct node *node, struct member *member,
		       struct ml_error *error)
{
	const struct described_adapter described = node_parse_description(fabric, node);

	if (node->next_in_host && name_joined(fabric, node, error))
		return -1;
	member->is_stated = node->host_name;
	if (!node->host_name && described.host[0] &&
	    node_name_host(fabric, node, described.host, error))
		return -1;
	if (!node->device_name && described.device[0] &&
	    node_name_device(fabric, node, described.device, error))
		return -1;
	node->is_first_in_host = true;
	member->node = node;
	member->host = fabric_at(fabric, node->host_name);
	member->device = fabric_at(fabric, node->device_name);
	return 0;
}

/* By host, then by device name. Adapters without one come last, in the order of their source. */
static int compare_members(const void *left, const void *right)
{
	const struct member *a = left, *b = right;
	int order = strcasecmp(a->host, b->host);

	if (!order)
		order = a->device && b->device ? strverscmp(a->device, b->device)
					       : !a->device - !b->device;
	return order ?: (int)a->node->index - (int)b->node->index;
}

/* Two adapters with one description are in two machines, unless a file says otherwise. */
static void join_members(struct fabric *fabric, const struct member *members, size_t count)
{
	const struct member *last = NULL;

	for (const struct member *member = members; member < members + count; member++) {
		struct node *node = member->node;

		if (!last || strcasecmp(last->host, member->host) != 0) {
			last = member;
			continue;
		}
		if (member->device && last->device && strcmp(member->device, last->device) == 0) {
			if (!member->is_stated) {
				node->host_name = 0;
				continue;
			}
			node->device_name = 0;
		}
		node->is_first_in_host = false;
		node->host_name = last->node->host_name;
		node->next_in_host = last->node->next_in_host ?: fabric_ref(fabric, last->node);
		last->node->next_in_host = fabric_ref(fabric, node);
		last = member;
	}
}

int fabric_form_hosts(struct fabric *fabric, struct ml_error *error)
{
	struct member *members;
	size_t count = 0;

	if (fabric->header->has_hosts)
		return 0;
	members = calloc(fabric->header->node_count, sizeof(*members));
	if (!members)
		return ml_fail(error, "out of memory");
	for_each_node(node, fabric) {
		if (name_member(fabric, node, &members[count], error)) {
			free(members);
			return -1;
		}
		count += members[count].host != NULL;
	}
	qsort(members, count, sizeof(*members), compare_members);
	join_members(fabric, members, count);
	free(members);
	fabric->header->has_hosts = true;
	return 0;
}

bool node_is_in_host(const struct node *node)
{
	static const char aggregation[] = "Aggregation Node";

	return node->type == NodeType_CA && !memmem(node->description, sizeof(node->description),
						    aggregation, strlen(aggregation));
}

struct node *node_first_in_host(const struct fabric *fabric, const struct node *node)
{
	while (node->next_in_host && !node->is_first_in_host)
		node = fabric_object(fabric, node->next_in_host);
	return (struct node *)node;
}

struct node *node_next_in_host(const struct fabric *fabric, const struct node *node)
{
	struct node *next = fabric_at(fabric, node->next_in_host);

	return next && !next->is_first_in_host ? next : NULL;
}
