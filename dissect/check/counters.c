// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Error counters that rose between two readings. */
#include <inttypes.h>

#include "dissect/check/internal.h"

#define MAX_READINGS 262144
#define MAX_NONZERO 16384
#define MAX_COUNTERS 13

#define PORT_ERRORS(name)                                                                        \
	FIELD_##name##_SymbolErrorCounter, FIELD_##name##_LinkErrorRecoveryCounter,              \
		FIELD_##name##_LinkDownedCounter, FIELD_##name##_PortRcvErrors,                  \
		FIELD_##name##_PortRcvRemotePhysicalErrors,                                      \
		FIELD_##name##_PortRcvSwitchRelayErrors, FIELD_##name##_PortXmitDiscards,        \
		FIELD_##name##_PortXmitConstraintErrors, FIELD_##name##_PortRcvConstraintErrors, \
		FIELD_##name##_LocalLinkIntegrityErrors,                                         \
		FIELD_##name##_ExcessiveBufferOverrunErrors, FIELD_##name##_VL15Dropped,         \
		FIELD_##name##_QP1Dropped

/* What FEC corrected is left out: that rises on any healthy link. */
static const struct watched {
	const struct ml_layout *layout;
	const struct ml_field *counters[MAX_COUNTERS + 1];
} watched[] = {
	{ LAYOUT_PortCounters, { PORT_ERRORS(PortCounters) } },
	{ LAYOUT_PortCountersExtended, { PORT_ERRORS(PortCountersExtended) } },
	{ LAYOUT_PortRcvErrorDetails,
	  { FIELD_PortRcvErrorDetails_PortLocalPhysicalErrors,
	    FIELD_PortRcvErrorDetails_PortMalformedPacketErrors,
	    FIELD_PortRcvErrorDetails_PortBufferOverrunErrors,
	    FIELD_PortRcvErrorDetails_PortDLIDMappingErrors,
	    FIELD_PortRcvErrorDetails_PortVLMappingErrors,
	    FIELD_PortRcvErrorDetails_PortLoopingErrors } },
	{ LAYOUT_PortXmitDiscardDetails,
	  { FIELD_PortXmitDiscardDetails_PortInactiveDiscards,
	    FIELD_PortXmitDiscardDetails_PortNeighborMTUDiscards,
	    FIELD_PortXmitDiscardDetails_PortSwLifetimeLimitDiscards,
	    FIELD_PortXmitDiscardDetails_PortSwHOQLifetimeLimitDiscards } },
	{ LAYOUT_PortExtendedSpeedsCounters,
	  { FIELD_PortExtendedSpeedsCounters_SyncHeaderErrorCounter,
	    FIELD_PortExtendedSpeedsCounters_UnknownBlockCounter,
	    FIELD_PortExtendedSpeedsCounters_FECUncorrectableBlockCounterLane,
	    FIELD_PortExtendedSpeedsCounters_PortFECUncorrectableBlockCounter } },
};

struct reading {
	struct ml_entry entry;
	uint64_t frame : 63, has_values : 1;
};

struct values {
	struct ml_entry entry;
	uint64_t counts[MAX_COUNTERS];
};

int ml_counters_init(struct ml_counters *counters)
{
	counters->readings =
		(struct ml_table){ .entry_size = sizeof(struct reading), .capacity = MAX_READINGS };
	counters->values =
		(struct ml_table){ .entry_size = sizeof(struct values), .capacity = MAX_NONZERO };
	return ml_table_init(&counters->readings) ?: ml_table_init(&counters->values);
}

void ml_counters_destroy(struct ml_counters *counters)
{
	ml_table_destroy(&counters->readings);
	ml_table_destroy(&counters->values);
}

/* Lanes are added up. False if all are zero. */
static bool read_counts(const struct watched *kind, const struct ml_images *images,
			uint64_t counts[MAX_COUNTERS])
{
	bool any = false;

	for (size_t i = 0; kind->counters[i]; i++) {
		const struct ml_field *field = kind->counters[i];

		if (field->variant && field->variant != images->variant + 1)
			continue;
		for (size_t lane = 0; lane < ml_item_count(field->bits); lane++)
			counts[i] += ml_get(images->bytes, ml_item(field->bits, lane));
		any |= counts[i] != 0;
	}
	return any;
}

static void compare(struct ml_findings *findings, const struct ml_dissection *dissection,
		    const struct watched *kind, const struct values *old, const struct values *new,
		    uint64_t old_frame)
{
	unsigned int port = ml_get(dissection->images.bytes, PortCounters_PortSelect);
	char where[16] = "all ports";

	if (port != ml_max(PortCounters_PortSelect))
		snprintf(where, sizeof(where), "port %u", port);
	for (size_t i = 0; kind->counters[i]; i++) {
		const char *name = kind->counters[i]->name;

		if (new->counts[i] <= old->counts[i])
			continue;
		/* By name, so that the short and the long form of a counter make one finding. */
		ml_find(findings,
			&(struct ml_occurrence){
				ML_ERROR_COUNTER,
				ml_hash_name(ml_hash(dissection->from.place, port), name),
				{ old_frame, dissection->packet.record.number },
				{ ml_subject(&dissection->from, dissection->from_node) } },
			"%s of " ML_FIRST " %s rose from %" PRIu64 " to %" PRIu64, name, where,
			old->counts[i], new->counts[i]);
	}
}

void ml_counters_take_packet(struct ml_counters *counters, struct ml_findings *findings,
			     const struct ml_dissection *dissection)
{
	static const struct values zeros;
	const struct ml_images *images = &dissection->images;
	const struct watched *kind = watched;
	struct values now = { 0 }, *kept;
	struct reading *reading;
	uint64_t key;

	while (kind->layout != dissection->packet.attribute) {
		if (++kind == watched + ML_COUNT(watched))
			return;
	}
	if (images->bytes.size < kind->layout->size)
		return;
	/* Each of these attributes has PortSelect in the same place. */
	key = ml_hash(ml_hash(dissection->from.place, kind->layout->id),
		      ml_get(images->bytes, PortCounters_PortSelect));
	reading = ml_table_find_or_add(&counters->readings, key);
	if (read_counts(kind, images, now.counts)) {
		const struct values *old =
			reading->has_values ? ml_table_find(&counters->values, key) : &zeros;

		if (reading->frame && old)
			compare(findings, dissection, kind, old, &now, reading->frame);
		kept = ml_table_find_or_add(&counters->values, key);
		memcpy(kept->counts, now.counts, sizeof(now.counts));
		reading->has_values = true;
	} else {
		reading->has_values = false;
	}
	reading->frame = dissection->packet.record.number;
}
