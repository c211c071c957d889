/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The ioctls by which libcuda talks to the resource manager of NVIDIA's kernel
 * driver, as far as pausing needs them. The numbers and layouts are those of
 * the open kernel modules from release 535 to 595: nvos.h, nv_escape.h and
 * ctrl2080fifo.h. Before 535, the status of an allocation lay elsewhere.
 */
#ifndef XS_CUDA_RM_H
#define XS_CUDA_RM_H

#include <sys/ioctl.h>

#include "lib/base/base.h"

/* What cuDriverGetVersion() gives for release 535. */
#define XS_RM_CUDA_VERSION 12020

#define XS_RM_CLASS_SUBDEVICE 0x2080
#define XS_RM_CLASS_GROUP 0xa06c
/* Every generation's class of channels ends alike: 0xc36f, 0xc46f and so on. */
#define XS_RM_IS_CHANNEL(class) (((class) & 0xffff00ff) == 0x6f)
/* The graphics engines, which also run kernels. The next ones only copy. */
#define XS_RM_ENGINE_FIRST 1
#define XS_RM_ENGINE_LAST 8

#define XS_RM_DISABLE_CHANNELS 0x2080110b
#define XS_RM_CHANNELS_MAX 64

/* Statuses after which the same call may yet succeed. */
#define XS_RM_BUSY_RETRY 0x03
#define XS_RM_NO_MEMORY 0x51
#define XS_RM_TIMEOUT 0x65

/* How both forms of an allocation start. */
struct xs_rm_object {
	u32 client;
	u32 parent;
	u32 handle;
	u32 class;
	const void *params;
};

struct xs_rm_alloc {
	struct xs_rm_object object;
	u32 size;
	u32 status;
};

struct xs_rm_alloc_with_rights {
	struct xs_rm_object object;
	const void *rights;
	u32 size;
	u32 flags;
	u32 status;
};

/* How the parameters of a channel group start. */
struct xs_rm_group_params {
	u32 handles[3];
	u32 engine;
};

/* Frees @handle and all its descendants. */
struct xs_rm_free {
	u32 client;
	u32 parent;
	u32 handle;
	u32 status;
};

struct xs_rm_control {
	u32 client;
	u32 handle;
	u32 command;
	u32 flags;
	void *params;
	u32 size;
	u32 status;
};

/*
 * With @only_scheduling a running kernel would go on, @rewind would discard
 * work, and @event is for the kernel's own use. So all three stay zero.
 */
struct xs_rm_disable {
	u8 disable;
	u32 count;
	u8 only_scheduling;
	u8 rewind;
	u64 event;
	u32 clients[XS_RM_CHANNELS_MAX];
	u32 channels[XS_RM_CHANNELS_MAX];
};

/* Each may succeed as an ioctl, and report a failure in its status. */
#define XS_RM_FREE _IOWR('F', 0x29, struct xs_rm_free)
#define XS_RM_CONTROL _IOWR('F', 0x2a, struct xs_rm_control)
#define XS_RM_ALLOC _IOWR('F', 0x2b, struct xs_rm_alloc)
#define XS_RM_ALLOC_WITH_RIGHTS _IOWR('F', 0x2b, struct xs_rm_alloc_with_rights)

/* ioctl.c */
int xs_rm_ioctl(int fd, unsigned long request, void *arg);
void xs_rm_watch(void);
bool xs_rm_is_watched(void);

/* channels.c */
void xs_rm_allocated(int fd, const struct xs_rm_object *object);
void xs_rm_freeing(const struct xs_rm_free *args);
u64 xs_rm_group_before(u64 id);
int xs_rm_pause(u64 id);
void xs_rm_resume(u64 id);
void xs_rm_resume_for_good(void);

#endif /* XS_CUDA_RM_H */
