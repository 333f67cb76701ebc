// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/filter/lexer.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/quantity.h"

static void set_token(struct lexer *lexer, enum token_kind kind, const char *text, size_t length)
{
	if (length >= sizeof(lexer->token)) {
		kind = TOKEN_BAD;
		text = "a word or string that is too long";
		length = strlen(text);
	}
	lexer->kind = kind;
	lexer->length = length;
	memcpy(lexer->token, text, length);
	lexer->token[length] = '\0';
}

/* One | joins flags within a word; two dots make a range. */
static bool is_in_word(const char *c)
{
	if (*c == '|' || *c == '.')
		return c[1] != *c;
	return isalnum((unsigned char)*c) || (*c && strchr("_-+:/[]", *c));
}

enum string_kind {
	STRING_PLAIN,	/* a backslash starts \xNN, or makes the next character plain */
	STRING_PATTERN, /* it stays, as in \d, unless a quote or another backslash follows */
	STRING_RAW,	/* r"...": it always stays */
};

static char take_character(struct lexer *lexer, enum string_kind kind)
{
	const char *c = lexer->rest++;

	if (c[0] != '\\' || !c[1] || kind == STRING_RAW)
		return c[0];
	if (kind == STRING_PATTERN && !strchr("\\\"'", c[1]))
		return c[0];
	if (c[1] != 'x' || !isxdigit((unsigned char)c[2]) || !isxdigit((unsigned char)c[3]))
		return *lexer->rest++;
	lexer->rest = c + 4;
	return (char)(ml_hex_digit(c[2]) * 16 + ml_hex_digit(c[3]));
}

static void read_string(struct lexer *lexer, enum string_kind kind)
{
	static const char unclosed[] = "a string with no closing quote";
	char quote = *lexer->rest++, text[sizeof(lexer->token)];
	size_t length = 0;

	for (; *lexer->rest && *lexer->rest != quote; length++) {
		char c = take_character(lexer, kind);

		if (length < sizeof(text))
			text[length] = c;
	}
	if (!*lexer->rest) {
		set_token(lexer, TOKEN_BAD, unclosed, strlen(unclosed));
		return;
	}
	lexer->rest++;
	set_token(lexer, TOKEN_STRING, text, length);
}

static size_t sign_length(const char *text)
{
	static const char *const signs[] = {
		"===", "!==", "==", "!=", "<=", ">=", "&&", "||", ".."
	};
	size_t length = 1;

	for (size_t i = 0; i < ML_COUNT(signs); i++) {
		if (strncmp(text, signs[i], strlen(signs[i])) == 0)
			return strlen(signs[i]);
	}
	/* A message quotes the sign, so it must not be half a character. */
	while (!isascii(text[0]) && !isascii(text[length]))
		length++;
	return length;
}

static bool is_quote(char c)
{
	return c == '"' || c == '\'';
}

static bool pattern_is_next(const struct lexer *lexer)
{
	return strcasecmp(lexer->token, "matches") == 0 || strcmp(lexer->token, "~") == 0;
}

void lexer_advance(struct lexer *lexer)
{
	const char *start = lexer->rest += strspn(lexer->rest, " \t\r\n");
	size_t length = 0;

	lexer->column = start - lexer->text + 1;
	if (is_quote(*start)) {
		read_string(lexer, pattern_is_next(lexer) ? STRING_PATTERN : STRING_PLAIN);
		return;
	}
	if (tolower((unsigned char)*start) == 'r' && is_quote(start[1])) {
		lexer->rest++;
		read_string(lexer, STRING_RAW);
		return;
	}
	while (is_in_word(start + length))
		length++;
	if (length || !*start) {
		set_token(lexer, length ? TOKEN_WORD : TOKEN_END, start, length);
	} else {
		length = sign_length(start);
		set_token(lexer, TOKEN_SIGN, start, length);
	}
	lexer->rest += length;
}

bool lexer_accept(struct lexer *lexer, const char *sign, const char *word)
{
	const char *wanted = lexer->kind == TOKEN_SIGN ? sign : word;

	if ((lexer->kind != TOKEN_SIGN && lexer->kind != TOKEN_WORD) || !wanted ||
	    strcasecmp(lexer->token, wanted) != 0)
		return false;
	lexer_advance(lexer);
	return true;
}

int lexer_expected(const struct lexer *lexer, const char *what, struct ml_error *error)
{
	if (lexer->kind == TOKEN_END)
		return ml_fail(error, "expected %s, but the filter ends", what);
	if (lexer->kind == TOKEN_BAD)
		return ml_fail(error, "expected %s, not %s", what, lexer->token);
	return ml_fail(error, "expected %s, not '%s'%s", what, lexer->token,
		       strcmp(lexer->token, "=") == 0 ? "; did you mean '=='?" : "");
}
