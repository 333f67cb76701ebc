// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "dissect/capture/writer.h"
#include "dissect/encode/encoder.h"
#include "tools/common/overwrite.h"
#include "tools/madlab/command.h"

/* Packets wait in a spool until the input has proved good, and has shown what format they need. */
struct encode {
	struct schema_option schema_option;
	const char *input, *output;
	FILE *spool;
	enum capture_format format;
	uint32_t link_type;
	uint64_t count;
};

static const struct argp_option options[] = {
	{ "write", 'w', "OUT", 0, "The capture to write; the standard output by default", 0 },
	{ 0 },
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct encode *encode = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &encode->schema_option;
		return 0;
	case 'w':
		encode->output = arg;
		return 0;
	case ARGP_KEY_ARG:
		if (state->arg_num)
			argp_error(state, "name one FILE, and the output with -w");
		encode->input = arg;
		return 0;
	case ARGP_KEY_END:
		if (strcmp(encode->output, "-") == 0 && isatty(STDOUT_FILENO))
			argp_error(state, "refusing to write a capture to a terminal; use -w OUT");
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static int spool_failed(struct ml_error *error)
{
	return ml_fail(error, "a temporary file: %s", strerror(errno));
}

static int spool_record(void *context, const struct capture_record *record, struct ml_error *error)
{
	struct encode *encode = context;

	/* An InfiniBand packet gets an ERF header, which holds the nanoseconds. */
	if (encode->count++ && record->link_type != encode->link_type)
		encode->format = FORMAT_PCAPNG;
	else if (encode->format == FORMAT_PCAP && record->unix_ns % 1000 &&
		 record->link_type != LINKTYPE_INFINIBAND)
		encode->format = FORMAT_PCAP_NS;
	encode->link_type = record->link_type;
	fwrite_unlocked(record, sizeof(*record), 1, encode->spool);
	fwrite_unlocked(record->bytes.data, 1, record->bytes.size, encode->spool);
	return ferror_unlocked(encode->spool) ? spool_failed(error) : 0;
}

static int copy_records(struct encode *encode, struct pcap_writer *writer, struct ml_error *error)
{
	static uint8_t bytes[RECORD_MAX];
	struct capture_record record;

	if (fseek(encode->spool, 0, SEEK_SET))
		return spool_failed(error);
	for (uint64_t i = 0; i < encode->count; i++) {
		if (!fread_unlocked(&record, sizeof(record), 1, encode->spool) ||
		    fread_unlocked(bytes, 1, record.bytes.size, encode->spool) != record.bytes.size)
			return spool_failed(error);
		record.bytes.data = bytes;
		if (writer_add(writer, &record, error))
			return -1;
	}
	return writer_finish(writer, error);
}

static int run(struct encode *encode, struct ml_error *error)
{
	struct schema_option *schemas = &encode->schema_option;
	const struct ml_schema *schema = schema_option_load(schemas, error);
	struct pcap_writer *writer;
	int status;

	if (!schema || refuse_to_overwrite(encode->output, &encode->input, 1, error) ||
	    refuse_to_overwrite(encode->output, schemas->paths, schemas->count, error))
		return -1;
	encode->spool = tmpfile();
	if (!encode->spool)
		return spool_failed(error);
	if (encode_input(&(struct ml_input){ .path = encode->input }, schema, spool_record, encode,
			 error))
		return -1;
	/* As when the command before it in a pipe has failed. */
	if (!encode->count)
		return ml_fail(error, "%s: no packets to encode",
			       strcmp(encode->input, "-") == 0 ? "standard input" : encode->input);
	writer = writer_new(encode->output, encode->format, error);
	status = writer ? copy_records(encode, writer, error) : -1;
	writer_free(writer);
	return status;
}

int encode_main(int argc, char **argv)
{
	const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = "[FILE]",
		.doc = "Turn JSON into a capture: what 'dissect -T json' prints, or short objects in "
		       "which the rest takes defaults. Without FILE, read the standard input.\v"
		       "Examples:\n"
		       "  echo '{\"PortInfo\": {\"PortState\": \"Active\"}}' | madlab encode -w one.pcap\n"
		       "  madlab dissect -T json c.pcap | jq '.LRH.SL = 3' | madlab encode -w new.pcap",
		.children = (const struct argp_child[]){ { .argp = &schema_argp }, { 0 } },
	};
	struct encode encode = { .input = "-", .output = "-", .format = FORMAT_PCAP };
	struct ml_error error;
	int status;

	options_parse(&argp, argc, argv, 0, &encode);
	status = run(&encode, &error) ? report(&error) : EXIT_SUCCESS;
	if (encode.spool)
		fclose(encode.spool);
	schema_option_free(&encode.schema_option);
	return status;
}
