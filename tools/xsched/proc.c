// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Reading what /proc says of a process.
 */
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "cli.h"
#include "proc.h"

/* A file and a NUL, for the caller to free; or NULL if it cannot be opened. */
char *proc_read(pid_t pid, const char *name, size_t *size)
{
	char *path = format_text("/proc/%d/%s", pid, name);
	FILE *in = fopen(path, "re"), *out;
	char *text, block[BUFSIZ];

	free(path);
	if (!in)
		return NULL;
	out = must(open_memstream(&text, size));
	while (!feof(in) && !ferror(in))
		fwrite(block, 1, fread(block, 1, sizeof(block), in), out);
	fclose(in);
	fclose(out);
	return must(text);
}

char *proc_text(pid_t pid, const char *name)
{
	size_t size;

	return proc_read(pid, name, &size);
}

/* The @nth number, from 0, after @label in a status file. */
long status_number(const char *status, const char *label, int nth)
{
	char *at = status ? strstr(status, label) : NULL;
	long value = 0;

	if (at)
		at += strlen(label);
	while (at && nth-- >= 0)
		value = strtol(at, &at, 10);
	return value;
}

/* Returns 0 if there is none to be seen. */
pid_t parent_of(pid_t pid)
{
	char *status = proc_text(pid, "status");

	pid = (pid_t)status_number(status, "\nPPid:", 0);
	free(status);
	return pid;
}

/*
 * Whether a line of @list has a path whose last part matches @pattern. The list
 * is a process's mappings or what ldd prints, or NULL.
 */
bool lists_file(const char *list, const char *pattern)
{
	char *copy = must(strdup(list ?: "")), *rest = copy;
	bool found = false;

	while (rest && !found) {
		const char *name = strrchr(strsep(&rest, "\n"), '/');

		found = name && !fnmatch(pattern, name + 1, 0);
	}
	free(copy);
	return found;
}

/* A line has the file's full version at its end, and maybe " (deleted)". */
bool lists_library(const char *list, const char *prefix, const char *name)
{
	char *pattern = format_text("%s%.*s.so*", prefix,
				    (int)strcspn(name, "."), name);
	bool found = lists_file(list, pattern);

	free(pattern);
	return found;
}
