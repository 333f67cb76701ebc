/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The numbers of the pcapng format (IETF draft-ietf-opsawg-pcapng). */
#ifndef MADLAB_DISSECT_CAPTURE_PCAPNG_H
#define MADLAB_DISSECT_CAPTURE_PCAPNG_H

#define PCAPNG_BYTE_ORDER 0x1a2b3c4d

enum pcapng_block {
	PCAPNG_INTERFACE = 1,
	PCAPNG_OBSOLETE_PACKET = 2,
	PCAPNG_SIMPLE_PACKET = 3,
	PCAPNG_ENHANCED_PACKET = 6,
	PCAPNG_SECTION = 0x0a0d0d0a,
};

enum pcapng_option {
	PCAPNG_END_OF_OPTIONS = 0,
	PCAPNG_TIME_RESOLUTION = 9,
	PCAPNG_TIME_OFFSET = 14,
};

#endif
