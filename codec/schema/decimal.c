// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/decimal.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

/* So that a scaled field of 32 bits, times its factor, fits 63 bits. */
#define MAX_FACTOR 999999999
#define MAX_PLACES 9

/* @digits / 10 ^ @places */
struct decimal {
	uint64_t digits;
	unsigned int places;
	bool negative;
};

static uint64_t power_of_ten(unsigned int exponent)
{
	uint64_t power = 1;

	while (exponent--)
		power *= 10;
	return power;
}

static struct decimal decimal_of(const struct ml_field *field, uint64_t raw)
{
	bool negative = raw & ml_sign_bit(field);
	uint64_t steps = negative ? -(uint64_t)ml_signed(field, raw) : raw;

	return (struct decimal){ steps * (field->scale.factor ?: 1), field->scale.places,
				 negative };
}

double ml_decimal_value(const struct ml_field *field, uint64_t raw)
{
	struct decimal number = decimal_of(field, raw);
	double size = (double)number.digits / (double)power_of_ten(number.places);

	return number.negative ? -size : size;
}

const char *ml_decimal_text(char text[ML_DECIMAL_MAX], const struct ml_field *field, uint64_t raw)
{
	struct decimal number = decimal_of(field, raw);
	uint64_t one;
	int length;

	for (; number.places && number.digits % 10 == 0; number.places--)
		number.digits /= 10;
	one = power_of_ten(number.places);
	length = snprintf(text, ML_DECIMAL_MAX, "%s%" PRIu64, number.negative ? "-" : "",
			  number.digits / one);
	if (number.places)
		snprintf(text + length, ML_DECIMAL_MAX - length, ".%0*" PRIu64,
			 (int)MIN(number.places, MAX_PLACES), number.digits % one);
	return text;
}

static bool append_digit(uint64_t *digits, unsigned int digit)
{
	return !__builtin_mul_overflow(*digits, 10, digits) &&
	       !__builtin_add_overflow(*digits, digit, digits);
}

/* Zeros at the end of the fraction are left out. */
static bool read_decimal(const char *text, struct decimal *number)
{
	bool in_fraction = false, has_digit = false;

	*number = (struct decimal){ .negative = *text == '-' };
	if (*text == '-' || *text == '+')
		text++;
	for (; *text; text++) {
		if (*text == '.' && !in_fraction) {
			in_fraction = true;
			continue;
		}
		has_digit = true;
		if (in_fraction && !text[strspn(text, "0")])
			break;
		if (!isdigit((unsigned char)*text) || !append_digit(&number->digits, *text - '0'))
			return false;
		number->places += in_fraction;
	}
	return has_digit;
}

static bool to_raw(const struct ml_field *field, struct decimal number, uint64_t *raw)
{
	uint64_t factor = field->scale.factor ?: 1, sign_bit = ml_sign_bit(field), steps;

	for (; number.places < field->scale.places; number.places++) {
		if (!append_digit(&number.digits, 0))
			return false;
	}
	if (number.places > field->scale.places || number.digits % factor)
		return false;
	steps = number.digits / factor;
	*raw = (number.negative ? -steps : steps) & ml_max(field->bits);
	return steps <= (number.negative ? sign_bit : ml_max(field->bits) - sign_bit);
}

int ml_decimal_parse(const struct ml_field *field, const char *text, uint64_t *raw,
		     struct ml_error *error)
{
	const struct ml_field unsigned_step = { .scale = field->scale };
	char least[ML_DECIMAL_MAX], greatest[ML_DECIMAL_MAX], step[ML_DECIMAL_MAX];
	struct decimal number;

	if (read_decimal(text, &number) && to_raw(field, number, raw))
		return 0;
	return ml_fail(error, "%s takes a number from %s to %s in steps of %s, not '%s'",
		       field->name, ml_decimal_text(least, field, ml_rank(field, 0)),
		       ml_decimal_text(greatest, field, ml_rank(field, ml_max(field->bits))),
		       ml_decimal_text(step, &unsigned_step, 1), text);
}

bool ml_scale_parse(const char *text, struct ml_scale *scale)
{
	struct decimal number;

	if (!read_decimal(text, &number) || number.negative || !number.digits ||
	    number.digits > MAX_FACTOR || number.places > MAX_PLACES)
		return false;
	*scale = (struct ml_scale){ number.digits, number.places };
	return true;
}
