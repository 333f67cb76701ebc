/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the forms of output share. Like ml_put(), their functions take and return a position. */
#ifndef MADLAB_DISSECT_PRINT_INTERNAL_H
#define MADLAB_DISSECT_PRINT_INTERNAL_H

#include "dissect/filter/column.h"
#include "dissect/print/printer.h"

#define ML_PRINT_BUFFER (128 * 1024)

/* Room past the buffer for any one field, escaped, or for a summary line. */
#define ML_PRINT_SPILL (64 * 1024)

#define ML_LONGEST_RUN 4096
#define ML_MEMO_BITS 11

/* Text that was made before. Most fields have few values, so few are ever formatted twice. */
struct ml_memo {
	const void *owner;
	uint64_t key;
	size_t length;
	char text[552];
};

#define ML_IMAGE_MEMO_BITS 8

/* The same for whole headers and attributes, most of which come again and again. */
struct ml_image_memo {
	const struct ml_layout *layout;
	unsigned int variant;
	size_t length;
	uint8_t image[ML_MAD_SIZE];
	uint8_t reserved[ML_MAD_SIZE]; /* for JSON: the bits that the text leaves out */
	char text[ML_LONGEST_RUN];
};

struct ml_printer {
	struct ml_print_options options;
	FILE *stream;
	struct ml_arena arena;
	struct ml_column *columns;
	char *end; /* of what waits in @buffer */
	char buffer[ML_PRINT_BUFFER + ML_PRINT_SPILL];
	uint8_t copy[ML_RECORD_MAX]; /* of the packet, for JSON */
	struct ml_memo memos[1 << ML_MEMO_BITS];
	struct ml_image_memo image_memos[1 << ML_IMAGE_MEMO_BITS];
	uint64_t drains;
};

char *ml_print_drain(struct ml_printer *printer, const char *p);

/* Call this before each field: it makes sure of ML_PRINT_SPILL bytes. */
ML_INLINE char *ml_print_room(struct ml_printer *printer, char *p)
{
	return p > printer->buffer + ML_PRINT_BUFFER ? ml_print_drain(printer, p) : p;
}

/* Call this before several fields that are to be remembered as one, which no drain may part. */
ML_INLINE char *ml_print_start_of_run(struct ml_printer *printer, char *p)
{
	return p > printer->buffer + ML_PRINT_BUFFER - ML_LONGEST_RUN ? ml_print_drain(printer, p)
								      : p;
}

ML_INLINE struct ml_memo *ml_memo_for(struct ml_printer *printer, const void *owner, uint64_t key)
{
	uint64_t hash = ((uintptr_t)owner + (key ^ key >> 32) * 0x10001) * 0x9e3779b97f4a7c15;

	return &printer->memos[hash >> (64 - ML_MEMO_BITS)];
}

/* Writes what @owner has for @key, or returns NULL if that is not known. */
ML_INLINE char *ml_recall(struct ml_printer *printer, char *p, const void *owner, uint64_t key)
{
	const struct ml_memo *memo = ml_memo_for(printer, owner, key);

	if (memo->owner != owner || memo->key != key)
		return NULL;
	return ml_put_padded(p, memo->text, memo->length);
}

/* Keeps the text from @start to @end, which it returns. */
char *ml_remember(struct ml_printer *printer, const void *owner, uint64_t key, const char *start,
		  char *end);

/* The MAD header's fields before the transaction ID take few values, and are remembered as one. */
#define ML_MAD_START ((struct ml_bits){ .width = MAD_TransactionID.at })

ML_INLINE struct ml_layout ml_mad_half(bool is_start)
{
	size_t count = FIELD_MAD_TransactionID - LAYOUT_MAD->fields;

	return (struct ml_layout){ .fields = LAYOUT_MAD->fields + (is_start ? 0 : count),
				   .field_count =
					   is_start ? count : LAYOUT_MAD->field_count - count };
}

/* Prints the fields of @image, and zeroes their bits in @left, a copy of it that may be empty. */
typedef char *ml_fields_printer(struct ml_printer *printer, char *p, const struct ml_layout *layout,
				struct ml_span image, struct ml_span left, unsigned int variant);

/* As @print, which must be the same each time and depend on nothing but its arguments. */
char *ml_print_memoized(struct ml_printer *printer, char *p, const struct ml_layout *layout,
			struct ml_span image, struct ml_span left, unsigned int variant,
			ml_fields_printer *print);

/*
 * Whether @bytes have anything but zeros where a key lies. They stand for the packet's MAD from
 * byte @at on, which is no later than the start of its data.
 */
bool ml_has_key(const struct ml_packet *packet, struct ml_span bytes, size_t at);

ML_INLINE bool ml_is_masked(const struct ml_printer *printer, const struct ml_field *field,
			    uint64_t value)
{
	return field->type == ML_KEY && value && !printer->options.show_keys;
}

/* Parameters of ANSI's Select Graphic Rendition. */
#define ML_PLAIN "0"
#define ML_BOLD "1"
#define ML_DIM "2"
#define ML_RED "31"
#define ML_GREEN "32"
#define ML_YELLOW "33"
#define ML_CYAN "36"

#define ML_STYLE(printer, p, style) ((printer)->options.colour ? ML_PUT(p, "\033[" style "m") : (p))

char *ml_print_summary(struct ml_printer *printer, char *p, const struct ml_dissection *dissection);
char *ml_print_details(struct ml_printer *printer, char *p, const struct ml_dissection *dissection);
char *ml_print_tree(struct ml_printer *printer, char *p, const struct ml_dissection *dissection);
char *ml_print_tree_image(struct ml_printer *printer, char *p, const struct ml_layout *layout,
			  struct ml_span image, unsigned int variant);
char *ml_print_json(struct ml_printer *printer, char *p, const struct ml_dissection *dissection);
char *ml_print_json_image(struct ml_printer *printer, char *p, const struct ml_layout *layout,
			  struct ml_span image, unsigned int variant);
char *ml_print_columns(struct ml_printer *printer, char *p, const struct ml_dissection *dissection);

#endif
