// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/fabric/trap.h"

#include <stdlib.h>

struct pending_trap {
	struct port *port;
	uint16_t number;
	uint8_t details[SIZEOF_Trap256];
};

/* Returns the trap's details; an empty span, which swallows writes, if it will not be sent. */
static struct ml_span add(struct fabric *fabric, struct port *end, uint16_t number)
{
	struct pending_trap *trap;

	if (!fabric->header->started_at || !port_get(end, PortInfo_MasterSMLID))
		return ml_span(NULL, 0);
	for (size_t i = 0; i < fabric->trap_count; i++) {
		if (fabric->traps[i].port == end && fabric->traps[i].number == number)
			return ML_SPAN(fabric->traps[i].details);
	}
	if (fabric->trap_count == fabric->trap_room) {
		size_t room = 2 * fabric->trap_room + 4;

		trap = reallocarray(fabric->traps, room, sizeof(*trap));
		if (!trap)
			return ml_span(NULL, 0);
		fabric->traps = trap;
		fabric->trap_room = room;
	}
	trap = &fabric->traps[fabric->trap_count++];
	*trap = (struct pending_trap){ .port = end, .number = number };
	return ML_SPAN(trap->details);
}

void trap_raise(struct fabric *fabric, struct port *end, uint16_t number, uint16_t changes)
{
	struct ml_span details = add(fabric, end, number);
	uint64_t lid = port_get(end, PortInfo_LID);

	if (number == TrapNumber_LinkStateChange) {
		ml_set(details, Trap128_LID, lid);
		return;
	}
	ml_set(details, Trap144_LID, lid);
	ml_set(details, Trap144_CapabilityMask, port_get(end, PortInfo_CapabilityMask));
	ml_set(details, Trap144_CapabilityMask2, port_get(end, PortInfo_CapabilityMask2));
	ml_set_flags(details, Trap144_ChangeFlags, changes, true);
	ml_set(details, Trap144_OtherLocalChanges, ml_get(details, Trap144_ChangeFlags) != 0);
}

void trap_raise_bad_key(struct fabric *fabric, struct port *end, uint16_t slid, struct ml_span smp)
{
	struct ml_span details = add(fabric, end, TrapNumber_BadM_Key);
	uint64_t hops = ml_get(smp, MAD_HopCount), room = Trap256_DRNoticeReturnPath.count;

	ml_set(details, Trap256_LID, slid);
	ml_set(details, Trap256_Method, ml_get(smp, MAD_Method));
	ml_set(details, Trap256_AttributeID, ml_get(smp, MAD_AttributeID));
	ml_set(details, Trap256_AttributeModifier, ml_get(smp, MAD_AttributeModifier));
	ml_set(details, Trap256_M_Key, ml_get(smp, SMP_M_Key));
	if (!ml_mad_is_directed(smp))
		return;
	ml_set(details, Trap256_DrSLID, ml_get(smp, DirectedRoute_DrSLID));
	ml_set(details, Trap256_DRNotice, 1);
	ml_set(details, Trap256_DRPathTruncated, hops >= room);
	ml_set(details, Trap256_DRHopCount, hops >= room ? room - 1 : hops);
	ml_copy(ml_bytes(details, Trap256_DRNoticeReturnPath),
		ml_bytes(smp, DirectedRoute_ReturnPath));
}

static unsigned int notice_type(uint16_t number)
{
	if (number == TrapNumber_LinkStateChange)
		return NoticeType_Urgent;
	return number == TrapNumber_BadM_Key ? NoticeType_Security : NoticeType_Informational;
}

struct port *trap_take(struct fabric *fabric, struct ml_span mad)
{
	struct ml_span notice = ml_slice(mad, DATA_AT_Subn, SIZEOF_PortInfo);
	struct pending_trap trap;

	if (!fabric->trap_count)
		return NULL;
	trap = fabric->traps[0];
	memmove(fabric->traps, fabric->traps + 1, --fabric->trap_count * sizeof(trap));

	ml_mad_init(mad, ml_class_by_id(&ml_builtin_schema, CLASS_Subn, 0), Method_Trap,
		    ATTR_Notice);
	ml_set(mad, MAD_TransactionID,
	       __atomic_add_fetch(&fabric->header->traps_sent, 1, __ATOMIC_RELAXED));
	ml_set(notice, Notice_IsGeneric, 1);
	ml_set(notice, Notice_Type, notice_type(trap.number));
	ml_set(notice, Notice_ProducerType, port_node(trap.port)->type);
	ml_set(notice, Notice_TrapNumber, trap.number);
	ml_set(notice, Notice_IssuerLID, port_get(trap.port, PortInfo_LID));
	ml_copy(ml_bytes(notice, Notice_DataDetails), ML_SPAN(trap.details));
	return trap.port;
}
