// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The names and widths are those of drivers/infiniband/hw/mlx5/counters.c. */
#include "sim/fabric/hw_counters.h"

#include "base/suggest.h"

#define ETHERNET_COUNTERS 5

/* clang-format off */
#define COUNTER(name_, width_) { .name = name_, .bits.width = (width_), .type = ML_UINT }

static const struct ml_field fields[] = {
	COUNTER("rx_write_requests", 32),
	COUNTER("rx_read_requests", 32),
	COUNTER("rx_atomic_requests", 32),
	COUNTER("rx_dct_connect", 32),
	COUNTER("out_of_buffer", 32),
	COUNTER("out_of_sequence", 32),
	COUNTER("duplicate_request", 32),
	COUNTER("rnr_nak_retry_err", 32),
	COUNTER("packet_seq_err", 32),
	COUNTER("implied_nak_seq_err", 32),
	COUNTER("local_ack_timeout_err", 32),
	COUNTER("resp_local_length_error", 32),
	COUNTER("resp_cqe_error", 32),
	COUNTER("req_cqe_error", 32),
	COUNTER("req_remote_invalid_request", 32),
	COUNTER("req_remote_access_errors", 32),
	COUNTER("resp_remote_access_errors", 32),
	COUNTER("resp_cqe_flush_error", 32),
	COUNTER("req_cqe_flush_error", 32),
	COUNTER("req_transport_retries_exceeded", 32),
	COUNTER("req_rnr_retries_exceeded", 32),
	COUNTER("roce_adp_retrans", 32),
	COUNTER("roce_adp_retrans_to", 32),
	COUNTER("roce_slow_restart", 32),
	COUNTER("roce_slow_restart_cnps", 32),
	COUNTER("roce_slow_restart_trans", 32),
	/* Only an Ethernet port has the rest. */
	COUNTER("rp_cnp_ignored", 64),
	COUNTER("rp_cnp_handled", 64),
	COUNTER("np_ecn_marked_roce_packets", 64),
	COUNTER("np_cnp_sent", 64),
	COUNTER("rx_icrc_encapsulated", 64),
};
/* clang-format on */

const struct ml_layout hw_counters_layout = {
	.name = "hw_counters",
	.size = sizeof(uint64_t),
	.field_count = ML_COUNT(fields),
	.fields = fields,
	.service.per = ML_PER_PORT,
};

unsigned int hw_counters_count(const struct ml_device *device)
{
	if (device->node_type != NodeType_CA || strcmp(device->driver, "mlx5") != 0)
		return 0;
	return ML_COUNT(fields) - (device->ethernet ? 0 : ETHERNET_COUNTERS);
}

int hw_counters_find(const char *name, struct ml_path *path, struct ml_error *error)
{
	struct ml_suggestion nearest = { .typed = name };

	ml_for_each_field(field, &hw_counters_layout) {
		if (ml_suggest(&nearest, field->name)) {
			*path = (struct ml_path){ &hw_counters_layout, field, field->bits };
			return 0;
		}
	}
	return ml_fail(error, "hw_counters has no '%s'%s", name, nearest.hint);
}
