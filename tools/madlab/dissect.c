// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "dissect/capture/writer.h"
#include "dissect/filter/filter.h"
#include "dissect/print/printer.h"
#include "tools/common/overwrite.h"
#include "tools/madlab/captures.h"
#include "tools/madlab/command.h"
#include "tools/madlab/tshark_options.h"

#define PIPE_SIZE (1024 * 1024)

enum {
	OPTION_COLOR = 0x100
};

struct dissect {
	struct captures captures;
	struct print_options print;
	struct tshark_options tshark;
	const char **columns;
	const char *filter_text, *write_path;
	bool verbose, has_format;
	uint64_t left; /* packets still to show */

	struct filter *filter;
	struct printer *printer;
	struct pcap_writer *writer;
	bool write_failed;
	struct ml_error error;
};

static const struct argp_option options[] = {
	{ "verbose", 'V', NULL, 0, "Show every field, as a tree", 0 },
	{ "filter", 'Y', "FILTER", 0, "Take only the packets that match", 0 },
	{ "format", 'T', "FORMAT", 0, "text (the default), json, fields or csv", 0 },
	{ "field", 'e', "FIELD", 0, "A column for fields or csv; may be repeated", 0 },
	{ "count", 'c', "N", 0, "Stop after N matching packets", 0 },
	{ "write", 'w', "OUT", 0, "Write the matching packets to a capture", 0 },
	{ "show-keys", 'K', NULL, 0, "Show M_Key, SM_Key and other keys, which encode needs", 0 },
	{ "color", OPTION_COLOR, "WHEN", 0, "always, never or auto (the default)", 0 },
	{ 0 },
};

static enum print_format parse_format(const char *text, struct argp_state *state)
{
	static const char *const names[] = {
		[OUTPUT_SUMMARY] = "text",
		[OUTPUT_JSON] = "json",
		[OUTPUT_FIELDS] = "fields",
		[OUTPUT_CSV] = "csv",
	};

	for (enum print_format output = 0; output < ML_COUNT(names); output++) {
		if (names[output] && strcasecmp(text, names[output]) == 0)
			return output;
	}
	if (strcmp(text, "ek") == 0 || strcmp(text, "pdml") == 0 || strcmp(text, "jsonraw") == 0)
		argp_error(state, "there is no -T %s: -T json has every field", text);
	argp_error(state, "-T takes text, json, fields or csv, not '%s'", text);
	return OUTPUT_SUMMARY;
}

static bool parse_colour(const char *text, struct argp_state *state)
{
	if (strcmp(text, "auto") == 0)
		return wants_colour();
	if (strcmp(text, "always") != 0 && strcmp(text, "never") != 0)
		argp_error(state, "--color takes always, never or auto, not '%s'", text);
	return strcmp(text, "always") == 0;
}

static bool prints(const struct dissect *dissect)
{
	if (dissect->has_format || dissect->tshark.wants_summary ||
	    dissect->print.output != OUTPUT_SUMMARY)
		return true;
	return !dissect->write_path && !dissect->tshark.is_quiet;
}

static void settle_options(struct dissect *dissect, struct argp_state *state)
{
	struct print_options *print = &dissect->print;

	print->columns = dissect->columns;
	if (print->column_count && !dissect->has_format)
		print->output = OUTPUT_FIELDS;
	if ((dissect->verbose || print->only) && print->output == OUTPUT_SUMMARY)
		print->output = OUTPUT_TREE;
	if (print->with_hex && print->output > OUTPUT_TREE)
		argp_error(state, "-x goes with text; -T json has every byte without it");
	if (print->with_hex && print->output == OUTPUT_SUMMARY && !dissect->tshark.wants_summary)
		print->output = OUTPUT_HEX;
	if (print->style && print->output != OUTPUT_FIELDS)
		argp_error(state, "-E goes with -T fields");
	if (print->output == OUTPUT_FIELDS && !print->column_count)
		argp_error(state, "-T fields needs at least one -e FIELD");
	if (print->output < OUTPUT_FIELDS && print->column_count)
		argp_error(state, "-e goes with -T fields or -T csv");
	if (!dissect->write_path || strcmp(dissect->write_path, "-") != 0)
		return;
	if (prints(dissect))
		argp_error(state, "-w - leaves no room for text on the standard output");
	if (isatty(STDOUT_FILENO))
		argp_error(state, "refusing to write a capture to a terminal");
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct dissect *dissect = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &dissect->captures;
		state->child_inputs[1] = &dissect->tshark;
		dissect->tshark.print = &dissect->print;
		break;
	case 'V':
		dissect->verbose = true;
		break;
	case 'Y':
		if (dissect->filter_text)
			argp_error(state, "give one -Y, and join its tests with && or ||");
		dissect->filter_text = arg;
		break;
	case 'T':
		dissect->print.output = parse_format(arg, state);
		dissect->has_format = true;
		break;
	case 'e':
		add_argument(state, &dissect->columns, &dissect->print.column_count, arg);
		break;
	case 'c':
		dissect->left = option_number(state, "-c", arg, 1, UINT64_MAX);
		break;
	case 'w':
		dissect->write_path = arg;
		break;
	case 'K':
		dissect->print.show_keys = true;
		break;
	case OPTION_COLOR:
		dissect->print.colour = parse_colour(arg, state);
		break;
	case ARGP_KEY_END:
		settle_options(dissect, state);
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

/* The output is pcap like the input, or pcapng where link types might differ. */
static int open_writer(struct dissect *dissect)
{
	enum capture_format format = dissect->captures.format;

	if (dissect->writer)
		return 0;
	if (dissect->captures.count > 1)
		format = FORMAT_PCAPNG;
	else if (format == FORMAT_ERF || format == FORMAT_HEX)
		format = FORMAT_PCAP;
	dissect->writer = writer_new(dissect->write_path, format, &dissect->error);
	return dissect->writer ? 0 : -1;
}

static void flush(void *context)
{
	struct dissect *dissect = context;

	if (dissect->printer)
		printer_flush(dissect->printer);
	if (dissect->writer)
		writer_flush(dissect->writer);
}

static bool take_packet(void *context, const struct dissection *dissection)
{
	struct dissect *dissect = context;

	if (!filter_matches(dissect->filter, dissection))
		return true;
	if (dissect->printer)
		print_packet(dissect->printer, dissection);
	if (dissect->write_path)
		dissect->write_failed =
			open_writer(dissect) ||
			writer_add(dissect->writer, &dissection->packet.record, &dissect->error);
	if (dissect->tshark.flushes)
		flush(dissect);
	dissect->left--;
	return dissect->left && !dissect->write_failed && !ferror_unlocked(stdout);
}

static int compile(struct dissect *dissect)
{
	dissect->print.schema = dissect->captures.read.schema;
	dissect->filter =
		filter_compile(dissect->print.schema, dissect->filter_text ?: "", &dissect->error);
	if (!dissect->filter)
		return -1;
	if (dissect->print.show_keys)
		filter_show_keys(dissect->filter);
	if (!prints(dissect))
		return 0;
	dissect->printer = printer_new(&dissect->print, stdout, &dissect->error);
	return dissect->printer ? 0 : -1;
}

static int protect_inputs(struct dissect *dissect)
{
	const struct captures *captures = &dissect->captures;
	const struct schema_option *schemas = &captures->schema_option;
	const char *output = dissect->write_path;

	return output &&
	       (refuse_to_overwrite(output, captures->paths, captures->count, &dissect->error) ||
		refuse_to_overwrite(output, schemas->paths, schemas->count, &dissect->error) ||
		refuse_to_overwrite(output, &captures->name_map_path, 1, &dissect->error));
}

static int run(struct dissect *dissect)
{
	struct captures_visitor visitor = { .observer.context = dissect,
					    .packet = take_packet,
					    .flush = flush };
	int status;

	if (captures_prepare(&dissect->captures, &dissect->error) || protect_inputs(dissect))
		return report(&dissect->error);
	if (compile(dissect)) {
		report(&dissect->error);
		return EXIT_USAGE;
	}
	visitor.tracking = filter_tracking(dissect->filter);
	if (dissect->printer) {
		visitor.tracking |= printer_tracking(dissect->printer);
		visitor.prints_packets = true;
		print_start(dissect->printer);
	}
	/* If the output is a pipe, a larger one spares most switches to its reader. */
	fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_SIZE);
	status = captures_read(&dissect->captures, &visitor);
	/* If nothing could be read, an old output is left alone. */
	if (!dissect->write_path || (status && !dissect->writer && !dissect->captures.records))
		return status;
	if (dissect->write_failed || open_writer(dissect) ||
	    writer_finish(dissect->writer, &dissect->error))
		return report(&dissect->error);
	return status;
}

int dissect_main(int argc, char **argv)
{
	const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = "FILE...",
		.doc = "Decode the MADs in captures: pcap, pcapng, ERF or a hex dump, compressed or not. "
		       "A FILE of - is the standard input.\v"
		       "Examples:\n"
		       "  madlab dissect c.pcap\n"
		       "  madlab dissect -V -Y 'PortInfo.LinkSpeedExtActive == NDR' c.pcap\n"
		       "  madlab dissect -T fields -e LRH.DLID -e MAD.Status c.pcap\n"
		       "  madlab dissect -Y 'frame.latency > 5ms' -w slow.pcap c.pcap.zst\n"
		       "  smpdump -D 0,1 0x15 1 | madlab dissect -V --attribute PortInfo -",
		.children = (const struct argp_child[]){ { .argp = &captures_argp },
							 { .argp = &tshark_argp },
							 { 0 } },
	};
	struct dissect dissect = { .print.colour = wants_colour(), .left = UINT64_MAX };
	int status;

	options_parse(&argp, argc, argv, 0, &dissect);
	status = run(&dissect);
	writer_free(dissect.writer);
	printer_free(dissect.printer);
	filter_free(dissect.filter);
	captures_free(&dissect.captures);
	free(dissect.columns);
	return status;
}
