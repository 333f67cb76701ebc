/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Reads devices from YAML: the catalogue at build time, and a fabric file's own at run time. */
#ifndef MADLAB_CODEC_DEVICE_READ_H
#define MADLAB_CODEC_DEVICE_READ_H

#include "base/yaml_tree.h"
#include "codec/device/device.h"

/* Fills devices[@known] from @entry, whose key is its name. It may be like any before it. */
int ml_device_read(const struct ml_yaml *entry, struct ml_device *devices, size_t known,
		   struct ml_error *error);

#endif
