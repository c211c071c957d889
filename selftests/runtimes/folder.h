/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef SELFTESTS_FOLDER_H
#define SELFTESTS_FOLDER_H

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "runtime.h"

/* The build folder, for a program that is three levels below it. */
static inline void build_folder(char path[PATH_MAX])
{
	MUST(!realpath("/proc/self/exe", path));
	for (int i = 0; i < 3; i++)
		*strrchr(path, '/') = '\0';
}

#endif /* SELFTESTS_FOLDER_H */
