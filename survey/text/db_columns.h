/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Which attributes and fields the sections and columns of ibdiagnet2.db_csv stand for. */
#ifndef MADLAB_SURVEY_TEXT_DB_COLUMNS_H
#define MADLAB_SURVEY_TEXT_DB_COLUMNS_H

#include "survey/fact.h"
#include "survey/text/cursor.h"

/* The columns that are not just a field. */
enum db_role {
	DB_NODE,
	DB_PORT,
	DB_PORT_GUID,
	DB_PEER_NODE,
	DB_PEER_PORT,
	DB_DESCRIPTION,
	DB_PSID,
	DB_FEC,
	DB_SPEEDS, /* one for each enum ml_link_role */
	DB_ROLES = DB_SPEEDS + 3,
};

struct db_column {
	const struct ml_field *field; /* NULL if it is none */
	enum fact_kind kind;	      /* whose field that is */
	enum db_role role;	      /* DB_ROLES if it has none */
};

/* What the rows of the section @name hold. FACT_KINDS for one that is passed over. */
enum fact_kind db_section_kind(struct cursor name);

struct db_column db_column_of(enum fact_kind section, struct cursor heading);

#endif
