// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What json-c leaves to its caller: failed allocations and broken UTF-8.
 *
 * A number or text that an object has already is changed in place. Building an
 * object costs about as much as printing it.
 */
#include <stdio.h>
#include <string.h>

#include "json_out.h"

#define REPLACEMENT "\xef\xbf\xbd" /* U+FFFD */

/* The object in @slot, which is made at its first use and never freed. */
struct json_object *json_kept(struct json_object **slot)
{
	*slot = *slot ?: must(json_object_new_object());
	return *slot;
}

void json_put(struct json_object *object, const char *name,
	      struct json_object *value)
{
	if (json_object_object_add(object, name, must(value)))
		cli_err("out of memory");
}

void json_put_number(struct json_object *object, const char *name, __s64 value)
{
	if (!json_object_set_int64(json_object_object_get(object, name), value))
		json_put(object, name, json_object_new_int64(value));
}

/* Returns the new, empty array. */
struct json_object *json_put_array(struct json_object *object, const char *name)
{
	struct json_object *array = json_object_new_array();

	json_put(object, name, array);
	return array;
}

void json_append(struct json_object *array, struct json_object *value)
{
	if (json_object_array_add(array, must(value)))
		cli_err("out of memory");
}

/* json-c would not escape DEL and the C1 controls, so they give 0 too. */
static size_t character_length(const char *text)
{
	__u32 code;
	size_t len = xs_utf8_decode(text, &code);

	return code >= 0x7f && code < 0xa0 ? 0 : len;
}

static bool is_clean(const char *text)
{
	for (size_t len; *text; text += len) {
		len = character_length(text);
		if (!len)
			return false;
	}
	return true;
}

static char *clean_copy(const char *text)
{
	char *clean = must(calloc(strlen(text) + 1, sizeof(REPLACEMENT)));
	char *end = clean;

	while (*text) {
		size_t len = character_length(text);

		end = len ? mempcpy(end, text, len) : stpcpy(end, REPLACEMENT);
		text += len ?: 1;
	}
	return clean;
}

/* Takes any bytes. The kernel cuts names short, even within a character. */
void json_put_text(struct json_object *object, const char *name,
		   const char *text)
{
	char *copy = is_clean(text) ? NULL : clean_copy(text);

	text = copy ?: text;
	/* json-c 0.16 leaks a text that is changed to an empty one. */
	if (!*text ||
	    !json_object_set_string(json_object_object_get(object, name), text))
		json_put(object, name, json_object_new_string(text));
	free(copy);
}

/* Prints @object within one line, and then @end. */
void json_print(FILE *out, struct json_object *object, const char *end)
{
	int flags = JSON_C_TO_STRING_NOSLASHESCAPE;

	fputs(must((void *)json_object_to_json_string_ext(object, flags)), out);
	fputs(end, out);
}

/* Like json_print(), and frees @object. */
void json_write(FILE *out, struct json_object *object, const char *end)
{
	json_print(out, object, end);
	json_object_put(object);
}

/* Prints @object and frees it. */
void json_finish(struct json_object *object)
{
	int flags = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED |
		    JSON_C_TO_STRING_NOSLASHESCAPE;

	puts(must((void *)json_object_to_json_string_ext(object, flags)));
	json_object_put(object);
}
