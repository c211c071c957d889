/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_ADVICE_H
#define XS_ADVICE_H

/*
 * Why the module refused something with the errno @error, and what to do about
 * it, in words that fit within a line of a message.
 */
const char *xs_advise_open(int error);
const char *xs_advise_queue(int error);
const char *xs_advise_gang(int error);

/* The same for an error in reaching the user's server. */
const char *xs_advise_server(int error);

/* Only what to do, for a process that cannot see or use the device. */
#define XS_PASS_DEVICE                                                 \
	"give a container '--device /dev/xsched', and a systemd unit " \
	"BindPaths=/dev/xsched and 'DeviceAllow=/dev/xsched rw'"

#endif /* XS_ADVICE_H */
