/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
#ifndef MADLAB_TESTS_FUZZ_MAGIC_PARSER_H
#define MADLAB_TESTS_FUZZ_MAGIC_PARSER_H

#include <stdint.h>

void parse_node_info(uint8_t *info);
void parse_description(const char *text);
void parse_port_info(uint8_t *info);

#endif
