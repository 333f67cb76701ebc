// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Hands packets, facts and surveys to the groups of checks, and ends them in the right order. */
#include "dissect/check/check.h"

#include <stdlib.h>
#include <sys/param.h>

#include "dissect/check/causes.h"
#include "dissect/check/counters.h"
#include "dissect/check/lossy_links.h"
#include "dissect/check/mad_faults.h"
#include "dissect/check/managers.h"
#include "dissect/check/mtu.h"
#include "dissect/check/odd_links.h"
#include "dissect/check/ports.h"
#include "dissect/check/route_faults.h"
#include "dissect/check/slow_nodes.h"
#include "dissect/check/storms.h"

struct check {
	struct findings findings;
	struct port_checks ports;
	struct manager_checks managers;
	struct counter_checks counters;
	struct flap_checks flaps;
	struct silences silences;
	struct slow_checks slow;
	struct loss_checks losses;
	struct storm_checks storms;
	uint64_t last_ns, still_open;
	int64_t slowest_ns; /* of the answers that needed no retry */
};

struct check *check_new(const struct frame_set *selected)
{
	struct check *check = calloc(1, sizeof(*check));

	if (!check)
		return NULL;
	check->findings.selected = selected;
	if (findings_init(&check->findings) || ports_init(&check->ports) ||
	    managers_init(&check->managers) || counters_init(&check->counters) ||
	    flaps_init(&check->flaps, &check->ports.known) || silences_init(&check->silences) ||
	    slow_nodes_init(&check->slow) || lossy_links_init(&check->losses) ||
	    storms_init(&check->storms)) {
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
	ml_table_destroy(&check->storms.targets);
	free(check);
}

static void take_unanswered(void *context, const struct open_request *request)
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

static void take_unfinished(void *context, const struct rmpp_transfer *transfer)
{
	struct check *check = context;

	mad_faults_take_unfinished(&check->findings, transfer);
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
	return (struct dissector_observer){ take_unanswered, take_unfinished, take_fact, check };
}

static void take_retry(struct check *check, const struct dissection *dissection)
{
	if (dissection->to_node)
		silences_take_retry(&check->silences, dissection->to_node);
	storms_take_retry(&check->storms, &check->findings, dissection);
}

static void take_response(struct check *check, const struct dissection *dissection)
{
	if (check->silences.open && dissection->from_node)
		silences_take_answer(&check->silences, dissection->from_node,
				     dissection->packet.record.number);
	if (check->storms.targets.count)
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
	bool is_response = dissection->role == ROLE_RESPONSE;

	if (dissection->original)
		return;
	check->last_ns = packet->record.unix_ns;
	mad_faults_take_packet(&check->findings, &check->flaps, dissection);
	if (is_response)
		take_response(check, dissection);
	else if (dissection->request)
		take_retry(check, dissection);
	if (ml_mad_status(packet->mad) || !dissection->images.count)
		return;
	if (packet->attribute == LAYOUT_Notice) {
		flaps_take_packet(&check->flaps, dissection);
	} else if (ml_get(packet->mad, MAD_MgmtClass) == CLASS_Perf && is_response) {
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
	report("runs of retries", check->storms.targets.forgotten);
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

int check_finish(struct check *check, struct survey *survey, const struct known_nodes *nodes,
		 struct finding_list *list)
{
	struct findings *findings = &check->findings;

	nodes_rename_surveyed(nodes, survey);
	flaps_report(&check->flaps, findings, nodes);
	slow_nodes_report(&check->slow, findings, nodes);
	if (route_faults_report(findings, survey, &check->silences, &check->flaps) ||
	    find_causes(check, nodes) || mtu_report(&check->ports.known, findings, nodes) ||
	    managers_check_ports(&check->managers, findings, &check->ports.known, nodes))
		return -1;
	return findings_finish(findings, nodes, list);
}
