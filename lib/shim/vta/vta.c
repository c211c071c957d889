// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * VTA boards that are driven through their registers. VTADeviceRun() writes the
 * registers and polls, so two runs at once would corrupt each other. A grant is
 * not mutual exclusion: queues of equal priority are granted together, and an
 * urgent one is granted before the last has drained. So each run also takes a
 * lock, with a scheduler or without.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "vta.h"

#define LOCK_VARIABLE "XSCHED_VTA_LOCK"
#define LOCK_PATH "/run/lock/xsched-vta"
#define LOCK_FLAGS (O_WRONLY | O_NOFOLLOW | O_NONBLOCK)
#define LOCK_MODE 0666

#define XS_CALLS "lib/shim/vta/calls.h"
#include "lib/shim/interpose/functions.h"
#include "lib/shim/interpose/symbols.h"

const struct xs_shim xs_shim = {
	.anchors = XS_ANCHORS("VTADeviceAlloc"),
	.symbols = symbols,
	.nr_symbols = XS_NR_FUNCTIONS,
};

/* A run has ended when its call returns, so there are never any events. */
static void *mark(void *handle, void *priv)
{
	return NULL;
}

static const struct xs_backend backend = { .mark = mark };

/* A record lock belongs to the process, so this keeps its threads apart. */
static pthread_mutex_t board = PTHREAD_MUTEX_INITIALIZER;
static char lock_path[PATH_MAX];
static bool through_opencl, opened;

static void after_fork_in_child(void)
{
	pthread_mutex_init(&board, NULL);
	opened = false;
}

/* A libvta.so that is built on OpenCL is left to the OpenCL shim. */
static bool uses_opencl(void)
{
	void *library = NULL;
	Dl_info info;
	bool uses;

	if (dladdr(REAL(VTADeviceRun), &info))
		library = dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
	if (!library)
		return false;
	uses = dlsym(library, "clGetPlatformIDs");
	dlclose(library);
	return uses;
}

static void set_up(void)
{
	through_opencl = uses_opencl();
	if (!xs_library_path(LOCK_VARIABLE, lock_path, sizeof(lock_path)))
		strcpy(lock_path, LOCK_PATH);
	pthread_atfork(NULL, NULL, after_fork_in_child);
}

/* In a sticky folder, O_CREAT is refused on another user's file. */
static int open_lock(void)
{
	int fd = xs_open(lock_path, LOCK_FLAGS, 0);

	if (fd >= 0 || errno != ENOENT)
		return fd;
	fd = xs_open(lock_path, LOCK_FLAGS | O_CREAT | O_EXCL, LOCK_MODE);
	if (fd >= 0)
		fchmod(fd, LOCK_MODE);
	return fd < 0 && errno == EEXIST ? xs_open(lock_path, LOCK_FLAGS, 0) :
					   fd;
}

static bool describe(int fd, struct stat *st)
{
	return fd >= 0 && !xs_fstat(fd, st);
}

/*
 * The lock file is kept open. It is opened again if the program has closed our
 * descriptor, or anyone has removed the file.
 */
static int lock_file(void)
{
	static struct stat known;
	static int fd = -1;
	struct stat now;

	if (describe(fd, &now) && now.st_dev == known.st_dev &&
	    now.st_ino == known.st_ino) {
		if (now.st_nlink)
			return fd;
		close(fd);
	}
	fd = open_lock();
	describe(fd, &known);
	return fd;
}

/*
 * Returns the file to unlock, or -1. Unlike flock(), this kind of lock ends
 * with its process even if a child has the file.
 */
static int lock_board(void)
{
	struct flock whole = { .l_type = F_WRLCK };
	int fd = lock_file(), err = fd < 0;
	static bool warned;

	while (fd >= 0 && (err = fcntl(fd, F_SETLKW, &whole)) && errno == EINTR)
		;
	if (err && !warned)
		xs_warn("cannot lock %s, so other programs may disturb the VTA: %s; set %s",
			lock_path, strerror(errno), LOCK_VARIABLE);
	warned |= err;
	return fd;
}

/* One queue serves the whole process. */
static struct xs_stream *stream(void)
{
	static const struct xs_stream_desc desc = {
		.backend = &backend,
		.handle = &board,
		.key = "vta:0",
		.callers_only = true,
	};

	if (!opened)
		xs_stream_open(&desc);
	opened = true;
	return xs_stream_find(&backend, desc.handle);
}

int VTADeviceRun(void *device, u64 address, u32 count, u32 patience)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	typeof(&VTADeviceRun) real = REAL(VTADeviceRun);
	struct xs_call call = { .signature = xs_magnitude(count),
				.blocking = true };
	struct xs_stream *s;
	bool entered;
	int fd, err;

	if (!real)
		return VTA_FAILED;
	pthread_once(&once, set_up);
	if (through_opencl)
		return real(device, address, count, patience);

	/* Get the grant first, or a held thread would keep the board locked. */
	pthread_mutex_lock(&board);
	s = stream();
	entered = s && xs_enter(s, &call);
	fd = lock_board();
	err = real(device, address, count, patience);
	if (fd >= 0)
		fcntl(fd, F_SETLK, &(struct flock){ .l_type = F_UNLCK });
	if (entered)
		xs_leave(s, &call, true, NULL);
	pthread_mutex_unlock(&board);
	return err;
}
