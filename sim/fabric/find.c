// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/find.h"

#include <stdio.h>
#include <strings.h>

#include "base/suggest.h"
#include "codec/value.h"
#include "sim/fabric/hosts.h"
#include "sim/fabric/route.h"

#define LID_PREFIX "lid:"
#define GUID_PREFIX "guid:"
#define GUID_DIGITS 16

static const char *after_prefix_any_case(const char *text, const char *prefix)
{
	return strncasecmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static struct node *by_lid(const struct fabric *fabric, const char *text, struct ml_error *error)
{
	uint64_t lid;

	if (!ml_number_parse(text, &lid) || lid > ML_LID_MAX_UNICAST) {
		ml_fail(error, "'%s' is not a unicast LID", text);
		return NULL;
	}
	for_each_node(node, fabric) {
		for_each_port(port, node) {
			if (end_port(port) == port && port_has_lid(port, (uint16_t)lid))
				return node;
		}
	}
	ml_fail(error, "no node has LID %s", text);
	return NULL;
}

/* With or without 0x, and with the colons of sysfs. */
static bool parse_guid(const char *text, uint64_t *guid)
{
	char digits[sizeof("0x") + GUID_DIGITS] = "0x";
	size_t length = strlen(digits);

	text = after_prefix_any_case(text, GUID_PREFIX) ?: text;
	for (text = after_prefix_any_case(text, "0x") ?: text; *text && length < sizeof(digits) - 1;
	     text++) {
		if (*text != ':')
			digits[length++] = *text;
	}
	return !*text && ml_number_parse(digits, guid);
}

static struct node *by_guid(const struct fabric *fabric, const char *text)
{
	struct node *by_port = NULL;
	uint64_t guid;

	if (!parse_guid(text, &guid))
		return NULL;
	for_each_node(node, fabric) {
		if (node->guid == guid)
			return node;
		for_each_port(port, node) {
			if (port->guid == guid)
				by_port = node;
		}
	}
	return by_port;
}

static struct node *by_name(const struct fabric *fabric, const char *text,
			    int (*compare)(const char *, const char *))
{
	for_each_node(node, fabric) {
		if (compare(node_name(fabric, node), text) == 0)
			return node;
	}
	return NULL;
}

void fabric_index_names(struct fabric *fabric)
{
	for_each_node(node, fabric)
		ml_index_add_name(&fabric->nodes_by_name, node_name(fabric, node), node);
}

/* The index may be empty, or lack a name for which there was no memory. */
static struct node *by_exact_name(const struct fabric *fabric, const char *text)
{
	return ml_index_find_name(&fabric->nodes_by_name, text) ?: by_name(fabric, text, strcmp);
}

/* Sets *@second too if the description is not unique. */
static struct node *by_description(const struct fabric *fabric, const char *text,
				   struct node **second)
{
	char description[SIZEOF_NodeDescription + 1] = "";
	struct node *first = NULL;

	for_each_node(node, fabric) {
		memcpy(description, node->description, sizeof(node->description));
		if (strcasecmp(description, text) != 0)
			continue;
		if (first)
			*second = node;
		else
			first = node;
	}
	return first;
}

/* The host's first adapter. */
static struct node *by_host(const struct fabric *fabric, const char *text)
{
	for_each_node(node, fabric) {
		if (node->host_name && node->is_first_in_host &&
		    strcasecmp(node_host_name(fabric, node), text) == 0)
			return node;
	}
	return NULL;
}

static void fail_with_nearest(const struct fabric *fabric, const char *text, struct ml_error *error)
{
	char description[SIZEOF_NodeDescription + 1] = "";
	struct ml_suggestion nearest = { .typed = text };

	for_each_node(node, fabric) {
		memcpy(description, node->description, sizeof(node->description));
		ml_suggest(&nearest, node_name(fabric, node));
		ml_suggest(&nearest, description);
		if (node->host_name)
			ml_suggest(&nearest, node_host_name(fabric, node));
	}
	ml_fail(error, "no node '%s'%s", text, nearest.hint);
}

static struct node *find_node(const struct fabric *fabric, const char *text, bool any_host,
			      struct ml_error *error)
{
	struct node *node, *second = NULL;

	if (!text || !*text) {
		node = fabric_at(fabric,
				 fabric->header->default_node ?: fabric->header->first_node);
		if (!node)
			ml_fail(error, "the fabric has no nodes");
		return node;
	}
	node = by_exact_name(fabric, text);
	if (!node && after_prefix_any_case(text, LID_PREFIX))
		return by_lid(fabric, after_prefix_any_case(text, LID_PREFIX), error);
	if (!node)
		node = by_name(fabric, text, strcasecmp);
	if (!node)
		node = by_description(fabric, text, &second);
	if (second) {
		ml_fail(error,
			"'%s' describes several nodes, %s and %s among them; use a name or GUID",
			text, node_name(fabric, node), node_name(fabric, second));
		return NULL;
	}
	if (node)
		return node;
	node = by_host(fabric, text);
	if (node && node->next_in_host && !any_host) {
		ml_fail(error, "'%s' is a host with several adapters; name one, such as '%s'", text,
			node_name(fabric, node));
		return NULL;
	}
	node = node ?: by_guid(fabric, text);
	if (!node)
		fail_with_nearest(fabric, text, error);
	return node;
}

struct node *fabric_find_node(const struct fabric *fabric, const char *text, struct ml_error *error)
{
	return find_node(fabric, text, false, error);
}

struct node *fabric_find_node_or_host(const struct fabric *fabric, const char *text,
				      struct ml_error *error)
{
	return find_node(fabric, text, true, error);
}

static const char *port_suffix(const char *text, uint64_t *number)
{
	const char *slash = strrchr(text, '/');

	return slash && slash != text && ml_number_parse(slash + 1, number) ? slash : NULL;
}

struct port *fabric_find_port(const struct fabric *fabric, const char *text, struct ml_error *error)
{
	char name[NODE_NAME_MAX + 2];
	uint64_t number;
	const char *slash = port_suffix(text, &number);
	struct node *node;

	if (!slash) {
		ml_fail(error, "'%s' is not a port; write NODE/NUMBER", text);
		return NULL;
	}
	snprintf(name, sizeof(name), "%.*s", (int)(slash - text), text);
	node = fabric_find_node(fabric, name, error);
	if (node && !node_port(node, number))
		ml_fail(error, "%s has no port %s; its last is %u", name, slash + 1,
			node->port_count);
	return node ? node_port(node, number) : NULL;
}

struct node *fabric_find_target(const struct fabric *fabric, const char *text, struct port **port,
				struct ml_error *error)
{
	struct ml_error as_node;
	uint64_t number;

	*port = NULL;
	if (!port_suffix(text, &number))
		return fabric_find_node(fabric, text, error);
	*port = fabric_find_port(fabric, text, error);
	/* A description may end in a slash and a number too. */
	return *port ? port_node(*port) : fabric_find_node(fabric, text, &as_node);
}
