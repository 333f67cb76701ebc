/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* A MAD parser with a dozen planted faults, for the fuzzers to find. */
#ifndef MADLAB_TESTS_FUZZ_FAULTY_H
#define MADLAB_TESTS_FUZZ_FAULTY_H

#include "codec/bits.h"

enum fault {
	FAULT_UNNAMED_MTU = 1,
	FAULT_NO_PORTS,
	FAULT_UNTERMINATED_NAME,
	FAULT_TWO_WIDTHS,
	FAULT_TOP_ABOVE_CAPACITY,
	FAULT_NEW_FEC_MODE,
	FAULT_NO_RECORD_OFFSET,
	FAULT_PARTIAL_RECORD,
	FAULT_BUSY,
	/* These need two fields at once. */
	FAULT_XDR_WITHOUT_ITS_BIT,
	FAULT_LID_RANGE_WRAPS,
	FAULT_TWO_COUNTERS_FULL,
	FAULT_END,
};

/* The fault that @mad runs into, or 0. */
enum fault faulty_parse(struct ml_span mad);

#endif
