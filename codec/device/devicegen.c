// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* Compiles the device catalogue to a constant table: devicegen devices.yaml > devices.c */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "codec/device/read.h"

static void print_value(const struct ml_device_value *value)
{
	printf("\t\t{ .value = %#" PRIx64 ", .bits = { .at = %u, .width = %u }, .attribute = %#x,"
	       " .mgmt_class = %#x, .scope = %u, .derived = %d },\n",
	       value->value, value->bits.at, value->bits.width, value->attribute, value->mgmt_class,
	       value->scope, value->derived);
}

#define PRINT_TEXT(member) printf("\t." #member " = \"%s\",\n", device->member)
#define PRINT_NUMBER(member) printf("\t." #member " = %#x,\n", device->member)

static void print_device(const struct ml_device *device)
{
	puts("{");
	PRINT_TEXT(name);
	PRINT_TEXT(title);
	PRINT_TEXT(driver);
	PRINT_TEXT(firmware);
	PRINT_TEXT(board);
	PRINT_TEXT(hca_type);
	PRINT_NUMBER(oui);
	PRINT_NUMBER(pci_vendor);
	PRINT_NUMBER(id_count);
	PRINT_NUMBER(max_inline);
	PRINT_NUMBER(speeds);
	PRINT_NUMBER(widths);
	PRINT_NUMBER(node_type);
	PRINT_NUMBER(ports);
	PRINT_NUMBER(planes);
	PRINT_NUMBER(ethernet);
	PRINT_NUMBER(value_count);
	for (size_t i = 0; i < device->id_count; i++)
		printf("\t.ids[%zu] = %#x,\n", i, device->ids[i]);
	for (size_t i = 0; i < ML_LIMITS; i++)
		printf("\t.limits[%zu] = %u,\n", i, device->limits[i]);
	puts("\t.values = {");
	for (size_t i = 0; i < device->value_count; i++)
		print_value(&device->values[i]);
	puts("\t},\n},");
}

static int compile(const struct ml_yaml *root, struct ml_error *error)
{
	struct ml_device *devices = calloc(root->count + 1, sizeof(*devices));
	int status = ml_yaml_expect(root, ML_YAML_MAP, error);

	if (!devices)
		err(1, "cannot compile the catalogue");
	puts("#include \"codec/device/device.h\"\n\nconst struct ml_device ml_devices[] = {");
	for (size_t i = 0; status == 0 && i < root->count; i++) {
		status = ml_device_read(&root->items[i], devices, i, error);
		if (status == 0)
			print_device(&devices[i]);
	}
	puts("};\n\nconst size_t ml_device_count = ML_COUNT(ml_devices);");
	free(devices);
	return status;
}

int main(int argc, char **argv)
{
	struct ml_error error = { "give the catalogue's file" };
	struct ml_yaml *root = argc == 2 ? ml_yaml_load(argv[1], &error) : NULL;

	if (!root || compile(root, &error))
		errx(1, "%s", error.message);
	ml_yaml_free(root);
	return 0;
}
