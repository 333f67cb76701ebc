// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* -x: the bytes of a packet, in tshark's form. */
#include "dissect/print/internal.h"
#include "dissect/words/keys.h"

#define HEX_ROW 16
#define OFFSET_BITS 16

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
	char text[HEX_ROW];

	p = put_offset(p, at);
	for (size_t i = 0; i < HEX_ROW; i++) {
		if (i >= row.size) {
			p = PUT(p, "   ");
		} else if (keys_hide(keys, packet, at + i)) {
			p = PUT(p, "** ");
			text[i] = '*';
		} else {
			p = PUT(put_hex_bytes(p, ml_slice(row, i, 1)), " ");
			text[i] = (char)(row.data[i] >= ' ' && row.data[i] <= '~' ? row.data[i]
										  : '.');
		}
	}
	return PUT(put(PUT(p, "  "), text, row.size), "\n");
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
