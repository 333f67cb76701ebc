// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* ERF headers, and files that are ERF records with nothing around them. */
#include "codec/wire.h"
#include "dissect/capture/container.h"

#define LAST_TYPE 48 /* padding, in Wireshark's wiretap/erf_record.h */

uint64_t erf_time(struct ml_span erf)
{
	uint64_t time = __builtin_bswap64(ml_get(erf, ERF_Timestamp));
	uint64_t half = UINT64_C(1) << 31;

	return (time >> 32) * ML_NS_PER_S + (((uint32_t)time * ML_NS_PER_S + half) >> 32);
}

/* ERF has no magic number. The zero LossCount of a first record tells other types from text. */
static bool recognise(struct ml_span head)
{
	unsigned int type = ml_get(head, ERF_Type);

	if (head.size < SIZEOF_ERF || ml_get(head, ERF_RecordLength) < SIZEOF_ERF)
		return false;
	if (type == ERFType_InfiniBand || type == ERFType_InfiniBandLink ||
	    type == ERFType_Ethernet)
		return true;
	return type && type <= LAST_TYPE && !ml_get(head, ERF_LossCount);
}

static int next_record(struct container *container, struct capture_record *record,
		       struct ml_error *error)
{
	uint8_t *bytes = container->state;
	struct ml_span header = ml_source_take(container->source, SIZEOF_ERF, bytes), rest;
	unsigned int size = ml_get(header, ERF_RecordLength);

	if (header.size < SIZEOF_ERF)
		return header.size ? -1 : 0;
	if (size < SIZEOF_ERF)
		return ml_fail(error, "the ERF record length, %u, is less than its header", size);
	memmove(bytes, header.data, SIZEOF_ERF);
	rest = ml_source_take(container->source, size - SIZEOF_ERF, bytes + SIZEOF_ERF);
	if (rest.size < size - SIZEOF_ERF)
		return -1;
	memmove(bytes + SIZEOF_ERF, rest.data, rest.size);
	record->bytes = ml_span(bytes, size);
	record->wire_size = size;
	record->link_type = LINKTYPE_ERF;
	record->unix_ns = 0;
	return 1;
}

const struct container_format erf_format = {
	.format = FORMAT_ERF,
	.state_size = UINT16_MAX,
	.recognise = recognise,
	.next = next_record,
};
