// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/knowledge.h"

#include <stdlib.h>

#include "base/hash.h"

#define REPLIES_PER_KIND 16
#define DETOUR_REPLIES_PER_KIND 3
/* A run that gets this much longer is too slow to be part of every trial. */
#define HARMLESS_GROWTH 4

void knowledge_free(struct knowledge *knowledge)
{
	for (size_t i = 0; i < knowledge->reply_count; i++) {
		struct reply *reply = &knowledge->replies[i];

		for (size_t j = 0; j < reply->spot_count; j++)
			free(reply->spots[j].name);
		free(reply->spots);
		free(reply->mad.data);
	}
}

int knowledge_add_features(struct knowledge *knowledge, const struct outcome *outcome)
{
	int first = -1;

	for (unsigned int i = 0; i < outcome->feature_count; i++) {
		uint32_t bit = outcome->features[i] % FEATURE_BITS;

		if (first < 0 && !(knowledge->features[bit / 8] & 1 << bit % 8))
			first = (int)i;
		knowledge->features[bit / 8] |= 1 << bit % 8;
	}
	return first;
}

struct base_trial *knowledge_add_base(struct knowledge *knowledge, const struct trial *trial,
				      const struct outcome *outcome)
{
	struct base_trial *base = &knowledge->bases[knowledge->base_count];

	if (trial->count > BASE_MAX_CHANGES || knowledge->base_count == MAX_BASES)
		return NULL;
	*base = (struct base_trial){ .count = trial->count,
				     .status = outcome->result.status,
				     .output = outcome->output,
				     .tally = outcome->tally };
	memcpy(base->changes, trial->changes, trial->count * sizeof(*trial->changes));
	knowledge->base_count++;
	return base;
}

/* The kernel hands over whole MADs, so only the length of an RMPP message can be odd. */
static bool is_spot(const struct ml_site *site, struct ml_span mad)
{
	if (!site->field)
		return site->class && site->class->rmpp &&
		       (ml_get(mad, RMPP_RMPPFlags) & RMPPFlags_Active);
	return site->role == ML_SITE_DATA || !site->is_inner;
}

static void size_up(void *context, const struct ml_site *site)
{
	struct reply *reply = context;

	reply->spot_count += is_spot(site, reply->mad);
	if (site->field && site->field->names)
		reply->signature = ml_hash(reply->signature, ml_get(reply->mad, site->bits));
}

static void add_spot(void *context, const struct ml_site *site)
{
	struct reply *reply = context;
	char name[ML_SITE_NAME_MAX];
	struct spot *spot;

	if (!is_spot(site, reply->mad))
		return;
	ml_site_name(site, name);
	spot = &reply->spots[reply->spot_count];
	*spot = (struct spot){ .site = *site, .reply = reply, .name = strdup(name) };
	spot->site.parent = NULL;
	ml_odd_values(site, reply->mad, &spot->odd);
	reply->spot_count += spot->name != NULL;
}

/* Two ports with one LID or GUID are a lie that no single reply can tell. */
static void borrow_addresses(struct reply *reply, const struct reply *other)
{
	for (struct spot *spot = reply->spots; spot < reply->spots + reply->spot_count; spot++) {
		const struct ml_field *field = spot->site.field;
		uint64_t value = ml_get(other->mad, spot->site.bits);

		if (field && (field->type == ML_LID || field->type == ML_GUID) &&
		    !ml_is_filled(spot->site.bits) && spot->odd.count < ML_ODD_MAX &&
		    value != ml_get(reply->mad, spot->site.bits))
			spot->odd.values[spot->odd.count++] = value;
	}
}

static bool add_reply(struct knowledge *knowledge, struct base_trial *base,
		      const struct logged_reply *logged, bool even_if_alike)
{
	struct reply new = { .kind = logged->kind, .ordinal = logged->ordinal, .base = base };
	unsigned int most = base->count ? DETOUR_REPLIES_PER_KIND : REPLIES_PER_KIND;
	const struct reply *sibling = NULL;
	struct reply *reply;

	new.mad = ml_span(logged->mad, logged->size);
	ml_sites_visit(knowledge->schema, new.mad, size_up, &new);
	for (reply = knowledge->replies; reply < knowledge->replies + knowledge->reply_count;
	     reply++) {
		if (reply->kind != new.kind)
			continue;
		if (reply->ordinal == new.ordinal ||
		    (reply->signature == new.signature && !even_if_alike))
			return true;
		sibling = reply;
		new.rank++;
	}
	if (knowledge->reply_count == MAX_REPLIES || new.rank >= most)
		return true;

	*reply = new;
	reply->mad.data = malloc(new.mad.size);
	reply->spots = calloc(new.spot_count, sizeof(*reply->spots));
	reply->spot_count = 0;
	knowledge->reply_count++;
	if (!reply->mad.data || !reply->spots)
		return false;
	ml_copy(reply->mad, new.mad);
	ml_sites_visit(knowledge->schema, reply->mad, add_spot, reply);
	if (sibling)
		borrow_addresses(reply, sibling);
	return reply->spot_count == new.spot_count;
}

/* Replies that look unlike all others of their kind come first, and so get the low ranks. */
bool knowledge_add_replies(struct knowledge *knowledge, struct base_trial *base,
			   const struct tamper *tamper)
{
	for (int even_if_alike = 0; even_if_alike <= 1; even_if_alike++) {
		const struct logged_reply *logged = NULL;

		while ((logged = tamper_next_logged(tamper, logged))) {
			if (!add_reply(knowledge, base, logged, even_if_alike))
				return false;
		}
	}
	return true;
}

const struct ml_literal *knowledge_keep_literal(struct knowledge *knowledge,
						const struct ml_literal *literal)
{
	struct ml_literal *kept = &knowledge->literals[knowledge->literal_count];

	if (knowledge->literal_count == MAX_LITERALS)
		return NULL;
	knowledge->literal_count++;
	*kept = *literal;
	while (kept->size > 1 && !kept->bytes[kept->size - 1])
		kept->size--;
	return kept;
}

struct spot *knowledge_find_spot(const struct knowledge *knowledge, uint32_t kind, uint32_t ordinal,
				 const char *name)
{
	for (const struct reply *reply = knowledge->replies;
	     reply < knowledge->replies + knowledge->reply_count; reply++) {
		if (reply->kind == kind && reply->ordinal == ordinal)
			return reply_find_spot(reply, name);
	}
	return NULL;
}

static unsigned int value_index(const struct spot *spot, uint64_t value)
{
	unsigned int i = 0;

	while (i < spot->odd.count && spot->odd.values[i] != value)
		i++;
	return i;
}

enum verdict_of_value spot_verdict(const struct spot *spot, uint64_t value)
{
	unsigned int i = value_index(spot, value);

	return i < spot->odd.count ? spot->verdicts[i] : UNTRIED;
}

void spot_set_verdict(struct spot *spot, uint64_t value, enum verdict_of_value verdict)
{
	unsigned int i = value_index(spot, value);

	if (i < spot->odd.count)
		spot->verdicts[i] = verdict;
	spot->harmless += verdict == HARMLESS;
	spot->is_harmful |= verdict != HARMLESS;
	spot->is_noticed |= verdict != HARMLESS;
}

static bool behaves_like(const struct base_trial *base, const struct outcome *outcome)
{
	for (uint32_t i = 0; i < base->tally.kind_count; i++) {
		if (tally_count(&outcome->tally, base->tally.kinds[i].kind) <
		    base->tally.kinds[i].count)
			return false;
	}
	return outcome->result.status == base->status &&
	       outcome->tally.replies <= base->tally.replies * HARMLESS_GROWTH;
}

void knowledge_judge(const struct change *change, const struct outcome *outcome)
{
	const struct base_trial *base = change->spot->reply->base;

	if (outcome->ending != EXITED)
		spot_set_verdict(change->spot, change->value, FATAL);
	else
		spot_set_verdict(change->spot, change->value,
				 behaves_like(base, outcome) ? HARMLESS : DETOUR);
	change->spot->is_noticed |= outcome->output != base->output;
}

void knowledge_add_trigger(struct knowledge *knowledge, const struct trial *trial, bool hangs)
{
	struct trigger *trigger = knowledge->triggers, *end = trigger + knowledge->trigger_count;
	uint64_t key = trial_fields(trial);

	if (trial->count == 1 && !trial->changes[0].onwards && !trial->changes[0].literal)
		spot_set_verdict(trial->changes[0].spot, trial->changes[0].value, FATAL);
	while (trigger < end && trigger->key != key)
		trigger++;
	if (trigger == end) {
		if (knowledge->trigger_count == MAX_TRIGGERS || trial->count > TRIGGER_MAX_FIELDS)
			return;
		*trigger = (struct trigger){ .key = key, .count = trial->count };
		for (unsigned int i = 0; i < trial->count; i++)
			trigger->fields[i] = trial->changes[i].spot->site.field;
		knowledge->trigger_count++;
	}
	trigger->hits++;
	trigger->hangs |= hangs;
}
