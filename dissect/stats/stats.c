// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/stats/stats.h"

#include <stdlib.h>
#include <sys/param.h>

#define MAX_KINDS 16384

struct stats *stats_new(void)
{
	struct stats *stats = calloc(1, sizeof(*stats));

	if (!stats)
		return NULL;
	stats->kinds =
		(struct ml_table){ .entry_size = sizeof(struct kind_stats), .limit = MAX_KINDS };
	stats->nodes = (struct ml_table){ .entry_size = sizeof(struct node_stats),
					  .limit = MAX_KNOWN_PORTS };
	if (ml_table_init(&stats->kinds) || ml_table_init(&stats->nodes)) {
		stats_free(stats);
		return NULL;
	}
	return stats;
}

void stats_free(struct stats *stats)
{
	if (!stats)
		return;
	ml_table_destroy(&stats->kinds);
	ml_table_destroy(&stats->nodes);
	free(stats);
}

/* A node goes by its LID where it has one. NULL if there is no room. */
static struct node_stats *count_for(struct stats *stats, const struct place *place,
				    const struct known_node *node)
{
	uint64_t key = node ? node->entry.key : place->key;
	struct node_stats *count = ml_table_find(&stats->nodes, key);

	if (count && (place->kind != PLACE_LID || count->address.place.kind == PLACE_LID))
		return count;
	if (!count && stats->nodes.count == stats->nodes.limit) {
		stats->left_out++;
		return NULL;
	}
	count = count ?: ml_table_add(&stats->nodes, key);
	place_save(&count->address, place);
	return count;
}

static void add(struct node_stats *count, const struct node_stats *more)
{
	if (!count)
		return;
	count->sent += more->sent;
	count->received += more->received;
	count->unanswered += more->unanswered;
	latency_sum_add(&count->latency, &more->latency);
}

static void unanswered(void *context, const struct open_request *request)
{
	struct stats *stats = context;

	if (!frame_set_has(stats->selected, request->frame))
		return;
	stats->unanswered++;
	add(count_for(stats, &request->target.place, NULL),
	    &(struct node_stats){ .received = request->retries + 1, .unanswered = 1 });
}

struct dissector_observer stats_observer(struct stats *stats)
{
	return (struct dissector_observer){ .unanswered = unanswered, .context = stats };
}

static void count_kind(struct stats *stats, const struct packet_layers *packet)
{
	struct mad_title title = title_of(packet);
	unsigned int status = ml_mad_status(packet->mad);
	uint64_t key = ml_hash(title_key(&title), status);
	struct kind_stats *kind = ml_table_find(&stats->kinds, key);

	if (!kind && stats->kinds.count == stats->kinds.limit) {
		stats->other_kinds++;
		return;
	}
	if (!kind) {
		kind = ml_table_add(&stats->kinds, key);
		kind->title = title;
		kind->status = status;
	}
	kind->count++;
}

/* A request counts for its target only now, since the answer may be what tells who that is. */
static void count_answer(struct stats *stats, const struct dissection *dissection)
{
	struct node_stats *count = count_for(stats, &dissection->from, dissection->from_node);
	uint64_t ns = MAX(dissection->latency_ns, 0);

	latencies_add(&stats->latencies, ns);
	if (!count)
		return;
	count->received += dissection->retries + 1;
	latency_sum_add(&count->latency, &(struct latency_sum){ 1, ns, (double)ns });
}

void stats_packet(struct stats *stats, const struct dissection *dissection)
{
	uint64_t ns = dissection->packet.record.unix_ns;
	struct node_stats *sender;

	if (dissection->original ||
	    !frame_set_has(stats->selected, dissection->packet.record.number))
		return;
	stats->first_ns = stats->mads ? MIN(stats->first_ns, ns) : ns;
	stats->mads++;
	stats->last_ns = MAX(stats->last_ns, ns);
	count_kind(stats, &dissection->packet);
	if (dissection->role == ROLE_REQUEST) {
		if (dissection->request)
			stats->retries++;
		else
			stats->requests++;
		sender = count_for(stats, &dissection->from, dissection->from_node);
		if (sender)
			sender->sent++;
	} else if (dissection->role == ROLE_RESPONSE) {
		stats->responses++;
		if (dissection->request)
			count_answer(stats, dissection);
		else if (!dissection->request_may_be_forgotten)
			stats->unmatched++;
	}
}

void stats_report_losses(const struct stats *stats, loss_reporter *report)
{
	report("kinds of MAD", stats->kinds.forgotten);
	report("counts for nodes", stats->left_out + stats->nodes.forgotten);
}

void stats_finish(struct stats *stats, const struct known_nodes *nodes)
{
	struct node_stats *next = ml_table_next(&stats->nodes, NULL);

	while (next) {
		struct node_stats *count = next, old = *count;
		const struct known_node *node = known_node_at(nodes, &count->address.place);

		next = ml_table_next(&stats->nodes, count);
		if (!node || count->entry.key != count->address.place.key ||
		    count->entry.key == node->entry.key)
			continue;
		place_save(&old.address, &count->address.place);
		ml_table_remove(&stats->nodes, count);
		add(count_for(stats, &old.address.place, node), &old);
	}
}
