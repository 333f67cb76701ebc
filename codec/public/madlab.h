/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* libmadlab: reads and builds InfiniBand management datagrams by field name. */
#ifndef MADLAB_H
#define MADLAB_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MADLAB_MAD_SIZE 256

/* A call that fails returns -1 or NULL, and leaves one line here unless given NULL. */
struct madlab_error {
	char message[1024];
};

/* The known layouts. They never change, so threads may share them. */
struct madlab;

const char *madlab_version(void);

/* The built-in layouts, and those of @count schema files. */
struct madlab *madlab_open(const char *const *schema_files, size_t count,
			   struct madlab_error *error);
void madlab_close(struct madlab *madlab);

/* Fills @mad with the defaults of a request or response. Returns where the attribute starts. */
int madlab_build(const struct madlab *madlab, uint8_t mad[MADLAB_MAD_SIZE], const char *method,
		 const char *attribute, struct madlab_error *error);

/* Gives the name of the attribute in @mad, and returns where it starts. */
int madlab_identify(const struct madlab *madlab, const void *mad, size_t size,
		    const char **attribute, struct madlab_error *error);

/*
 * A @field is "PortInfo.LID" or "P_KeyTable.P_Key[3]", and @data points to the start of that
 * attribute. For a field of a header, such as "MAD.Status", it points to the start of the MAD.
 * The value of a signed field is an int64_t, cast. Only the calls for text apply a scale.
 */
int madlab_get(const struct madlab *madlab, const void *data, size_t size, const char *field,
	       uint64_t *value, struct madlab_error *error);
int madlab_set(const struct madlab *madlab, void *data, size_t size, const char *field,
	       uint64_t value, struct madlab_error *error);

/* The same for values as text: "NDR", "1x|4x", "fe80::1". The caller frees the result. */
char *madlab_get_text(const struct madlab *madlab, const void *data, size_t size, const char *field,
		      struct madlab_error *error);
int madlab_set_text(const struct madlab *madlab, void *data, size_t size, const char *field,
		    const char *text, struct madlab_error *error);

/* Calls @visit with the name and text of each field that @data holds of attribute @layout. */
int madlab_decode(const struct madlab *madlab, const void *data, size_t size, const char *layout,
		  void (*visit)(void *context, const char *field, const char *text), void *context,
		  struct madlab_error *error);

#ifdef __cplusplus
}
#endif

#endif
