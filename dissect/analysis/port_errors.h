/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The error counters that PortCounters and PortCountersExtended both have. */
#ifndef MADLAB_DISSECT_ANALYSIS_PORT_ERRORS_H
#define MADLAB_DISSECT_ANALYSIS_PORT_ERRORS_H

#include "codec/wire.h"

#define PORT_ERROR_COUNT 13

/* Their fields in the attribute @name, for an initializer. */
#define PORT_ERRORS(name)                                                                        \
	FIELD_##name##_SymbolErrorCounter, FIELD_##name##_LinkErrorRecoveryCounter,              \
		FIELD_##name##_LinkDownedCounter, FIELD_##name##_PortRcvErrors,                  \
		FIELD_##name##_PortRcvRemotePhysicalErrors,                                      \
		FIELD_##name##_PortRcvSwitchRelayErrors, FIELD_##name##_PortXmitDiscards,        \
		FIELD_##name##_PortXmitConstraintErrors, FIELD_##name##_PortRcvConstraintErrors, \
		FIELD_##name##_LocalLinkIntegrityErrors,                                         \
		FIELD_##name##_ExcessiveBufferOverrunErrors, FIELD_##name##_VL15Dropped,         \
		FIELD_##name##_QP1Dropped

#endif
