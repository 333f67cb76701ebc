// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Reads an SA request, has its records collected, and makes the reply, as opensm would. */
#include "sim/agents/sa.h"

#include <stdlib.h>

#include "sim/agents/agent.h"

/* opensm's default. */
#define SM_KEY 1

#define CLASS_STATUS(status) ((status) << ML_CLASS_STATUS_SHIFT)
#define FIRST_ROOM 4096
#define RESPONSE_TIME 14

static bool make_room(struct sa_query *query, size_t size)
{
	size_t room = query->room ? 2 * query->room : FIRST_ROOM;
	uint8_t *reply;

	if (size > SA_TABLE_MAX)
		return false;
	if (size <= query->room)
		return true;
	reply = realloc(query->reply, room);
	if (!reply)
		return false;
	query->reply = reply;
	query->room = room;
	return true;
}

struct ml_span sa_draft(struct sa_query *query)
{
	size_t at = DATA_AT_SubnAdm + query->count * query->stride;

	if (!query->status && !make_room(query, at + query->stride))
		query->status = SAStatus_NoResources;
	if (query->status)
		return ml_span(query->reply, 0);
	return ml_span(memset(query->reply + at, 0, query->stride), query->stride);
}

void sa_keep(struct sa_query *query)
{
	if (++query->count > 1 && query->is_get)
		query->status = SAStatus_TooManyRecords;
}

bool sa_offer(struct sa_query *query, struct ml_span draft)
{
	if (query->status || !sa_filter_matches(&query->filter, draft))
		return false;
	sa_keep(query);
	return true;
}

static enum verdict respond(struct request *request, unsigned int status)
{
	struct ml_span rmpp = ml_slice(request->mad, SIZEOF_MAD, SIZEOF_RMPP - SIZEOF_MAD);
	uint64_t method = ml_get(request->mad, MAD_Method);

	answer(request, status);
	if (method != SAMethod_Set)
		ml_set(request->mad, MAD_Method, method | ML_METHOD_RESPONSE);
	memset(rmpp.data, 0, rmpp.size);
	ml_set(request->mad, SA_SM_Key, 0);
	request->mad = ml_slice(request->mad, 0, ML_MAD_SIZE);
	return ANSWERED;
}

static struct ml_span blank_data(struct request *request)
{
	struct ml_span data = ml_from(request->mad, DATA_AT_SubnAdm);

	memset(data.data, 0, data.size);
	return data;
}

static enum verdict answer_class_port_info(struct request *request, const struct ml_class *class)
{
	struct ml_span info;

	if (ml_get(request->mad, MAD_Method) != SAMethod_Get)
		return respond(request, CLASS_STATUS(SAStatus_InvalidRequest));

	info = blank_data(request);
	ml_set(info, ClassPortInfo_BaseVersion, ml_get(request->mad, MAD_BaseVersion));
	ml_set(info, ClassPortInfo_ClassVersion, class->version);
	ml_set(info, ClassPortInfo_CapabilityMask,
	       ClassCapability_IsCapabilityMask2Supported |
		       SACapability_IsPortInfoCapMaskMatchSupported);
	ml_set(info, ClassPortInfo_CapabilityMask2,
	       SACapability2_IsFullPortInfoRecordSupported |
		       SACapability2_IsExtendedSpeedsSupported |
		       SACapability2_IsPortInfoCapMask2MatchSupported |
		       SACapability2_IsLinkWidth2xSupported |
		       SACapability2_IsLinkSpeedHDRSupported |
		       SACapability2_IsLinkSpeedNDRSupported);
	ml_set(info, ClassPortInfo_RespTimeValue, RESPONSE_TIME);
	return respond(request, Status_OK);
}

static enum verdict answer_with_records(struct request *request, struct sa_query *query)
{
	struct ml_span reply;

	if (!query->status && query->is_get && !query->count)
		query->status = SAStatus_NoRecords;
	if (!query->status && !make_room(query, DATA_AT_SubnAdm))
		query->status = SAStatus_NoResources;

	ml_set(request->mad, SA_AttributeOffset,
	       query->count && !query->status ? query->stride / ML_SA_OFFSET_UNIT : 0);
	respond(request, CLASS_STATUS(query->status));
	if (query->status)
		return ANSWERED;

	reply = ml_span(query->reply, DATA_AT_SubnAdm + query->count * query->stride);
	if (query->is_get) {
		ml_copy(blank_data(request), ml_from(reply, DATA_AT_SubnAdm));
		return ANSWERED;
	}
	ml_copy(reply, ml_slice(request->mad, 0, DATA_AT_SubnAdm));
	ml_set(reply, RMPP_RMPPFlags, RMPPFlags_Active);
	request->long_reply = reply;
	query->reply = NULL;
	return ANSWERED;
}

static enum verdict answer_query(struct request *request, const struct ml_layout *layout)
{
	struct ml_span modifier = ml_bytes(request->mad, MAD_AttributeModifier);
	struct sa_query query = {
		.subnet = { request->fabric, request->port },
		.components = ml_get(request->mad, SA_ComponentMask),
		.is_get = ml_get(request->mad, MAD_Method) == SAMethod_Get,
		.is_trusted = ml_get(request->mad, SA_SM_Key) == SM_KEY,
		.stride = roundup(layout->size, ML_SA_OFFSET_UNIT),
	};
	enum verdict verdict;

	sa_filter_init(&query.filter, layout, ml_from(request->mad, DATA_AT_SubnAdm),
		       query.components, ml_get(modifier, PortInfoRecordModifier_MatchMaskBits));
	query.asked = ML_SPAN(query.filter.wanted);
	if (layout == LAYOUT_PathRecord)
		sa_collect_paths(&query);
	else if (layout == LAYOUT_MCMemberRecord)
		sa_collect_groups(&query);
	else
		sa_collect_port_records(&query, layout->id);

	verdict = answer_with_records(request, &query);
	free(query.reply);
	return verdict;
}

static bool is_record(const struct ml_layout *layout)
{
	return layout && layout != LAYOUT_Notice && layout != LAYOUT_InformInfo;
}

enum verdict sa_handle(struct request *request)
{
	const struct ml_class *class = ml_class_by_id(&ml_builtin_schema, CLASS_SubnAdm, 0);
	const struct ml_layout *layout =
		ml_attribute_by_id(class, (uint16_t)ml_get(request->mad, MAD_AttributeID));
	uint64_t method = ml_get(request->mad, MAD_Method), key = ml_get(request->mad, SA_SM_Key);

	/* Of all requests, only this gets no answer. */
	if (key && key != SM_KEY)
		return CONSUMED;

	if (ml_get(request->mad, MAD_ClassVersion) != class->version)
		return respond(request, Status_BadVersion);
	if (layout == LAYOUT_ClassPortInfo)
		return answer_class_port_info(request, class);
	if (!is_record(layout) || method == SAMethod_Set || method == SAMethod_Delete)
		return respond(request, Status_UnsupportedAttribute);
	if (method != SAMethod_Get && method != SAMethod_GetTable)
		return respond(request, Status_UnsupportedMethod);
	return answer_query(request, layout);
}
