// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Words and numbers as people type them. This runs inside other people's
 * programs, whose locale must not matter, hence no ctype.h and no strtol().
 */
#include <stdio.h>
#include <string.h>

#include "parse.h"

static const struct suffix {
	enum xs_unit unit;
	const char *name;
	__s64 scale;
} suffixes[] = {
	{ XS_UNIT_PERCENT, "%", 1 },	  { XS_UNIT_TIME, "us", 1 },
	{ XS_UNIT_TIME, "\xc2\xb5s", 1 }, /* the micro sign */
	{ XS_UNIT_TIME, "\xce\xbcs", 1 }, /* Greek mu, which looks the same */
	{ XS_UNIT_TIME, "usec", 1 },	  { XS_UNIT_TIME, "ms", 1000 },
	{ XS_UNIT_TIME, "msec", 1000 },	  { XS_UNIT_TIME, "s", 1000000 },
	{ XS_UNIT_TIME, "sec", 1000000 }, {}
};

static bool is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static int to_lower(char c)
{
	return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/* Returns where @text starts without its white space, and its length then. */
const char *xs_trim(const char *text, size_t *len)
{
	while (is_space(*text))
		text++;
	*len = strlen(text);
	while (*len && is_space(text[*len - 1]))
		--*len;
	return text;
}

/* Compares without regard to letter case or white space around @text. */
bool xs_is_word(const char *text, const char *word)
{
	size_t len;

	text = xs_trim(text, &len);
	if (len != strlen(word))
		return false;
	while (len--) {
		if (to_lower(text[len]) != to_lower(word[len]))
			return false;
	}
	return true;
}

bool xs_parse_bool(const char *text, bool *value)
{
	static const char *const words[] = {
		"off", "on", "0", "1", "false", "true", "no", "yes", NULL,
	};

	for (int i = 0; words[i]; i++) {
		if (xs_is_word(text, words[i])) {
			*value = i % 2;
			return true;
		}
	}
	return false;
}

/* Returns 0 if @unit has no such suffix. */
static __s64 suffix_scale(const char *text, enum xs_unit unit)
{
	if (xs_is_word(text, ""))
		return 1;
	for (const struct suffix *s = suffixes; s->name; s++) {
		if (s->unit == unit && xs_is_word(text, s->name))
			return s->scale;
	}
	return 0;
}

/**
 * xs_parse_number() - read a decimal number
 * @text: an optional sign, digits and an optional suffix
 * @unit: which suffixes are allowed
 * @value: gets the result, and is left alone on failure
 *
 * A time may have a fraction if it comes to whole microseconds. Nothing is
 * ever rounded or wrapped.
 *
 * Return: whether all of @text is such a number.
 */
bool xs_parse_number(const char *text, enum xs_unit unit, __s64 *value)
{
	bool negative, digits = false;
	const char *fraction = "";
	__s64 n = 0, scale;
	size_t len;

	text = xs_trim(text, &len);
	negative = *text == '-';
	if (*text == '-' || *text == '+')
		text++;

	for (; is_digit(*text); text++) {
		if (__builtin_mul_overflow(n, 10, &n) ||
		    __builtin_add_overflow(n, *text - '0', &n))
			return false;
		digits = true;
	}
	if (unit == XS_UNIT_TIME && *text == '.') {
		for (fraction = ++text; is_digit(*text); text++)
			digits = true;
	}

	scale = suffix_scale(text, unit);
	if (!digits || !scale || __builtin_mul_overflow(n, scale, &n))
		return false;

	for (; is_digit(*fraction); fraction++) {
		scale /= 10;
		if (!scale && *fraction != '0')
			return false;
		if (__builtin_add_overflow(n, (*fraction - '0') * scale, &n))
			return false;
	}
	*value = negative ? -n : n;
	return true;
}

/* Returns the length of the character at @text, or 0 if it is not UTF-8. */
size_t xs_utf8_decode(const char *text, __u32 *code)
{
	static const __u32 lowest[] = { [2] = 0x80, 0x800, 0x10000 };
	size_t len;

	*code = (unsigned char)*text;
	if (*code < 0x80)
		return 1;
	if (*code < 0xc0 || *code >= 0xf8)
		return 0;

	len = 2 + (*code >= 0xe0) + (*code >= 0xf0);
	*code &= 0x7f >> len;
	for (size_t i = 1; i < len; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (text[i] & 0x3f);
	}
	if (*code < lowest[len] || *code > 0x10ffff ||
	    (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return len;
}

/* Not what steers a terminal, breaks or reorders a line, or cannot be seen. */
static bool is_plain(__u32 code)
{
	static const __u32 hidden[][2] = {
		{ 0, 0x1f },	    { 0x7f, 0xa0 },	{ 0xad, 0xad },
		{ 0x61c, 0x61c },   { 0x200b, 0x200f }, { 0x2028, 0x202f },
		{ 0x2060, 0x206f }, { 0xfeff, 0xfeff },
	};

	for (size_t i = 0; i < sizeof(hidden) / sizeof(*hidden); i++) {
		if (code <= hidden[i][1])
			return code < hidden[i][0] && code != '\\';
	}
	return true;
}

/**
 * xs_plain() - make any bytes safe to print within a line
 * @text: the bytes
 * @buf: gets them, with \xNN for backslashes and all but visible UTF-8
 * @size: of @buf, at least 4; text that does not fit ends in "..."
 *
 * Return: @buf.
 */
const char *xs_plain(const char *text, char *buf, size_t size)
{
	size_t len = 0, cut = 0;

	for (buf[0] = '\0'; *text;) {
		__u32 code;
		size_t n = xs_utf8_decode(text, &code);

		if (!n || !is_plain(code)) {
			len += snprintf(buf + len, size - len, "\\x%02x",
					(unsigned char)*text++);
		} else {
			if (len + n < size)
				*(char *)mempcpy(buf + len, text, n) = '\0';
			len += n;
			text += n;
		}
		if (len >= size) {
			memcpy(buf + cut, "...", sizeof("..."));
			break;
		}
		if (len + sizeof("...") <= size)
			cut = len;
	}
	return buf;
}
