/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* The capability model: what a port can do, and every field that follows from that. */
#ifndef MADLAB_SIM_FABRIC_CAPABILITY_H
#define MADLAB_SIM_FABRIC_CAPABILITY_H

#include "sim/fabric/fabric.h"

/* What a device whose best is @speed or @width supports: "speed=hdr" is SDR to HDR. */
unsigned int speeds_up_to(enum ml_speed speed);
unsigned int widths_up_to(enum ml_width width);

/* Parse "hdr" as everything up to it, and "edr,hdr" or "only:hdr" as just those. */
int speeds_parse(const char *text, uint16_t *speeds, struct ml_error *error);
int widths_parse(const char *text, uint8_t *widths, struct ml_error *error);

/* "none", "firecode", "rs-528", "ll-rs", "rs-544" and "auto". The name is NULL for other modes. */
int fec_parse(const char *text, uint8_t *fec, struct ml_error *error);
const char *fec_name(unsigned int fec);

/* Rewrites the Supported and Enabled fields and the masks. Does not retrain. */
void port_set_capability(struct fabric *fabric, struct port *port, struct capability capability);

/* The speeds that the port would train at, FDR10 included. */
unsigned int port_enabled_speeds(const struct port *port);
void port_enable_speeds(struct port *port, unsigned int speeds);

/* Derives the speed and width bits of an end port's masks. */
void port_derive_masks(const struct fabric *fabric, struct port *end);

/* The FEC mode that links of @speed use unless told otherwise. */
unsigned int usual_fec(enum ml_speed speed);

/* Fill in what follows from the model, over the device's own values. */
void derive_port_info_extended(const struct port *port, struct ml_span image);
void derive_mlnx_ext_port_info(const struct port *port, struct ml_span image);
void derive_pm_class_port_info(const struct port *port, struct ml_span image);

#endif
