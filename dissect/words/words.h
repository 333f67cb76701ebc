/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What the dissector calls addresses, methods, statuses and values. */
#ifndef MADLAB_DISSECT_WORDS_WORDS_H
#define MADLAB_DISSECT_WORDS_WORDS_H

#include "codec/link.h"
#include "dissect/analysis/dissection.h"
#include "dissect/put.h"
#include "dissect/words/fields.h"

/* Room for what any one function here writes, put_names() and put_bytes() apart. */
#define WORDS_MAX 2048

/* Stands for a key that is not zero, or for hex bytes that hold one. */
#define MASKED_KEY "<not displayed>"

/* "lid:4", "dr:0,1,3", "lid:4+dr:0,1", a GID or an IP address. */
char *put_place(char *p, const struct place *place);

/* The same, and the name in quotes if it is known. @node may be NULL. */
char *put_named_place(char *p, const struct place *place, const struct known_node *node);

enum node_form {
	NODE_FULL,  /* its place, or else its GUID, and then its name: lid:4 "leaf1" */
	NODE_SHORT, /* its name, or else its GUID, or else its place */
};

/* A node that was noted by its @key, its @place or both. @place may be NULL. */
char *put_node(char *p, const struct known_nodes *nodes, uint64_t key, const struct place *place,
	       enum node_form form);

/* These write a number where there is no name. @class and @attribute may be NULL. */
char *put_class(char *p, const struct ml_class *class, unsigned int id);
char *put_method(char *p, const struct ml_class *class, unsigned int method);
char *put_attribute(char *p, const struct ml_layout *attribute, unsigned int id);
char *put_status(char *p, const struct ml_class *class, unsigned int status);

/* "SubnGetResp(PortInfo)". */
char *put_title(char *p, const struct mad_title *title);

/* "4x NDR, 400 Gb/s". */
char *put_link(char *p, enum ml_width width, enum ml_speed speed);

/* The same as a string. Returns @text. */
const char *link_text(char text[WORDS_MAX], enum ml_width width, enum ml_speed speed);

/* "1 switch", "2 switches". */
char *put_count(char *p, uint64_t count, const char *one, const char *many);

/* A number in the base that suits its field, or with the field's sign and scale. */
char *put_number(char *p, const struct ml_field *field, uint64_t value);

/* The name of a value, or its flags joined by @separator. Nothing if it has no name. */
char *put_names(char *p, const struct ml_enum *names, uint64_t value, const char *separator);

/* The whole @bytes of a field that is no number and no struct. A string gets no quotes. */
char *put_bytes(char *p, const struct ml_field *field, struct ml_span bytes,
		enum ml_text_style style);

#endif
