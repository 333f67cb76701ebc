// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Keeps text that was formatted, to copy it when the same value comes again. */
#include "dissect/print/internal.h"

char *memo_remember(struct printer *printer, const void *owner, uint64_t key, const char *start,
		    char *end)
{
	size_t slot = memo_slot(owner, key), length = end - start;
	struct print_memo *memo = &printer->memos[slot];

	if (memo->owner)
		memo = &printer->memos[slot ^ ml_hash_slot(++printer->memo_clashes, 1)];
	if (length <= sizeof(memo->text)) {
		memo->owner = owner;
		memo->key = key;
		memo->length = length;
		put_padded(memo->text, start, length);
	}
	return end;
}

static struct image_memo *image_memo_for(struct printer *printer, const struct ml_layout *layout,
					 struct ml_span image)
{
	uint64_t hash = layout->index;
	size_t at = 0;

	for (; at + sizeof(hash) <= image.size; at += sizeof(hash))
		hash = (hash << 7 | hash >> 57) + ml_load(image.data + at, sizeof(hash));
	if (at < image.size)
		hash = ml_hash(hash, ml_load(image.data + at, image.size - at));
	return &printer->image_memos[ml_hash(hash ^ hash >> 32, 0) >> (64 - IMAGE_MEMO_BITS)];
}

char *print_memoized(struct printer *printer, char *p, const struct ml_layout *layout,
		     struct ml_span image, struct ml_span left, unsigned int variant,
		     fields_printer *print)
{
	size_t size = layout->size;
	struct image_memo *memo;
	uint64_t drains;
	char *end;

	/* The bytes of a class's header include the transaction ID, so they never come again. */
	if (layout->kind == ML_LAYOUT_HEADER || image.size < size || size > sizeof(memo->image))
		return print(printer, p, layout, image, left, variant);
	memo = image_memo_for(printer, layout, ml_slice(image, 0, size));
	p = print_room(printer, p);
	if (memo->layout == layout && memo->variant == variant &&
	    memcmp(memo->image, image.data, size) == 0) {
		ml_copy(left, ml_span(memo->reserved, size));
		return put(p, memo->text, memo->length);
	}
	drains = printer->drains;
	memo->layout = NULL;
	memcpy(memo->reserved, image.data, size);
	end = print(printer, p, layout, image, ml_span(memo->reserved, size), variant);
	ml_copy(left, ml_span(memo->reserved, size));
	if (drains == printer->drains && (size_t)(end - p) <= sizeof(memo->text)) {
		memo->layout = layout;
		memo->variant = variant;
		memo->length = end - p;
		memcpy(memo->image, image.data, size);
		memcpy(memo->text, p, memo->length);
	}
	return end;
}
