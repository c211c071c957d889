// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The command's reader of UTF-8, which gets the names of other users' programs.
 */
#include <locale.h>
#include <wchar.h>

#include "input.h"
#include "tools/xsched/json_out.h"

/* Valid, and with nothing that json-c would not escape for a terminal. */
static bool is_clean(const char *text)
{
	mbstate_t state = {};
	wchar_t c;

	do {
		size_t len = mbrtowc(&c, text, strlen(text) + 1, &state);

		if (len > 4 || c > 0x10ffff || (c >= 0x7f && c < 0xa0))
			return false;
		text += len;
	} while (c);
	return true;
}

int LLVMFuzzerTestOneInput(const __u8 *data, size_t size)
{
	struct json_object *object = json_object_new_object();
	struct words words = split(data, size);
	static const char *locale;
	const char *text;

	locale = locale ?: setlocale(LC_CTYPE, "C.UTF-8");
	assert(locale);
	json_put_text(object, "name", words.word[0]);
	text = json_object_get_string(json_object_object_get(object, "name"));
	assert(is_clean(text));
	assert(!is_clean(words.word[0]) || !strcmp(text, words.word[0]));
	json_object_put(object);
	free_words(&words);
	return 0;
}
