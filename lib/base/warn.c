// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The library's one way to speak to the user.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base.h"
#include "file.h"

/* Standard error when the library was loaded; all zero if it was closed. */
static struct stat original;
/* lib/front may warn before any constructor has run. */
static bool remembered;

static __attribute__((constructor)) void remember_stderr(void)
{
	int saved = errno;

	xs_fstat(STDERR_FILENO, &original);
	remembered = true;
	errno = saved;
}

/*
 * A program that has closed standard error may have got its number again for a
 * file or a socket, which must not get our words. A pipe that children would
 * inherit is how notebooks and the like capture standard error on purpose.
 */
static bool is_still_stderr(void)
{
	struct stat now;

	if (!remembered)
		return true;
	if (xs_fstat(STDERR_FILENO, &now))
		return false;
	if (now.st_dev == original.st_dev && now.st_ino == original.st_ino)
		return true;
	return S_ISFIFO(now.st_mode) && !fcntl(STDERR_FILENO, F_GETFD);
}

/* If nobody reads the pipe any more, SIGPIPE must not end the program. */
static void write_quietly(const char *line, size_t len)
{
	const struct timespec no_wait = {};
	sigset_t broken, old, pending;
	ssize_t written;

	sigemptyset(&broken);
	sigaddset(&broken, SIGPIPE);
	pthread_sigmask(SIG_BLOCK, &broken, &old);
	sigpending(&pending);
	do {
		written = write(STDERR_FILENO, line, len);
	} while (written < 0 && errno == EINTR && is_still_stderr());
	if (written < 0 && errno == EPIPE && !sigismember(&pending, SIGPIPE))
		sigtimedwait(&broken, NULL, &no_wait);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
}

/* One write(), which leaves the program's stdio and errno alone. */
void xs_warn(const char *format, ...)
{
	char line[1024] = "xsched: ";
	size_t len = strlen(line);
	int saved = errno;
	va_list args;

	va_start(args, format);
	vsnprintf(line + len, sizeof(line) - len - 1, format, args);
	va_end(args);
	for (; line[len]; len++) {
		if ((unsigned char)line[len] < ' ')
			line[len] = '?';
	}
	line[len++] = '\n';
	if (is_still_stderr())
		write_quietly(line, len);
	errno = saved;
}
