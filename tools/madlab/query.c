// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <stdlib.h>

#include "codec/mad.h"
#include "dissect/print/printer.h"
#include "survey/live/query.h"
#include "tools/madlab/command.h"

enum {
	OPTION_SET = 0x100,
	OPTION_WHERE,
};

struct assignments {
	const char **texts;
	size_t count;
};

struct query {
	struct mad_options mad;
	struct schema_option schema_option;
	struct print_options print;
	struct assignments sets, wheres;
	const char *attribute_name;
	struct query_target target;
	bool has_modifier, as_json;
	struct mad_request request;
};

static void parse_argument(struct query *query, const char *arg, struct argp_state *state)
{
	struct ml_error error;

	if (state->arg_num == 0) {
		if (query_parse_target(arg, &query->target, &error))
			argp_error(state, "%s", error.message);
	} else if (state->arg_num == 1) {
		query->attribute_name = arg;
	} else if (state->arg_num == 2) {
		query->request.modifier = option_number(state, "the modifier", arg, 0, UINT32_MAX);
		query->has_modifier = true;
	} else {
		argp_error(state, "unexpected '%s' after the modifier", arg);
	}
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct query *query = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &query->mad;
		state->child_inputs[1] = &query->schema_option;
		state->child_inputs[2] = &query->as_json;
		break;
	case OPTION_SET:
		add_argument(state, &query->sets.texts, &query->sets.count, arg);
		break;
	case OPTION_WHERE:
		add_argument(state, &query->wheres.texts, &query->wheres.count, arg);
		break;
	case 'K':
		query->print.show_keys = true;
		break;
	case ARGP_KEY_ARG:
		parse_argument(query, arg, state);
		break;
	case ARGP_KEY_END:
		if (!query->attribute_name)
			argp_error(state, "give a target and an attribute, as in 'lid:1 NodeInfo'");
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

static const struct argp argp = {
	.options =
		(const struct argp_option[]){
			{ "set", OPTION_SET, "FIELD=VALUE", 0,
			  "Change this field and no other; may be repeated", 0 },
			{ "where", OPTION_WHERE, "FIELD=VALUE", 0,
			  "Put a value in the request, such as one that SA records must have; may be repeated",
			  0 },
			{ "show-keys", 'K', NULL, 0, "Show M_Key, SM_Key and other keys", 0 },
			{ 0 },
		},
	.parser = parse_option,
	.args_doc = "TARGET ATTRIBUTE [MODIFIER]",
	.doc = "Get or set an attribute, on real hardware or under 'madlab run'.\v"
	       "TARGET is lid:N, guid:G, a directed path such as dr:0,1,3, or sm for the subnet "
	       "manager, which has the SA's tables. 'madlab explain' lists the attributes. MODIFIER is "
	       "the port or the block. Without --set, nothing is changed.\n\n"
	       "Examples:\n"
	       "  madlab query lid:5 PortInfo 1\n"
	       "  madlab query dr:0,1 PortInfoExtended 33 -T json\n"
	       "  madlab query sm NodeRecord --where NodeInfo.NodeType=Switch\n"
	       "  madlab query lid:5 PortCounters 1 --set SymbolErrorCounter=0",
	.children = (const struct argp_child[]){ { &mad_options_argp, 0, NULL, 0 },
						 { &schema_argp, 0, NULL, 0 },
						 { &text_or_json_argp, 0, NULL, 0 },
						 { 0 } },
};

/* Every class has a ClassPortInfo, and those of the SA and the PMA are the ones in use. */
static const struct ml_class *usual_class(const struct query *query)
{
	const struct ml_layout *attribute = query->request.attribute;

	if (attribute != LAYOUT_ClassPortInfo)
		return ml_class_of(query->print.schema, attribute);
	return ml_class_by_id(query->print.schema,
			      query->target.is_manager ? CLASS_SubnAdm : CLASS_Perf, 0);
}

/* "Attribute" or "Class.Attribute". */
static int find_attribute(struct query *query, struct ml_error *error)
{
	const char *name = query->attribute_name, *dot = strchr(name, '.');
	struct mad_request *request = &query->request;
	char class_name[64];

	if (dot) {
		snprintf(class_name, sizeof(class_name), "%.*s", (int)(dot - name), name);
		request->class = ml_class_by_name(query->print.schema, class_name);
		if (!request->class)
			return ml_fail(error,
				       "no class '%s'; name an attribute, or CLASS.ATTRIBUTE",
				       class_name);
	}
	request->attribute = ml_layout_find(query->print.schema, dot ? dot + 1 : name, error);
	if (!request->attribute)
		return -1;
	if (!dot)
		request->class = usual_class(query);
	if (!request->class ||
	    ml_attribute_by_id(request->class, request->attribute->id) != request->attribute)
		return ml_fail(error, "%s is not an attribute%s", request->attribute->name,
			       dot ? " of that class" : "");
	request->method = request->class->first_id == CLASS_SubnAdm && !request->attribute->common
				  ? SAMethod_GetTable
				  : Method_Get;
	return 0;
}

static int assign(const struct assignments *list, struct mad_request *request,
		  int (*apply)(struct mad_request *, const char *, struct ml_error *),
		  struct ml_error *error)
{
	for (size_t i = 0; i < list->count; i++) {
		if (apply(request, list->texts[i], error))
			return -1;
	}
	return 0;
}

static bool names_a_key(const struct query *query, const struct assignments *list)
{
	for (size_t i = 0; i < list->count; i++) {
		if (query_names_only_key(query->request.attribute, list->texts[i]))
			return true;
	}
	return false;
}

/* Any mistake shows before a MAD is sent. */
static int prepare(struct query *query, struct ml_error *error)
{
	struct mad_request trial;

	if (find_attribute(query, error) ||
	    assign(&query->wheres, &query->request, query_where, error))
		return -1;
	if (names_a_key(query, &query->sets) || names_a_key(query, &query->wheres))
		query->print.show_keys = true;
	trial = query->request;
	return assign(&query->sets, &trial, query_set, error);
}

static void print_table(struct printer *printer, const struct ml_layout *record,
			struct ml_span records, size_t stride)
{
	for (; stride && records.size >= (record->size ?: stride);
	     records = ml_from(records, stride))
		print_image(printer, record, ml_slice(records, 0, stride), 0, 0);
}

static int print_reply(const struct print_options *options, const struct mad_request *request,
		       const struct mad_reply *reply, unsigned int variant, struct ml_error *error)
{
	struct printer *printer = printer_new(options, stdout, error);
	const struct ml_layout *layout = request->attribute;
	struct ml_span data = mad_data(request, reply);

	if (!printer)
		return -1;
	if (request->method == SAMethod_GetTable)
		print_table(printer, layout, data, ml_sa_stride(reply->mad));
	else
		print_image(printer, layout, data, variant, request->modifier);
	printer_free(printer);
	return 0;
}

static int exchange(struct query *query, struct mad_port *port, struct ml_error *error)
{
	struct mad_request *request = &query->request;
	struct mad_reply reply;
	unsigned int variant;

	if (query_address(port, &query->target, query->has_modifier, request, error))
		return -1;
	variant = query_variant(port, request);
	if (mad_call(port, request, &reply, error)) {
		if (request->class->first_id == CLASS_SubnAdm &&
		    request->route.lid != port->sm_lid && !request->route.redirect.count)
			ml_fail(error, "%s; the SA's target is 'sm'", error->message);
		return -1;
	}
	if (query->sets.count) {
		query_start_set(request, mad_data(request, &reply));
		if (assign(&query->sets, request, query_set, error) ||
		    mad_call(port, request, &reply, error))
			return -1;
	}
	return print_reply(&query->print, request, &reply, variant, error);
}

static int run_query(struct query *query)
{
	struct ml_error error;
	struct mad_port port;
	int status;

	query->print.schema = schema_option_load(&query->schema_option, &error);
	if (!query->print.schema)
		return report(&error);
	if (prepare(query, &error)) {
		report(&error);
		return EXIT_USAGE;
	}
	if (mad_port_open(&port, &query->mad, &error))
		return report(&error);
	status = exchange(query, &port, &error);
	mad_port_close(&port);
	return status ? report(&error) : EXIT_SUCCESS;
}

int query_main(int argc, char **argv)
{
	struct query query = { .print.colour = wants_colour() };
	int status;

	options_parse(&argp, argc, argv, 0, &query);
	query.print.output = query.as_json ? OUTPUT_JSON : OUTPUT_TREE;
	status = run_query(&query);
	schema_option_free(&query.schema_option);
	free(query.sets.texts);
	free(query.wheres.texts);
	return status;
}
