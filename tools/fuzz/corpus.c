// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "tools/fuzz/corpus.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "codec/mutate/seed.h"
#include "codec/wire.h"
#include "tools/common/overwrite.h"
#include "tools/fuzz/directory.h"

/* What has the name is replaced, not written to: it may be a link to a file elsewhere. */
static FILE *create(const struct corpus *corpus, const char *path, struct ml_error *error)
{
	FILE *file;

	if (refuse_to_overwrite(path, corpus->schema_files, corpus->schema_file_count, error) < 0)
		return NULL;
	unlink(path);
	file = fopen(path, "wxe");
	if (!file)
		fail_to_write(path, error);
	return file;
}

static int write_seeds(struct corpus *corpus, const struct ml_class *class,
		       const struct ml_layout *attribute, struct ml_error *error)
{
	for (unsigned int i = 0; i < ml_seed_count(class, attribute); i++) {
		uint8_t seed[ML_SEED_MAX];
		size_t size = ml_seed(class, attribute, i, seed);
		char path[PATH_MAX];
		FILE *file;

		snprintf(path, sizeof(path), "%s/%s-%s-%u.mad", corpus->directory, class->name,
			 attribute->name, i + 1);
		file = create(corpus, path, error);
		if (!file)
			return -1;
		fwrite(seed, 1, size, file);
		if (fclose(file) != 0)
			return fail_to_write(path, error);
		corpus->seed_count++;
	}
	return 0;
}

/* The common attributes are in every class; more than ClassPortInfo for each would be padding. */
static bool deserves_seeds(const struct ml_class *class, const struct ml_layout *attribute)
{
	if (attribute == LAYOUT_Notice)
		return class->first_id == CLASS_Subn || class->first_id == CLASS_SubnAdm;
	return attribute != LAYOUT_InformInfo || class->first_id == CLASS_SubnAdm;
}

static void print_word(FILE *file, const char *name, uint64_t value, unsigned int bits)
{
	fprintf(file, "# %s\n\"", name);
	for (int shift = (int)bits - 8; shift >= 0; shift -= 8)
		fprintf(file, "\\x%02x", (uint8_t)(value >> shift));
	fputs("\"\n", file);
}

/* Values of one byte are left to chance. */
static void print_named_values(FILE *file, const struct ml_layout *layout)
{
	ml_for_each_field(field, layout) {
		const struct ml_enum *names = field->names;

		if (!names || field->bits.width % 8 || field->bits.width < 16)
			continue;
		for (size_t i = 0; i < names->value_count; i++)
			print_word(file, names->values[i].name, names->values[i].value,
				   field->bits.width);
	}
}

static int write_dictionary(const struct corpus *corpus, struct ml_error *error)
{
	const struct ml_schema *schema = corpus->schema;
	char path[PATH_MAX];
	FILE *file;

	snprintf(path, sizeof(path), "%s/" CORPUS_DICTIONARY, corpus->directory);
	file = create(corpus, path, error);
	if (!file)
		return -1;
	for (size_t i = 0; i < schema->class_count; i++) {
		const struct ml_class *class = schema->classes[i];

		print_word(file, class->name,
			   class->first_id << MAD_ClassVersion.width | class->version,
			   MAD_MgmtClass.width + MAD_ClassVersion.width);
		if (class->oui)
			print_word(file, "OUI", class->oui, Vendor_OUI.width);
	}
	for (size_t i = 0; i < schema->layout_count; i++) {
		const struct ml_layout *layout = schema->layouts[i];

		if (layout->kind == ML_LAYOUT_ATTRIBUTE)
			print_word(file, layout->name, layout->id, MAD_AttributeID.width);
		if (layout->kind != ML_LAYOUT_STRUCT)
			print_named_values(file, layout);
	}
	return fclose(file) ? fail_to_write(path, error) : 0;
}

int corpus_write(struct corpus *corpus, struct ml_error *error)
{
	if (make_directory(corpus->directory, error) < 0)
		return -1;
	for (size_t i = 0; i < corpus->schema->class_count; i++) {
		const struct ml_class *class = corpus->schema->classes[i];

		for (size_t j = 0; j < class->attribute_count; j++) {
			if (deserves_seeds(class, class->attributes[j]) &&
			    write_seeds(corpus, class, class->attributes[j], error) < 0)
				return -1;
		}
	}
	return write_dictionary(corpus, error);
}
