// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Finding the shims, and asking the dynamic loader for them.
 */
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "shims.h"

#define LIBDIR_LINK "libexec/xsched/lib"
#define PREFIX "libshim"
#define SUFFIX ".so"
#define PRELOAD "/xsched/preload"
#define LAYER PREFIX "vulkan" SUFFIX
#define DEFAULT_DATA_DIRS "/usr/local/share:/usr/share"

/* The result is overwritten by the next call. */
static const char *echo_path(const char *path)
{
	static char buf[PATH_MAX];

	return xs_plain(path, buf, sizeof(buf));
}

/*
 * "make install" leaves a relative link to LIBDIR, so one executable serves
 * every layout and the tree can move. The build tree has no link.
 * Returns NULL if there is no such directory.
 */
char *shims_directory(void)
{
	static const char *const places[] = { LIBDIR_LINK, "lib", NULL };
	char *bin = realpath("/proc/self/exe", NULL);
	char *dir = NULL;

	if (!bin)
		cli_err("cannot find the shims without /proc/self/exe: %m; mount /proc");
	*strrchr(bin, '/') = '\0';

	for (int i = 0; places[i] && !dir; i++) {
		char *path = format_text("%s/../%s", bin, places[i]);

		dir = realpath(path, NULL);
		free(path);
	}
	free(bin);
	return dir;
}

static int is_shim(const struct dirent *file)
{
	return !fnmatch(PREFIX "?*" SUFFIX, file->d_name, 0) &&
	       !strpbrk(file->d_name, " :");
}

void shims_find(struct shims *shims)
{
	shims->dir = shims_directory();
	if (!shims->dir)
		cli_err("no shims in ../lib beside this command; keep the installed tree together, or run 'make install' again");
	shims->count = scandir(shims->dir, &shims->files, is_shim, alphasort);
	if (shims->count < 0)
		cli_err("cannot look for shims in %s: %m",
			echo_path(shims->dir));
	if (!shims->count)
		cli_err("no shims in %s; run 'make' and 'make install' again",
			echo_path(shims->dir));
}

void shims_free(struct shims *shims)
{
	while (shims->count)
		free(shims->files[--shims->count]);
	free(shims->files);
	free(shims->dir);
}

/* Returns the file of @runtime's shim, or exits with the names there are. */
const char *shims_pick(const struct shims *shims, const char *runtime)
{
	char known[256] = "";

	for (int i = 0; i < shims->count; i++) {
		const char *file = shims->files[i]->d_name;
		size_t len = strlen(known);
		char name[NAME_MAX + 1];

		snprintf(name, sizeof(name), "%.*s",
			 (int)(strlen(file) - strlen(PREFIX SUFFIX)),
			 file + strlen(PREFIX));
		if (xs_is_word(runtime, name))
			return file;
		snprintf(known + len, sizeof(known) - len, "%s%s",
			 i ? ", " : "", xs_echo(name));
	}
	usage_err("bad value '%s' for --shim: expected one of %s",
		  xs_echo(runtime), known);
}

/* An @item with no slash matches a file of that name in any directory. */
static bool has_item(const char *list, const char *separators, const char *item)
{
	char *copy = must(strdup(list)), *rest = copy;
	bool found = false;

	while (rest && !found) {
		const char *entry = strsep(&rest, separators);

		found = !strcmp(entry, item) || !strcmp(basename(entry), item);
	}
	free(copy);
	return found;
}

static void set_list(const char *variable, const char *head, const char *tail)
{
	char *list =
		format_text("%s%s%s", head, *head && *tail ? ":" : "", tail);

	if (setenv(variable, list, 1))
		cli_err("cannot set %s: %m", variable);
	free(list);
}

/*
 * Vulkan's loader enables the layers in vulkan/implicit_layer.d of each data
 * directory, or else those in VK_IMPLICIT_LAYER_PATH if that is set. Of two
 * copies, which have one name, it takes the first.
 */
static void enable_layer(const struct shims *shims)
{
	const char *dirs = getenv("XDG_DATA_DIRS");
	const char *only = getenv("VK_IMPLICIT_LAYER_PATH");
	char *dir = format_text("%s/xsched", shims->dir);
	char *layers = format_text("%s/vulkan/implicit_layer.d", dir);

	if (only && !has_item(only, ":", layers))
		set_list("VK_IMPLICIT_LAYER_PATH", only, layers);
	if (!dirs || !*dirs)
		dirs = DEFAULT_DATA_DIRS;
	if (!has_item(dirs, ":", dir))
		set_list("XDG_DATA_DIRS", dirs, dir);
	free(layers);
	free(dir);
}

/*
 * The dynamic loader expands $PLATFORM, which keeps 32-bit and musl programs
 * from loading a shim that is not for them; see lib/build.mk. A shim that was
 * added by hand has no links there.
 */
static char *preload_directory(const struct shims *shims, const char *file)
{
	char *link = format_text("%s" PRELOAD "/%s", shims->dir, file);
	bool linked = !access(link, F_OK);

	free(link);
	return format_text("%s%s", shims->dir,
			   linked ? PRELOAD "/$PLATFORM" : "");
}

/*
 * Adds a shim to LD_PRELOAD, behind the user's own entries because sanitizers
 * insist on being first. Another copy of the same shim counts as this one: two
 * would schedule every call twice.
 */
void shims_preload(const struct shims *shims, const char *file)
{
	const char *preload = getenv("LD_PRELOAD") ?: "";
	const char *search = getenv("LD_LIBRARY_PATH") ?: "";
	char *dir, *path;

	if (strcmp(file, LAYER) != 0 && has_item(preload, " :", file))
		return;

	/* The loader has no quoting. */
	if (strpbrk(shims->dir, ":;$"))
		cli_err("the dynamic loader cannot load from %s; move xsched to a path without ':', ';' or '$'",
			echo_path(shims->dir));

	if (!strcmp(file, LAYER)) {
		enable_layer(shims);
		return;
	}

	dir = preload_directory(shims, file);
	path = format_text("%s/%s", dir, file);
	/* Spaces split LD_PRELOAD, but not the search path. */
	if (strchr(dir, ' ') && !has_item(search, ":;", dir))
		set_list("LD_LIBRARY_PATH", dir, search);
	set_list("LD_PRELOAD", preload, strchr(dir, ' ') ? file : path);
	free(path);
	free(dir);
}
