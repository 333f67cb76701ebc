/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/*
 * Cuts a message into RMPP segments. A message is what umad passes: one set of headers, then
 * all the data.
 */
#ifndef MADLAB_CODEC_RMPP_H
#define MADLAB_CODEC_RMPP_H

#include "codec/frame.h"
#include "codec/mad.h"

#define ML_RMPP_VERSION 1

/* What a full segment adds to PayloadLength, which counts the class's own header in each. */
#define ML_RMPP_SEGMENT_PAYLOAD (ML_MAD_SIZE - SIZEOF_RMPP)

/* How far the kernel opens its receive window after the first segment. */
#define ML_RMPP_WINDOW 64

/* Where the data of an RMPP class starts, or 0 for a class without RMPP. */
size_t ml_rmpp_data_at(uint8_t mgmt_class);

/* Whether @mad is of an RMPP class and has the Active flag. */
bool ml_rmpp_is_active(struct ml_span mad);

uint32_t ml_rmpp_segment_count(struct ml_span message);

/* Segments count from 1. */
void ml_rmpp_segment(uint8_t segment[ML_MAD_SIZE], struct ml_span message, uint32_t number);

/* The data that a DATA segment carries, less the padding of a last one. */
struct ml_span ml_rmpp_segment_data(struct ml_span segment);

/* The ACK for @segment that opens the window up to segment @window_last. */
void ml_rmpp_ack(uint8_t ack[ML_MAD_SIZE], struct ml_span segment, uint32_t window_last);

/* The ABORT that answers the MAD @cause. */
void ml_rmpp_abort(uint8_t abort[ML_MAD_SIZE], struct ml_span cause, uint8_t status);

/* Calls @emit for each segment and ACK of a faultless transfer, in wire order. */
void ml_rmpp_transfer(struct ml_span message,
		      void (*emit)(void *context, struct ml_span mad, bool is_ack), void *context);

#endif
