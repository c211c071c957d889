// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Messages, and the ways out of the command.
 */
#include <stdarg.h>
#include <stdio.h>

#include "cli.h"

static __printf(1, 0) void vcomplain(const char *format, va_list args)
{
	fputs("xsched: ", stderr);
	vfprintf(stderr, format, args);
}

void complain(const char *message)
{
	fprintf(stderr, "xsched: %s\n", message);
}

void cli_err(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vcomplain(format, args);
	va_end(args);
	fputc('\n', stderr);
	exit(EXIT_FAILURE);
}

void usage_err(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vcomplain(format, args);
	va_end(args);
	fprintf(stderr, "; see 'xsched %s%s--help'\n",
		current_command ? current_command->name : "",
		current_command ? " " : "");
	exit(EXIT_USAGE);
}

/* Output that was lost, to a full disk say, must not pass for success. */
void finish(int status)
{
	if (fflush(stdout) || ferror(stdout))
		cli_err("cannot write the output: %m");
	exit(status);
}

void *must(void *allocation)
{
	if (!allocation)
		cli_err("out of memory");
	return allocation;
}

/* The caller frees the result. */
char *format_text(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);
	return must(text);
}
