// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Builds the answer of a 4x NDR port to a Get of PortInfo, then decodes it.
 *
 *   cc portinfo.c $(pkg-config --cflags --libs madlab)
 */
#include <err.h>
#include <inttypes.h>
#include <madlab.h>
#include <stdio.h>

static int build(const struct madlab *madlab, uint8_t *mad, struct madlab_error *error)
{
	static const char *const values[][2] = {
		{ "PortInfo.PortState", "Active" },
		{ "PortInfo.LinkWidthActive", "4x" },
		{ "PortInfo.LinkSpeedExtSupported", "EDR|HDR|NDR" },
		{ "PortInfo.LinkSpeedExtActive", "NDR" },
	};
	int at = madlab_build(madlab, mad, "GetResp", "PortInfo", error);

	if (at < 0)
		return -1;
	for (size_t i = 0; i < sizeof(values) / sizeof(values[0]); i++) {
		if (madlab_set_text(madlab, mad + at, MADLAB_MAD_SIZE - at, values[i][0],
				    values[i][1], error))
			return -1;
	}
	return madlab_set(madlab, mad + at, MADLAB_MAD_SIZE - at, "PortInfo.LID", 7, error);
}

static void print_field(void *out, const char *field, const char *text)
{
	fprintf(out, "%s = %s\n", field, text);
}

static int decode(const struct madlab *madlab, const uint8_t *mad, struct madlab_error *error)
{
	const char *attribute;
	int at = madlab_identify(madlab, mad, MADLAB_MAD_SIZE, &attribute, error);
	uint64_t method;

	if (at < 0 || madlab_get(madlab, mad, MADLAB_MAD_SIZE, "MAD.Method", &method, error))
		return -1;
	printf("method %#" PRIx64 ", %s at byte %d\n", method, attribute, at);
	return madlab_decode(madlab, mad + at, MADLAB_MAD_SIZE - at, attribute, print_field, stdout,
			     error);
}

int main(void)
{
	struct madlab_error error;
	struct madlab *madlab = madlab_open(NULL, 0, &error);
	uint8_t mad[MADLAB_MAD_SIZE];

	if (!madlab || build(madlab, mad, &error) || decode(madlab, mad, &error))
		errx(1, "%s", error.message);
	madlab_close(madlab);
	return 0;
}
