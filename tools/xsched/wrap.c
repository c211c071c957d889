// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Sentences on a terminal.
 */
#include <string.h>

#include "cli.h"
#include "wrap.h"

/*
 * Continues a line that has reached column @indent, and ends it. The text is
 * escaped, and a long path stays in one piece.
 */
void print_wrapped(FILE *out, const char *text, int indent, int width)
{
	size_t size = 4 * strlen(text) + XS_ECHO_SIZE;
	char *plain = must(malloc(size)), *rest = plain;
	int column = indent;

	xs_plain(text, plain, size);
	/* The library's messages have escapes already: do not double them. */
	for (char *at = plain; (at = strstr(at, "\\x5cx")); at++)
		memmove(at + 1, at + 4, strlen(at + 3));
	for (bool first = true; rest; first = false) {
		const char *word = strsep(&rest, " ");

		if (!first && column + 1 + (int)strlen(word) > width)
			column = fprintf(out, "\n%*s", indent, "") - 1;
		else if (!first)
			column += fprintf(out, " ");
		column += fprintf(out, "%s", word);
	}
	fputc('\n', out);
	free(plain);
}
