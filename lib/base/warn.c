// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The library's one way to speak to the user.
 */
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base.h"

/* One write(), which leaves the program's stdio and errno alone. */
void xs_warn(const char *format, ...)
{
	char line[1024] = "xsched: ";
	size_t len = strlen(line);
	int saved = errno;
	va_list args;

	va_start(args, format);
	vsnprintf(line + len, sizeof(line) - len - 1, format, args);
	va_end(args);
	for (; line[len]; len++) {
		if ((unsigned char)line[len] < ' ')
			line[len] = '?';
	}
	line[len++] = '\n';
	while (write(STDERR_FILENO, line, len) < 0 && errno == EINTR)
		;
	errno = saved;
}
