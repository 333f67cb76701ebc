// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The two CRCs of a packet, as frame.h declares them. */
#include <libdeflate.h>
#include <pthread.h>

#include "codec/frame.h"
#include "codec/wire.h"

#define VCRC_POLYNOMIAL 0xd008 /* 0x100b, reflected */
#define SLICES 32
#define HALF (SLICES / 2)

/* Any headers and a whole MAD, since libdeflate takes longer to start and end than to cross one. */
#define COPIED_SIZE 384

static uint16_t vcrc_tables[SLICES][256];

/* Table n gives the CRC of a byte that n zero bytes follow. */
static void make_vcrc_tables(void)
{
	for (unsigned int byte = 0; byte < 256; byte++) {
		uint16_t crc = byte;

		for (unsigned int slice = 0; slice < SLICES; slice++) {
			for (unsigned int bit = 0; bit < 8; bit++)
				crc = crc >> 1 ^ (crc & 1 ? VCRC_POLYNOMIAL : 0);
			vcrc_tables[slice][byte] = crc;
		}
	}
}

/* What the bytes of one half of a block add to its CRC. Most of a MAD is zeros, which add none. */
ML_INLINE uint16_t vcrc_part(const uint8_t block[SLICES], unsigned int first, unsigned int end)
{
	uint16_t sum = 0;

	if (!ml_load(block + end - HALF, 8) && !ml_load(block + end - 8, 8))
		return 0;
#pragma GCC unroll 16
	for (unsigned int i = first; i < end; i++)
		sum ^= vcrc_tables[SLICES - 1 - i][block[i]];
	return sum;
}

uint16_t ml_vcrc(struct ml_span packet)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	const uint8_t *next = packet.data;
	size_t left = packet.size;
	uint16_t crc = 0xffff;

	pthread_once(&once, make_vcrc_tables);
	for (; left >= SLICES; left -= SLICES, next += SLICES) {
		uint16_t rest = vcrc_part(next, 2, HALF) ^ vcrc_part(next, HALF, SLICES);

		crc = rest ^ vcrc_tables[SLICES - 1][next[0] ^ (crc & 0xff)] ^
		      vcrc_tables[SLICES - 2][next[1] ^ crc >> 8];
	}
	for (; left; left--, next++)
		crc = crc >> 8 ^ vcrc_tables[0][*next ^ (crc & 0xff)];
	return crc ^ 0xffff;
}

/* The ICRC reads as ones the fields that may change on the way. */
ML_INLINE void mask(struct ml_span header, struct ml_bits field)
{
	ml_set(header, field, UINT64_MAX);
}

/* Each of these returns what follows the headers that it masks. */
static struct ml_span mask_grh(struct ml_span grh)
{
	mask(grh, GRH_TClass);
	mask(grh, GRH_FlowLabel);
	mask(grh, GRH_HopLmt);
	return ml_from(grh, SIZEOF_GRH);
}

static struct ml_span mask_ip_and_udp(struct ml_span ip)
{
	struct ml_span udp;

	if (ml_get(ip, IPv4_Version) == 4) {
		mask(ip, IPv4_TOS);
		mask(ip, IPv4_TTL);
		mask(ip, IPv4_Checksum);
		udp = ml_from(ip, ml_get(ip, IPv4_HeaderLength) * 4);
	} else {
		udp = mask_grh(ip); /* a GRH is an IPv6 header */
	}
	mask(udp, UDP_Checksum);
	return ml_from(udp, SIZEOF_UDP);
}

uint32_t ml_icrc(enum ml_framing framing, struct ml_span packet)
{
	size_t stand_in = framing == ML_FRAMING_IB ? 0 : SIZEOF_LRH;
	uint8_t copy[COPIED_SIZE];
	struct ml_span headers = ml_slice(ML_SPAN(copy), 0, stand_in + packet.size);
	struct ml_span rest = ml_from(packet, headers.size - stand_in);
	struct ml_span bth = ml_from(headers, SIZEOF_LRH);
	uint32_t crc;

	ml_copy(ml_from(headers, stand_in), packet);
	if (framing == ML_FRAMING_IB && ml_get(packet, LRH_LNH) != LNH_GRH) {
		mask(headers, LRH_VL);
	} else {
		memset(copy, 0xff, SIZEOF_LRH);
		bth = framing == ML_FRAMING_ROCE_V2 ? mask_ip_and_udp(bth) : mask_grh(bth);
	}
	mask(bth, BTH_FECN);
	mask(bth, BTH_BECN);
	mask(bth, BTH_Variant);
	crc = libdeflate_crc32(0, headers.data, headers.size);
	return rest.size ? libdeflate_crc32(crc, rest.data, rest.size) : crc;
}

/* A CRC is sent with its lowest byte first. */
ML_INLINE uint32_t stored(struct ml_span trailer, size_t size)
{
	uint32_t crc = 0;

	for (size_t i = 0; i < size && i < trailer.size; i++)
		crc |= (uint32_t)trailer.data[i] << 8 * i;
	return crc;
}

uint32_t ml_icrc_stored(struct ml_span trailer)
{
	return stored(trailer, ML_ICRC_SIZE);
}

uint16_t ml_vcrc_stored(struct ml_span trailer)
{
	return stored(trailer, ML_VCRC_SIZE);
}

void ml_packet_seal(enum ml_framing framing, struct ml_span packet)
{
	size_t trailer = ML_ICRC_SIZE + (framing == ML_FRAMING_IB ? ML_VCRC_SIZE : 0), end;
	uint32_t icrc;
	uint16_t vcrc;

	if (packet.size < trailer)
		return;
	end = packet.size - trailer;
	icrc = htole32(ml_icrc(framing, ml_slice(packet, 0, end)));
	ml_copy(ml_from(packet, end), ml_span(&icrc, sizeof(icrc)));
	if (framing != ML_FRAMING_IB)
		return;
	end += ML_ICRC_SIZE;
	vcrc = htole16(ml_vcrc(ml_slice(packet, 0, end)));
	ml_copy(ml_from(packet, end), ml_span(&vcrc, sizeof(vcrc)));
}
