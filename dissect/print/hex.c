// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* -x: the bytes of a packet, in tshark's form. */
#include "dissect/print/internal.h"
#include "dissect/words/keys.h"

#define HEX_ROW 16
#define OFFSET_BITS 16
#define BYTE_WIDTH ((size_t)3)
#define TEXT_COLUMN (HEX_ROW * BYTE_WIDTH + 2)

static char *put_offset(char *p, size_t at)
{
	char text[PUT_SLACK];
	const char *digits = text + strlen("0x");
	const char *end = put_hex(text, at, at >> OFFSET_BITS ? 0 : OFFSET_BITS);

	return PUT(put(p, digits, end - digits), "  ");
}

static char *put_row(char *p, const struct packet_layers *packet, const struct keys_mask *keys,
		     size_t at)
{
	struct ml_span row = ml_slice(packet->wire, at, HEX_ROW);
	char *digits = put_offset(p, at), *text = digits + TEXT_COLUMN;

	memset(digits, ' ', TEXT_COLUMN);
	for (size_t i = 0; i < row.size; i++) {
		uint8_t byte = row.data[i];

		put_hex_byte(digits + BYTE_WIDTH * i, byte);
		text[i] = (char)(byte >= ' ' && byte <= '~' ? byte : '.');
	}
	for (size_t i = 0; keys->any && i < row.size; i++) {
		if (keys_hide(keys, packet, at + i)) {
			PUT(digits + BYTE_WIDTH * i, "**");
			text[i] = '*';
		}
	}
	return PUT(text + row.size, "\n");
}

char *print_hex(struct printer *printer, char *p, const struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;
	struct keys_mask keys = { 0 };

	if (!printer->options.show_keys)
		keys_find(&keys, packet);
	if (printer->options.output == OUTPUT_SUMMARY)
		*p++ = '\n';
	for (size_t at = 0; at < packet->wire.size; at += HEX_ROW)
		p = put_row(print_room(printer, p), packet, &keys, at);
	return PUT(p, "\n");
}
