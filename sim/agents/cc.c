// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The congestion control agent. It keeps settings; no traffic is slowed by them. */
#include "sim/agents/service.h"
#include "sim/fabric/lock.h"

#define NS_PER_TIMESTAMP 1024

/* A block that no MAD can name. Its CC_Key holds the fabric_now() at which the lease ends. */
#define LEASE_BLOCK 1

struct key_state {
	uint8_t info[SIZEOF_CongestionKeyInfo];
	uint64_t lease_end; /* 0 if no lease is running */
};

static struct attribute_key cc_attribute(struct port *port, const struct ml_layout *layout,
					 uint32_t block)
{
	return (struct attribute_key){ port, layout, CLASS_CC, block };
}

static struct key_state read_key_state(struct fabric *fabric, struct port *port)
{
	struct attribute_key key = cc_attribute(port, LAYOUT_CongestionKeyInfo, LEASE_BLOCK);
	struct key_state state;

	attribute_read(fabric, &key, ML_SPAN(state.info));
	state.lease_end = ml_get(ML_SPAN(state.info), CongestionKeyInfo_CC_Key);
	key.block = 0;
	attribute_read(fabric, &key, ML_SPAN(state.info));
	return state;
}

static void write_key_state(struct fabric *fabric, struct port *port, struct key_state state)
{
	struct attribute_key key = cc_attribute(port, LAYOUT_CongestionKeyInfo, 0);
	uint8_t lease[SIZEOF_CongestionKeyInfo] = { 0 };

	attribute_write(fabric, &key, ML_SPAN(state.info));
	ml_set(ML_SPAN(lease), CongestionKeyInfo_CC_Key, state.lease_end);
	key.block = LEASE_BLOCK;
	attribute_write(fabric, &key, ML_SPAN(lease));
}

/* A violation is counted and starts the lease. If no good key ends that, protection lapses. */
static bool judge_key(struct key_state *state, uint64_t offered, bool is_set)
{
	struct ml_span info = ML_SPAN(state->info);
	uint64_t key = ml_get(info, CongestionKeyInfo_CC_Key);
	uint64_t violations = ml_get(info, CongestionKeyInfo_CC_KeyViolations);
	uint64_t lease = ml_get(info, CongestionKeyInfo_CC_KeyLeasePeriod), now = fabric_now();

	if (state->lease_end && state->lease_end <= now) {
		ml_set(info, CongestionKeyInfo_CC_KeyProtectBit, 0);
		state->lease_end = 0;
	}
	if (!key || offered == key) {
		state->lease_end = 0;
		return true;
	}
	if (!is_set && !ml_get(info, CongestionKeyInfo_CC_KeyProtectBit))
		return true;

	if (violations < ml_max(CongestionKeyInfo_CC_KeyViolations))
		ml_set(info, CongestionKeyInfo_CC_KeyViolations, violations + 1);
	if (lease && !state->lease_end)
		state->lease_end = now + lease * ML_NS_PER_S;
	return false;
}

static bool key_admits(const struct request *request)
{
	struct fabric *fabric = request->fabric;
	const struct key_state before = read_key_state(fabric, request->port);
	uint64_t offered = ml_get(request->mad, CCHeader_CC_Key);
	bool is_set = ml_get(request->mad, MAD_Method) == Method_Set;
	struct key_state state = before;
	bool admitted = judge_key(&state, offered, is_set);

	if (state.lease_end == before.lease_end &&
	    !memcmp(state.info, before.info, sizeof(state.info)))
		return admitted;
	/* A Get waits for nobody, even if its violation then goes uncounted. */
	if (!(is_set ? fabric_timedlock(fabric) : fabric_trylock(fabric)))
		return admitted;
	state = read_key_state(fabric, request->port);
	admitted = judge_key(&state, offered, is_set);
	write_key_state(fabric, request->port, state);
	fabric_unlock(fabric);
	return admitted;
}

/* A Get of an attribute that has the present time in @field. */
static unsigned int serve_with_time(const struct service_call *call, struct ml_bits field)
{
	unsigned int status = service_access(call);

	ml_set(call->data, field, fabric_uptime(call->fabric) / NS_PER_TIMESTAMP);
	return status;
}

static unsigned int serve_log(const struct service_call *call, bool is_switch)
{
	unsigned int status = serve_with_time(call, is_switch ? CongestionLog_CurrentTimeStamp
							      : CongestionLog_CACurrentTimeStamp);

	ml_set(call->data, CongestionLog_LogType,
	       is_switch ? CongestionLogType_Switch : CongestionLogType_CA);
	return status;
}

/* Makes the Set in @call leave @field as it is. */
static void keep_stored(const struct service_call *call, struct ml_bits field)
{
	uint8_t stored[ATTRIBUTE_MAX_SIZE];

	attribute_read(call->fabric, &call->key, ml_slice(ML_SPAN(stored), 0, call->data.size));
	if (field.width > 64)
		ml_copy(ml_bytes(call->data, field), ml_bytes(ML_SPAN(stored), field));
	else
		ml_set(call->data, field, ml_get(ML_SPAN(stored), field));
}

static unsigned int serve_switch_setting(const struct service_call *call)
{
	const struct {
		uint64_t control;
		struct ml_bits field;
	} settings[] = {
		{ SwitchCongestionControl_VictimMask, SwitchCongestionSetting_Victim_Mask },
		{ SwitchCongestionControl_CreditMask, SwitchCongestionSetting_Credit_Mask },
		{ SwitchCongestionControl_Threshold, SwitchCongestionSetting_Threshold },
		{ SwitchCongestionControl_Threshold, SwitchCongestionSetting_Packet_Size },
		{ SwitchCongestionControl_CreditStarvation, SwitchCongestionSetting_CS_Threshold },
		{ SwitchCongestionControl_CreditStarvation,
		  SwitchCongestionSetting_CS_ReturnDelay },
		{ SwitchCongestionControl_MarkingRate, SwitchCongestionSetting_Marking_Rate },
	};
	uint64_t map = ml_get(call->data, SwitchCongestionSetting_Control_Map);

	for (size_t i = 0; call->is_set && i < ML_COUNT(settings); i++)
		if (!(map & settings[i].control))
			keep_stored(call, settings[i].field);
	return service_access(call);
}

static unsigned int serve_ca_setting(const struct service_call *call)
{
	uint64_t map = ml_get(call->data, CACongestionSetting_Control_Map);

	for (unsigned int sl = 0; call->is_set && sl < CACongestionSetting_Entry.count; sl++)
		if (!(map >> sl & 1))
			keep_stored(call, ml_element(CACongestionSetting_Entry, sl));
	return service_access(call);
}

/* CCTI_Limit is of the whole table, so block 0 holds it for all. */
static unsigned int serve_control_table(struct service_call *call)
{
	struct attribute_key info_key = cc_attribute(call->key.port, LAYOUT_CongestionInfo, 0);
	struct attribute_key first_key = call->key;
	uint8_t info[SIZEOF_CongestionInfo], first[SIZEOF_CongestionControlTable];
	uint64_t blocks, limit = ml_get(call->data, CongestionControlTable_CCTI_Limit);
	unsigned int status;

	attribute_read(call->fabric, &info_key, ML_SPAN(info));
	blocks = ml_get(ML_SPAN(info), CongestionInfo_ControlTableCap);
	if (!service_locate(call) ||
	    (call->is_set && limit >= blocks * CongestionControlTable_CCT_Shift.count))
		return Status_InvalidValue;

	status = service_access(call);
	attribute_read(call->fabric, &first_key, ML_SPAN(first));
	if (call->is_set) {
		ml_set(ML_SPAN(first), CongestionControlTable_CCTI_Limit, limit);
		if (!attribute_write(call->fabric, &first_key, ML_SPAN(first)))
			status = Status_Busy;
	}
	ml_set(call->data, CongestionControlTable_CCTI_Limit,
	       ml_get(ML_SPAN(first), CongestionControlTable_CCTI_Limit));
	return status;
}

static unsigned int serve(struct service_call *call)
{
	switch (call->key.layout->id) {
	case ATTR_CongestionLog:
		return serve_log(call, node_is_switch(port_node(call->key.port)));
	case ATTR_Timestamp:
		return serve_with_time(call, Timestamp_Timestamp);
	case ATTR_SwitchCongestionSetting:
		return serve_switch_setting(call);
	case ATTR_CACongestionSetting:
		return serve_ca_setting(call);
	case ATTR_CongestionControlTable:
		return serve_control_table(call);
	default:
		return service_by_schema(call);
	}
}

enum verdict cc_handle(struct request *request)
{
	if (!key_admits(request))
		return CONSUMED;
	return service_answer(request, serve);
}
