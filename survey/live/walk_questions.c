// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The queue of a walk's questions, of which several are under way at a time. */
#include "base/progress.h"
#include "survey/live/walker.h"

#define REPLIES_PER_PROGRESS 64

void walker_ask(struct walker *walker, struct visit *visit, enum fact_kind kind, unsigned int port,
		bool with_extended_speeds)
{
	struct walk_question *question =
		walker->spare ?: walker_allocate(walker, sizeof(*question));

	if (!question)
		return;
	walker->spare = question->next;
	*question = (struct walk_question){ .visit = visit,
					    .kind = kind,
					    .port = port,
					    .with_extended_speeds = with_extended_speeds };
	if (walker->first)
		walker->last->next = question;
	else
		walker->first = question;
	walker->last = question;
}

struct mad_route visit_path(const struct visit *visit)
{
	struct mad_route route = { .hops = visit->hops };

	for (; visit->parent; visit = visit->parent)
		route.path[visit->hops] = visit->exit;
	return route;
}

static struct mad_request request_for(const struct walk_question *question)
{
	const struct visit *visit = question->visit;
	uint8_t class = fact_class(question->kind);
	struct mad_request request = { .class = ml_class_by_id(&ml_builtin_schema, class, 0),
				       .attribute = fact_layout(question->kind),
				       .method = Method_Get };

	if (question->kind == FACT_NODE_INFO) {
		if (visit) {
			request.route = visit_path(visit);
			request.route.path[++request.route.hops] = question->port;
		}
	} else if (class == CLASS_Subn) {
		request.route = visit_path(visit);
		request.modifier = question->port;
		if (question->with_extended_speeds)
			request.modifier = mad_with_extended_speeds(question->port);
	} else if (class == CLASS_Perf && visit->redirected) {
		request.route = *visit->redirected;
	} else {
		request.route.lid = visit->lid;
		request.route.guid = survey_end_port(visit->arrival)->guid;
	}
	if (class == CLASS_Perf)
		ml_set(ML_SPAN(request.data), PortCounters_PortSelect, question->port);
	return request;
}

static int send_questions(struct walker *walker)
{
	while (walker->first && walker->under_way_count < walker->options->window) {
		struct walk_question *question = walker->first;
		struct mad_request request = request_for(question);
		bool needs_lookup = mad_needs_lookup(walker->port, &request);

		if (needs_lookup && walker->under_way_count)
			break;
		walker->first = question->next;
		if (mad_send(walker->port, &request, walker->log->error)) {
			if (!needs_lookup)
				return -1;
			walker_on_no_answer(walker, question, true);
			continue;
		}
		if (needs_lookup && request.route.redirect.count)
			*question->visit->redirected = request.route;
		question->tid = walker->port->last_tid;
		question->redirects = request.route.redirect.count;
		walker->under_way[walker->under_way_count++] = question;
	}
	return 0;
}

/* Only the first redirection of those that were under way together moves the route. */
static void on_redirect(struct walker *walker, const struct walk_question *question,
			struct mad_request *request, const struct mad_reply *reply)
{
	struct visit *visit = question->visit;
	struct ml_error unused;

	if (question->redirects == request->route.redirect.count) {
		if (mad_redirect(walker->port, request, reply, &unused)) {
			walker_on_no_answer(walker, question, true);
			return;
		}
		if (!visit->redirected)
			visit->redirected = walker_allocate(walker, sizeof(*visit->redirected));
		if (!visit->redirected)
			return;
		*visit->redirected = request->route;
	}
	walker_ask(walker, visit, question->kind, question->port, false);
}

static void on_reply(struct walker *walker, const struct walk_question *question,
		     const struct mad_reply *reply)
{
	struct mad_request request;
	struct fact fact;

	if (!reply->timed_out && !reply->status &&
	    fact_of_answer(reply->mad, &(struct place){ 0 }, &fact) &&
	    fact.kind == question->kind) {
		walker_on_answer(walker, question, fact.image);
		return;
	}
	request = request_for(question);
	if (fact_class(question->kind) == CLASS_Perf && mad_is_redirect(&request, reply))
		on_redirect(walker, question, &request, reply);
	else
		walker_on_no_answer(walker, question, reply->timed_out);
}

static int take_reply(struct walker *walker)
{
	struct mad_reply reply;

	if (mad_receive(walker->port, &reply, walker->log->error))
		return -1;
	if (++walker->replies % REPLIES_PER_PROGRESS == 0 || reply.timed_out)
		ml_progress_show("%u nodes, %u replies", walker->survey->node_count,
				 walker->replies);
	for (unsigned int i = 0; i < walker->under_way_count; i++) {
		struct walk_question *question = walker->under_way[i];

		if (question->tid != reply.tid)
			continue;
		walker->under_way[i] = walker->under_way[--walker->under_way_count];
		on_reply(walker, question, &reply);
		question->next = walker->spare;
		walker->spare = question;
		break;
	}
	return 0;
}

int walker_run(struct walker *walker)
{
	while (!walker->has_no_room && (walker->first || walker->under_way_count)) {
		if (send_questions(walker) || (walker->under_way_count && take_reply(walker)))
			return -1;
	}
	return walker->has_no_room ? survey_fail_for_room(walker->survey, walker->log, 0) : 0;
}
