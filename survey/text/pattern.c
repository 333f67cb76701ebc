// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A newline may fall anywhere in a pattern, and letters match in either case.
 *
 *	space	any blanks, or none		D	a decimal number
 *	{a|b}	a or else b			X	a hex number
 *	{a|}	a, if it is there		L	a letter or a question mark
 *	$	a line's end or the next record	N	a name, which has no quotes
 *	~	the end of a word		T	a description, as short as will do
 */
#include "survey/text/pattern.h"

#include "survey/text/cursor.h"

/* These bound the work of a match that fails. */
#define MAX_NUMBER_BYTES 48
#define MAX_TEXT_BYTES 320

#define PORT "[D]{[ext D]|}{ (X)|}"
#define OPTIONS "{ L=D{ L=D{ L=D{ L=D|}|}|}|}"
#define SPEED "LLL{10|}"
#define LINK PORT " \"N\"" PORT OPTIONS
#define PEER "# {lid D lmc D |}\"T\" lid D"
#define NODE "{switch|ca|hca|rt|router} D \""
#define PORT0 "{enhanced|base} port 0 lid D lmc D"
#define SETTING "{vendid|devid|{sysimg|switch|ca|rt}guid}="
#define LIST_END "{sw|ca|rt} D D 0xX"
#define LIST_RATE "{Dx|??} " SPEED
#define ORIGIN "# initiated from node X port~"

static const struct form {
	const char *initials, *start, *whole;
} forms[] = {
	{ "[", PORT " \"", LINK "{ " PEER " {Dx|??}" SPEED OPTIONS "~| " PEER "$|$}" },
	{ "vdscr", SETTING, SETTING "0xX{(X)|}{$| #~}" },
	{ "schr", NODE, NODE "N\"{ # T " PORT0 "~| # \"T\"{ (scp)|}$|$}" },
	{ "scr", LIST_END, LIST_END " " LIST_RATE "{ - " LIST_END "{ ( 'T' - 'T' )~|$}| 'T'$|$}" },
};

static char *match(const char *pattern, char *at);

static bool is_space(char byte)
{
	return byte == ' ' || byte == '\t' || byte == '\n';
}

static void mark_breaks(char *at, const char *end, char mark)
{
	for (; at < end; at++) {
		if (*at == '\n')
			*at = mark;
	}
}

/* A look at the start of a record leaves the text as it is. */
static bool is_whole(const char *pattern)
{
	return strpbrk(pattern, "$~");
}

/* Past the '|' or '}' that ends the alternative that @pattern is in. */
static const char *skip_alternative(const char *pattern)
{
	for (int depth = 0; depth || (*pattern != '|' && *pattern != '}'); pattern++) {
		if (*pattern == '{')
			depth++;
		else if (*pattern == '}')
			depth--;
	}
	return pattern + 1;
}

static char *match_alternatives(const char *pattern, char *at)
{
	char *end = match(pattern, at);

	while (!end) {
		pattern = skip_alternative(pattern);
		if (pattern[-1] == '}')
			break;
		end = match(pattern, at);
	}
	return end;
}

static char *match_blanks(const char *rest, char *at)
{
	char *word = at, *end;

	while (is_space(*word))
		word++;
	end = match(rest, word);
	if (end && is_whole(rest))
		mark_breaks(at, word, BREAK_BETWEEN_WORDS);
	return end;
}

static bool is_digit(char byte, int base)
{
	return ml_hex_digit(byte) >= 0 && ml_hex_digit(byte) < base;
}

/* A number goes on in the next line if the rest of the pattern allows that. */
static char *match_number(const char *rest, char *at, int base, int room)
{
	char *end = NULL;

	if (!is_digit(*at, base))
		return NULL;
	for (; is_digit(*at, base); at++) {
		if (--room < 0)
			return NULL;
	}
	if (*at == '\n' && (base == 10 || !starts_record(at + 1)))
		end = match_number(rest, at + 1, base, room - 1);
	return end ? end : match(rest, at);
}

static char *match_text(const char *rest, char *start, bool is_name)
{
	for (char *at = start; at - start < MAX_TEXT_BYTES; at++) {
		char *end = NULL;

		if (*at == *rest || (*rest == ' ' && is_space(*at)))
			end = match(rest, at);
		if (end) {
			mark_breaks(start, at, BREAK_IN_DESCRIPTION);
			return end;
		}
		if (!*at || (is_name && *at == '"'))
			break;
		/* A record that was cut short must not swallow the next. */
		if (is_space(*at) && starts_record(at + 1))
			break;
	}
	return NULL;
}

static bool ends_record(char *at)
{
	if (*at && !is_space(*at))
		return false;
	/* Filling a quoted paragraph leaves its marks between the records. */
	at += strspn(at, " \t>");
	return !*at || *at == '\n' || starts_record(at);
}

static bool matches_byte(char wanted, char byte)
{
	byte = (char)lower_case(byte);
	if (wanted == 'L')
		return byte == '?' || (byte >= 'a' && byte <= 'z');
	return byte == wanted;
}

static char *match(const char *pattern, char *at)
{
	while (*pattern) {
		char wanted = *pattern++;

		switch (wanted) {
		case '{':
			return match_alternatives(pattern, at);
		case '|':
			while (pattern[-1] != '}')
				pattern = skip_alternative(pattern);
			break;
		case '}':
			break;
		case ' ':
			return match_blanks(pattern, at);
		case 'D':
		case 'X':
			if (*at == '\n')
				at++;
			return match_number(pattern, at, wanted == 'D' ? 10 : 16, MAX_NUMBER_BYTES);
		case 'N':
		case 'T':
			return match_text(pattern, at, wanted == 'N');
		case '~':
			return is_space(*at) ? at : NULL;
		case '$':
			return ends_record(at) ? at : NULL;
		default:
			if (*at == '\n')
				at++;
			if (!matches_byte(wanted, *at))
				return NULL;
			at++;
		}
	}
	return at;
}

static bool may_start(const struct form *form, const char *at)
{
	return *at && strchr(form->initials, lower_case(*at));
}

bool starts_record(char *at)
{
	for (const struct form *form = forms; form < forms + ML_COUNT(forms); form++) {
		if (may_start(form, at) && match(form->start, at))
			return true;
	}
	return false;
}

char *match_record(char *at)
{
	char *end = NULL;

	for (const struct form *form = forms; !end && form < forms + ML_COUNT(forms); form++) {
		if (may_start(form, at))
			end = match(form->whole, at);
	}
	return end;
}

char *match_origin(char *at)
{
	return match(ORIGIN, at);
}
