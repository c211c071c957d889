/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_FILE_H
#define XS_FILE_H

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/*
 * Moves a new descriptor that is 0, 1 or 2 to a higher number. A program that
 * has closed one of those may still write to it, or expect its next file to get
 * that number.
 */
static inline int xs_avoid_stdio(int fd)
{
	int moved, saved;

	if (fd < 0 || fd > STDERR_FILENO)
		return fd;
	moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	saved = errno;
	close(fd);
	errno = saved;
	return moved;
}

/* Like open(), but the descriptor is closed on exec, and is never 0, 1 or 2. */
static inline int xs_open(const char *path, int flags, mode_t mode)
{
	return xs_avoid_stdio(open(path, flags | O_CLOEXEC, mode));
}

/* As closefrom(), which is a symbol only from glibc 2.34 on. */
static inline void xs_close_from(int first)
{
	DIR *files = opendir("/proc/self/fd");
	const struct dirent *file;

	if (!files)
		return;
	while ((file = readdir(files))) {
		int fd = (int)strtol(file->d_name, NULL, 10);

		if (file->d_name[0] != '.' && fd >= first && fd != dirfd(files))
			close(fd);
	}
	closedir(files);
}

/* A raw system call, since fstat() is a symbol only from glibc 2.33 on. */
static inline int xs_fstat(int fd, struct stat *st)
{
	return syscall(SYS_fstat, fd, st);
}

#endif /* XS_FILE_H */
