/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_EXECUTABLE_H
#define XS_TOOL_EXECUTABLE_H

#include <limits.h>
#include <stdbool.h>

/**
 * enum executable_kind - how a file is executed
 * @EXECUTABLE_UNKNOWN: it cannot be read, or is neither ELF nor text
 * @EXECUTABLE_SCRIPT: by an interpreter
 * @EXECUTABLE_FOREIGN: it is ELF, for another architecture or word size
 * @EXECUTABLE_STATIC: by the kernel alone
 * @EXECUTABLE_DYNAMIC: by a dynamic loader
 */
enum executable_kind {
	EXECUTABLE_UNKNOWN,
	EXECUTABLE_SCRIPT,
	EXECUTABLE_FOREIGN,
	EXECUTABLE_STATIC,
	EXECUTABLE_DYNAMIC,
};

/**
 * struct executable - what the start of a program's file says
 * @kind: how it is executed
 * @interpreter: the path of a script's interpreter, or of the dynamic loader
 * @argument: the rest of a script's first line, or NULL; within @interpreter
 */
struct executable {
	enum executable_kind kind;
	char interpreter[PATH_MAX];
	char *argument;
};

void executable_read(const char *path, struct executable *e);
bool executable_is_privileged(const char *path);
char *executable_find(const char *name, const char *search);

#endif /* XS_TOOL_EXECUTABLE_H */
