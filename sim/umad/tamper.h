/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The fuzzer's hook: sees each reply on its way to a program, if fabric_header.tamper is set. */
#ifndef MADLAB_SIM_UMAD_TAMPER_H
#define MADLAB_SIM_UMAD_TAMPER_H

#include "codec/mutate/edit.h"
#include "sim/fabric/fabric.h"

#define TAMPER_MAX_EDITS 1024
#define TAMPER_MAX_KINDS 64
#define TAMPER_LOG_SIZE (2 << 20)
#define TAMPER_QUESTION_MAX 320
#define TAMPER_QUESTION_SLOTS 65536

/* The fuzzer cuts a client's timeouts to this. A lost request does not wait even so long. */
#define TAMPER_TIMEOUT_MS 1

/* MADs of one kind have the same method, class and attribute. No reply's kind is 0. */
static inline uint32_t tamper_kind_of(struct ml_span mad)
{
	return ml_get(mad, MAD_Method) << 24 | ml_get(mad, MAD_MgmtClass) << 16 |
	       ml_get(mad, MAD_AttributeID);
}

struct kind_count {
	uint32_t kind;
	uint32_t count;
};

/* How many replies a program got, in all and of each kind. */
struct tally {
	uint32_t replies;
	uint32_t kind_count;
	struct kind_count kinds[TAMPER_MAX_KINDS];
};

struct tamper_edit {
	struct ml_edit edit;
	struct ml_literal literal; /* instead of the edit's value, unless it is empty */
	uint32_t kind;		   /* 0 if @ordinal counts the replies of every kind */
	uint32_t ordinal;	   /* of the reply to change, from 1 */
	bool onwards;		   /* later replies of its kind are changed too */
	uint32_t hit;		   /* set to the number of the reply that it first changed */
	uint32_t hit_kind;
	uint32_t hit_ordinal; /* among the replies of that kind */
};

/* What a reply answers, as in "Subn PortInfo 1 at path 0,1", and which answer to that it is. */
struct question {
	char text[TAMPER_QUESTION_MAX];
	uint32_t time; /* from 1; 0 if the edit goes by its ordinal */
};

/* A reply as it was before any edit. The next one starts at a multiple of 8 bytes. */
struct logged_reply {
	uint32_t kind, ordinal;
	uint64_t size;
	uint8_t mad[];
};

/* What the fuzzer asks for and what it learns, in the fabric's memory. */
struct tamper {
	bool by_name;		/* an edit's bits are those of the site that @names has for it */
	bool by_question;	/* @questions choose the replies, and are set for edits that hit */
	bool logging;		/* fill @log, while there is room */
	bool per_process;	/* each process counts from 1, so that a debugger can start again */
	uint32_t capture_limit; /* replies; a program that asks for ever would fill the disk */
	struct mutex lock;
	uint32_t process; /* process_id() of the last to get a reply */
	pid_t pid;	  /* and its id in the system */
	uint32_t process_count;
	uint32_t edit_count;
	uint32_t log_size;
	struct tally tally;
	struct tamper_edit edits[TAMPER_MAX_EDITS];
	char names[TAMPER_MAX_EDITS][ML_SITE_NAME_MAX];
	struct question questions[TAMPER_MAX_EDITS];
	struct kind_count asked[TAMPER_QUESTION_SLOTS]; /* the kind is the hash of a question */
	uint64_t log[TAMPER_LOG_SIZE / sizeof(uint64_t)];
};

/* Has replies pass through tamper_reply() from now on. NULL if the fabric has no room. */
struct tamper *tamper_start(struct fabric *fabric);

/* Forgets the last run, and its edits. */
void tamper_reset(struct tamper *tamper);

/* Sets @by_question, with no question yet. */
void tamper_use_questions(struct tamper *tamper);

/* The first if @previous is NULL; NULL after the last. */
const struct logged_reply *tamper_next_logged(const struct tamper *tamper,
					      const struct logged_reply *previous);

uint32_t tally_count(const struct tally *tally, uint32_t kind);

/*
 * May change @reply, a MAD or a whole RMPP message, and shorten it. The program gets it whatever
 * its header then says; a capture holds it as changed. Called under process_lock().
 */
void tamper_reply(struct fabric *fabric, struct ml_span *reply, uint16_t from_lid);

#endif
