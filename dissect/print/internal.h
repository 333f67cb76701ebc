/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the forms of output share. Like put(), their functions take and return a position. */
#ifndef MADLAB_DISSECT_PRINT_INTERNAL_H
#define MADLAB_DISSECT_PRINT_INTERNAL_H

#include "dissect/filter/column.h"
#include "dissect/print/printer.h"
#include "dissect/words/keys.h"

#define PRINT_BUFFER (128 * 1024)

/* Room past the buffer for any one field, escaped, or for a summary line. */
#define PRINT_MARGIN (64 * 1024)

#define LONGEST_RUN 4096
#define MEMO_BITS 11

/* Text that was made before. Most fields have few values, so few are ever formatted twice. */
struct print_memo {
	const void *owner;
	uint64_t key;
	size_t length;
	char text[552];
};

#define IMAGE_MEMO_BITS 8

/* The same for whole headers and attributes, most of which come again and again. */
struct image_memo {
	const struct ml_layout *layout;
	unsigned int variant;
	size_t length;
	uint8_t image[ML_MAD_SIZE];
	uint8_t reserved[ML_MAD_SIZE]; /* for JSON: the bits that the text leaves out */
	char text[LONGEST_RUN];
};

enum time_base {
	TIME_RELATIVE,
	TIME_EPOCH,
	TIME_DELTA,
	TIME_DELTA_SHOWN,
	TIME_CALENDAR,
};

struct time_form {
	const char *name;
	const char *format; /* for strftime() */
	enum time_base base;
	bool is_utc;
};

struct printer {
	struct print_options options;
	FILE *stream;
	struct ml_arena arena;
	struct column *columns;
	struct field_style style;
	bool *is_expanded; /* by a layout's index; NULL if a tree shows the fields of all */
	bool has_printed;
	uint64_t last_unix_ns; /* of the last packet printed */
	char *end;	       /* of what waits in @buffer */
	char buffer[PRINT_BUFFER + PRINT_MARGIN];
	uint8_t copy[RECORD_MAX]; /* of the packet, for JSON */
	struct print_memo memos[1 << MEMO_BITS];
	struct image_memo image_memos[1 << IMAGE_MEMO_BITS];
	uint64_t drains, memo_clashes;
};

char *print_drain(struct printer *printer, const char *p);

/* Call this before each field: it makes sure of PRINT_MARGIN bytes. */
ML_INLINE char *print_room(struct printer *printer, char *p)
{
	return p > printer->buffer + PRINT_BUFFER ? print_drain(printer, p) : p;
}

/* Call this before several fields that are to be remembered as one, which no drain may part. */
ML_INLINE char *print_start_of_run(struct printer *printer, char *p)
{
	return p > printer->buffer + PRINT_BUFFER - LONGEST_RUN ? print_drain(printer, p) : p;
}

/* Text may be in this slot or in the other of its pair, so two that are in steady use both stay. */
ML_INLINE size_t memo_slot(const void *owner, uint64_t key)
{
	return ml_hash_slot((uintptr_t)owner + (key ^ key >> 32) * 0x10001, MEMO_BITS);
}

/* Writes what @owner has for @key, or returns NULL if that is not known. */
ML_INLINE char *memo_recall(struct printer *printer, char *p, const void *owner, uint64_t key)
{
	size_t slot = memo_slot(owner, key);
	const struct print_memo *memo = &printer->memos[slot];

	if (memo->owner != owner || memo->key != key) {
		memo = &printer->memos[slot ^ 1];
		if (memo->owner != owner || memo->key != key)
			return NULL;
	}
	return put_padded(p, memo->text, memo->length);
}

/* Keeps the text from @start to @end, which it returns. */
char *memo_remember(struct printer *printer, const void *owner, uint64_t key, const char *start,
		    char *end);

/* The MAD header's fields before the transaction ID take few values, and are remembered as one. */
#define MAD_START ((struct ml_bits){ .width = MAD_TransactionID.at })

ML_INLINE struct ml_layout print_mad_half(bool is_start)
{
	size_t count = FIELD_MAD_TransactionID - LAYOUT_MAD->fields;

	return (struct ml_layout){ .fields = LAYOUT_MAD->fields + (is_start ? 0 : count),
				   .field_count =
					   is_start ? count : LAYOUT_MAD->field_count - count };
}

/* The checksum of a RoCE packet gives away part of a key in it. */
ML_INLINE bool print_masks_checksum(const struct printer *printer,
				    const struct packet_layers *packet,
				    const struct packet_layer *layer)
{
	return layer->layout == LAYOUT_UDP && !printer->options.show_keys &&
	       ml_get(layer->bytes, UDP_Checksum) && keys_are_in(packet, packet->mad, 0);
}

ML_INLINE struct ml_layout print_udp_before_checksum(void)
{
	return (struct ml_layout){ .fields = LAYOUT_UDP->fields,
				   .field_count = FIELD_UDP_Checksum - LAYOUT_UDP->fields };
}

/* Prints the fields of @image, and zeroes their bits in @left, a copy of it that may be empty. */
typedef char *fields_printer(struct printer *printer, char *p, const struct ml_layout *layout,
			     struct ml_span image, struct ml_span left, unsigned int variant);

/* As @print, which must be the same each time and depend on nothing but its arguments. */
char *print_memoized(struct printer *printer, char *p, const struct ml_layout *layout,
		     struct ml_span image, struct ml_span left, unsigned int variant,
		     fields_printer *print);

ML_INLINE bool key_is_masked(const struct printer *printer, const struct ml_field *field,
			     uint64_t value)
{
	return field->type == ML_KEY && value && !printer->options.show_keys;
}

ML_INLINE int64_t print_since_last(const struct printer *printer, uint64_t unix_ns)
{
	return printer->has_printed ? (int64_t)(unix_ns - printer->last_unix_ns) : 0;
}

/* For a time form of TIME_CALENDAR. */
char *print_calendar(struct printer *printer, char *p, uint64_t unix_ns, unsigned int decimals);
char *print_other_time(struct printer *printer, char *p, const struct dissection *dissection,
		       unsigned int width, unsigned int decimals);

/* The packet's time in the form that was chosen. The numbers are as for put_seconds(). */
ML_INLINE char *print_time(struct printer *printer, char *p, const struct dissection *dissection,
			   unsigned int width, unsigned int decimals)
{
	if (printer->options.time)
		return print_other_time(printer, p, dissection, width, decimals);
	return put_seconds(p, dissection->relative_ns, width, decimals);
}

/* Parameters of ANSI's Select Graphic Rendition. */
#define STYLE_PLAIN "0"
#define STYLE_BOLD "1"
#define STYLE_DIM "2"
#define STYLE_RED "31"
#define STYLE_GREEN "32"
#define STYLE_YELLOW "33"
#define STYLE_CYAN "36"

#define STYLE(printer, p, style) ((printer)->options.colour ? PUT(p, "\033[" style "m") : (p))

char *print_summary(struct printer *printer, char *p, const struct dissection *dissection);
char *print_details(struct printer *printer, char *p, const struct dissection *dissection);
char *print_tree(struct printer *printer, char *p, const struct dissection *dissection);
char *print_tree_image(struct printer *printer, char *p, const struct ml_layout *layout,
		       struct ml_span image, unsigned int variant, uint32_t modifier);
char *print_hex(struct printer *printer, char *p, const struct dissection *dissection);
char *print_json(struct printer *printer, char *p, const struct dissection *dissection);
char *print_json_image(struct printer *printer, char *p, const struct ml_layout *layout,
		       struct ml_span image, unsigned int variant);
char *print_columns(struct printer *printer, char *p, const struct dissection *dissection);

#endif
