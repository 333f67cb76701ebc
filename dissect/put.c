// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/put.h"

#include <arpa/inet.h>
#include <sys/param.h>

#include "base/clock.h"
#include "codec/bits.h"

#define GROUP 4 /* digits that are looked up together */
#define GROUP_END 10000

/* clang-format off */
#define HEX_PAIRS(h) h "0" h "1" h "2" h "3" h "4" h "5" h "6" h "7" \
		     h "8" h "9" h "a" h "b" h "c" h "d" h "e" h "f"
const char put_hex_pairs[] =
	HEX_PAIRS("0") HEX_PAIRS("1") HEX_PAIRS("2") HEX_PAIRS("3")
	HEX_PAIRS("4") HEX_PAIRS("5") HEX_PAIRS("6") HEX_PAIRS("7")
	HEX_PAIRS("8") HEX_PAIRS("9") HEX_PAIRS("a") HEX_PAIRS("b")
	HEX_PAIRS("c") HEX_PAIRS("d") HEX_PAIRS("e") HEX_PAIRS("f");
/* clang-format on */

char *put_name(char *p, const char *name)
{
	return put(p, name, strnlen(name, PUT_LONGEST_NAME));
}

/* The last @count digits of a group. */
ML_INLINE char *put_group(char *p, unsigned int value, unsigned int count)
{
#define TEN_PAIRS(t) t "0" t "1" t "2" t "3" t "4" t "5" t "6" t "7" t "8" t "9"
	static const char pairs[] =
		TEN_PAIRS("0") TEN_PAIRS("1") TEN_PAIRS("2") TEN_PAIRS("3") TEN_PAIRS("4")
			TEN_PAIRS("5") TEN_PAIRS("6") TEN_PAIRS("7") TEN_PAIRS("8") TEN_PAIRS("9");
	uint16_t high, low;
	uint32_t text;

	memcpy(&high, &pairs[value / 100 * 2], sizeof(high));
	memcpy(&low, &pairs[value % 100 * 2], sizeof(low));
	/* The first digit is in the lowest byte, so a shift drops those that are not wanted. */
	text = le16toh(high) | (uint32_t)le16toh(low) << 16;
	text = htole32(text >> (8 * (GROUP - count)));
	memcpy(p, &text, sizeof(text));
	return p + count;
}

ML_INLINE unsigned int digits_in_group(unsigned int value)
{
	return 1 + (value >= 10) + (value >= 100) + (value >= 1000);
}

char *put_long_decimal(char *p, uint64_t value)
{
	if (value < GROUP_END)
		return put_group(p, value, digits_in_group(value));
	return put_group(put_decimal(p, value / GROUP_END), value % GROUP_END, GROUP);
}

inline char *put_aligned(char *p, uint64_t value, unsigned int width)
{
	uint64_t high = value / GROUP_END;
	unsigned int first, count, length;

	if (high >= GROUP_END)
		return put_long_decimal(p, value);
	first = high ?: value;
	count = digits_in_group(first);
	memset(p, ' ', 2 * GROUP);
	length = high ? count + GROUP : count;
	if (length < width)
		p += width - length;
	p = put_group(p, first, count);
	return high ? put_group(p, value % GROUP_END, GROUP) : p;
}

char *put_hex(char *p, uint64_t value, unsigned int bits)
{
	unsigned int count;

	if (!bits)
		bits = 64 - __builtin_clzll(value | 1);
	count = howmany(bits, 4);
	p = PUT(p, "0x");
	for (unsigned int end = count; end >= 2; end -= 2, value >>= 8)
		put_hex_byte(p + end - 2, (uint8_t)value);
	if (count % 2)
		*p = put_hex_pairs[2 * (value & 0xf) + 1];
	return p + count;
}

char *put_hex_bytes(char *p, struct ml_span bytes)
{
	for (size_t i = 0; i < bytes.size; i++)
		p = put_hex_byte(p, bytes.data[i]);
	return p;
}

ML_INLINE uint64_t put_sign(char **p, int64_t value)
{
	if (value >= 0)
		return value;
	*(*p)++ = '-';
	return -(uint64_t)value;
}

char *put_seconds(char *p, int64_t ns, unsigned int width, unsigned int decimals)
{
	const uint64_t magnitude = put_sign(&p, ns);
	uint32_t fraction = magnitude % ML_NS_PER_S;

	p = put_aligned(p, magnitude / ML_NS_PER_S, ns < 0 ? 0 : width);
	p = put_group(PUT(p, "."), fraction / 100000, GROUP);
	p = put_group(p, fraction % 100000 / 1000, 2);
	return decimals == 6 ? p : put_group(p, fraction % 1000, 3);
}

char *put_duration(char *p, int64_t ns)
{
	static const char units[][4] = { " us", " ms", " s" };
	uint64_t magnitude = put_sign(&p, ns), tenths = (magnitude + 50) / 100;
	size_t unit = 0;

	if (magnitude < 1000)
		return PUT(put_decimal(p, magnitude), " ns");
	for (; tenths >= 10000 && unit < ML_COUNT(units) - 1; unit++)
		tenths = (tenths + 500) / 1000;
	p = put_decimal(p, tenths / 10);
	*p++ = '.';
	*p++ = (char)('0' + tenths % 10);
	memcpy(p, units[unit], sizeof(units[unit]));
	return p + (units[unit][2] ? 3 : 2);
}

char *put_ipv4(char *p, uint32_t address)
{
	for (int shift = 24; shift >= 0; shift -= 8) {
		p = put_decimal(p, (uint8_t)(address >> shift));
		*p++ = '.';
	}
	return p - 1;
}

/* As inet_ntop(), whose sprintf() calls would cost more than the rest of a PathRecord. */
char *put_gid(char *p, const uint8_t *gid)
{
	struct in6_addr address;
	size_t gap = 0, gap_length = 0, run = 0;

	memcpy(&address, gid, sizeof(address));
	if (IN6_IS_ADDR_V4MAPPED(&address))
		return put_ipv4(PUT(p, "::ffff:"), ntohl(address.s6_addr32[3]));
	for (size_t i = 0; i < ML_COUNT(address.s6_addr16); i++) {
		run = address.s6_addr16[i] ? 0 : run + 1;
		if (run > MAX(gap_length, 1)) {
			gap_length = run;
			gap = i + 1 - run;
		}
	}
	for (size_t i = 0; i < ML_COUNT(address.s6_addr16); i++) {
		char hex[8], *end = put_hex(hex, ntohs(address.s6_addr16[i]), 0);

		if (gap_length && i == gap) {
			p = PUT(p, "::");
			i += gap_length - 1;
			continue;
		}
		if (i && i != gap + gap_length)
			*p++ = ':';
		memcpy(p, hex + 2, 4);
		p += end - hex - 2;
	}
	return p;
}

char *put_ip(char *p, const uint8_t *address)
{
	struct in6_addr ip;

	memcpy(&ip, address, sizeof(ip));
	if (IN6_IS_ADDR_V4MAPPED(&ip) || IN6_IS_ADDR_V4COMPAT(&ip))
		return put_ipv4(p, ntohl(ip.s6_addr32[3]));
	return put_gid(p, address);
}

char *put_text(char *p, struct ml_span text, enum ml_text_style style)
{
	return text_is_plain(text) ? put(p, text.data, text.size) : p + ml_escape(p, text, style);
}

bool text_is_plain(struct ml_span text)
{
	for (size_t i = 0; i < text.size; i++) {
		uint8_t byte = text.data[i];

		if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\' || byte == '&')
			return false;
	}
	return true;
}

struct ml_span bytes_up_to_zero(struct ml_span bytes)
{
	return ml_slice(bytes, 0, bytes.size ? strnlen((char *)bytes.data, bytes.size) : 0);
}

struct ml_span bytes_trim_zeros(struct ml_span bytes)
{
	while (bytes.size >= 8 && !ml_load(bytes.data + bytes.size - 8, 8))
		bytes.size -= 8;
	while (bytes.size && !bytes.data[bytes.size - 1])
		bytes.size--;
	return bytes;
}
