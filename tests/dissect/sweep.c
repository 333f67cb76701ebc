// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Takes the captures that are named, and cuts each file at every length, cuts each packet at every
 * length, and changes packets at random. This is one process so that it is quick under sanitizers.
 */
#include <pcap/pcap.h>
#include <sys/param.h>

#include "dissect/check/check.h"
#include "dissect/encode/encoder.h"
#include "dissect/print/printer.h"
#include "dissect/report/html_report.h"
#include "dissect/stats/stats.h"
#include "tests/codec/unit.h"

#define MAX_PACKETS 4096
#define LONGEST_CUT 512
#define MUTATION_ROUNDS 40

/* A file with more is only changed at random, and only once. */
#define SMALL_FILE (32 * 1024)

struct packet {
	uint32_t link_type, wire_size;
	uint64_t unix_ns;
	struct ml_span bytes;
};

struct packets {
	size_t count, taken;
	struct packet all[MAX_PACKETS];
};

struct buffer {
	FILE *stream;
	char *data;
	size_t size;
};

static char **paths;
static FILE *nowhere;
static struct printer *printers[3];

static FILE *open_buffer(struct buffer *buffer)
{
	buffer->stream = open_memstream(&buffer->data, &buffer->size);
	assert_non_null(buffer->stream);
	return buffer->stream;
}

static struct ml_input close_buffer(struct buffer *buffer)
{
	fclose(buffer->stream);
	return (struct ml_input){ .path = "buffer", .bytes = ml_span(buffer->data, buffer->size) };
}

static struct ml_span read_file(const char *path)
{
	FILE *file = fopen(path, "r");
	struct buffer buffer;
	int byte;

	assert_non_null(file);
	open_buffer(&buffer);
	while ((byte = fgetc(file)) != EOF)
		fputc(byte, buffer.stream);
	fclose(file);
	return close_buffer(&buffer).bytes;
}

static void keep(struct packets *packets, const struct capture_record *record, struct ml_span bytes,
		 uint32_t wire_size)
{
	struct packet *packet = &packets->all[packets->count++];

	assert_in_range(packets->count, 1, MAX_PACKETS);
	*packet = (struct packet){ record->link_type, wire_size, record->unix_ns,
				   ml_span(malloc(bytes.size), bytes.size) };
	ml_copy(packet->bytes, bytes);
}

static void forget(struct packets *packets)
{
	while (packets->count)
		free(packets->all[--packets->count].bytes.data);
	packets->taken = 0;
}

/* The number of MADs before the end or the failure. @packets may be NULL. */
static size_t read_mads(struct ml_span file, struct packets *packets, int *status,
			struct ml_error *error)
{
	struct reader *reader =
		reader_open(&(struct ml_input){ .path = "cut", .bytes = file }, NULL, error);
	struct packet_layers packet;
	size_t count = 0;

	*status = -1;
	for (; reader && (*status = reader_next(reader, &packet, error)) > 0; count++) {
		if (packets)
			keep(packets, &packet.record, packet.record.bytes, packet.record.wire_size);
	}
	reader_close(reader);
	return count;
}

static bool is_plain_capture(const char *path)
{
	const char *suffix = strrchr(path, '.');

	return strncmp(suffix, ".pcap", strlen(".pcap")) == 0 || strcmp(suffix, ".erf") == 0;
}

TEST(a_file_cut_anywhere_gives_its_whole_packets)
{
	for (char **path = paths; *path; path++) {
		struct ml_span file = read_file(*path);
		struct ml_error error;
		size_t before = 0;
		int status = 0;

		for (size_t size = 1; file.size <= SMALL_FILE && size <= file.size; size++) {
			size_t count = read_mads(ml_slice(file, 0, size), NULL, &status, &error);
			char place[64];

			if (status < 0)
				assert_contains(error.message, "cut: ");
			if (!is_plain_capture(*path))
				continue;
			/* A packet comes with its last byte, and there the file may end. */
			assert_in_range(count, before, before + (status == 0));
			before = count;
			snprintf(place, sizeof(place), "the file ends at byte %zu,", size);
			if (status < 0 && size >= ML_SOURCE_HEAD)
				assert_contains(error.message, place);
		}
		assert_int_equal(status, 0);
		free(file.data);
	}
}

static int compare_encoded(void *context, const struct capture_record *record,
			   struct ml_error *error)
{
	struct packets *expected = context;
	const struct packet *packet = &expected->all[expected->taken++];

	(void)error;
	assert_in_range(expected->taken, 1, expected->count);
	assert_int_equal(record->bytes.size, packet->bytes.size);
	assert_memory_equal(record->bytes.data, packet->bytes.data, packet->bytes.size);
	assert_int_equal(record->wire_size, packet->wire_size);
	assert_int_equal(record->unix_ns, packet->unix_ns);
	return 0;
}

struct analysis {
	struct dissector *dissector;
	struct check *check;
	struct stats *stats;
	struct html_report *report;
	struct printer *json;
	struct buffer lines;
	struct packets seen;
};

/* An observer has one context, which is the check's. */
static struct analysis *observed;

static void take_fact(void *check, const struct dissection *dissection, const struct fact *fact,
		      const struct known_node *node)
{
	check_observer(check).fact(check, dissection, fact, node);
	html_report_fact(observed->report, dissection, fact, node);
}

static void start_analysis(struct analysis *analysis)
{
	struct dissector_options options = { .tracking = CHECK_TRACKING | TRACK_VIEWS };
	struct ml_error error;

	analysis->check = check_new(NULL);
	analysis->stats = stats_new();
	analysis->report = html_report_new();
	observed = analysis;
	options.observer = check_observer(analysis->check);
	options.observer.fact = take_fact;
	analysis->dissector = dissector_new(&options, &error);
	analysis->json =
		printer_new(&(struct print_options){ .output = OUTPUT_JSON, .show_keys = true },
			    open_buffer(&analysis->lines), &error);
}

/* Runs every output on a capture, and makes sure that its JSON gives its packets back. */
static void analyse(struct analysis *analysis, const struct ml_input *input)
{
	const struct dissection *dissection;
	struct ml_error error;
	struct reader *reader = reader_open(input, NULL, &error);
	struct ml_input lines = { .path = "JSON" };

	assert_non_null(reader);
	rewind(analysis->lines.stream);
	while (dissector_next(analysis->dissector, reader, &dissection, &error) > 0) {
		const struct packet_layers *packet = &dissection->packet;

		for (size_t i = 0; i < ML_COUNT(printers); i++)
			print_packet(printers[i], dissection);
		check_packet(analysis->check, dissection);
		stats_packet(analysis->stats, dissection);
		html_report_packet(analysis->report, dissection);
		print_packet(analysis->json, dissection);
		keep(&analysis->seen, &packet->record, packet->wire, packet->wire_size);
	}
	reader_close(reader);
	printer_flush(analysis->json);
	lines.bytes = ml_span(analysis->lines.data, analysis->lines.size);
	if (analysis->seen.count &&
	    encode_input(&lines, &ml_builtin_schema, compare_encoded, &analysis->seen, &error))
		fail_msg("%s\n%.*s", error.message, (int)MIN(lines.bytes.size, 20000),
			 lines.bytes.data);
	assert_int_equal(analysis->seen.taken, analysis->seen.count);
	forget(&analysis->seen);
}

static void end_analysis(struct analysis *analysis)
{
	const struct known_nodes *nodes = dissector_nodes(analysis->dissector);
	struct finding_list list = { 0 };
	static const struct survey empty;
	const struct html_report_input page = { .survey = &empty,
						.nodes = nodes,
						.findings = &list };

	dissector_finish(analysis->dissector);
	stats_finish(analysis->stats, nodes);
	assert_true(analysis->stats->mads > 0);
	assert_int_equal(check_finish(analysis->check, &(struct survey){ 0 }, nodes, &list), 0);
	for (size_t i = 0; i < list.count; i++) {
		finding_print_text(&list.findings[i], nowhere);
		finding_print_json(&list.findings[i], nowhere);
	}
	assert_int_equal(html_report_write(analysis->report, &page, nowhere), 0);
	html_report_free(analysis->report);
	finding_list_free(&list);
	for (int json = 0; json <= 1; json++) {
		assert_int_equal(stats_print(analysis->stats,
					     &(struct stats_report){ nodes, nowhere, json, 9 }),
				 0);
	}
	printer_free(analysis->json);
	free(close_buffer(&analysis->lines).bytes.data);
	dissector_free(analysis->dissector);
	check_free(analysis->check);
	stats_free(analysis->stats);
}

/* libpcap's buffer is as long as the snap length, so a sanitizer sees a read past a cut. */
static void analyse_packets(struct analysis *analysis, const struct packet *packets, size_t count,
			    size_t snap_length)
{
	uint32_t link_type = packets->link_type;
	pcap_t *pcap = pcap_open_dead(link_type == LINKTYPE_RAW_IP ? DLT_RAW : (int)link_type,
				      (int)snap_length);
	struct buffer file;
	pcap_dumper_t *dumper = pcap_dump_fopen(pcap, open_buffer(&file));

	for (const struct packet *packet = packets; packet < packets + count; packet++) {
		struct pcap_pkthdr header = { .caplen = MIN(packet->bytes.size, snap_length),
					      .len = packet->wire_size };

		pcap_dump((u_char *)dumper, &header, packet->bytes.data);
	}
	pcap_dump_close(dumper);
	pcap_close(pcap);
	analyse(analysis,
		&(struct ml_input){ .path = "made", .bytes = ml_span(file.data, file.size) });
	free(file.data);
}

static void analyse_by_link_type(struct analysis *analysis, const struct packets *packets,
				 size_t snap_length)
{
	for (size_t first = 0, end = 0; first < packets->count; first = end) {
		while (end < packets->count &&
		       packets->all[end].link_type == packets->all[first].link_type)
			end++;
		analyse_packets(analysis, packets->all + first, end - first, snap_length);
	}
}

static void for_each_file(void (*try)(struct analysis *, struct packets *, bool is_small))
{
	static struct analysis analysis;
	static struct packets packets;

	start_analysis(&analysis);
	for (char **path = paths; *path; path++) {
		struct ml_span file = read_file(*path);
		struct ml_error error;
		int status;

		if (is_plain_capture(*path)) {
			assert_true(read_mads(file, &packets, &status, &error) > 0);
			try(&analysis, &packets, file.size <= SMALL_FILE);
		}
		forget(&packets);
		free(file.data);
	}
	end_analysis(&analysis);
}

static void try_snap_lengths(struct analysis *analysis, struct packets *packets, bool is_small)
{
	size_t longest = 0;

	for (size_t i = 0; i < packets->count; i++)
		longest = MAX(longest, packets->all[i].bytes.size);
	for (size_t length = is_small ? 1 : longest; length <= longest; length++)
		analyse_by_link_type(analysis, packets, length);
}

static void try_changes(struct analysis *analysis, struct packets *packets, bool is_small)
{
	for (int round = 0; round < (is_small ? MUTATION_ROUNDS : 1); round++) {
		for (size_t i = 0; i < packets->count; i++) {
			struct ml_span bytes = packets->all[i].bytes;
			/* Half of the changes go to the headers. */
			size_t range =
				round % 2 ? bytes.size : bytes.size - MIN(bytes.size - 1, 200);

			bytes.data[random_number() % range] ^= 1 << random_number() % 8;
		}
		analyse_by_link_type(analysis, packets, LONGEST_CUT);
	}
}

TEST(a_packet_cut_anywhere_is_printed_and_comes_back)
{
	for_each_file(try_snap_lengths);
}

TEST(a_changed_packet_is_printed_and_comes_back)
{
	for_each_file(try_changes);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_file_cut_anywhere_gives_its_whole_packets),
		cmocka_unit_test(a_packet_cut_anywhere_is_printed_and_comes_back),
		cmocka_unit_test(a_changed_packet_is_printed_and_comes_back),
	};
	static const enum print_format outputs[] = { OUTPUT_SUMMARY, OUTPUT_TREE, OUTPUT_CSV };
	struct ml_error error;
	int failures;

	paths = argv + 1;
	nowhere = fopen("/dev/null", "w");
	if (argc < 2 || !nowhere)
		return EXIT_FAILURE;
	for (size_t i = 0; i < ML_COUNT(printers); i++)
		printers[i] = printer_new(&(struct print_options){ .output = outputs[i] }, nowhere,
					  &error);
	failures = cmocka_run_group_tests(tests, NULL, NULL);
	for (size_t i = 0; i < ML_COUNT(printers); i++)
		printer_free(printers[i]);
	fclose(nowhere);
	return failures;
}
