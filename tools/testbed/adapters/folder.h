/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef TESTBED_FOLDER_H
#define TESTBED_FOLDER_H

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "runtime.h"

/* The build folder, for a program that is four levels below it. */
static inline void build_folder(char path[PATH_MAX])
{
	MUST(!realpath("/proc/self/exe", path));
	for (int i = 0; i < 4; i++)
		*strrchr(path, '/') = '\0';
}

#endif /* TESTBED_FOLDER_H */
