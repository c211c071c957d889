// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Modules. The stand-in cannot run a GPU's code, so it has a model of each
 * kernel that the project loads, by name. An image is any text with that name.
 */
#include <stdio.h>

#include "core.h"

#define IMAGE_MAX 65536

static const struct {
	const char *name;
	void *function;
} models[] = {
	{ "xsched_count", STANDIN_COUNT },
	{ "check_count", STANDIN_COUNT_AND_SUM },
	{ "check_fold", STANDIN_FOLD },
};

int cuModuleLoadData(void **module, const void *image)
{
	ENTRY;
	LOCKED;
	size_t size = strlen(image) + 1;

	if (!current())
		return CUDA_ERROR_INVALID_CONTEXT;
	if (getenv("CUDA_DISABLE_PTX_JIT"))
		return CUDA_ERROR_JIT_COMPILATION_DISABLED;
	*module = memcpy(vaccel_alloc(size, MODULE), image, size);
	return capture_check_unsafe();
}

int cuModuleLoad(void **module, const char *path)
{
	ENTRY;
	FILE *file = fopen(path, "re");
	char image[IMAGE_MAX] = "";

	if (!file)
		return CUDA_ERROR_FILE_NOT_FOUND;
	MUST(!fread(image, 1, sizeof(image) - 1, file));
	fclose(file);
	return cuModuleLoadData(module, image);
}

int cuModuleGetFunction(void **function, void *module, const char *name)
{
	ENTRY;

	for (size_t i = 0; i < sizeof(models) / sizeof(*models); i++) {
		if (strcmp(models[i].name, name) != 0 ||
		    !strstr(live(module, MODULE), name))
			continue;
		*function = models[i].function;
		return 0;
	}
	return CUDA_ERROR_NOT_FOUND;
}
