/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Cuts a filter into words, quoted strings and signs. */
#ifndef MADLAB_DISSECT_FILTER_LEXER_H
#define MADLAB_DISSECT_FILTER_LEXER_H

#include "base/error.h"
#include "codec/bits.h"

enum token_kind {
	TOKEN_END,
	TOKEN_WORD,
	TOKEN_STRING,
	TOKEN_SIGN,
	TOKEN_BAD, /* its text says why */
};

/* Start with { .text = filter, .rest = filter } and advance once. */
struct lexer {
	const char *text, *rest;
	enum token_kind kind;
	size_t column;	 /* where the token starts, from 1 */
	size_t length;	 /* of the token, which in a string may hold zero bytes */
	char token[512]; /* a string has lost its quotes */
};

void lexer_advance(struct lexer *lexer);

/* Advances past the token if it is @sign or, in any letter case, @word. Either may be NULL. */
bool lexer_accept(struct lexer *lexer, const char *sign, const char *word);

/* Fails with "expected @what", and what is there instead. */
int lexer_expected(const struct lexer *lexer, const char *what, struct ml_error *error);

#endif
