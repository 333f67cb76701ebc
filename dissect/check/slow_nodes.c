// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/slow_nodes.h"

#include <inttypes.h>
#include <sys/param.h>

#include "dissect/words/words.h"

#define LEAST_SLOW_ANSWERS 3
/* One stall of the requester delays all that it has in flight, so it takes several in a row. */
#define LEAST_SLOW_ROUNDS 2
#define SLOWER_THAN_USUAL 10

struct slow_agent {
	struct ml_entry entry;
	uint64_t node;
	enum answer_kind kind;
	struct saved_place address;
	struct stamp first, last;
	uint64_t count, rounds, round_end, total_ns;
	uint64_t quick;	     /* its other answers since the first slow one */
	uint64_t retried_ns; /* of the last answer, if it may have been to a later try */
};

int slow_nodes_init(struct slow_checks *slow)
{
	slow->nodes = (struct ml_table){ .entry_size = sizeof(struct slow_agent),
					 .limit = MAX_KNOWN_NODES };
	return ml_table_init(&slow->nodes);
}

static uint64_t key_of(const struct dissection *dissection)
{
	const struct known_node *node = dissection->from_node;

	return ml_hash(node ? node->entry.key : dissection->from.key,
		       dissection_answer_kind(dissection));
}

/* Managers and the CM do real work for an answer. */
static bool is_from_agent(const struct packet_layers *packet)
{
	if (ml_get(packet->mad, MAD_Method) != Method_GetResp || packet->attribute == LAYOUT_SMInfo)
		return false;
	return ml_mad_is_smp(packet->mad) || ml_get(packet->mad, MAD_MgmtClass) == CLASS_Perf;
}

static void count(struct slow_checks *slow, struct slow_agent *agent, uint64_t ns)
{
	slow->by_magnitude[63 - __builtin_clzll(ns)]++;
	agent->count++;
	agent->total_ns += ns;
}

void slow_nodes_take_slow_answer(struct slow_checks *slow, const struct dissection *dissection)
{
	struct slow_agent *agent;

	if (!is_from_agent(&dissection->packet))
		return;
	agent = ml_table_use(&slow->nodes, key_of(dissection));
	agent->last = dissection_stamp(dissection);
	if (!agent->first.frame) {
		agent->first = dissection_request_stamp(dissection);
		agent->node = dissection->from_node ? dissection->from_node->entry.key : 0;
		agent->kind = dissection_answer_kind(dissection);
		place_save(&agent->address, &dissection->from);
	}
	if (dissection->request > agent->round_end) {
		agent->rounds++;
		agent->round_end = agent->last.frame;
	}
	agent->retried_ns = dissection->retries ? dissection->latency_ns : 0;
	if (!dissection->retries)
		count(slow, agent, dissection->latency_ns);
}

void slow_nodes_take_quick_answer(struct slow_checks *slow, const struct dissection *dissection)
{
	struct slow_agent *agent = ml_table_find(&slow->nodes, key_of(dissection));

	if (agent)
		agent->quick++;
}

void slow_nodes_take_extra_answer(struct slow_checks *slow, const struct dissection *dissection)
{
	struct slow_agent *agent = ml_table_find(&slow->nodes, key_of(dissection));

	if (!agent || !agent->retried_ns)
		return;
	count(slow, agent, agent->retried_ns);
	agent->retried_ns = 0;
}

/* Whether most answers of the other nodes, if there are any, came far sooner than @ns. */
static bool is_unusual(const struct slow_checks *slow, uint64_t ns, uint64_t own_answers)
{
	uint64_t all = 0, sooner = 0;

	for (size_t bit = 0; bit < ML_COUNT(slow->by_magnitude); bit++) {
		all += slow->by_magnitude[bit];
		if (1ULL << bit < ns / SLOWER_THAN_USUAL)
			sooner += slow->by_magnitude[bit];
	}
	return 2 * sooner >= all - own_answers;
}

static void judge(const struct slow_checks *slow, struct findings *findings,
		  const struct slow_agent *agent, const struct known_node *node)
{
	uint64_t answers = MAX(node ? node->answers[agent->kind] : 0, agent->count + agent->quick);
	const struct finding_occurrence occurrence = {
		.kind = FINDING_SLOW_NODE,
		.key = agent->node ?: agent->address.place.key,
		.stamps = { agent->first, agent->last },
		.suspects = { { .place = &agent->address.place, .node = agent->node } },
	};
	char mean[WORDS_MAX];

	if (agent->count < LEAST_SLOW_ANSWERS || agent->rounds < LEAST_SLOW_ROUNDS ||
	    3 * agent->count < answers ||
	    !is_unusual(slow, agent->total_ns / agent->count, agent->count))
		return;
	*put_duration(mean, (int64_t)(agent->total_ns / agent->count)) = '\0';
	findings_add(findings, &occurrence,
		     FIRST_SUBJECT " is slow to answer %s: %" PRIu64 " of its %" PRIu64
				   " answers took %s on average",
		     agent->kind == ANSWER_SMP ? "SMPs" : "for its counters", agent->count, answers,
		     mean);
}

void slow_nodes_report(const struct slow_checks *slow, struct findings *findings,
		       const struct known_nodes *nodes)
{
	const struct slow_agent *agent = NULL;

	while ((agent = ml_table_next(&slow->nodes, agent)))
		judge(slow, findings, agent, known_node_by_key(nodes, agent->node));
}
