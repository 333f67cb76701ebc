/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Cuts a filter into words, quoted strings and signs. */
#ifndef MADLAB_DISSECT_FILTER_LEXER_H
#define MADLAB_DISSECT_FILTER_LEXER_H

#include "codec/bits.h"
#include "codec/error.h"

enum ml_token_kind {
	ML_TOKEN_END,
	ML_TOKEN_WORD,
	ML_TOKEN_STRING,
	ML_TOKEN_SIGN,
	ML_TOKEN_BAD, /* its text says why */
};

/* Start with { .text = filter, .rest = filter } and advance once. */
struct ml_lexer {
	const char *text, *rest;
	enum ml_token_kind kind;
	size_t column;	 /* where the token starts, from 1 */
	char token[512]; /* a string has lost its quotes */
};

void ml_lexer_advance(struct ml_lexer *lexer);

/* Advances past the token if it is @sign or, in any letter case, @word. Either may be NULL. */
bool ml_lexer_accept(struct ml_lexer *lexer, const char *sign, const char *word);

/* Fails with "expected @what", and what is there instead. */
int ml_lexer_expected(const struct ml_lexer *lexer, const char *what, struct ml_error *error);

#endif
