// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "dissect/check/rates.h"

#include "dissect/words/words.h"

static struct ml_rates common(struct ml_rates a, struct ml_rates b)
{
	return (struct ml_rates){ a.speeds & b.speeds, a.widths & b.widths };
}

static bool allows(struct ml_rates abilities, enum ml_speed speed, enum ml_width width)
{
	return (abilities.speeds & (1U << speed)) && (abilities.widths & (1U << width));
}

static unsigned int best_mbps(struct ml_rates abilities)
{
	return ml_link_mbps(ml_best_speed(abilities.speeds), ml_best_width(abilities.widths));
}

void rates_check_link(const struct port_context *context, const struct known_port *port)
{
	unsigned int mbps = ml_link_mbps(port->speed, port->width);
	const struct known_port *peer;
	char active[WORDS_MAX], best[WORDS_MAX];
	struct ml_rates supported;

	if (!port->has_link || !mbps || mbps >= best_mbps(port->supported))
		return;
	peer = known_ports_peer(context->ports, port);
	/* If the ends disagree, one was read before the link last trained. */
	if (!peer || !peer->has_link || port->speed != peer->speed || port->width != peer->width)
		return;
	supported = common(port->supported, peer->supported);
	if (mbps >= best_mbps(supported))
		return;
	findings_add(
		context->findings,
		&(struct finding_occurrence){
			.kind = FINDING_SLOW_LINK,
			.key = ml_hash(port->entry.key + peer->entry.key, mbps),
			.stamps = { peer->seen, port->seen },
			.suspects = { suspect_port(peer), suspect_port(port) } },
		"the link from " FIRST_PORT " to " SECOND_PORT
		" runs at %s, though both ends support %s; %s",
		link_text(active, port->width, port->speed),
		link_text(best, ml_best_width(supported.widths), ml_best_speed(supported.speeds)),
		mbps < best_mbps(common(port->enabled, peer->enabled)) ? "suspect the cable"
								       : "no more is enabled");
}

static void check_capabilities(const struct port_context *context, const struct fact *fact,
			       const struct known_port *port, const struct port_link *link)
{
	struct finding_occurrence occurrence = {
		.kind = FINDING_CAPABILITY,
		.key = port->entry.key,
		.stamps = { context->stamp },
		.suspects = { port_context_suspect(context, fact) },
	};
	const struct ml_rates *supported = &port->supported;
	char text[WORDS_MAX];

	if (link->missing) {
		/* One mask serves all the ports of a switch. */
		occurrence.key = ml_hash(context->node->entry.key, (uintptr_t)link->missing);
		findings_add(context->findings, &occurrence,
			     FIRST_SUBJECT
			     " port %u says that it runs at %s, but %s is clear, so software "
			     "that heeds that bit misreads the link",
			     fact->port, link_text(text, link->width, link->claimed),
			     link->missing);
	} else if (fact->port && ml_link_mbps(link->speed, link->width) && best_mbps(*supported) &&
		   !allows(*supported, link->speed, link->width)) {
		findings_add(context->findings, &occurrence,
			     FIRST_SUBJECT
			     " port %u says that it runs at %s, which it does not support",
			     fact->port, link_text(text, link->width, link->speed));
	}
}

static struct ml_rates read_abilities(struct ml_span info, enum ml_link_role role,
				      const struct port_link *link)
{
	return (struct ml_rates){ ml_port_speeds(info, role) & link->believed,
				  ml_port_widths(info, role) };
}

void rates_take_port_info(const struct port_context *context, const struct fact *fact,
			  struct known_port *port, const struct port_link *link)
{
	port->speed = link->claimed;
	port->width = link->width;
	port->supported = read_abilities(fact->image, ML_SUPPORTED, link);
	port->enabled = read_abilities(fact->image, ML_ENABLED, link);
	check_capabilities(context, fact, port, link);
	rates_check_link(context, port);
}
