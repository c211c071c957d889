// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Usage: host STEP...
 *
 * Loads plug-ins, and links no runtime. A step is one of:
 *
 * now:FILE, lazy:FILE, global:FILE, deep:FILE	load a library in that way
 * call:NAME	call a function of the library that was loaded last
 * find:NAME	print whether the program's own scope has that name
 * close	close that library, and print what has really been unloaded
 * profile	read the symbols of each library, as a profiler does
 */
#include <dlfcn.h>
#include <err.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

static const struct {
	const char *name;
	int flags;
} ways[] = {
	{ "now", RTLD_NOW },
	{ "lazy", RTLD_LAZY },
	{ "global", RTLD_NOW | RTLD_GLOBAL },
	{ "deep", RTLD_NOW | RTLD_DEEPBIND },
};

static void *must(void *found)
{
	if (!found)
		errx(1, "%s", dlerror());
	return found;
}

static void *load(const char *way, const char *file)
{
	for (size_t i = 0; i < sizeof(ways) / sizeof(*ways); i++) {
		if (!strcmp(way, ways[i].name))
			return must(dlopen(file, ways[i].flags));
	}
	errx(2, "unknown step '%s'", way);
}

static int read_unloads(struct dl_phdr_info *info, size_t size, void *unused)
{
	return info->dlpi_subs + 1;
}

static void unload(void *library)
{
	int before = dl_iterate_phdr(read_unloads, NULL);

	dlclose(library);
	printf("unloaded %d\n", dl_iterate_phdr(read_unloads, NULL) - before);
}

/*
 * Only some loaders add the base to the addresses in a dynamic section. Memray
 * and async-profiler add it themselves to any address that is below it.
 */
static int read_symbols(struct dl_phdr_info *info, size_t size, void *unused)
{
	for (int i = 0; i < info->dlpi_phnum; i++) {
		const Elf64_Phdr *segment = &info->dlpi_phdr[i];
		uintptr_t at = info->dlpi_addr + segment->p_vaddr;
		const Elf64_Dyn *entry;

		if (segment->p_type != PT_DYNAMIC || !(segment->p_flags & PF_W))
			continue;
		for (memcpy(&entry, &at, sizeof(at)); entry->d_tag; entry++) {
			if (entry->d_tag == DT_SYMTAB &&
			    entry->d_un.d_ptr < info->dlpi_addr)
				errx(1, "lost in %s", info->dlpi_name);
		}
	}
	return 0;
}

int main(int argc, char **argv)
{
	void *library = NULL;

	for (int i = 1; i < argc; i++) {
		char *rest = argv[i], *step = strsep(&rest, ":");

		if (!strcmp(step, "close") && library)
			unload(library);
		else if (!strcmp(step, "profile"))
			dl_iterate_phdr(read_symbols, NULL);
		else if (!rest)
			errx(2, "'%s' needs an argument", step);
		else if (!strcmp(step, "call"))
			((void (*)(void))must(dlsym(library, rest)))();
		else if (!strcmp(step, "find"))
			printf("%s %d\n", rest, !!dlsym(RTLD_DEFAULT, rest));
		else
			library = load(step, rest);
	}
	return 0;
}
