/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The places in a MAD that can be changed, as its schemas lay them out. */
#ifndef MADLAB_CODEC_MUTATE_SITE_H
#define MADLAB_CODEC_MUTATE_SITE_H

#include "codec/schema.h"

#define ML_SITE_NAME_MAX 128

enum ml_site_role {
	ML_SITE_DATA,	  /* a field of the attribute */
	ML_SITE_FRAMING,  /* says how to read the data: status, record offset, RMPP, length */
	ML_SITE_DELIVERY, /* says whose MAD it is; most parsers refuse one where this is wrong */
};

/* One value, or a whole array. The site of the MAD's length has no field and no bits. */
struct ml_site {
	const struct ml_site *parent;	/* the struct field that holds it */
	const struct ml_layout *layout; /* that @field belongs to */
	const struct ml_field *field;
	const struct ml_class *class;
	struct ml_bits bits; /* from the start of the MAD */
	uint32_t layout_at;  /* bits from the start of the MAD to @layout */
	int element;	     /* -1 unless it is an array's */
	int record;	     /* -1 unless the MAD holds several */
	unsigned int weight; /* its share of the mutations */
	enum ml_site_role role;
	bool is_inner; /* in an array, and neither one of its first two elements nor its last */
};

/* Where a MAD's attribute lies. @attribute is NULL if it is unknown. */
struct ml_shape {
	const struct ml_class *class;
	const struct ml_layout *attribute;
	size_t data_at;
	size_t stride; /* bytes from one SA record to the next; 0 if there is only one */
};

struct ml_shape ml_shape_of(const struct ml_schema *schema, struct ml_span mad);

/* A site and its parents last only as long as the call. */
typedef void ml_site_visitor(void *context, const struct ml_site *site);

/* Of a table, this visits the first two records and the last. @mad may be an RMPP message. */
void ml_sites_visit(const struct ml_schema *schema, struct ml_span mad, ml_site_visitor *visit,
		    void *context);

/* "PortInfo.LMC", "NodeRecord[2].NodeInfo.NumPorts", "P_KeyTable.P_Key[3]" or "length". */
void ml_site_name(const struct ml_site *site, char name[ML_SITE_NAME_MAX]);

/* Finds a site by its name, in any letter case. The copy in @site has no parent. */
bool ml_site_find(const struct ml_schema *schema, struct ml_span mad, const char *name,
		  struct ml_site *site);

/* Where @field, of the same layout as @site, lies in the MAD. */
struct ml_bits ml_site_sibling(const struct ml_site *site, const struct ml_field *field);

#endif
