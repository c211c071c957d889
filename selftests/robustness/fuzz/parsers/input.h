/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the libFuzzer targets share. Each states what must hold for any input.
 */
#ifndef SELFTESTS_FUZZ_INPUT_H
#define SELFTESTS_FUZZ_INPUT_H

#undef NDEBUG
#include <assert.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <linux/types.h>

#include "lib/config/parse.h"

#define MAX_WORDS 16

int LLVMFuzzerTestOneInput(const __u8 *data, size_t size);

/* Each word has an allocation of its own, so that reading past it is seen. */
struct words {
	int count;
	char *word[MAX_WORDS + 1];
};

/* Splits at zero bytes. There is at least one word. */
static inline struct words split(const __u8 *data, size_t size)
{
	struct words words = {};
	size_t at = 0;

	do {
		char *word = strndup((const char *)data + at, size - at);

		assert(word);
		words.word[words.count++] = word;
		at += strlen(word) + 1;
	} while (at < size && words.count < MAX_WORDS);
	return words;
}

static inline void free_words(struct words *words)
{
	while (words->count)
		free(words->word[--words->count]);
}

/* Whether @text can do nothing to a terminal, or to a log's lines. */
static inline bool is_plain(const char *text)
{
	while (*text >= ' ' && *text <= '~')
		text++;
	return !*text;
}

/* Valid UTF-8 with no control character. */
static inline bool is_text(const char *text)
{
	__u32 code;

	for (size_t len; *text; text += len) {
		len = xs_utf8_decode(text, &code);
		if (!len || code < ' ' || (code >= 0x7f && code < 0xa0))
			return false;
	}
	return true;
}

#endif /* SELFTESTS_FUZZ_INPUT_H */
