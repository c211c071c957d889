// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What execvp() would make of a file, without executing it.
 */
#include <elf.h>
#include <fcntl.h>
#include <paths.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "cli.h"
#include "executable.h"

#define BLANKS " \t"
/* As much of a script's first line as the kernel reads. */
#define HEAD_SIZE 256

/* The class and the machine have the same offsets in 32-bit and 64-bit ELF. */
static bool is_native(const Elf64_Ehdr *head)
{
	int fd = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
	Elf64_Ehdr own;

	if (fd < 0 || read(fd, &own, sizeof(own)) != sizeof(own))
		cli_err("cannot read /proc/self/exe: %m");
	close(fd);
	return head->e_ident[EI_CLASS] == own.e_ident[EI_CLASS] &&
	       head->e_machine == own.e_machine;
}

static enum executable_kind read_elf(int fd, const Elf64_Ehdr *head,
				     char loader[PATH_MAX])
{
	Elf64_Phdr part;

	if (!is_native(head))
		return EXECUTABLE_FOREIGN;
	for (size_t i = 0; i < head->e_phnum; i++) {
		off_t at = (off_t)(head->e_phoff + i * sizeof(part));

		if (pread(fd, &part, sizeof(part), at) != sizeof(part))
			return EXECUTABLE_UNKNOWN;
		if (part.p_type != PT_INTERP)
			continue;
		if (pread(fd, loader, PATH_MAX - 1, (off_t)part.p_offset) <= 0)
			return EXECUTABLE_UNKNOWN;
		return EXECUTABLE_DYNAMIC;
	}
	return EXECUTABLE_STATIC;
}

/* The kernel makes one argument of all that follows the interpreter. */
static void read_script(const char *line, struct executable *e)
{
	size_t len = strcspn(line, "\n");
	char *rest = e->interpreter;

	while (len && strchr(BLANKS, line[len - 1]))
		len--;
	memcpy(e->interpreter, line, len);
	strsep(&rest, BLANKS);
	e->argument = rest ? rest + strspn(rest, BLANKS) : NULL;
}

void executable_read(const char *path, struct executable *e)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	union {
		Elf64_Ehdr elf;
		char text[HEAD_SIZE + 1];
	} head = { .text = "" };
	ssize_t size;

	*e = (struct executable){ .kind = EXECUTABLE_UNKNOWN };
	if (fd < 0)
		return;
	size = read(fd, head.text, HEAD_SIZE);
	if (!memcmp(head.text, ELFMAG, SELFMAG)) {
		e->kind = read_elf(fd, &head.elf, e->interpreter);
	} else if (!strncmp(head.text, "#!", 2)) {
		e->kind = EXECUTABLE_SCRIPT;
		read_script(head.text + 2 + strspn(head.text + 2, BLANKS), e);
	} else if (size == (ssize_t)strlen(head.text)) {
		e->kind = EXECUTABLE_SCRIPT;
	}
	/* execvp() gives the shell what the kernel refuses. */
	if (e->kind == EXECUTABLE_SCRIPT && !*e->interpreter)
		read_script(_PATH_BSHELL, e);
	close(fd);
}

/* Whether the kernel would tell the loader to distrust the environment. */
bool executable_is_privileged(const char *path)
{
	struct statvfs mount;
	struct stat file;

	if (getuid() != geteuid() || getgid() != getegid())
		return true;
	if (stat(path, &file) || statvfs(path, &mount) ||
	    (mount.f_flag & ST_NOSUID))
		return false;
	/* Root gains nothing from capabilities. */
	if (getuid() && getxattr(path, "security.capability", NULL, 0) > 0)
		return true;
	if (prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) > 0)
		return false;
	return ((file.st_mode & S_ISUID) && file.st_uid != getuid()) ||
	       ((file.st_mode & S_ISGID) && (file.st_mode & 0010) &&
		file.st_gid != getgid());
}

static char *if_executable(char *path)
{
	struct stat file;

	if (!stat(path, &file) && S_ISREG(file.st_mode) && !access(path, X_OK))
		return path;
	free(path);
	return NULL;
}

/*
 * The file that execvp() would run if PATH were @search, which may be NULL. The
 * caller frees it. Returns NULL if execvp() would fail.
 */
char *executable_find(const char *name, const char *search)
{
	char *copy, *rest, *path = NULL;

	if (strchr(name, '/'))
		return if_executable(format_text("%s", name));

	copy = must(strdup(search ?: "/bin:/usr/bin"));
	for (rest = copy; rest && !path;) {
		const char *dir = strsep(&rest, ":");

		path = format_text("%s/%s", *dir ? dir : ".", name);
		path = if_executable(path);
	}
	free(copy);
	return path;
}
