/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A packet, with what earlier packets say about it. */
#ifndef MADLAB_DISSECT_ANALYSIS_DISSECTION_H
#define MADLAB_DISSECT_ANALYSIS_DISSECTION_H

#include "base/table.h"
#include "codec/mad.h"
#include "dissect/analysis/limits.h"
#include "dissect/capture/packet.h"
#include "survey/fact.h"

/* What to keep track of. Each costs time, so an output asks only for what it shows. */
enum tracking {
	TRACK_TRANSACTIONS = 1 << 0,
	TRACK_RMPP = 1 << 1,
	TRACK_NODES = 1 << 2,
	TRACK_VIEWS = 1 << 3,
	TRACK_FACTS = 1 << 4,
	TRACK_AHEAD = 1 << 5, /* needs look_ahead() first */
};

#define DESCRIPTION_SIZE 64

/* A frame and its time. Both are 0 for what does not come from a capture. */
struct stamp {
	uint64_t frame, unix_ns;
};

/* Agents of one node may differ widely in speed. */
enum answer_kind {
	ANSWER_SMP,
	ANSWER_GMP,
	ANSWER_KINDS,
};

/* Its key is its GUID, or until that is known the place where it answered. */
struct known_node {
	struct ml_entry entry;
	uint64_t guid;	   /* 0 if unknown */
	const char *alias; /* from the node name map */
	uint64_t heard;	   /* the frame of its last answer, or 0 */
	uint32_t answers[ANSWER_KINDS];
	uint32_t capabilities;
	uint16_t lid; /* the last that it was seen to have */
	uint16_t device_id;
	uint16_t capabilities2;
	bool has_capabilities; /* those of port 0 */
	uint8_t type;	       /* 0 if unknown */
	uint8_t description_length;
	bool description_is_plain; /* needs no escapes */
	char description[DESCRIPTION_SIZE];
};

/* The images of the attribute: one, or the records of a table. */
struct images {
	struct ml_span bytes;
	uint32_t count;
	uint32_t stride;
	bool is_table;
	bool is_reassembled;
	uint8_t variant;
	bool variant_is_assumed;
};

enum role {
	ROLE_OTHER, /* expects no answer: a Send, an RMPP ACK or a later segment */
	ROLE_REQUEST,
	ROLE_RESPONSE,
};

struct dissection {
	struct packet_layers packet;
	int64_t relative_ns; /* since the first packet */
	enum role role;
	uint64_t original; /* the frame that holds this packet as another interface saw it, or 0 */
	struct images images;
	struct ml_span payload; /* data that no layout describes, or an RMPP segment's share */

	/* With TRACK_TRANSACTIONS, TRACK_FACTS or TRACK_NODES. */
	struct place from, to;

	/* With TRACK_TRANSACTIONS. */
	uint64_t request;	       /* the frame that this one answers or repeats, or 0 */
	uint32_t retries;	       /* of that request so far */
	int64_t latency_ns;	       /* of a response, from the first try */
	bool request_may_be_forgotten; /* of a response that has no @request */

	/* With TRACK_AHEAD: the first tries of the requests that get no answer, by frame. */
	const struct ml_table *unanswered;

	/* With TRACK_RMPP. */
	const char *rmpp_fault;

	/* With TRACK_NODES. NULL if nothing is known. */
	const struct known_node *from_node, *to_node;
	const struct known_nodes *nodes; /* all that is known so far */

	/* With TRACK_VIEWS: a struct that spells out the modifier, service ID or trap. */
	struct packet_layer view;
};

ML_INLINE struct ml_span images_at(const struct images *images, size_t index)
{
	return ml_slice(images->bytes, index * images->stride, images->stride);
}

ML_INLINE struct stamp dissection_stamp(const struct dissection *dissection)
{
	const struct capture_record *record = &dissection->packet.record;

	return (struct stamp){ record->number, record->unix_ns };
}

/* Of the first try of the request that a response answers. */
ML_INLINE struct stamp dissection_request_stamp(const struct dissection *dissection)
{
	return (struct stamp){ dissection->request,
			       dissection->packet.record.unix_ns - dissection->latency_ns };
}

ML_INLINE enum answer_kind dissection_answer_kind(const struct dissection *dissection)
{
	return ml_mad_is_smp(dissection->packet.mad) ? ANSWER_SMP : ANSWER_GMP;
}

/* A table that came in several segments is whole only with the last, which has no role. */
ML_INLINE bool dissection_is_answer(const struct dissection *dissection)
{
	return dissection->role == ROLE_RESPONSE || dissection->images.is_reassembled;
}

/* Trap 259 of the baseboard class has other details than the one that Notice describes. */
ML_INLINE bool mad_is_b_key_trap(const struct packet_layers *packet)
{
	return packet->attribute == LAYOUT_Notice &&
	       ml_get(packet->mad, MAD_MgmtClass) == CLASS_BM &&
	       ml_field_present(FIELD_Notice_Trap259, packet->data, 0);
}

/* What a MAD is. */
struct mad_title {
	const struct ml_class *class;
	const struct ml_layout *attribute;
	uint16_t attribute_id;
	uint8_t class_id, method;
};

ML_INLINE struct mad_title title_of(const struct packet_layers *packet)
{
	return (struct mad_title){ packet->class, packet->attribute,
				   ml_get(packet->mad, MAD_AttributeID),
				   ml_get(packet->mad, MAD_MgmtClass),
				   ml_get(packet->mad, MAD_Method) };
}

/* Equal titles have equal keys. */
ML_INLINE uint64_t title_key(const struct mad_title *title)
{
	uint64_t oui = title->class ? title->class->oui : 0;

	return oui << 32 | (uint32_t)title->attribute_id << 16 | title->class_id << 8 |
	       title->method;
}

struct open_request {
	struct ml_entry entry;
	uint64_t frame, unix_ns;
	uint64_t requester;
	uint64_t node; /* the key of the node that was at @target then, or 0 */
	struct mad_title title;
	uint32_t retries;
	uint32_t modifier;
	bool has_long_key; /* too many share its ID, so its key holds its addresses too */
	struct saved_place target;
};

struct rmpp_transfer {
	struct ml_entry entry;
	struct stamp first_seen, last_seen;
	struct mad_title title;
	struct saved_place sender;
	uint32_t in_order;	/* segments from 1 with none missing */
	uint32_t last;		/* the number of the last segment, or 0 */
	uint32_t stated_length; /* in the first segment */
	uint32_t length;	/* what the last segment makes it */
	size_t size;		/* of the data, once the last segment is known */
	bool is_over;
	uint32_t room; /* in segments */
	size_t bytes_held;
	uint8_t *data;
	bool *seen;
};

/* What no single packet shows. Each member is optional. */
struct dissector_observer {
	void (*unanswered)(void *context, const struct open_request *request);
	void (*unfinished)(void *context, const struct rmpp_transfer *transfer);
	/* With TRACK_FACTS or TRACK_NODES. Only the latter gives its @node. */
	void (*fact)(void *context, const struct dissection *dissection, const struct fact *fact,
		     const struct known_node *node);
	void *context;
};

#endif
