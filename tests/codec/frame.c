// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/frame.h"
#include "codec/wire.h"
#include "tests/codec/unit.h"

#define PCAP_RECORD_HEADER 16

static uint32_t bitwise_crc(const uint8_t *bytes, size_t size, uint32_t polynomial, uint32_t ones)
{
	uint32_t crc = ones;

	for (size_t i = 0; i < size * 8; i++)
		crc = crc >> 1 ^ ((crc ^ bytes[i / 8] >> i % 8) & 1 ? polynomial : 0);
	return crc ^ ones;
}

TEST(vcrc_at_every_length)
{
	uint8_t bytes[340];

	randomize(ML_SPAN(bytes));
	for (size_t size = 0; size <= sizeof(bytes); size++)
		assert_int_equal(ml_vcrc(ml_span(bytes, size)),
				 bitwise_crc(bytes, size, 0xd008, 0xffff));
}

/* @ones has the variant bits, spelt out here so that they do not come from the schemas. */
static void check_icrc(enum ml_framing framing, struct ml_span packet, const uint8_t ones[128])
{
	size_t lead = framing == ML_FRAMING_IB ? 0 : 8;
	uint8_t masked[512];

	memset(masked, 0xff, lead);
	for (size_t i = 0; i < packet.size; i++)
		masked[lead + i] = packet.data[i] | (i < 128 ? ones[i] : 0);
	assert_int_equal(ml_icrc(framing, packet),
			 bitwise_crc(masked, lead + packet.size, 0xedb88320, UINT32_MAX));
}

TEST(icrc_of_infiniband)
{
	static const uint8_t local[128] = { 0xf0, [12] = 0xff };
	static const uint8_t global[128] = {
		[0 ... 7] = 0xff, 0x0f, [9 ... 11] = 0xff, [15] = 0xff, [52] = 0xff
	};
	uint8_t packet[324];

	randomize(ML_SPAN(packet));
	ml_set(ML_SPAN(packet), LRH_LNH, LNH_BTH);
	for (size_t size = 0; size <= sizeof(packet); size++)
		check_icrc(ML_FRAMING_IB, ml_span(packet, size), local);
	ml_set(ML_SPAN(packet), LRH_LNH, LNH_GRH);
	check_icrc(ML_FRAMING_IB, ML_SPAN(packet), global);
}

TEST(icrc_of_roce)
{
	static const uint8_t v1[128] = { 0x0f, 0xff, 0xff, 0xff, [7] = 0xff, [44] = 0xff };
	static const uint8_t ipv6[128] = {
		0x0f, 0xff, 0xff, 0xff, [7] = 0xff, [46] = 0xff, 0xff, [52] = 0xff
	};
	static const uint8_t ipv4[128] = {
		[1] = 0xff, [8] = 0xff, [10] = 0xff, 0xff, [26] = 0xff, 0xff, [32] = 0xff
	};
	static const uint8_t options[128] = {
		[1] = 0xff, [8] = 0xff, [10] = 0xff, 0xff, [66] = 0xff, 0xff, [72] = 0xff
	};
	uint8_t packet[324];

	randomize(ML_SPAN(packet));
	packet[0] = 0x60;
	check_icrc(ML_FRAMING_ROCE_V1, ML_SPAN(packet), v1);
	check_icrc(ML_FRAMING_ROCE_V2, ML_SPAN(packet), ipv6);
	packet[0] = 0x45;
	check_icrc(ML_FRAMING_ROCE_V2, ML_SPAN(packet), ipv4);
	packet[0] = 0x4f;
	check_icrc(ML_FRAMING_ROCE_V2, ML_SPAN(packet), options);
}

static void assert_sealed(struct ml_span packet)
{
	size_t vcrc_at = packet.size - ML_VCRC_SIZE, icrc_at = vcrc_at - ML_ICRC_SIZE;

	assert_int_equal(ml_icrc_stored(ml_from(packet, icrc_at)),
			 ml_icrc(ML_FRAMING_IB, ml_slice(packet, 0, icrc_at)));
	assert_int_equal(ml_vcrc_stored(ml_from(packet, vcrc_at)),
			 ml_vcrc(ml_slice(packet, 0, vcrc_at)));
}

TEST(record_of_an_smp)
{
	static const uint8_t headers[] = {
		0,    0,    0,	  0x80, 2, 0,  0, 0, 21, 4, 0x01, 0x32, 0, 0, 0x01, 0x22, /* ERF */
		0xf0, 0x02, 0,	  9,	0, 72, 0, 7,					  /* LRH */
		0x64, 0,    0xff, 0xff, 0, 0,  0, 0, 0,	 0, 0,	  0,			  /* BTH */
		0,    0,    0,	  0,	0, 0,  0, 0,					  /* DETH */
	};
	const struct ml_address address = { .slid = 7, .dlid = 9, .pkey = 0xffff };
	uint8_t record[ML_CAPTURE_RECORD_MAX], mad[ML_MAD_SIZE];
	size_t size;

	randomize(ML_SPAN(mad));
	size = ml_capture_record(record, 2500000000, &address, ML_SPAN(mad));
	assert_int_equal(size, PCAP_RECORD_HEADER + SIZEOF_ERF + 290);
	assert_memory_equal(record + PCAP_RECORD_HEADER, headers, sizeof(headers));
	assert_memory_equal(record + PCAP_RECORD_HEADER + sizeof(headers), mad, sizeof(mad));
	assert_sealed(ml_from(ml_span(record, size), PCAP_RECORD_HEADER + SIZEOF_ERF));
}

TEST(record_with_a_grh)
{
	const struct ml_address address = { .has_grh = true, .dest_qp = 1, .dgid = { 0xfe } };
	uint8_t record[ML_CAPTURE_RECORD_MAX];
	size_t size = ml_capture_record(record, 0, &address, ml_span("", 0));
	struct ml_span packet = ml_from(ml_span(record, size), PCAP_RECORD_HEADER + SIZEOF_ERF);
	struct ml_span grh = ml_from(packet, SIZEOF_LRH);

	assert_int_equal(packet.size, 330);
	assert_int_equal(ml_get(packet, LRH_VL), 0);
	assert_int_equal(ml_get(packet, LRH_PktLen), 82);
	assert_int_equal(ml_get(grh, GRH_PayLen), 280);
	assert_int_equal(ml_get(grh, GRH_NxtHdr), 0x1b);
	assert_int_equal(ml_bytes(grh, GRH_DGID).data[0], 0xfe);
	assert_int_equal(ml_get(ml_from(grh, SIZEOF_GRH + SIZEOF_BTH), DETH_Q_Key), 0x80010000);
	assert_sealed(packet);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(vcrc_at_every_length), cmocka_unit_test(icrc_of_infiniband),
		cmocka_unit_test(icrc_of_roce),		cmocka_unit_test(record_of_an_smp),
		cmocka_unit_test(record_with_a_grh),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
