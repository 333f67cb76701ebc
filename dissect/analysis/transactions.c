// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/transactions.h"

#include "codec/wire.h"

#define RESPONSE_BIT (Method_GetResp ^ Method_Get)

/* Keeps the search short when many requesters use one transaction ID. */
#define MAX_WITH_ONE_ID 64

static enum ml_role send_role(struct ml_span mad)
{
	if (ml_get(mad, MAD_MgmtClass) == CLASS_BM)
		return ml_get(mad, MAD_AttributeModifier) & 1 ? ML_ROLE_RESPONSE : ML_ROLE_REQUEST;
	if (ml_get(mad, MAD_MgmtClass) != CLASS_CM)
		return ML_ROLE_OTHER;
	switch (ml_get(mad, MAD_AttributeID)) {
	case ATTR_ConnectRequest:
	case ATTR_DisconnectRequest:
	case ATTR_ServiceIDResReq:
	case ATTR_LoadAlternatePath:
		return ML_ROLE_REQUEST;
	case ATTR_ConnectReply:
	case ATTR_ConnectReject:
	case ATTR_DisconnectReply:
	case ATTR_ServiceIDResReqResp:
	case ATTR_AlternatePathResponse:
		return ML_ROLE_RESPONSE;
	default:
		return ML_ROLE_OTHER;
	}
}

enum ml_role ml_role_of(struct ml_span mad, bool is_rmpp)
{
	unsigned int method = ml_get(mad, MAD_Method);

	if (mad.size < SIZEOF_MAD)
		return ML_ROLE_OTHER;
	if (is_rmpp && (ml_get(mad, RMPP_RMPPType) != RMPPType_Data ||
			!(ml_get(mad, RMPP_RMPPFlags) & RMPPFlags_First)))
		return ML_ROLE_OTHER;
	if (method == Method_Send)
		return send_role(mad);
	return method & RESPONSE_BIT || method == Method_TrapRepress ? ML_ROLE_RESPONSE
								     : ML_ROLE_REQUEST;
}

bool ml_is_response(struct ml_span mad)
{
	return ml_role_of(mad, false) == ML_ROLE_RESPONSE;
}

static void give_up(void *context, void *entry)
{
	const struct ml_observer *observer = ((struct ml_transactions *)context)->observer;

	if (observer->unanswered)
		observer->unanswered(observer->context, entry);
}

int ml_transactions_init(struct ml_transactions *transactions, const struct ml_observer *observer)
{
	transactions->observer = observer;
	transactions->waiting = (struct ml_table){ .entry_size = sizeof(struct ml_request),
						   .capacity = ML_MAX_WAITING,
						   .forget = give_up,
						   .context = transactions };
	return ml_table_init(&transactions->waiting);
}

static bool repeats(const struct ml_dissection *dissection, const struct ml_request *request)
{
	struct ml_span mad = dissection->packet.mad;

	return request->requester == dissection->from.place &&
	       request->target.end.place == dissection->to.place &&
	       request->title.method == ml_get(mad, MAD_Method) &&
	       request->title.attribute_id == ml_get(mad, MAD_AttributeID) &&
	       request->modifier == ml_get(mad, MAD_AttributeModifier);
}

static void track_request(struct ml_table *waiting, uint64_t key, struct ml_dissection *dissection)
{
	const struct ml_packet *packet = &dissection->packet;
	struct ml_request *request = ml_table_find(waiting, key);

	for (int count = 1; request; request = ml_table_find_next(waiting, &request->entry)) {
		if (repeats(dissection, request)) {
			dissection->request = request->frame;
			dissection->retries = ++request->retries;
			return;
		}
		if (count++ == MAX_WITH_ONE_ID) {
			ml_table_forget(waiting, request);
			break;
		}
	}
	request = ml_table_add(waiting, key);
	request->frame = packet->record.number;
	request->unix_ns = packet->record.unix_ns;
	request->requester = dissection->from.place;
	request->node = dissection->to_node ? dissection->to_node->entry.key : 0;
	request->title = ml_title_of(packet);
	request->modifier = ml_get(packet->mad, MAD_AttributeModifier);
	ml_end_save(&request->target, &dissection->to);
}

/* The kernel matches by class and ID alone, so addresses only choose among such requests. */
static void track_response(struct ml_table *waiting, uint64_t key, struct ml_dissection *dissection)
{
	struct ml_request *request = ml_table_find(waiting, key), *best = NULL;
	int best_score = -1;

	for (; request; request = ml_table_find_next(waiting, &request->entry)) {
		int score = 2 * (request->requester == dissection->to.place) +
			    (request->target.end.place == dissection->from.place);

		if (score >= best_score) {
			best = request;
			best_score = score;
		}
	}
	if (!best)
		return;
	dissection->request = best->frame;
	dissection->retries = best->retries;
	dissection->latency_ns = (int64_t)(dissection->packet.record.unix_ns - best->unix_ns);
	ml_table_remove(waiting, best);
}

void ml_transactions_track(struct ml_transactions *transactions, struct ml_dissection *dissection)
{
	struct ml_span mad = dissection->packet.mad;
	uint64_t key = ml_hash(ml_get(mad, MAD_TransactionID), ml_get(mad, MAD_MgmtClass));

	if (dissection->role == ML_ROLE_REQUEST)
		track_request(&transactions->waiting, key, dissection);
	else if (dissection->role == ML_ROLE_RESPONSE)
		track_response(&transactions->waiting, key, dissection);
}
