// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * What -fsanitize-coverage=trace-pc,trace-cmp calls. Each program and each shared library links a
 * hidden copy, and so needs nothing of madlab to run. Outside the fuzzer the hooks do nothing.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/hash.h"
#include "tools/fuzz/coverage_map.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the compilers' names */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wmissing-declarations"

/* A loop's counter would otherwise fill the log. */
#define MOST_PER_SITE 48
#define CALLER site_of(__builtin_return_address(0))

/* --cflags asks the linker for this symbol, which draws the file from its archive. */
const char madlab_hooks = 1;

static struct coverage_map *map;
static __thread uint32_t previous_site __attribute__((tls_model("initial-exec")));

__attribute__((constructor)) static void attach(void)
{
	const char *path = secure_getenv(COVERAGE_VARIABLE);
	int fd = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
	void *memory = MAP_FAILED;

	if (fd < 0)
		return;
	if (lseek(fd, 0, SEEK_END) == sizeof(*map))
		memory = mmap(NULL, sizeof(*map), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (memory != MAP_FAILED)
		map = memory;
	close(fd);
}

/* The distance from this copy of the hooks is the same wherever the code is loaded. */
static uint32_t site_of(const void *address)
{
	return ml_hash_slot((uintptr_t)address - (uintptr_t)&madlab_hooks, 32);
}

static void count(uint32_t edge)
{
	uint8_t *counter = &map->edges[edge % COVERAGE_EDGES];

	*counter += *counter != UINT8_MAX;
}

void __sanitizer_cov_trace_pc(void)
{
	uint32_t site = CALLER;

	if (!map)
		return;
	count(site ^ previous_site);
	previous_site = site >> 1;
}

/* True once for each @hash, while its site has room. */
static bool is_worth_logging(uint32_t site, uint64_t hash)
{
	uint8_t *at_site = &map->logged_at_site[site % COVERAGE_SITES];
	uint32_t bit = ml_hash_slot(hash + site, COVERAGE_LOGGED_BITS);

	if (*at_site >= MOST_PER_SITE || (map->logged[bit / 8] & 1 << bit % 8))
		return false;
	map->logged[bit / 8] |= 1 << bit % 8;
	++*at_site;
	return true;
}

static void log_numbers(struct comparison comparison)
{
	uint32_t index = __atomic_load_n(&map->comparison_count, __ATOMIC_RELAXED);

	if (index >= COVERAGE_COMPARISONS ||
	    !is_worth_logging(comparison.site,
			      ml_hash(comparison.operands[0], comparison.operands[1])))
		return;
	map->comparisons[index] = comparison;
	map->comparison_count = index + 1;
}

/* A compiler may join two tests into one branch, so meeting a constant counts as an edge. */
ML_INLINE void compare(uint32_t site, uint64_t a, uint64_t b, uint8_t size, bool is_constant)
{
	if (!map)
		return;
	if (a == b && is_constant && a > 1)
		count(site);
	if (a != b && map->logs_comparisons)
		log_numbers((struct comparison){ { a, b }, site, size, is_constant });
}

#define COMPARISON_HOOKS(size, type)                               \
	void __sanitizer_cov_trace_cmp##size(type a, type b)       \
	{                                                          \
		compare(CALLER, a, b, size, false);                \
	}                                                          \
	void __sanitizer_cov_trace_const_cmp##size(type a, type b) \
	{                                                          \
		compare(CALLER, a, b, size, true);                 \
	}

COMPARISON_HOOKS(1, uint8_t)
COMPARISON_HOOKS(2, uint16_t)
COMPARISON_HOOKS(4, uint32_t)
COMPARISON_HOOKS(8, uint64_t)

/* No field of a MAD holds a floating-point number. */
void __sanitizer_cov_trace_cmpf(float a, float b)
{
	(void)a;
	(void)b;
}

void __sanitizer_cov_trace_cmpd(double a, double b)
{
	(void)a;
	(void)b;
}

/* @cases holds their number, their width in bits, and then their values. */
void __sanitizer_cov_trace_switch(uint64_t value, const uint64_t *cases)
{
	uint32_t site = CALLER;

	for (uint64_t i = 0; map && map->logs_comparisons && i < cases[0]; i++) {
		if (cases[2 + i] != value)
			log_numbers((struct comparison){
				{ cases[2 + i], value }, site + i, cases[1] / 8, true });
	}
}

static void log_bytes(uint32_t site, struct ml_span a, struct ml_span b)
{
	const struct ml_span operands[] = { ml_slice(a, 0, COVERAGE_STRING_MAX),
					    ml_slice(b, 0, COVERAGE_STRING_MAX) };
	uint32_t index = __atomic_load_n(&map->string_count, __ATOMIC_RELAXED);

	if (index >= COVERAGE_STRINGS ||
	    !is_worth_logging(site, ml_hash_bytes(ml_hash_bytes(0, operands[0]), operands[1])))
		return;
	for (int i = 0; i < 2; i++) {
		memcpy(map->strings[index].operands[i], operands[i].data, operands[i].size);
		map->strings[index].sizes[i] = operands[i].size;
	}
	map->strings[index].site = site;
	map->string_count = index + 1;
}

/* Byte by byte, lest a sanitizer blame the program for a read that goes further than its own. */
static struct ml_span copy_string(char copy[COVERAGE_STRING_MAX], const volatile char *text,
				  size_t most)
{
	size_t size = 0;

	while (size < most && size < COVERAGE_STRING_MAX && (!size || copy[size - 1])) {
		copy[size] = text[size];
		size++;
	}
	return ml_span(copy, size);
}

static void compare_strings(uint32_t site, bool differ, const char *a, const char *b, size_t most)
{
	char copies[2][COVERAGE_STRING_MAX];

	if (map && !differ)
		count(site);
	if (map && differ && map->logs_comparisons)
		log_bytes(site, copy_string(copies[0], a, most), copy_string(copies[1], b, most));
}

/*
 * The compilers have no hooks for these functions, so --cflags has the linker divert them here.
 * It refuses a hidden one if a shared library calls the same function.
 */
#define WRAPPER __attribute__((visibility("protected")))
#define STRING_HOOK(name, parameters, arguments, most)           \
	int __real_##name parameters;                            \
	WRAPPER int __wrap_##name parameters                     \
	{                                                        \
		int order = __real_##name arguments;             \
                                                                 \
		compare_strings(CALLER, order != 0, a, b, most); \
		return order;                                    \
	}

STRING_HOOK(strcmp, (const char *a, const char *b), (a, b), SIZE_MAX)
STRING_HOOK(strcasecmp, (const char *a, const char *b), (a, b), SIZE_MAX)
STRING_HOOK(strncmp, (const char *a, const char *b, size_t size), (a, b, size), size)
STRING_HOOK(strncasecmp, (const char *a, const char *b, size_t size), (a, b, size), size)

#define SEARCH_HOOK(name)                                               \
	char *__real_##name(const char *text, const char *part);        \
	WRAPPER char *__wrap_##name(const char *text, const char *part) \
	{                                                               \
		char *found = __real_##name(text, part);                \
                                                                        \
		compare_strings(CALLER, !found, text, part, SIZE_MAX);  \
		return found;                                           \
	}

SEARCH_HOOK(strstr)
SEARCH_HOOK(strcasestr)

static void compare_memory(uint32_t site, bool differ, struct ml_span a, struct ml_span b)
{
	if (map && !differ)
		count(site);
	if (map && differ && map->logs_comparisons)
		log_bytes(site, a, b);
}

int __real_memcmp(const void *a, const void *b, size_t size);
WRAPPER int __wrap_memcmp(const void *a, const void *b, size_t size)
{
	int order = __real_memcmp(a, b, size);

	compare_memory(CALLER, order != 0, ml_span(a, size), ml_span(b, size));
	return order;
}

void *__real_memmem(const void *whole, size_t size, const void *part, size_t part_size);
WRAPPER void *__wrap_memmem(const void *whole, size_t size, const void *part, size_t part_size)
{
	void *found = __real_memmem(whole, size, part, part_size);

	compare_memory(CALLER, !found, ml_span(whole, size), ml_span(part, part_size));
	return found;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
