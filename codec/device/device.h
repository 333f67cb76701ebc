/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The device catalogue, which schemas/devices.yaml compiles to. */
#ifndef MADLAB_CODEC_DEVICE_DEVICE_H
#define MADLAB_CODEC_DEVICE_DEVICE_H

#include "codec/link.h"

#define ML_DEVICE_IDS 40
#define ML_DEVICE_VALUES 96
#define ML_MOST_SGES 64

/* The ports that a value is for, as a set. A node's own attributes belong to its end ports. */
enum ml_scope {
	ML_END_PORTS = 1,      /* an adapter's or router's ports, and a switch's port 0 */
	ML_EXTERNAL_PORTS = 2, /* a switch's other ports */
};

/* One field of an attribute as it reads at power-on. Fields that have none read 0. */
struct ml_device_value {
	uint64_t value;
	struct ml_bits bits;
	uint16_t attribute;
	uint8_t mgmt_class; /* CLASS_Subn for both SMP classes */
	uint8_t scope;
	bool derived; /* worked out or inherited, not seen on this device */
};

static inline bool ml_same_field(const struct ml_device_value *a, const struct ml_device_value *b)
{
	return a->mgmt_class == b->mgmt_class && a->attribute == b->attribute &&
	       ml_same_bits(a->bits, b->bits) && a->scope == b->scope;
}

/* What a verbs program can have of a device. */
enum ml_limit {
	ML_MAX_QP,
	ML_MAX_QP_WR,
	ML_MAX_SGE,
	ML_MAX_CQ,
	ML_MAX_CQE,
	ML_MAX_MR,
	ML_MAX_MW,
	ML_MAX_PD,
	ML_MAX_AH,
	ML_MAX_SRQ,
	ML_MAX_RD_ATOMIC,
	ML_USUAL_INLINE, /* for a device whose max_inline is 0 */
	ML_LIMITS,
};

extern const struct ml_limit_key {
	const char *name;
	uint32_t most;
} ml_limit_keys[ML_LIMITS];

/* Holds no pointers, so that a fabric can keep a copy in shared memory. */
struct ml_device {
	char name[32];	   /* "connectx-7" */
	char title[64];	   /* "ConnectX-7" */
	char driver[16];   /* "mlx5", as in the local device name mlx5_0 */
	char firmware[24]; /* "28.39.1002" */
	char board[24];
	char hca_type[16];
	uint32_t limits[ML_LIMITS];
	uint32_t oui;
	uint16_t pci_vendor;
	uint16_t ids[ML_DEVICE_IDS]; /* the first is what a new node gets */
	uint16_t id_count;
	uint16_t max_inline;
	uint16_t speeds; /* a set of enum ml_speed */
	uint8_t widths;	 /* a set of enum ml_width */
	uint8_t node_type;
	uint8_t ports;	/* not counting a switch's port 0 */
	uint8_t planes; /* the ports of a companion SMI device; 0 if there is none */
	bool ethernet;	/* RoCE: no QP0 and no LID */
	bool is_users;	/* from a fabric file, not the catalogue */
	uint16_t value_count;
	struct ml_device_value values[ML_DEVICE_VALUES]; /* a later one overrides an earlier */
};

extern const struct ml_device ml_devices[];
extern const size_t ml_device_count;

bool ml_device_equal(const struct ml_device *a, const struct ml_device *b);
bool ml_device_has_id(const struct ml_device *device, uint32_t oui, uint16_t id);

/* These return NULL if the catalogue has no such device. */
const struct ml_device *ml_device_by_name(const char *name);
const struct ml_device *ml_device_by_id(uint32_t oui, uint16_t id);

/* The device that stands for any of @node_type. Its name is that type's word in a `type` key. */
const struct ml_device *ml_generic_device(uint8_t node_type);

/* The slowest InfiniBand device of a known make that reaches @speed, else the generic one. */
const struct ml_device *ml_device_for_speed(uint8_t node_type, enum ml_speed speed);

#endif
