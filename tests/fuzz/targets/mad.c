// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A MAD or an RMPP message, in a sound capture. */
#include <stdio.h>
#include <stdlib.h>

#include "codec/rmpp.h"
#include "tests/fuzz/targets/target.h"

static void add_record(void *file, struct ml_span mad, bool is_ack)
{
	const struct ml_address address = {
		.slid = 1 + is_ack, .dlid = 2 - is_ack, .source_qp = 1, .dest_qp = 1
	};
	uint8_t record[ML_CAPTURE_RECORD_MAX];

	fwrite(record, 1, ml_capture_record(record, 0, &address, mad), file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ml_span message = ml_span(data, size);
	uint8_t header[ML_CAPTURE_HEADER_SIZE];
	size_t capture_size;
	char *capture;
	FILE *file = open_memstream(&capture, &capture_size);

	if (!file)
		abort();
	ml_capture_header(header);
	fwrite(header, 1, sizeof(header), file);
	if (size > ML_MAD_SIZE && ml_rmpp_is_active(message))
		ml_rmpp_transfer(message, add_record, file);
	else
		add_record(file, ml_slice(message, 0, ML_MAD_SIZE), false);
	fclose(file);
	read_capture(as_file((uint8_t *)capture, capture_size));
	free(capture);
	return 0;
}
