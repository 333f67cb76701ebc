// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* One stored packet, after a byte that picks its link type. */
#include "dissect/capture/packet.h"

#include "tests/fuzz/targets/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const uint32_t link_types[] = { ML_LINK_ERF,    ML_LINK_INFINIBAND, ML_LINK_ETHERNET,
					       ML_LINK_COOKED, ML_LINK_COOKED2,	   ML_LINK_RAW_IP,
					       ML_LINK_IPV4,   ML_LINK_IPV6 };
	static struct ml_decoder decoder;
	struct ml_packet packet;

	if (!size)
		return 0;
	if (!decoder.schema)
		ml_decoder_init(&decoder, &ml_builtin_schema);
	packet.record =
		(struct ml_record){ .bytes = ml_span(data + 1, size - 1),
				    .wire_size = size - 1,
				    .link_type = link_types[data[0] % ML_COUNT(link_types)] };
	if (ml_decode(&decoder, &packet) == ML_DECODED_MAD)
		ml_packet_bad_crcs(&packet);
	return 0;
}
