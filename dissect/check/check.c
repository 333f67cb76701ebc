// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Hands packets to the groups of checks, and makes those that concern a packet or a transaction. */
#include "dissect/check/check.h"

#include <stdlib.h>
#include <sys/param.h>

#include "codec/value.h"
#include "dissect/check/internal.h"
#include "dissect/words/words.h"

/* A storm is this many retries to one address, none far behind the one before. */
#define STORM_RETRIES 10
#define STORM_GAP_SECONDS 5

struct storm {
	struct ml_entry entry;
	uint64_t last_ns, count;
	uint64_t frames[STORM_RETRIES];
};

struct check {
	struct findings findings;
	struct port_checks ports;
	struct manager_checks managers;
	struct counter_checks counters;
	struct ml_table storms;
	uint64_t last_ns, still_open;
	int64_t slowest_ns; /* of the answers that needed no retry */
};

struct check *check_new(void)
{
	struct check *check = calloc(1, sizeof(*check));

	if (!check)
		return NULL;
	check->storms =
		(struct ml_table){ .entry_size = sizeof(struct storm), .limit = MAX_KNOWN_PORTS };
	if (findings_init(&check->findings) || ports_init(&check->ports) ||
	    managers_init(&check->managers) || counters_init(&check->counters) ||
	    ml_table_init(&check->storms)) {
		check_free(check);
		return NULL;
	}
	return check;
}

void check_free(struct check *check)
{
	if (!check)
		return;
	findings_destroy(&check->findings);
	ports_destroy(&check->ports);
	ml_table_destroy(&check->managers.table);
	counters_destroy(&check->counters);
	ml_table_destroy(&check->storms);
	free(check);
}

static const char *title_text(char text[WORDS_MAX], struct mad_title title)
{
	*put_title(text, &title) = '\0';
	return text;
}

/* A finding about the sender of a packet, with its receiver as the second subject. */
static struct finding_occurrence about_sender(enum finding_kind kind, uint64_t detail,
					      const struct dissection *dissection)
{
	return (struct finding_occurrence){
		kind,
		ml_hash(dissection->from.key, detail),
		{ dissection->packet.record.number },
		{ finding_subject(&dissection->from, dissection->from_node),
		  finding_subject(&dissection->to, dissection->to_node) }
	};
}

static void unanswered(void *context, const struct open_request *request)
{
	struct check *check = context;
	const struct finding_occurrence occurrence = {
		FINDING_UNANSWERED,
		ml_hash(request->target.place.key, title_key(&request->title)),
		{ request->frame },
		{ { &request->target.place, request->node } },
	};
	char title[WORDS_MAX];

	/* A manager that starts or stops causes a trap that nobody may be there to repress. */
	if (!request->retries && request->title.method == Method_Trap)
		return;
	if (!request->retries && check->last_ns - request->unix_ns < (uint64_t)check->slowest_ns)
		check->still_open++;
	else if (request->retries)
		findings_add(&check->findings, &occurrence,
			     FIRST_SUBJECT " did not answer %s in %u tries",
			     title_text(title, request->title), request->retries + 1);
	else
		findings_add(&check->findings, &occurrence, FIRST_SUBJECT " did not answer %s",
			     title_text(title, request->title));
}

static void unfinished(void *context, const struct rmpp_transfer *transfer)
{
	const struct finding_occurrence occurrence = {
		FINDING_BROKEN_RMPP,
		ml_hash(transfer->sender.place.key, title_key(&transfer->title)),
		{ transfer->first_frame, transfer->last_frame },
		{ { .place = &transfer->sender.place } },
	};
	char title[WORDS_MAX];

	findings_add(&((struct check *)context)->findings, &occurrence,
		     "%s from " FIRST_SUBJECT " was never completed: segment %u is missing",
		     title_text(title, transfer->title), transfer->in_order + 1);
}

static void take_fact(void *context, const struct dissection *dissection, const struct fact *fact,
		      const struct known_node *node)
{
	struct check *check = context;

	ports_take_fact(&check->ports, &check->findings, dissection, fact, node);
	managers_take_fact(&check->managers, &check->findings, dissection, fact, node);
}

struct dissector_observer check_observer(struct check *check)
{
	return (struct dissector_observer){ unanswered, unfinished, take_fact, check };
}

static void check_retry(struct check *check, const struct dissection *dissection)
{
	struct storm *storm = ml_table_use(&check->storms, dissection->to.key);
	struct finding_occurrence occurrence = about_sender(FINDING_RETRY_STORM, 0, dissection);
	const struct capture_record *record = &dissection->packet.record;
	size_t first_new;

	if (record->unix_ns > storm->last_ns + STORM_GAP_SECONDS * ML_NS_PER_S)
		storm->count = 0;
	storm->last_ns = record->unix_ns;
	storm->frames[MIN(storm->count, STORM_RETRIES - 1)] = record->number;
	storm->count++;
	if (storm->count < STORM_RETRIES)
		return;
	occurrence.key = dissection->to.key;
	/* Once the storm has been reported, only its latest frame is new. */
	first_new = storm->count > STORM_RETRIES ? STORM_RETRIES - 1 : 0;
	for (size_t i = first_new; i < STORM_RETRIES; i++) {
		occurrence.frames[0] = storm->frames[i];
		findings_add(&check->findings, &occurrence,
			     "requests to " SECOND_SUBJECT
			     " are sent again and again, so it is slow to answer "
			     "or the way to it loses MADs");
	}
}

/* Some statuses are ordinary answers: look elsewhere, there is none, or this device has no FDR10.
 */
static bool is_error(const struct packet_layers *packet, unsigned int status)
{
	if (status == Status_Redirect)
		return false;
	if (packet->attribute == LAYOUT_MlnxExtPortInfo)
		return status != Status_UnsupportedAttribute;
	if (ml_get(packet->mad, MAD_MgmtClass) != CLASS_SubnAdm)
		return true;
	return status != SAStatus_NoRecords << CLASS_STATUS_SHIFT ||
	       packet->attribute == LAYOUT_PathRecord;
}

static void check_status(struct check *check, const struct dissection *dissection,
			 unsigned int status)
{
	struct mad_title title = title_of(&dissection->packet);
	struct finding_occurrence occurrence =
		about_sender(FINDING_ERROR_STATUS, ml_hash(title_key(&title), status), dissection);
	char text[WORDS_MAX], name[WORDS_MAX];

	*put_status(name, title.class, status) = '\0';
	findings_add(&check->findings, &occurrence,
		     FIRST_SUBJECT " answered %s with the status %s (0x%04x)",
		     title_text(text, title), name, status);
}

static void check_crcs(struct check *check, const struct dissection *dissection)
{
	static const char *const sentences[] = {
		[BAD_ICRC] = "ICRC, so it was damaged before the last link or never sealed",
		[BAD_VCRC] = "VCRC, so it was damaged on the last link",
		[BAD_ICRC | BAD_VCRC] = "ICRC and VCRC, so it was damaged on the last link",
	};
	unsigned int bad = packet_bad_crcs(&dissection->packet);
	struct finding_occurrence occurrence;

	if (!bad)
		return;
	occurrence = about_sender(FINDING_BAD_CRC, bad, dissection);
	findings_add(&check->findings, &occurrence,
		     "a packet from " FIRST_SUBJECT " to " SECOND_SUBJECT " has a wrong %s",
		     sentences[bad]);
}

static void check_rmpp(struct check *check, const struct dissection *dissection)
{
	uint64_t status = ml_get(dissection->packet.mad, RMPP_RMPPStatus);
	struct finding_occurrence occurrence =
		about_sender(FINDING_BROKEN_RMPP,
			     ml_hash((uintptr_t)dissection->rmpp_fault, status), dissection);
	const char *name = status ? ml_value_name(ENUM_RMPPStatus, status) : NULL;
	char title[WORDS_MAX];

	findings_add(&check->findings, &occurrence, "in %s from " FIRST_SUBJECT ", %s%s%s",
		     title_text(title, title_of(&dissection->packet)), dissection->rmpp_fault,
		     name ? ": " : "", name ?: "");
}

static void check_trap(struct check *check, const struct dissection *dissection)
{
	struct ml_span notice = dissection->images.bytes, trap = ml_bytes(notice, Notice_Trap256);
	uint16_t issuer = ml_get(notice, Notice_IssuerLID);
	struct place port = ml_lid_is_unicast(issuer) ? place_of_lid(issuer) : dissection->from;
	struct place sender = place_of_lid(ml_get(trap, Trap256_LID));
	const struct ml_class *class = dissection->packet.class;
	struct finding_occurrence occurrence = { FINDING_M_KEY,
						 ml_hash(port.key, sender.key),
						 { dissection->packet.record.number },
						 { { .place = &port }, { .place = &sender } } };
	char method[WORDS_MAX];

	if (!ml_field_present(FIELD_Notice_Trap256, notice, 0) || !ml_fits(trap, Trap256_Method))
		return;
	*put_method(method, class, ml_get(trap, Trap256_Method)) = '\0';
	findings_add(&check->findings, &occurrence,
		     FIRST_SUBJECT " reports by trap 256 that a %s %s had a wrong M_Key", method,
		     ml_lid_is_unicast(sender.lid) ? "from " SECOND_SUBJECT
						   : "by a directed route");
}

static void check_rejection(struct check *check, const struct dissection *dissection)
{
	static const struct rejection {
		const struct ml_layout *layout;
		const struct ml_field *reason;
		const char *what;
	} rejections[] = {
		{ LAYOUT_ConnectReject, FIELD_ConnectReject_Reason, "a connection with" },
		{ LAYOUT_ServiceIDResReqResp, FIELD_ServiceIDResReqResp_Status,
		  "a service look-up by" },
		{ LAYOUT_AlternatePathResponse, FIELD_AlternatePathResponse_APStatus,
		  "an alternate path to" },
	};

	for (const struct rejection *r = rejections; r < rejections + ML_COUNT(rejections); r++) {
		unsigned int reason = ml_get(dissection->images.bytes, r->reason->bits);
		struct finding_occurrence occurrence;

		if (dissection->packet.attribute != r->layout ||
		    !ml_fits(dissection->images.bytes, r->reason->bits) ||
		    (!reason && r->layout != LAYOUT_ConnectReject))
			continue;
		occurrence = about_sender(FINDING_CM_REJECT,
					  ml_hash(dissection->to.key, r->layout->id << 16 | reason),
					  dissection);
		occurrence.frames[1] = dissection->request;
		findings_add(&check->findings, &occurrence,
			     FIRST_SUBJECT " rejected %s " SECOND_SUBJECT " for the reason %s (%u)",
			     r->what, ml_value_name(r->reason->names, reason) ?: "unknown", reason);
	}
}

void check_packet(struct check *check, const struct dissection *dissection)
{
	const struct packet_layers *packet = &dissection->packet;
	unsigned int status = ml_mad_status(packet->mad),
		     class = ml_get(packet->mad, MAD_MgmtClass);
	bool is_response = dissection->role == ROLE_RESPONSE;

	if (dissection->original)
		return;
	check->last_ns = packet->record.unix_ns;
	check_crcs(check, dissection);
	if (dissection->rmpp_fault)
		check_rmpp(check, dissection);
	if (dissection->request && !is_response)
		check_retry(check, dissection);
	if (dissection->request && is_response && !dissection->retries)
		check->slowest_ns = MAX(check->slowest_ns, dissection->latency_ns);
	if (is_response && status && is_error(packet, status))
		check_status(check, dissection, status);
	if (status || !dissection->images.count)
		return;
	if (packet->attribute == LAYOUT_Notice && dissection->role == ROLE_REQUEST)
		check_trap(check, dissection);
	else if (class == CLASS_CM)
		check_rejection(check, dissection);
	else if (class == CLASS_Perf && is_response)
		counters_take_packet(&check->counters, &check->findings, dissection);
	ports_take_packet(&check->ports, dissection);
	managers_take_packet(&check->managers, dissection);
}

void check_report_losses(const struct check *check, loss_reporter *report)
{
	const struct counter_checks *counters = &check->counters;

	report("ports", check->ports.ports.forgotten);
	report("LIDs", check->ports.lids.forgotten);
	report("port GUIDs", check->ports.guids.forgotten);
	report("subnet managers", check->managers.table.forgotten);
	report("readings of counters", counters->readings.forgotten + counters->values.forgotten +
					       counters->sums.forgotten);
	report("runs of retries", check->storms.forgotten);
	report("occurrences of further findings",
	       check->findings.left_out + check->findings.table.forgotten);
}

int check_print(struct check *check, const struct known_nodes *nodes, FILE *out, bool as_json,
		struct check_totals *totals)
{
	*totals = (struct check_totals){ check->findings.table.count, check->still_open };
	return findings_print(&check->findings, nodes, out, as_json);
}
