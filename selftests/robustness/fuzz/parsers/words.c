// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * lib/config/parse.c, against the C library where that can read the same text.
 */
#include <errno.h>
#include <stdio.h>

#include "input.h"
#include "lib/config/parse.h"

#define UNTOUCHED 0x5a5a5a5a5a5aLL

static void check_whole_number(const char *text)
{
	__s64 value = UNTOUCHED, expected;
	bool is_number;
	char *end;

	errno = 0;
	expected = strtoll(text, &end, 10);
	/* Only numbers whose negation fits are taken. */
	is_number = !errno && end != text && expected >= -__LONG_LONG_MAX__ &&
		    !end[strspn(end, " \t\n\v\f\r")];
	assert(xs_parse_number(text, XS_UNIT_NONE, &value) == is_number);
	assert(value == (is_number ? expected : UNTOUCHED));
}

static void check_time(const char *text)
{
	long double number, error;
	__s64 us = UNTOUCHED;
	char *unit;

	if (!xs_parse_number(text, XS_UNIT_TIME, &us)) {
		assert(us == UNTOUCHED);
		return;
	}
	number = strtold(text, &unit);
	unit += strspn(unit, " \t\n\v\f\r");
	if (*unit == 's' || *unit == 'S')
		number *= 1000000;
	else if (*unit == 'm' || *unit == 'M')
		number *= 1000;
	error = __builtin_fabsl(number - us);
	assert(error <= __builtin_fabsl(number) / 1e18L);
}

static void check_plain(const char *text, size_t size)
{
	char *buf = malloc(size);

	assert(buf);
	assert(is_text(xs_plain(text, buf, size)) && strlen(buf) < size);
	if (is_plain(text) && !strchr(text, '\\') && strlen(text) < size)
		assert(!strcmp(buf, text));
	else if (strcmp(buf, text) != 0 || strchr(text, '\\'))
		assert(strstr(buf, "\\x") || strstr(buf, "..."));
	free(buf);
}

int LLVMFuzzerTestOneInput(const __u8 *data, size_t size)
{
	struct words words = split(data, size);
	const char *text = words.word[0];
	__s64 percent;
	bool on;

	check_whole_number(text);
	check_time(text);
	if (xs_parse_number(text, XS_UNIT_PERCENT, &percent))
		assert(percent == strtoll(text, NULL, 10));
	if (xs_parse_bool(text, &on))
		assert(on == !strpbrk(text, "fF0") - xs_is_word(text, "no"));
	check_plain(text, 4 + (size ? data[size - 1] % 64 : 0));
	free_words(&words);
	return 0;
}
