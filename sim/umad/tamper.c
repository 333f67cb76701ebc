// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/umad/tamper.h"

void tamper_reply(struct fabric *fabric, struct ml_span *reply)
{
	(void)fabric;
	(void)reply;
}
