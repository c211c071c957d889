// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Commands, until they are used up.
 */
#include <search.h>
#include <stdlib.h>

#include "lib/base/fork.h"
#include "xqueue.h"

/* Both under xs_xq_lock. A program may make any number ahead of time. */
static void *unused;
static HwCommandHandle last_id;

static int compare(const void *a, const void *b)
{
	const struct xs_command *left = a, *right = b;

	return (left->id > right->id) - (left->id < right->id);
}

static struct xs_command *find_locked(HwCommandHandle cmd)
{
	const struct xs_command key = { .id = cmd };
	struct xs_command **node = tfind(&key, &unused, compare);

	return node ? *node : NULL;
}

/* The caller frees it. Returns NULL if @cmd is unknown or used up. */
struct xs_command *xs_command_take_locked(HwCommandHandle cmd)
{
	struct xs_command *command = find_locked(cmd);

	if (command)
		tdelete(command, &unused, compare);
	return command;
}

bool xs_command_is_used_locked(HwCommandHandle cmd)
{
	return cmd && cmd <= last_id && !find_locked(cmd);
}

static void forget_commands(void)
{
	unused = NULL;
}

XS_RESET_ON_FORK(forget_commands)

static struct xs_command *take(HwCommandHandle cmd)
{
	struct xs_command *command;

	xs_mutex_lock(&xs_xq_lock);
	command = xs_command_take_locked(cmd);
	xs_mutex_unlock(&xs_xq_lock);
	return command;
}

XResult HwCommandCreateCallback(HwCommandHandle *cmd, LaunchCallback launch,
				void *data)
{
	struct xs_command *command;
	bool added;

	if (!cmd || !launch)
		return kXSchedErrorInvalidValue;
	command = malloc(sizeof(*command));
	if (!command)
		return kXSchedErrorUnknown;
	*command = (struct xs_command){ .launch = launch, .data = data };

	xs_mutex_lock(&xs_xq_lock);
	command->id = ++last_id;
	added = tsearch(command, &unused, compare);
	if (added)
		*cmd = command->id;
	else
		free(command);
	xs_mutex_unlock(&xs_xq_lock);
	return added ? kXSchedSuccess : kXSchedErrorUnknown;
}

XResult HwCommandDestroy(HwCommandHandle cmd)
{
	struct xs_command *command = take(cmd);

	if (!command)
		return kXSchedErrorNotFound;
	free(command);
	return kXSchedSuccess;
}

XResult HwQueueLaunch(HwQueueHandle hwq, HwCommandHandle cmd)
{
	struct xs_hwq *q = xs_hwq_get(hwq);
	struct xs_command *command = q ? take(cmd) : NULL;
	XResult result = kXSchedErrorNotFound;

	if (command)
		result = command->launch(hwq, command->data);
	free(command);
	xs_hwq_put(q);
	return result;
}
