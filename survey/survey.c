// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/survey.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

void survey_free(struct survey *survey)
{
	ml_index_free(&survey->guids);
	ml_arena_free(&survey->arena);
}

/* The room at least doubles, so a node that gets its ports one by one is seldom moved. */
static bool move_ports(struct survey *survey, struct survey_node *node, unsigned int port_count)
{
	unsigned int room = node->ports ? MAX(port_count + 1, 2 * node->port_room) : port_count + 1;
	struct survey_port *ports = ml_arena_alloc(&survey->arena, room, sizeof(*ports));

	if (!ports)
		return false;
	for (unsigned int number = 0; number < room; number++)
		ports[number] = (struct survey_port){ .node = node, .number = number };
	if (node->ports)
		memcpy(ports, node->ports, node->port_room * sizeof(*ports));
	for (struct survey_port *port = ports; port < ports + node->port_room; port++) {
		if (port->peer && port->peer->node == node)
			port->peer = &ports[port->peer->number];
		if (port->peer)
			port->peer->peer = port;
	}
	node->ports = ports;
	node->port_room = room;
	return true;
}

bool survey_add_ports(struct survey *survey, struct survey_node *node, unsigned int port_count)
{
	if (port_count > node->port_count)
		survey->port_count += port_count - node->port_count;
	if (survey->port_count > ML_SUBNET_MAX_PORTS)
		return false;
	if (port_count >= node->port_room && !move_ports(survey, node, port_count))
		return false;
	node->port_count = MAX(node->port_count, port_count);
	return true;
}

struct survey_node *survey_add_node(struct survey *survey, const struct survey_node *node)
{
	struct survey_node *added = ml_arena_alloc(&survey->arena, 1, sizeof(*added));

	if (!added || survey->node_count == ML_SUBNET_MAX_NODES)
		return NULL;
	*added = *node;
	added->next = NULL;
	added->ports = NULL;
	added->port_room = 0;
	added->port_count = 0;
	if (!survey_add_ports(survey, added, node->port_count))
		return NULL;
	if (node->guid && !ml_index_add(&survey->guids, node->guid, added))
		return NULL;
	added->index = survey->node_count++;
	if (survey->last_node)
		survey->last_node->next = added;
	else
		survey->first_node = added;
	survey->last_node = added;
	return added;
}

bool survey_keep_text(struct survey *survey, const char **to, const char *text)
{
	if (text)
		*to = ml_arena_string(&survey->arena, text);
	return !text || *to;
}

int survey_fail_for_room(const struct survey *survey, const struct ml_log *log, unsigned int line)
{
	if (survey->node_count == ML_SUBNET_MAX_NODES)
		return ml_log_fail(log, line, "a fabric is limited to %d nodes",
				   ML_SUBNET_MAX_NODES);
	if (survey->port_count > ML_SUBNET_MAX_PORTS)
		return ml_log_fail(log, line, "a fabric is limited to %d ports",
				   ML_SUBNET_MAX_PORTS);
	return ml_log_fail(log, line, "out of memory");
}

void survey_connect(struct survey_port *a, struct survey_port *b)
{
	if (a->peer)
		a->peer->peer = NULL;
	if (b->peer)
		b->peer->peer = NULL;
	a->peer = b;
	b->peer = a;
}

static bool went_down(const struct survey_port *port)
{
	uint64_t time;

	if (port->state > PortState_Down || !port->images)
		return false;
	time = survey_image_time(port, FACT_PORT_INFO);
	return time > port->link_time && time > survey_image_time(port->peer, FACT_PORT_INFO);
}

bool survey_link_is_down(const struct survey_port *port)
{
	return went_down(port) || went_down(port->peer);
}

struct ml_span survey_image(const struct survey_port *port, enum fact_kind kind)
{
	const struct survey_image *image = survey_find_image(port, kind);

	if (!image)
		return ml_span(NULL, 0);
	return ml_span(image->bytes, fact_layout(kind)->size - image->cut);
}

uint64_t survey_image_time(const struct survey_port *port, enum fact_kind kind)
{
	const struct survey_image *image = survey_find_image(port, kind);

	return image ? image->time : 0;
}

struct survey_image *survey_new_image(struct survey *survey, enum fact_kind kind, size_t size,
				      uint64_t time)
{
	struct survey_image *image = ml_arena_alloc(&survey->arena, sizeof(*image) + size, 1);

	if (image) {
		image->time = time;
		image->cut = fact_layout(kind)->size - size;
	}
	return image;
}

static bool put_image(struct survey *survey, const struct survey_image ***images, size_t count,
		      size_t index, const struct survey_image *image)
{
	if (!*images)
		*images = ml_arena_alloc(&survey->arena, count, sizeof(**images));
	if (!*images)
		return false;
	if (!(*images)[index] || (*images)[index]->time <= image->time)
		(*images)[index] = image;
	return true;
}

bool survey_set_image(struct survey *survey, struct survey_port *port, enum fact_kind kind,
		      const struct survey_image *image)
{
	if (kind < SURVEY_NODE_IMAGES)
		return put_image(survey, &port->node->images, SURVEY_NODE_IMAGES, kind, image);
	return put_image(survey, &port->images, SURVEY_PORT_IMAGES, kind - SURVEY_NODE_IMAGES,
			 image);
}

void survey_drop_port_image(struct survey_port *port, enum fact_kind kind)
{
	if (port->images)
		port->images[kind - SURVEY_NODE_IMAGES] = NULL;
}

const char *guid_name(char name[GUID_NAME_SIZE], uint8_t node_type, uint64_t guid)
{
	char letter = 'H';

	if (node_type == NodeType_Switch)
		letter = 'S';
	else if (node_type == NodeType_Router)
		letter = 'R';
	snprintf(name, GUID_NAME_SIZE, "%c-%016" PRIx64, letter, guid);
	return name;
}
