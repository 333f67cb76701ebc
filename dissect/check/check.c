// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Hands packets to the groups of checks, and makes those that concern a packet or a transaction. */
#include "dissect/check/check.h"

#include <stdlib.h>
#include <sys/param.h>

#include "codec/value.h"
#include "dissect/check/causes.h"
#include "dissect/check/counters.h"
#include "dissect/check/lossy_links.h"
#include "dissect/check/managers.h"
#include "dissect/check/mtu.h"
#include "dissect/check/odd_links.h"
#include "dissect/check/ports.h"
#include "dissect/check/route_faults.h"
#include "dissect/check/slow_nodes.h"
#include "dissect/words/words.h"

/* A storm is this many retries to one address, none far behind the one before. */
#define STORM_RETRIES 10
#define STORM_GAP_SECONDS 5

struct storm {
	struct ml_entry entry;
	uint64_t last_ns, count;
	struct stamp stamps[STORM_RETRIES];
};

struct check {
	struct findings findings;
	struct port_checks ports;
	struct manager_checks managers;
	struct counter_checks counters;
	struct flap_checks flaps;
	struct silences silences;
	struct slow_checks slow;
	struct loss_checks losses;
	struct ml_table storms;
	uint64_t last_ns, still_open;
	int64_t slowest_ns; /* of the answers that needed no retry */
};

struct check *check_new(const struct frame_set *selected)
{
	struct check *check = calloc(1, sizeof(*check));

	if (!check)
		return NULL;
	check->findings.selected = selected;
	check->storms =
		(struct ml_table){ .entry_size = sizeof(struct storm), .limit = MAX_KNOWN_PORTS };
	if (findings_init(&check->findings) || ports_init(&check->ports) ||
	    managers_init(&check->managers) || counters_init(&check->counters) ||
	    flaps_init(&check->flaps, &check->ports.known) || silences_init(&check->silences) ||
	    slow_nodes_init(&check->slow) || lossy_links_init(&check->losses) ||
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
	flaps_destroy(&check->flaps);
	silences_destroy(&check->silences);
	ml_table_destroy(&check->slow.nodes);
	ml_table_destroy(&check->losses.places);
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
		.kind = kind,
		.key = ml_hash(dissection->from.key, detail),
		.stamps = { dissection_stamp(dissection) },
		.suspects = { suspect_at(&dissection->from, dissection->from_node, 0),
			      suspect_at(&dissection->to, dissection->to_node, 0) }
	};
}

static void unanswered(void *context, const struct open_request *request)
{
	struct check *check = context;
	struct missed_request *missed;

	/* A manager that starts or stops causes a trap that nobody may be there to repress. */
	if (!request->retries && request->title.method == Method_Trap)
		return;
	if (!request->retries && check->last_ns - request->unix_ns < (uint64_t)check->slowest_ns) {
		check->still_open += frame_set_has(check->findings.selected, request->frame);
		return;
	}
	missed = ml_table_add(&check->silences.missed, request->frame);
	missed->request = request;
}

static void unfinished(void *context, const struct rmpp_transfer *transfer)
{
	const struct finding_occurrence occurrence = {
		.kind = FINDING_BROKEN_RMPP,
		.key = ml_hash(transfer->sender.place.key, title_key(&transfer->title)),
		.stamps = { transfer->first_seen, transfer->last_seen },
		.suspects = { { .place = &transfer->sender.place } },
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
	const struct known_cable cable =
		ports_take_fact(&check->ports, &check->findings, dissection, fact, node);

	managers_take_fact(&check->managers, &check->findings, dissection_stamp(dissection), fact,
			   node);
	link_watch_fact(&check->flaps.watch, dissection, fact, node, cable);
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

	if (dissection->to_node)
		silences_take_retry(&check->silences, dissection->to_node);
	if (record->unix_ns > storm->last_ns + STORM_GAP_SECONDS * ML_NS_PER_S)
		storm->count = 0;
	storm->last_ns = record->unix_ns;
	storm->stamps[MIN(storm->count, STORM_RETRIES - 1)] = dissection_stamp(dissection);
	storm->count++;
	if (storm->count < STORM_RETRIES)
		return;
	occurrence.key = dissection->to.key;
	occurrence.suspects[0] = suspect_at(&dissection->to, dissection->to_node, 0);
	occurrence.suspects[1] = suspect_at(&dissection->from, dissection->from_node, 0);
	/* Once the storm has been reported, only its latest frame is new. */
	first_new = storm->count > STORM_RETRIES ? STORM_RETRIES - 1 : 0;
	for (size_t i = first_new; i < STORM_RETRIES; i++) {
		occurrence.stamps[0] = storm->stamps[i];
		findings_add(&check->findings, &occurrence,
			     "requests to " FIRST_SUBJECT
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
	return status != SAStatus_NoRecords << ML_CLASS_STATUS_SHIFT ||
	       packet->attribute == LAYOUT_PathRecord;
}

/* A port refuses the state that a manager sets if its link has gone down again meanwhile. */
static bool is_due_to_flap(const struct check *check, const struct dissection *dissection,
			   unsigned int status)
{
	const struct link_history *link;

	if (status != Status_InvalidValue || dissection->packet.attribute != LAYOUT_PortInfo ||
	    !dissection->from_node)
		return false;
	link = flaps_find_link(&check->flaps,
			       (struct link_end){ dissection->from_node->entry.key,
						  ml_mad_modifier_port(dissection->packet.mad) });
	return link && link_flaps(link);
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
	struct finding_occurrence occurrence = { .kind = FINDING_M_KEY,
						 .key = ml_hash(port.key, sender.key),
						 .stamps = { dissection_stamp(dissection) },
						 .suspects = { { .place = &port },
							       { .place = &sender } } };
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
		if (dissection->request)
			occurrence.stamps[1] = dissection_request_stamp(dissection);
		findings_add(&check->findings, &occurrence,
			     FIRST_SUBJECT " rejected %s " SECOND_SUBJECT " for the reason %s (%u)",
			     r->what, ml_value_name(r->reason->names, reason) ?: "unknown", reason);
	}
}

static void time_response(struct check *check, const struct dissection *dissection)
{
	if (check->silences.open && dissection->from_node)
		silences_take_answer(&check->silences, dissection->from_node,
				     dissection->packet.record.number);
	if (check->storms.count)
		lossy_links_take_answer(&check->losses, dissection);
	if (!dissection->request) {
		slow_nodes_take_extra_answer(&check->slow, dissection);
		return;
	}
	slow_nodes_take_answer(&check->slow, dissection);
	if (!dissection->retries)
		check->slowest_ns = MAX(check->slowest_ns, dissection->latency_ns);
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
	if (is_response)
		time_response(check, dissection);
	if (is_response && status && is_error(packet, status) &&
	    !is_due_to_flap(check, dissection, status))
		check_status(check, dissection, status);
	if (status || !dissection->images.count)
		return;
	if (packet->attribute == LAYOUT_Notice && dissection->role == ROLE_REQUEST) {
		check_trap(check, dissection);
		flaps_take_packet(&check->flaps, dissection);
	} else if (class == CLASS_CM) {
		check_rejection(check, dissection);
	} else if (class == CLASS_Perf && is_response) {
		counters_take_packet(&check->counters, &check->findings, dissection);
	} else if (dissection->retries || ml_get(packet->mad, MAD_Method) == Method_Set) {
		ports_take_packet(&check->ports, dissection);
		managers_take_packet(&check->managers, dissection);
	}
}

void check_report_losses(const struct check *check, loss_reporter *report)
{
	const struct counter_checks *counters = &check->counters;

	report("ports", check->ports.known.table.forgotten);
	report("LIDs", check->ports.duplicates.lids.forgotten);
	report("port GUIDs", check->ports.duplicates.guids.forgotten);
	report("subnet managers", check->managers.table.forgotten);
	report("readings of counters", counters->readings.forgotten + counters->values.forgotten +
					       counters->sums.forgotten);
	report("states of links", check->flaps.links.forgotten);
	report("nodes that were silent or slow",
	       check->silences.nodes.forgotten + check->slow.nodes.forgotten);
	report("counts of retries", check->losses.places.forgotten);
	report("runs of retries", check->storms.forgotten);
	report("occurrences of further findings",
	       check->findings.left_out + check->findings.table.forgotten);
}

uint64_t check_open_requests(const struct check *check)
{
	return check->still_open;
}

int check_survey(struct check *check, const struct survey *survey, struct known_nodes *nodes)
{
	survey_for_each_node(node, survey) {
		const struct survey_port *first = survey_first_port(node);
		const struct known_node *known = nodes_learn_surveyed(nodes, node);
		const struct fact fact = { .kind = FACT_SM_INFO,
					   .image = survey_image(first, FACT_SM_INFO),
					   .place = place_of_lid(first->lid) };

		if (fact.image.size)
			managers_take_fact(&check->managers, &check->findings, (struct stamp){ 0 },
					   &fact, known);
		survey_for_each_port(port, node)
			counters_take_surveyed(&check->findings, port);
	}
	if (nodes->nodes.forgotten)
		return -1;
	ports_take_survey(&check->ports, &check->findings, nodes, survey);
	return odd_links_report(&check->ports.known, &check->findings, nodes);
}

/* The node from which the requests were sent, or else the one from which a survey was made. */
static uint64_t find_origin(const struct check *check, const struct known_nodes *nodes)
{
	silences_for_each_missed(missed, &check->silences) {
		const struct place requester = { .key = missed->request->requester };
		const struct known_node *node = known_node_at(nodes, &requester);

		if (node && node->guid && missed->request->title.method != Method_Trap)
			return node->entry.key;
	}
	return check->ports.origin;
}

static int find_causes(struct check *check, const struct known_nodes *nodes)
{
	struct cabling cabling = { 0 };
	int status;

	if (!check->silences.missed.count && !check->flaps.links.count && !check->losses.retried)
		return 0;
	status = cabling_build(&cabling, &check->ports.known, nodes, find_origin(check, nodes));
	if (status == 0)
		status = lossy_links_report(&check->losses, &check->findings, &cabling,
					    &check->flaps, &check->silences);
	if (status == 0)
		status = causes_report(&check->findings, &cabling, &check->flaps, &check->silences);
	cabling_free(&cabling);
	return status;
}

int check_finish(struct check *check, const struct survey *survey, const struct known_nodes *nodes,
		 struct finding_list *list)
{
	struct findings *findings = &check->findings;

	flaps_report(&check->flaps, findings, nodes);
	slow_nodes_report(&check->slow, findings, nodes);
	if (route_faults_report(findings, survey, &check->silences, &check->flaps) ||
	    find_causes(check, nodes) || mtu_report(&check->ports.known, findings, nodes) ||
	    managers_check_ports(&check->managers, findings, &check->ports.known, nodes))
		return -1;
	return findings_finish(findings, nodes, list);
}
