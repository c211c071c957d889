// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Whether the server stands in for the module, and where its socket is.
 */
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

#include "lib/base/file.h"
#include "place.h"

/*
 * A module that is loaded decides alone, even for a process that cannot reach
 * it: a second scheduler would hide that mistake.
 */
static bool has_module(void)
{
	int fd;

	if (!access("/sys/module/xsched", F_OK))
		return true;
	fd = xs_open(XSCHED_DEVICE_PATH, O_RDWR, 0);
	if (fd < 0)
		return errno != ENOENT && errno != ENODEV && errno != ENXIO;
	close(fd);
	return true;
}

bool xs_uses_server(const struct xs_settings *settings)
{
	if (settings->server == XS_SERVER_AUTO)
		return !has_module();
	return settings->server == XS_SERVER_ON;
}

/* Whether nobody else could put a socket or settings into the directory. */
bool xs_is_private(const struct stat *directory)
{
	return S_ISDIR(directory->st_mode) && directory->st_uid == geteuid() &&
	       !(directory->st_mode & 0022);
}

static int place_set(struct xs_place *place, const char *directory)
{
	size_t len = strlen(directory);

	/* Programs change their working directory. */
	if (directory[0] != '/')
		return -ENOTDIR;
	if (len >= sizeof(place->directory))
		return -ENAMETOOLONG;

	*place = (struct xs_place){ .address.sun_family = AF_UNIX };
	memcpy(place->directory, directory, len);
	snprintf(place->address.sun_path, sizeof(place->address.sun_path),
		 "%s/" XS_SOCKET_NAME, place->directory);
	return 0;
}

/* Takes the user's directory in @parent, if that is private or can be made. */
static bool place_try(struct xs_place *place, const char *parent)
{
	char directory[sizeof(place->directory) + 32];
	struct stat st;

	snprintf(directory, sizeof(directory), "%s/xsched-%u", parent,
		 geteuid());
	if (place_set(place, directory))
		return false;
	/* A raw system call, since lstat() is a symbol only from glibc 2.33. */
	if (!syscall(SYS_newfstatat, AT_FDCWD, directory, &st,
		     AT_SYMLINK_NOFOLLOW))
		return xs_is_private(&st);
	return errno == ENOENT && !access(parent, W_OK | X_OK);
}

/**
 * xs_place_find() - find where the user's server is, or would be
 * @place: gets the answer
 *
 * All of a user's programs must agree. XDG_RUNTIME_DIR is set for a login but
 * not for cron or "docker exec", and goes at logout while jobs run on. So /tmp
 * comes first, unless someone else has taken the name there.
 *
 * Return: 0, or a negative errno for xs_advise_server().
 */
int xs_place_find(struct xs_place *place)
{
	char path[PATH_MAX];

	if (xs_settings_path("XSCHED_SERVER_DIR", path, sizeof(path)))
		return place_set(place, path);
	if (place_try(place, "/tmp"))
		return 0;
	if (xs_settings_path("XDG_RUNTIME_DIR", path,
			     sizeof(place->directory)) &&
	    place_try(place, path))
		return 0;
	return -EROFS;
}
