// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Puts faults and credit loops into sentences. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "survey/routes/routes.h"

/* A longer cycle is cut short in a sentence. */
#define MAX_LINKS_NAMED 16

static void put_node(FILE *out, const struct survey_port *port)
{
	char buffer[GUID_NAME_SIZE];

	fputs(survey_node_name(port->node, buffer), out);
}

static void put_port(FILE *out, const struct survey_port *port)
{
	put_node(out, port);
	fprintf(out, " port %u", port->number);
}

static void put_cycle(FILE *out, const struct route_link *links, size_t length, bool with_lanes)
{
	for (size_t i = 0; i < MIN(length, MAX_LINKS_NAMED); i++) {
		put_port(out, links[i].port);
		if (with_lanes)
			fprintf(out, " VL%u", links[i].lane);
		fputs(" -> ", out);
	}
	if (length > MAX_LINKS_NAMED)
		fprintf(out, "%zu more -> ", length - MAX_LINKS_NAMED);
	put_node(out, links[0].port);
}

static void put_lids(FILE *out, const struct route_fault *fault)
{
	fprintf(out, "LID %u (", fault->lid);
	put_node(out, fault->destination);
	fputc(')', out);
	if (fault->lid_count > 1)
		fprintf(out, " and %u more", fault->lid_count - 1);
}

static void put_forwarding(FILE *out, const struct route_fault *fault)
{
	put_node(out, fault->port);
	fputs(" sends ", out);
	put_lids(out, fault);
}

static void put_dead_port(FILE *out, const struct route_fault *fault)
{
	const struct survey_port *port = fault->port;

	put_forwarding(out, fault);
	if (!port->number)
		fprintf(out, " to port %u, which it does not have",
			survey_route(port->node, fault->lid));
	else if (port->peer && MAX(port->state, port->peer->state) == PortState_Init)
		fprintf(out, " to port %u, which is not active", port->number);
	else
		fprintf(out, " to port %u, which has no link", port->number);
}

static void put_misdelivery(FILE *out, const struct route_fault *fault)
{
	put_forwarding(out, fault);
	if (!fault->port->number) {
		fputs(" to its own port 0", out);
		return;
	}
	fprintf(out, " to port %u, which leads to ", fault->port->number);
	put_port(out, fault->port->peer);
}

static void put_unknown(FILE *out, const struct route_fault *fault)
{
	fputs("no source tells where ", out);
	if (fault->port->number) {
		put_port(out, fault->port);
		fputs(" leads", out);
	} else {
		put_forwarding(out, fault);
	}
}

static void put_cause(FILE *out, const struct route_fault *fault)
{
	switch (fault->cause) {
	case ROUTE_DELIVERED:
		put_lids(out, fault);
		fputs(" is reached", out);
		break;
	case ROUTE_UNKNOWN:
		put_unknown(out, fault);
		break;
	case ROUTE_NO_ENTRY:
		put_node(out, fault->port);
		fputs(" has no route to ", out);
		put_lids(out, fault);
		break;
	case ROUTE_DEAD_PORT:
		put_dead_port(out, fault);
		break;
	case ROUTE_MISDELIVERED:
		put_misdelivery(out, fault);
		break;
	case ROUTE_LOOP:
		fputs("a forwarding loop holds ", out);
		put_lids(out, fault);
		fputs(": ", out);
		put_cycle(out, fault->loop, fault->loop_length, false);
		break;
	case ROUTE_UNROUTED:
		fputs("most switches have no route to ", out);
		put_lids(out, fault);
		break;
	case ROUTE_CUT_OFF:
		fprintf(out, "%u host%s cut off behind ", fault->lid_count,
			fault->lid_count == 1 ? " is" : "s are");
		put_port(out, fault->port);
		fputs(", whose link does not work", out);
		break;
	}
}

/* @text is the buffer of the memory stream @out. */
static char *finish(FILE *out, char **text)
{
	if (!fclose(out))
		return *text;
	free(*text);
	return NULL;
}

char *route_fault_text(const struct route_fault *fault)
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		return NULL;
	put_cause(out, fault);
	if (fault->cause <= ROUTE_UNKNOWN)
		return finish(out, &text);
	if (fault->paths == 1)
		fputs("; 1 path fails, from ", out);
	else
		fprintf(out, "; %" PRIu64 " paths fail, such as from ", fault->paths);
	put_node(out, fault->source);
	fputs(" to ", out);
	put_node(out, fault->destination);
	return finish(out, &text);
}

char *credit_loop_text(const struct credit_loop *loop)
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		return NULL;
	fprintf(out, "%zu links can deadlock: ", loop->length);
	put_cycle(out, loop->links, loop->length, loop->has_lanes);
	fprintf(out, "; %s", loop->reason);
	return finish(out, &text);
}
