// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* One stored packet, after a byte that picks its link type. */
#include "dissect/capture/packet.h"

#include "tests/fuzz/targets/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const uint32_t link_types[] = { LINKTYPE_ERF,	  LINKTYPE_INFINIBAND,
					       LINKTYPE_ETHERNET, LINKTYPE_COOKED,
					       LINKTYPE_COOKED2,  LINKTYPE_RAW_IP,
					       LINKTYPE_IPV4,	  LINKTYPE_IPV6 };
	static struct decoder decoder;
	struct packet_layers packet;

	if (!size)
		return 0;
	if (!decoder.schema)
		decoder_init(&decoder, &ml_builtin_schema);
	packet.record =
		(struct capture_record){ .bytes = ml_span(data + 1, size - 1),
					 .wire_size = size - 1,
					 .link_type = link_types[data[0] % ML_COUNT(link_types)] };
	if (packet_decode(&decoder, &packet) == DECODED_MAD)
		packet_bad_crcs(&packet);
	return 0;
}
