// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/analysis/transactions.h"

#include "codec/wire.h"

/* Keeps the search short when many requests have one transaction ID. */
#define MAX_WITH_ONE_KEY 64

/* How well the addresses of a response fit a request. */
#define SAME_REQUESTER 2
#define SAME_TARGET 1

/* To the kernel each of the CM's messages is a request, though half of them answer another. */
static enum role send_role(struct ml_span mad)
{
	if (ml_get(mad, MAD_MgmtClass) == CLASS_BM)
		return ROLE_REQUEST;
	if (ml_get(mad, MAD_MgmtClass) != CLASS_CM)
		return ROLE_OTHER;
	switch (ml_get(mad, MAD_AttributeID)) {
	case ATTR_ConnectRequest:
	case ATTR_DisconnectRequest:
	case ATTR_ServiceIDResReq:
	case ATTR_LoadAlternatePath:
		return ROLE_REQUEST;
	case ATTR_ConnectReply:
	case ATTR_ConnectReject:
	case ATTR_DisconnectReply:
	case ATTR_ServiceIDResReqResp:
	case ATTR_AlternatePathResponse:
		return ROLE_RESPONSE;
	default:
		return ROLE_OTHER;
	}
}

enum role role_of(struct ml_span mad, bool is_rmpp)
{
	if (mad.size < SIZEOF_MAD)
		return ROLE_OTHER;
	if (is_rmpp && (ml_get(mad, RMPP_RMPPType) != RMPPType_Data ||
			!(ml_get(mad, RMPP_RMPPFlags) & RMPPFlags_First)))
		return ROLE_OTHER;
	if (ml_mad_is_response(mad))
		return ROLE_RESPONSE;
	return ml_get(mad, MAD_Method) == Method_Send ? send_role(mad) : ROLE_REQUEST;
}

bool role_is_response(struct ml_span mad)
{
	return role_of(mad, false) == ROLE_RESPONSE;
}

static void uncount_long_key(void *context, void *entry)
{
	struct transactions *transactions = context;
	const struct open_request *request = entry;

	if (request->has_long_key)
		transactions->long_keys--;
}

int transactions_init(struct transactions *transactions, const struct dissector_observer *observer)
{
	transactions->observer = observer;
	transactions->waiting = (struct ml_table){ .entry_size = sizeof(struct open_request),
						   .limit = MAX_WAITING,
						   .forget = uncount_long_key,
						   .context = transactions };
	return ml_table_init(&transactions->waiting);
}

static bool repeats(const struct dissection *dissection, const struct open_request *request)
{
	struct ml_span mad = dissection->packet.mad;

	return request->requester == dissection->from.key &&
	       request->target.place.key == dissection->to.key &&
	       request->title.method == ml_get(mad, MAD_Method) &&
	       request->title.attribute_id == ml_get(mad, MAD_AttributeID) &&
	       request->modifier == ml_get(mad, MAD_AttributeModifier);
}

static uint64_t key_of(struct ml_span mad, uint64_t transaction_id)
{
	return ml_hash(transaction_id, ml_get(mad, MAD_MgmtClass));
}

/* For the requests past MAX_WITH_ONE_KEY that have one transaction ID. */
static uint64_t long_key_of(uint64_t key, struct ml_span mad, const struct place *requester,
			    const struct place *target)
{
	key = ml_hash(key, requester->key);
	key = ml_hash(key, target->key);
	return ml_hash(key, ml_get(mad, MAD_AttributeModifier));
}

struct same_key {
	struct open_request *repeated, *oldest;
	unsigned int count;
};

ML_INLINE struct same_key find_repeated(const struct ml_table *waiting, uint64_t key,
					const struct dissection *dissection)
{
	struct open_request *request = ml_table_find(waiting, key);
	struct same_key found = { 0 };

	for (; request && !found.repeated; request = ml_table_find_next(&request->entry)) {
		if (repeats(dissection, request))
			found.repeated = request;
		found.oldest = request;
		found.count++;
	}
	return found;
}

static struct open_request *add_request(struct ml_table *waiting, uint64_t key,
					const struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;
	struct open_request *request = ml_table_add(waiting, key);

	request->frame = packet->record.number;
	request->unix_ns = packet->record.unix_ns;
	request->requester = dissection->from.key;
	request->node = dissection->to_node ? dissection->to_node->entry.key : 0;
	request->title = title_of(packet);
	request->modifier = ml_get(packet->mad, MAD_AttributeModifier);
	place_save(&request->target, &dissection->to);
	return request;
}

static void track_request(struct transactions *transactions, struct dissection *dissection)
{
	struct ml_table *waiting = &transactions->waiting;
	struct ml_span mad = dissection->packet.mad;
	uint64_t key = key_of(mad, ml_get(mad, MAD_TransactionID));
	struct same_key found = find_repeated(waiting, key, dissection);
	bool is_full = found.count >= MAX_WITH_ONE_KEY;

	if (!found.repeated && (is_full || transactions->long_keys)) {
		uint64_t long_key = long_key_of(key, mad, &dissection->from, &dissection->to);

		found = find_repeated(waiting, long_key, dissection);
		if (is_full)
			key = long_key;
	}
	if (found.repeated) {
		found.repeated->retries++;
		dissection->request = found.repeated->frame;
		dissection->retries = found.repeated->retries;
		return;
	}
	if (found.count >= MAX_WITH_ONE_KEY)
		ml_table_forget(waiting, found.oldest);
	add_request(waiting, key, dissection)->has_long_key = is_full;
	if (is_full)
		transactions->long_keys++;
}

/* The kernel matches by class and ID alone, so addresses only choose among such requests. */
ML_INLINE struct open_request *find_answered(const struct ml_table *waiting, uint64_t key,
					     const struct dissection *dissection)
{
	struct open_request *request = ml_table_find(waiting, key), *best = NULL;
	int best_score = 0;

	for (; request; request = ml_table_find_next(&request->entry)) {
		int score = 0;

		if (request->requester == dissection->to.key)
			score += SAME_REQUESTER;
		if (request->target.place.key == dissection->from.key)
			score += SAME_TARGET;
		if (score >= best_score) {
			best = request;
			best_score = score;
		}
	}
	return best;
}

static void track_response(struct transactions *transactions, struct dissection *dissection)
{
	struct ml_table *waiting = &transactions->waiting;
	struct ml_span mad = dissection->packet.mad;
	uint64_t id = ml_get(mad, MAD_TransactionID);
	uint64_t key = key_of(mad, id);
	struct open_request *request = NULL;

	if (transactions->long_keys)
		request = find_answered(waiting,
					long_key_of(key, mad, &dissection->to, &dissection->from),
					dissection);
	if (!request)
		request = find_answered(waiting, key, dissection);
	/* A program's own log shows a request before the kernel fills in the top half of its ID. */
	if (!request)
		request = find_answered(waiting, key_of(mad, (uint32_t)id), dissection);
	if (!request) {
		dissection->request_may_be_forgotten = waiting->forgotten != 0;
		return;
	}
	dissection->request = request->frame;
	dissection->retries = request->retries;
	dissection->latency_ns = (int64_t)(dissection->packet.record.unix_ns - request->unix_ns);
	uncount_long_key(transactions, request);
	ml_table_remove(waiting, request);
}

void transactions_track(struct transactions *transactions, struct dissection *dissection)
{
	if (dissection->role == ROLE_REQUEST)
		track_request(transactions, dissection);
	else if (dissection->role == ROLE_RESPONSE)
		track_response(transactions, dissection);
}

void transactions_finish(struct transactions *transactions)
{
	const struct dissector_observer *observer = transactions->observer;
	const struct open_request *request = NULL;

	if (!observer->unanswered)
		return;
	while ((request = ml_table_next(&transactions->waiting, request)))
		observer->unanswered(observer->context, request);
}
