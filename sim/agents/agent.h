/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The agents inside a device, and the built-in manager: each turns a request into its reply. */
#ifndef MADLAB_SIM_AGENTS_AGENT_H
#define MADLAB_SIM_AGENTS_AGENT_H

#include "codec/frame.h"
#include "sim/fabric/fabric.h"

struct request {
	struct fabric *fabric;
	struct port *port;    /* the end port that it is for */
	struct port *arrival; /* the port that it came in by */
	const struct ml_address *address;
	struct ml_span mad; /* 256 bytes, or a whole RMPP message; a reply overwrites it */
	/* Or the reply is here, from malloc(): an RMPP message of any length. */
	struct ml_span long_reply;
};

enum verdict {
	PASSED, /* up to the agents that programs registered */
	ANSWERED,
	CONSUMED,
};

/* Makes the header that of a GetResp with @status. */
ML_INLINE enum verdict answer(struct request *request, unsigned int status)
{
	ml_set(request->mad, MAD_Method, Method_GetResp);
	ml_set(request->mad, MAD_Status, status);
	return ANSWERED;
}

enum verdict sma_handle(struct request *request);

/* Each of these sees every Get and Set of its classes. */
enum verdict pma_handle(struct request *request);
enum verdict cc_handle(struct request *request);
enum verdict vendor_handle(struct request *request);

/* A Get or Set of any other class, which no program took. PASSED unless its schema serves it. */
enum verdict service_handle_unclaimed(struct request *request);

/* These see what reaches the built-in manager's port: any SA MAD; SMInfo and traps. */
enum verdict sa_handle(struct request *request);
enum verdict manager_handle_smp(struct request *request);

#endif
