// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "survey/diff/print.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/escape.h"
#include "base/plural.h"

#define ROUTES_IN_TEXT 3

static const char *const kind_names[DIFFERENCE_KINDS] = {
	[DIFFERENCE_NODE_REMOVED] = "node-removed",
	[DIFFERENCE_NODE_ADDED] = "node-added",
	[DIFFERENCE_NODE_REPLACED] = "node-replaced",
	[DIFFERENCE_NODE_RENAMED] = "node-renamed",
	[DIFFERENCE_CABLES_SWAPPED] = "cables-swapped",
	[DIFFERENCE_CABLE_MOVED] = "cable-moved",
	[DIFFERENCE_CABLE_REMOVED] = "cable-removed",
	[DIFFERENCE_CABLE_ADDED] = "cable-added",
	[DIFFERENCE_RATE] = "rate",
	[DIFFERENCE_LID] = "lid",
	[DIFFERENCE_LMC] = "lmc",
	[DIFFERENCE_FIRMWARE] = "firmware",
	[DIFFERENCE_ROUTES] = "routes",
};

bool diff_printer_add_names(struct diff_printer *printer, const struct survey *survey)
{
	struct ml_index firsts = { 0 };
	bool has_memory = true;

	survey_for_each_node(node, survey) {
		struct survey_node *first;

		if (!node->description)
			continue;
		first = ml_index_find_name(&firsts, node->description);
		if (first)
			has_memory &= ml_index_add(&printer->namesakes, (uintptr_t)first, first) &&
				      ml_index_add(&printer->namesakes, (uintptr_t)node, node);
		else
			has_memory &= ml_index_add_name(&firsts, node->description, node);
	}
	ml_index_free(&firsts);
	return has_memory;
}

void diff_printer_free(struct diff_printer *printer)
{
	ml_index_free(&printer->namesakes);
}

static void put_escaped(const struct diff_printer *printer, const char *text)
{
	const char *quote = printer->as_json || strchr(text, ' ') ? "\"" : "";

	fputs(quote, printer->out);
	ml_escape_print(printer->out, text, printer->as_json ? ML_TEXT_JSON : ML_TEXT_TERMINAL);
	fputs(quote, printer->out);
}

static void put_name(const struct diff_printer *printer, const struct survey_node *node)
{
	char buffer[GUID_NAME_SIZE];

	put_escaped(printer, survey_node_name(node, buffer));
}

/* A guessed GUID may be wrong, and the port's that it was guessed from is not. */
static uint64_t shown_guid(const struct survey_node *node)
{
	survey_for_each_port(port, node) {
		if (node->guid_is_guessed && port->guid)
			return port->guid;
	}
	return node->guid;
}

static void put_guid(const struct diff_printer *printer, const struct survey_node *node)
{
	if (node->guid)
		fprintf(printer->out, " (0x%016" PRIx64 ")", shown_guid(node));
}

static void put_node(const struct diff_printer *printer, const struct survey_node *node)
{
	put_name(printer, node);
	put_guid(printer, node);
}

/* @port is NULL for the node as a whole. */
static void put_place(const struct diff_printer *printer, const struct survey_node *node,
		      const struct survey_port *port)
{
	put_name(printer, node);
	if (port && port->number)
		fprintf(printer->out, "/%u", port->number);
	if (ml_index_find(&printer->namesakes, (uintptr_t)node))
		put_guid(printer, node);
}

static void put_port(const struct diff_printer *printer, const char *before,
		     const struct survey_port *port)
{
	fputs(before, printer->out);
	put_place(printer, port->node, port);
}

static void put_cable(const struct diff_printer *printer, const struct survey_port *port)
{
	put_port(printer, "", port);
	put_port(printer, " -- ", port->peer);
}

static void put_rate(FILE *out, struct ml_rates rate)
{
	fprintf(out, "%s%s%s", rate.widths ? ml_width_name(ml_best_width(rate.widths)) : "",
		rate.widths && rate.speeds ? " " : "",
		rate.speeds ? ml_speed_name(ml_best_speed(rate.speeds)) : "");
}

static const char *type_name(const struct survey_node *node)
{
	if (survey_is_switch(node))
		return "switch";
	return node->type == NodeType_Router ? "router" : "adapter";
}

static void put_lone_node(const struct diff_printer *printer, const struct survey_node *node,
			  unsigned int behind)
{
	const char *before = " at ";

	fprintf(printer->out, "%s ", type_name(node));
	put_node(printer, node);
	survey_for_each_port(port, node) {
		if (port->peer && !survey_is_switch(node)) {
			put_port(printer, before, port->peer);
			before = " and ";
		}
	}
	if (behind)
		fprintf(printer->out, ", with %u node%s behind it", behind, ml_plural(behind));
}

static void put_exit(FILE *out, unsigned int port)
{
	if (port == SURVEY_NO_ROUTE)
		fputs("no route", out);
	else
		fprintf(out, "port %u", port);
}

static void put_routes(const struct diff_printer *printer, const struct difference *difference)
{
	FILE *out = printer->out;

	put_place(printer, difference->sides[DIFF_NEW].node, NULL);
	fprintf(out, " forwards %u LID%s differently", difference->count,
		ml_plural(difference->count));
	for (unsigned int i = 0; i < MIN(difference->count, ROUTES_IN_TEXT); i++) {
		const struct route_difference *route = &difference->routes[i];

		fprintf(out, "%s %u", i ? ";" : ":", route->lid);
		if (route->destination) {
			fputs(" (", out);
			put_name(printer, route->destination->node);
			putc(')', out);
		}
		fputs(" has ", out);
		put_exit(out, route->exits[DIFF_NEW]);
		fputs(", had ", out);
		put_exit(out, route->exits[DIFF_OLD]);
	}
	fputs(difference->count > ROUTES_IN_TEXT ? "; ..." : "", out);
}

static void put_move(const struct diff_printer *printer, const struct difference *difference,
		     int cable)
{
	const struct survey_port *newer = difference->sides[DIFF_NEW].cables[cable];

	put_port(printer, cable ? "; " : "", newer);
	put_port(printer, " is on ", newer->peer);
	put_port(printer, ", was on ", difference->sides[DIFF_OLD].cables[cable]->peer);
}

static void print_text(const struct diff_printer *printer, const struct difference *difference)
{
	const struct difference_side *older = &difference->sides[DIFF_OLD];
	const struct difference_side *newer = &difference->sides[DIFF_NEW];
	FILE *out = printer->out;

	fprintf(out, "%s: ", kind_names[difference->kind]);
	switch (difference->kind) {
	case DIFFERENCE_NODE_REMOVED:
	case DIFFERENCE_NODE_ADDED:
		put_lone_node(printer, older->node ?: newer->node, difference->count);
		break;
	case DIFFERENCE_NODE_REPLACED:
	case DIFFERENCE_NODE_RENAMED:
		put_lone_node(printer, newer->node, 0);
		fputs(" was ", out);
		put_node(printer, older->node);
		break;
	case DIFFERENCE_CABLES_SWAPPED:
		put_move(printer, difference, 0);
		put_move(printer, difference, 1);
		break;
	case DIFFERENCE_CABLE_MOVED:
		put_move(printer, difference, 0);
		break;
	case DIFFERENCE_CABLE_REMOVED:
	case DIFFERENCE_CABLE_ADDED:
		put_cable(printer, older->cables[0] ?: newer->cables[0]);
		break;
	case DIFFERENCE_RATE:
		put_cable(printer, newer->cables[0]);
		fputs(" is ", out);
		put_rate(out, newer->rate);
		fputs(", was ", out);
		put_rate(out, older->rate);
		break;
	case DIFFERENCE_LID:
		put_port(printer, "", newer->end);
		fprintf(out, " has LID %u, had %u", newer->end->lid, older->end->lid);
		break;
	case DIFFERENCE_LMC:
		put_port(printer, "", newer->end);
		fprintf(out, " has LMC %u, had %u", newer->end->lmc, older->end->lmc);
		break;
	case DIFFERENCE_FIRMWARE:
		put_place(printer, newer->node, NULL);
		fputs(" has ", out);
		put_escaped(printer, newer->node->firmware);
		fputs(", had ", out);
		put_escaped(printer, older->node->firmware);
		break;
	default:
		put_routes(printer, difference);
	}
	putc('\n', out);
}

/* The members, without braces. @port may be NULL. */
static void json_place(const struct diff_printer *printer, const struct survey_node *node,
		       const struct survey_port *port)
{
	FILE *out = printer->out;

	fputs("\"name\":", out);
	put_name(printer, node);
	fprintf(out, ",\"type\":\"%s\"", type_name(node));
	if (node->guid)
		fprintf(out, ",\"guid\":\"0x%016" PRIx64 "\"", shown_guid(node));
	if (node->firmware) {
		fputs(",\"firmware\":", out);
		put_escaped(printer, node->firmware);
	}
	if (port)
		fprintf(out, ",\"port\":%u", port->number);
	if (port && survey_end_port(port)->lid)
		fprintf(out, ",\"lid\":%u", survey_end_port(port)->lid);
}

static void json_cables(const struct diff_printer *printer, const struct difference_side *side)
{
	FILE *out = printer->out;

	fputs("\"cables\":[", out);
	for (size_t i = 0; i < ML_COUNT(side->cables) && side->cables[i]; i++) {
		const struct survey_port *port = side->cables[i];

		fputs(i ? ",[{" : "[{", out);
		json_place(printer, port->node, port);
		fputs("},{", out);
		json_place(printer, port->peer->node, port->peer);
		fputs("}]", out);
	}
	putc(']', out);
	if (side->rate.widths)
		fprintf(out, ",\"width\":\"%s\"", ml_width_name(ml_best_width(side->rate.widths)));
	if (side->rate.speeds)
		fprintf(out, ",\"speed\":\"%s\"", ml_speed_name(ml_best_speed(side->rate.speeds)));
}

static void json_side(const struct diff_printer *printer, const char *key,
		      const struct difference_side *side)
{
	if (!side->node && !side->end && !side->cables[0])
		return;
	fprintf(printer->out, ",\"%s\":{", key);
	if (side->cables[0])
		json_cables(printer, side);
	else
		json_place(printer, side->end ? side->end->node : side->node, side->end);
	if (side->end && side->end->has_lmc)
		fprintf(printer->out, ",\"lmc\":%u", side->end->lmc);
	putc('}', printer->out);
}

static void json_exit(FILE *out, const char *key, unsigned int port)
{
	if (port == SURVEY_NO_ROUTE)
		fprintf(out, ",\"%s\":null", key);
	else
		fprintf(out, ",\"%s\":%u", key, port);
}

static void json_routes(FILE *out, const struct difference *difference)
{
	fprintf(out, ",\"count\":%u,\"routes\":[", difference->count);
	for (unsigned int i = 0; i < MIN(difference->count, DIFFERENCE_MAX_ROUTES); i++) {
		fprintf(out, "%s{\"lid\":%u", i ? "," : "", difference->routes[i].lid);
		json_exit(out, "old", difference->routes[i].exits[DIFF_OLD]);
		json_exit(out, "new", difference->routes[i].exits[DIFF_NEW]);
		putc('}', out);
	}
	putc(']', out);
}

static void print_json(const struct diff_printer *printer, const struct difference *difference)
{
	fprintf(printer->out, "{\"difference\":\"%s\"", kind_names[difference->kind]);
	json_side(printer, "old", &difference->sides[DIFF_OLD]);
	json_side(printer, "new", &difference->sides[DIFF_NEW]);
	if (difference->kind == DIFFERENCE_ROUTES)
		json_routes(printer->out, difference);
	else if (difference->count)
		fprintf(printer->out, ",\"behind\":%u", difference->count);
	fputs("}\n", printer->out);
}

void diff_print(void *context, const struct difference *difference)
{
	struct diff_printer *printer = context;

	printer->count++;
	if (printer->as_json)
		print_json(printer, difference);
	else
		print_text(printer, difference);
}
