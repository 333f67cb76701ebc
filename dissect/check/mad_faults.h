/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* What one MAD shows by itself: bad CRCs, broken RMPP, error statuses, trap 256 and rejections. */
#ifndef MADLAB_DISSECT_CHECK_MAD_FAULTS_H
#define MADLAB_DISSECT_CHECK_MAD_FAULTS_H

#include "dissect/check/flaps.h"

void mad_faults_take_packet(struct findings *findings, const struct flap_checks *flaps,
			    const struct dissection *dissection);
void mad_faults_take_unfinished(struct findings *findings, const struct rmpp_transfer *transfer);

#endif
