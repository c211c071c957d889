// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Surveys the input of a build: its options, its text, and the files that it
 * includes. A twin is built later, when those files may have changed.
 */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "source.h"

#define DIRS_MAX 32
#define FILES_MAX 256
#define FILE_SIZE_MAX (16 << 20)
#define DEPTH_MAX 16
#define SPACES " \t\r\n"

/**
 * struct survey - the state of a walk through a build's input
 * @digest: a hash of all that has been read
 * @dirs: the working directory, and those that the options name
 * @nr_dirs: how many of @dirs are in use
 * @files: hashes of the paths that have been read
 * @nr_files: how many of @files are in use
 * @current: the path of the file that is being scanned, or NULL for the text
 * @depth: how many files include each other to get to @current
 */
struct survey {
	u64 digest;
	const char *dirs[DIRS_MAX];
	int nr_dirs;
	u64 files[FILES_MAX];
	int nr_files;
	const char *current;
	int depth;
};

/* Returns NULL unless it is all text. */
static char *read_text(int fd)
{
	off_t size = lseek(fd, 0, SEEK_END);
	char *text = size >= 0 && size < FILE_SIZE_MAX ? calloc(size + 1, 1) :
							 NULL;

	if (text && pread(fd, text, size, 0) == size &&
	    (off_t)strlen(text) == size)
		return text;
	free(text);
	return NULL;
}

static u32 survey_include(const char *name, void *data);

static u32 survey_text(struct survey *survey, const char *path,
		       const char *text)
{
	const char *includer = survey->current;
	u32 traits;

	if (!text || survey->depth == DEPTH_MAX)
		return XS_CL_NO_CUT;
	survey->digest = xs_hash_bytes(survey->digest, text, strlen(text) + 1);
	survey->current = path;
	survey->depth++;
	traits = xs_cl_scan(text, survey_include, survey);
	survey->depth--;
	survey->current = includer;
	return traits;
}

/* Adds to @traits. Returns whether there is such a file. */
static bool survey_file(struct survey *survey, const char *dir, int dir_length,
			const char *name, u32 *traits)
{
	char path[PATH_MAX], *text;
	u64 hash;
	int fd;

	if (snprintf(path, sizeof(path), "%.*s/%s", dir_length, dir, name) >=
	    PATH_MAX)
		return false;
	hash = xs_hash_string(path);
	for (int i = 0; i < survey->nr_files; i++)
		if (survey->files[i] == hash)
			return true;

	fd = xs_open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY, 0);
	if (fd < 0)
		return false;
	text = survey->nr_files < FILES_MAX ? read_text(fd) : NULL;
	close(fd);
	if (text)
		survey->files[survey->nr_files++] = hash;
	survey->digest ^= hash;
	*traits |= survey_text(survey, path, text);
	free(text);
	return true;
}

/* Compilers differ in where they look first, so every candidate counts. */
static u32 survey_include(const char *name, void *data)
{
	struct survey *survey = data;
	const char *beside = survey->current;
	bool found = false;
	u32 traits = 0;

	if (*name == '/')
		return survey_file(survey, "", 0, name + 1, &traits) ?
			       traits :
			       XS_CL_NO_CUT;
	if (beside)
		found = survey_file(survey, beside,
				    strrchr(beside, '/') - beside, name,
				    &traits);
	for (int i = 0; i < survey->nr_dirs; i++)
		found |= survey_file(survey, survey->dirs[i], PATH_MAX, name,
				     &traits);
	return found ? traits : XS_CL_NO_CUT;
}

/* Splits off the next option, without quotes and joined to its argument. */
static char *next_option(char **rest)
{
	char *from = *rest + strspn(*rest, SPACES), *option = from, *to = from;
	bool quoted = false;

	if (!*from)
		return NULL;
	if (*from == '-' && (from[1] == 'D' || from[1] == 'I')) {
		to += 2;
		from = to + strspn(to, SPACES);
	}
	for (; *from && (quoted || !strchr(SPACES, *from)); from++) {
		if (*from == '"')
			quoted = !quoted;
		else
			*to++ = *from;
	}
	*rest = from + !!*from;
	*to = '\0';
	return option;
}

/* Adds the options that runtimes take from the environment. May give NULL. */
static char *all_options(const char *given)
{
	static const char *const variables[] = {
		"AMD_OCL_BUILD_OPTIONS",      "AMD_OCL_BUILD_OPTIONS_APPEND",
		"CLOVER_EXTRA_BUILD_OPTIONS", "IGC_ExtraOCLOptions",
		"POCL_EXTRA_BUILD_FLAGS",
	};
	char *options = strdup(given);

	for (size_t i = 0; options && i < ARRAY_SIZE(variables); i++) {
		char *before = options;

		if (asprintf(&options, "%s %s", before,
			     getenv(variables[i]) ?: "") < 0)
			options = NULL;
		free(before);
	}
	return options;
}

static u32 survey_source(const struct xs_cl_source *source, u64 *digest)
{
	struct survey survey = { .dirs = { "." }, .nr_dirs = 1 };
	char *options = all_options(source->options), *rest = options, *option;
	u32 traits = 0;

	*digest = 0;
	if (!options)
		return XS_CL_NO_CUT;
	survey.digest = xs_hash_string(options);
	while ((option = next_option(&rest))) {
		traits |= xs_cl_scan_option(option);
		if (strncmp(option, "-I", 2) != 0)
			continue;
		if (survey.nr_dirs < DIRS_MAX)
			survey.dirs[survey.nr_dirs++] = option + 2;
		else
			traits |= XS_CL_NO_CUT;
	}
	traits |= survey_text(&survey, NULL, source->text);
	free(options);
	*digest = survey.digest;
	return traits;
}

/* Returns NULL if memory has run out. */
struct xs_cl_source *xs_cl_source_new(const char *text, const char *options)
{
	struct xs_cl_source *source = malloc(sizeof(*source));

	if (!source)
		return NULL;
	source->refs = 1;
	source->text = strdup(text);
	source->options = strdup(options);
	if (!source->text || !source->options) {
		xs_cl_source_put(source);
		return NULL;
	}
	source->traits = survey_source(source, &source->digest);
	return source;
}

struct xs_cl_source *xs_cl_source_get(struct xs_cl_source *source)
{
	if (source)
		__atomic_add_fetch(&source->refs, 1, __ATOMIC_RELAXED);
	return source;
}

void xs_cl_source_put(struct xs_cl_source *source)
{
	if (!source || __atomic_sub_fetch(&source->refs, 1, __ATOMIC_ACQ_REL))
		return;
	free(source->text);
	free(source->options);
	free(source);
}

/* Whether a build would read now what it read when @source was made. */
bool xs_cl_source_is_current(const struct xs_cl_source *source)
{
	u64 digest;

	return survey_source(source, &digest) == source->traits &&
	       digest == source->digest;
}
