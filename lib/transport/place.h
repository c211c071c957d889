/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_PLACE_H
#define XS_PLACE_H

#include <sys/stat.h>
#include <sys/un.h>

#include "lib/config/settings.h"

#define XS_SOCKET_NAME "socket"

/**
 * struct xs_place - where the user's server is
 * @directory: has its socket and its saved settings
 * @address: its socket
 */
struct xs_place {
	char directory[sizeof(((struct sockaddr_un *)0)->sun_path) -
		       sizeof(XS_SOCKET_NAME)];
	struct sockaddr_un address;
};

bool xs_uses_server(const struct xs_settings *settings);
bool xs_is_private(const struct stat *directory);
int xs_place_find(struct xs_place *place);

#endif /* XS_PLACE_H */
