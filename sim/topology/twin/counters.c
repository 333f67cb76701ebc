// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "sim/topology/twin/counters.h"

#include "sim/fabric/counters.h"

static size_t add_counters(const struct survey_port *seen, enum fact_kind kind,
			   struct twin_counter *counters, size_t count)
{
	struct ml_span image = survey_image(seen, kind);
	const struct ml_layout *layout = fact_layout(kind);
	unsigned int variant = 0;

	if (!image.size)
		return count;
	if (kind == FACT_SPEED_COUNTERS && ml_shows_rs_fec(survey_image(seen, FACT_FEC)))
		variant = VARIANT_PortExtendedSpeedsCounters_rs_fec;
	ml_for_each_field(field, layout) {
		for (unsigned int i = 0; i < ml_item_count(field->bits); i++) {
			uint64_t value = ml_get(image, ml_item(field->bits, i));

			if (value && is_counter(field) && ml_field_present(field, image, variant) &&
			    count < TWIN_MAX_COUNTERS)
				counters[count++] = (struct twin_counter){ field, i, value };
		}
	}
	return count;
}

size_t twin_list_counters(const struct survey_port *seen,
			  struct twin_counter counters[TWIN_MAX_COUNTERS])
{
	size_t count = add_counters(seen, FACT_COUNTERS, counters, 0);

	count = add_counters(seen, FACT_EXTENDED_COUNTERS, counters, count);
	return add_counters(seen, FACT_SPEED_COUNTERS, counters, count);
}
