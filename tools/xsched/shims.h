/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_SHIMS_H
#define XS_TOOL_SHIMS_H

#include <dirent.h>

/**
 * struct shims - the shims that came with this executable
 * @dir: where they are, as an absolute path
 * @files: their files, sorted by name
 * @count: how many; at least one
 */
struct shims {
	char *dir;
	struct dirent **files;
	int count;
};

char *shims_directory(void);
void shims_find(struct shims *shims);
const char *shims_pick(const struct shims *shims, const char *runtime);
void shims_preload(const struct shims *shims, const char *file);
void shims_free(struct shims *shims);

#endif /* XS_TOOL_SHIMS_H */
