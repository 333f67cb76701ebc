/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The fuzzer's hook: sees each reply on its way to a program, if fabric_header.tamper is set. */
#ifndef MADLAB_SIM_UMAD_TAMPER_H
#define MADLAB_SIM_UMAD_TAMPER_H

#include "sim/fabric/fabric.h"

/*
 * May change @reply, a MAD or a whole RMPP message, and shorten it. The program gets it whatever
 * its header then says; a capture holds it as changed. Called inside a transaction.
 */
void tamper_reply(struct fabric *fabric, struct ml_span *reply);

#endif
