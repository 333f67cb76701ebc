// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Classic pcap files, through libpcap. */
#include <pcap/pcap.h>

#include "dissect/capture/container.h"

#define MAGIC_MICROSECONDS 0xa1b2c3d4
#define MAGIC_KUZNETZOV 0xa1b2cd34
#define MAGIC_NANOSECONDS 0xa1b23c4d

struct pcap_state {
	pcap_t *pcap;
	uint32_t link_type;
};

static bool has_magic(struct ml_span head, uint32_t magic)
{
	uint32_t first = ml_get(head, (struct ml_bits){ .width = 32 });

	return first == magic || first == __builtin_bswap32(magic);
}

static bool recognise_microseconds(struct ml_span head)
{
	return has_magic(head, MAGIC_MICROSECONDS) || has_magic(head, MAGIC_KUZNETZOV);
}

static bool recognise_nanoseconds(struct ml_span head)
{
	return has_magic(head, MAGIC_NANOSECONDS);
}

static int open_pcap(struct container *container, struct ml_error *error)
{
	struct pcap_state *state = container->state;
	char cause[PCAP_ERRBUF_SIZE];

	state->pcap = pcap_fopen_offline_with_tstamp_precision(ml_source_stream(container->source),
							       PCAP_TSTAMP_PRECISION_NANO, cause);
	if (!state->pcap)
		return ml_fail(error, "%s", cause);
	state->link_type = pcap_datalink(state->pcap);
	/* The one type that we read whose number in libpcap is not its number in files. */
	if (state->link_type == DLT_RAW)
		state->link_type = LINKTYPE_RAW_IP;
	return 0;
}

static int next_record(struct container *container, struct capture_record *record,
		       struct ml_error *error)
{
	struct pcap_state *state = container->state;
	struct pcap_pkthdr *header;
	const u_char *bytes;
	int status = pcap_next_ex(state->pcap, &header, &bytes);

	if (status == PCAP_ERROR_BREAK)
		return 0;
	if (status != 1)
		return ml_fail(error, "%s", pcap_geterr(state->pcap));
	record->unix_ns = (uint32_t)header->ts.tv_sec * ML_NS_PER_S + (uint32_t)header->ts.tv_usec;
	record->bytes = ml_span(bytes, header->caplen);
	record->wire_size = header->len;
	record->link_type = state->link_type;
	return 1;
}

static void close_pcap(struct container *container)
{
	struct pcap_state *state = container->state;

	if (state->pcap)
		pcap_close(state->pcap);
}

const struct container_format pcap_format = {
	.format = FORMAT_PCAP,
	.state_size = sizeof(struct pcap_state),
	.recognise = recognise_microseconds,
	.open = open_pcap,
	.next = next_record,
	.close = close_pcap,
};

const struct container_format pcap_ns_format = {
	.format = FORMAT_PCAP_NS,
	.state_size = sizeof(struct pcap_state),
	.recognise = recognise_nanoseconds,
	.open = open_pcap,
	.next = next_record,
	.close = close_pcap,
};
