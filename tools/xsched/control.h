/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The command's one way to the scheduler, which is the module or else the
 * user's server. The server imitates the module's ioctls and files.
 */
#ifndef XS_TOOL_CONTROL_H
#define XS_TOOL_CONTROL_H

#include <stdbool.h>

/* In place of the N of xpuN: the files of the class itself. */
#define NO_DEVICE (-1)
/* In place of the N of xpuN: the module's parameters. */
#define PARAMETERS (-2)

struct snapshot;

/**
 * struct control - how to reach one kind of scheduler
 * @is_there: whether it is loaded or running now
 * @require: makes sure that it is there, or exits with advice
 * @request: makes an ioctl, and returns as ioctl() does. If the scheduler
 *	cannot be reached, it also points @why at advice.
 * @read: the line in a file of @device, for the caller to free; or NULL if
 *	there is no such file
 * @write: writes to a file of @device; sets errno on failure
 * @devices: the devices in rising order and then NO_DEVICE, for the caller to
 *	free
 * @dump: adds every device and visible queue, or returns a negative errno
 * @explain: exits with advice about an error of @dump
 */
struct control {
	bool (*is_there)(void);
	void (*require)(void);
	int (*request)(unsigned long command, void *arg, const char **why);
	char *(*read)(int device, const char *file);
	bool (*write)(int device, const char *file, const char *text);
	int *(*devices)(void);
	int (*dump)(struct snapshot *snapshot);
	void (*explain)(int error);
};

extern const struct control module_control, server_control;

const struct control *control(void);
int control_request(unsigned long command, void *arg);

static inline bool control_is_server(void)
{
	return control() == &server_control;
}

#endif /* XS_TOOL_CONTROL_H */
