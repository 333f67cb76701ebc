// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "codec/rmpp.h"

size_t ml_rmpp_data_at(uint8_t mgmt_class)
{
	return ml_rmpp_data_offsets[mgmt_class];
}

static size_t data_at(struct ml_span mad)
{
	return ml_rmpp_data_at(ml_get(mad, MAD_MgmtClass)) ?: SIZEOF_RMPP;
}

bool ml_rmpp_is_active(struct ml_span mad)
{
	return ml_rmpp_data_at(ml_get(mad, MAD_MgmtClass)) &&
	       (ml_get(mad, RMPP_RMPPFlags) & RMPPFlags_Active);
}

uint32_t ml_rmpp_segment_count(struct ml_span message)
{
	size_t size = ml_from(message, data_at(message)).size;

	return size ? (size - 1) / (ML_MAD_SIZE - data_at(message)) + 1 : 1;
}

static struct ml_span copy_headers(uint8_t to[ML_MAD_SIZE], struct ml_span from, uint8_t type)
{
	struct ml_span mad = ml_span(to, ML_MAD_SIZE);

	memset(to, 0, ML_MAD_SIZE);
	ml_copy(mad, ml_slice(from, 0, data_at(from)));
	ml_set(mad, RMPP_RMPPVersion, ML_RMPP_VERSION);
	ml_set(mad, RMPP_RMPPType, type);
	ml_set(mad, RMPP_RMPPFlags, RMPPFlags_Active);
	ml_set(mad, RMPP_RMPPStatus, RMPPStatus_Normal);
	return mad;
}

void ml_rmpp_segment(uint8_t segment[ML_MAD_SIZE], struct ml_span message, uint32_t number)
{
	struct ml_span mad = copy_headers(segment, message, RMPPType_Data);
	struct ml_span room = ml_from(mad, data_at(message));
	struct ml_span data = ml_from(message, data_at(message));
	size_t count = ml_rmpp_segment_count(message), padding = count * room.size - data.size;
	size_t segments_counted = number == 1 ? count : number == count;

	ml_copy(room, ml_from(data, (number - 1) * room.size));
	ml_set_flags(mad, RMPP_RMPPFlags, RMPPFlags_First, number == 1);
	ml_set_flags(mad, RMPP_RMPPFlags, RMPPFlags_Last, number == count);
	ml_set(mad, RMPP_SegmentNumber, number);
	ml_set(mad, RMPP_PayloadLength,
	       segments_counted ? segments_counted * ML_RMPP_SEGMENT_PAYLOAD - padding : 0);
}

struct ml_span ml_rmpp_segment_data(struct ml_span segment)
{
	size_t end = SIZEOF_RMPP + ml_get(segment, RMPP_PayloadLength);

	/* Like the kernel, take a last segment whole if its length is impossible. */
	if (!(ml_get(segment, RMPP_RMPPFlags) & RMPPFlags_Last) || end < data_at(segment) ||
	    end > ML_MAD_SIZE)
		end = ML_MAD_SIZE;
	return ml_from(ml_slice(segment, 0, end), data_at(segment));
}

void ml_rmpp_ack(uint8_t ack[ML_MAD_SIZE], struct ml_span segment, uint32_t window_last)
{
	struct ml_span mad = copy_headers(ack, segment, RMPPType_Ack);

	ml_set(mad, MAD_Method, ml_get(mad, MAD_Method) ^ ML_METHOD_RESPONSE);
	ml_set(mad, RMPP_NewWindowLast, window_last);
}

void ml_rmpp_abort(uint8_t abort[ML_MAD_SIZE], struct ml_span cause, uint8_t status)
{
	struct ml_span mad = copy_headers(abort, cause, RMPPType_Abort);

	ml_set(mad, MAD_Method, ml_get(mad, MAD_Method) ^ ML_METHOD_RESPONSE);
	ml_set(mad, RMPP_RMPPStatus, status);
	ml_set(mad, RMPP_SegmentNumber, 0);
	ml_set(mad, RMPP_PayloadLength, 0);
}

void ml_rmpp_transfer(struct ml_span message,
		      void (*emit)(void *context, struct ml_span mad, bool is_ack), void *context)
{
	uint32_t count = ml_rmpp_segment_count(message), window_last = 1;
	uint8_t segment[ML_MAD_SIZE], ack[ML_MAD_SIZE];

	for (uint32_t number = 1; number <= count; number++) {
		ml_rmpp_segment(segment, message, number);
		emit(context, ML_SPAN(segment), false);
		if (number < count && number < window_last)
			continue;
		if (number < count)
			window_last += ML_RMPP_WINDOW;
		ml_rmpp_ack(ack, ML_SPAN(segment), window_last);
		emit(context, ML_SPAN(ack), true);
	}
}
