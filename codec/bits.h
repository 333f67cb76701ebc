/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The one way to touch wire bytes: bounds-checked big-endian access at any bit offset. */
#ifndef MADLAB_CODEC_BITS_H
#define MADLAB_CODEC_BITS_H

#include <endian.h>

#include "base/span.h"

/* Where a field lies. Bit 0 is the top bit of byte 0. */
struct ml_bits {
	uint32_t at;
	uint16_t width;	 /* of one element */
	uint16_t count;	 /* elements; 0 if the field is not an array */
	uint16_t stride; /* bits from one element to the next */
};

ML_INLINE bool ml_same_bits(struct ml_bits a, struct ml_bits b)
{
	return a.at == b.at && a.width == b.width;
}

/* An index past the end gives a position that fits no span. */
ML_INLINE struct ml_bits ml_element(struct ml_bits array, size_t index)
{
	uint32_t at = index < array.count ? array.at + (uint32_t)index * array.stride : UINT32_MAX;

	return (struct ml_bits){ .at = at, .width = array.width };
}

/* For loops that treat a field which is not an array as an array of one. */
ML_INLINE size_t ml_item_count(struct ml_bits field)
{
	return field.count ? field.count : 1;
}

ML_INLINE struct ml_bits ml_item(struct ml_bits field, size_t index)
{
	return field.count ? ml_element(field, index) : field;
}

/* The position of @inner, a field of the struct that lies at @outer. */
ML_INLINE struct ml_bits ml_within(struct ml_bits outer, struct ml_bits inner)
{
	inner.at = outer.at == UINT32_MAX ? UINT32_MAX : outer.at + inner.at;
	return inner;
}

/* Bits from the start of a field to its end, all elements included. */
ML_INLINE size_t ml_extent(struct ml_bits field)
{
	return (field.count ? (size_t)(field.count - 1) * field.stride : 0) + field.width;
}

/* Whether the field, or an array's first element, lies inside @span. */
ML_INLINE bool ml_fits(struct ml_span span, struct ml_bits field)
{
	return (uint64_t)field.at + field.width <= (uint64_t)span.size * 8;
}

/* The bytes of a byte-aligned string, GID, struct or whole array, cut to what @span holds. */
ML_INLINE struct ml_span ml_bytes(struct ml_span span, struct ml_bits field)
{
	return ml_slice(span, field.at / 8, ml_extent(field) / 8);
}

ML_INLINE uint64_t ml_max(struct ml_bits field)
{
	return field.width >= 64 ? UINT64_MAX : (UINT64_C(1) << field.width) - 1;
}

/* Loads 1 to 8 bytes. Whole-word cases keep the stores of ml_store() forwardable. */
ML_INLINE uint64_t ml_load(const uint8_t *bytes, unsigned int size)
{
	uint64_t value = 0;
	uint32_t word;
	uint16_t half;

	switch (size) {
	case 8:
		memcpy(&value, bytes, sizeof(value));
		return be64toh(value);
	case 4:
		memcpy(&word, bytes, sizeof(word));
		return be32toh(word);
	case 2:
		memcpy(&half, bytes, sizeof(half));
		return be16toh(half);
	default:
		for (unsigned int i = 0; i < size; i++)
			value = value << 8 | bytes[i];
		return value;
	}
}

ML_INLINE void ml_store(uint8_t *bytes, unsigned int size, uint64_t value)
{
	uint64_t quad = htobe64(value);
	uint32_t word = htobe32((uint32_t)value);
	uint16_t half = htobe16((uint16_t)value);

	switch (size) {
	case 8:
		memcpy(bytes, &quad, sizeof(quad));
		break;
	case 4:
		memcpy(bytes, &word, sizeof(word));
		break;
	case 2:
		memcpy(bytes, &half, sizeof(half));
		break;
	default:
		for (unsigned int i = size; i-- > 0; value >>= 8)
			bytes[i] = (uint8_t)value;
	}
}

ML_INLINE bool ml_is_number_in(struct ml_span span, struct ml_bits field)
{
	return field.width >= 1 && field.width <= 64 && ml_fits(span, field);
}

/* Reads a field of 1 to 64 bits. One that does not fit reads as 0; ml_fits() tells which. */
ML_INLINE uint64_t ml_get(struct ml_span span, struct ml_bits field)
{
	unsigned int end = field.at % 8 + field.width, size = (end + 7) / 8, tail = size * 8 - end;
	const uint8_t *bytes;

	if (!ml_is_number_in(span, field))
		return 0;
	bytes = span.data + field.at / 8;
	if (size > 8)
		return (ml_load(bytes, 8) << (8 - tail) | bytes[8] >> tail) & ml_max(field);
	return ml_load(bytes, size) >> tail & ml_max(field);
}

/* Writes the low bits of @value and no others. False, with nothing written, if it does not fit. */
ML_INLINE bool ml_set(struct ml_span span, struct ml_bits field, uint64_t value)
{
	unsigned int end = field.at % 8 + field.width, size = (end + 7) / 8, tail = size * 8 - end;
	uint64_t mask = ml_max(field);
	uint8_t *bytes;

	if (!ml_is_number_in(span, field))
		return false;
	bytes = span.data + field.at / 8;
	value &= mask;
	if (size > 8) {
		bytes[8] = (uint8_t)((bytes[8] & ((1U << tail) - 1)) | value << tail);
		value >>= 8 - tail;
		mask >>= 8 - tail;
		size = 8;
		tail = 0;
	}
	ml_store(bytes, size, (ml_load(bytes, size) & ~(mask << tail)) | value << tail);
	return true;
}

/* Sets or clears the bits of @mask in a flags field. */
ML_INLINE void ml_set_flags(struct ml_span span, struct ml_bits field, uint64_t mask, bool on)
{
	uint64_t old = ml_get(span, field);

	ml_set(span, field, on ? old | mask : old & ~mask);
}

#endif
