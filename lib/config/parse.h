/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_PARSE_H
#define XS_PARSE_H

#include <alloca.h>
#include <stdbool.h>
#include <stddef.h>

#include <linux/types.h>

/**
 * enum xs_unit - what a number counts, and so which suffixes it may have
 * @XS_UNIT_NONE: a whole number
 * @XS_UNIT_PERCENT: a whole number, with or without "%"
 * @XS_UNIT_TIME: microseconds, unless a suffix says otherwise
 */
enum xs_unit {
	XS_UNIT_NONE,
	XS_UNIT_PERCENT,
	XS_UNIT_TIME,
};

const char *xs_trim(const char *text, size_t *len);
bool xs_is_word(const char *text, const char *word);
bool xs_parse_bool(const char *text, bool *value);
bool xs_parse_number(const char *text, enum xs_unit unit, __s64 *value);
size_t xs_utf8_decode(const char *text, __u32 *code);
const char *xs_plain(const char *text, char *buf, size_t size);

/* A short, printable copy of a value for a message, on the caller's stack. */
#define XS_ECHO_SIZE 64
#define xs_echo(text) xs_plain(text, alloca(XS_ECHO_SIZE), XS_ECHO_SIZE)

#endif /* XS_PARSE_H */
