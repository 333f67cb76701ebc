/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Fields with a sign or a scale. A @raw value is the field's bits, as ml_get() gives them. */
#ifndef MADLAB_CODEC_DECIMAL_H
#define MADLAB_CODEC_DECIMAL_H

#include "codec/schema.h"

#define ML_DECIMAL_MAX 32

/* Whether the number that the field stands for may differ from its raw value. */
static inline bool ml_is_decimal(const struct ml_field *field)
{
	return field->type == ML_INT || field->scale.factor;
}

/* 0 if the field has no sign. */
static inline uint64_t ml_sign_bit(const struct ml_field *field)
{
	return field->type == ML_INT ? UINT64_C(1) << (field->bits.width - 1) : 0;
}

/* Raw values in the order of the numbers that they stand for. It is its own inverse. */
static inline uint64_t ml_rank(const struct ml_field *field, uint64_t raw)
{
	return raw ^ ml_sign_bit(field);
}

/* With the sign extended, and not scaled. */
static inline int64_t ml_signed(const struct ml_field *field, uint64_t raw)
{
	return (int64_t)(ml_rank(field, raw) - ml_sign_bit(field));
}

/* The number that @raw stands for. */
double ml_decimal_value(const struct ml_field *field, uint64_t raw);

/* The same, exactly and with no trailing zeros: "-12.5". Returns @text. */
const char *ml_decimal_text(char text[ML_DECIMAL_MAX], const struct ml_field *field, uint64_t raw);

/* Reads that text back. It must be a number that the field can hold exactly. */
int ml_decimal_parse(const struct ml_field *field, const char *text, uint64_t *raw,
		     struct ml_error *error);

/* Reads a schema's scale, such as "0.125". */
bool ml_scale_parse(const char *text, struct ml_scale *scale);

#endif
