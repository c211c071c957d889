// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The calls that make each runtime's streams HwQueues. A shim does the work. If
 * neither a preload nor linked.c has brought one, the first call loads it.
 */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>

#include "lib/front/front.h"
#include "lib/include/xsched/ascend/hal.h"
#include "lib/include/xsched/corex/hal.h"
#include "lib/include/xsched/cuda/hal.h"
#include "lib/include/xsched/cudla/hal.h"
#include "lib/include/xsched/hip/hal.h"
#include "lib/include/xsched/levelzero/hal.h"
#include "lib/include/xsched/opencl/hal.h"
#include "lib/include/xsched/vpi/hal.h"
#include "xqueue.h"

/* CUDA and HIP name their default streams by the numbers up to this. */
#define LAST_DEFAULT_STREAM 2

/* Atomic. Shims are never unloaded. */
static struct xs_hal *hals;

/* For a shim's constructor. The loader runs one at a time. */
void xs_hal_register(struct xs_hal *hal)
{
	hal->interposes = xs_front_interposes(hal);
	hal->next = READ_ONCE(hals);
	/* Pairs with the acquire in find(). */
	smp_store_release(&hals, hal);
}

static const struct xs_hal *find(const char *name)
{
	/* Pairs with the release in xs_hal_register(). */
	const struct xs_hal *hal = smp_load_acquire(&hals);

	while (hal && (strcmp(hal->name, name) != 0 ||
		       (hal->in_charge && !hal->in_charge())))
		hal = hal->next;
	return hal;
}

static bool load_from(const char *folder, size_t length, const char *shim)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%.*s/libshim%s.so", (int)length, folder,
		 shim);
	return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

/* Where a sanitizer wraps dlopen(), $ORIGIN is the sanitizer's folder. */
static bool load_beside_us(const char *shim)
{
	const char *slash;
	Dl_info self;

	if (load_from("$ORIGIN", strlen("$ORIGIN"), shim))
		return true;
	slash = dladdr(&hals, &self) ? strrchr(self.dli_fname, '/') : NULL;
	return slash && load_from(self.dli_fname, slash - self.dli_fname, shim);
}

/* The program may have used the first @nr_earlier objects already. */
void xs_hal_load(const char *shim, size_t nr_earlier)
{
	xs_front_late(nr_earlier);
	if (!load_beside_us(shim))
		xs_warn("cannot load libshim%s.so: %s", shim, dlerror());
	xs_front_late(0);
	xs_front_go_global();
}

static XResult create(HwQueueHandle *hwq, const char *name, const char *shim,
		      struct xs_hw hw)
{
	const struct xs_hal *hal;

	if (!hwq || !hw.handle)
		return kXSchedErrorInvalidValue;
	xs_front_prune();
	if (!find(name))
		xs_hal_load(shim, SIZE_MAX);
	hal = find(name);
	if (hal && !hal->interposes)
		xs_hal_warn_if_linked(shim);
	return hal ? xs_hwq_create(hwq, hal, hw) : kXSchedErrorNotSupported;
}

/* A default stream means something else to each thread or context. */
static XResult create_stream(HwQueueHandle *hwq, const char *name,
			     const char *shim, void *stream)
{
	if (hwq && (uintptr_t)stream <= LAST_DEFAULT_STREAM)
		return kXSchedErrorNotSupported;
	return create(hwq, name, shim, (struct xs_hw){ .handle = stream });
}

static XResult get_cuda(HwQueueHandle *hwq, void *stream)
{
	const struct xs_hal *hal = find("cuda");
	struct xs_hwq *q = xs_hwq_get((uintptr_t)stream);
	bool known = q;

	xs_hwq_put(q);
	if (hwq && (uintptr_t)stream > LAST_DEFAULT_STREAM && !known &&
	    !(hal && xs_hal_is_automatic(hal)))
		return kXSchedErrorNotFound;
	return create_stream(hwq, "cuda", "cuda", stream);
}

XResult CudaQueueCreate(HwQueueHandle *hwq, CUstream stream)
{
	return create_stream(hwq, "cuda", "cuda", stream);
}

XResult CudaQueueGet(HwQueueHandle *hwq, CUstream stream)
{
	return get_cuda(hwq, stream);
}

XResult CorexQueueCreate(HwQueueHandle *hwq, cudaStream_t stream)
{
	return create_stream(hwq, "cuda", "corex", stream);
}

XResult CorexQueueGet(HwQueueHandle *hwq, cudaStream_t stream)
{
	return get_cuda(hwq, stream);
}

XResult CudlaQueueCreate(HwQueueHandle *hwq, cudaStream_t stream)
{
	return create_stream(hwq, "cudla", "cudla", stream);
}

XResult HipQueueCreate(HwQueueHandle *hwq, struct ihipStream_t *stream)
{
	return create_stream(hwq, "hip", "hip", stream);
}

XResult AclQueueCreate(HwQueueHandle *hwq, aclrtStream stream)
{
	return create_stream(hwq, "ascend", "ascend", stream);
}

XResult OclQueueCreate(HwQueueHandle *hwq, cl_command_queue queue)
{
	return create(hwq, "opencl", "opencl",
		      (struct xs_hw){ .handle = queue });
}

XResult VpiQueueCreate(HwQueueHandle *hwq, VPIStream stream)
{
	return create(hwq, "vpi", "vpi", (struct xs_hw){ .handle = stream });
}

static XResult create_ze(HwQueueHandle *hwq, void *device, void *handle,
			 bool is_list)
{
	struct xs_hw hw = {
		.handle = handle,
		.device = device,
		.is_list = is_list,
	};

	if (!device)
		return kXSchedErrorInvalidValue;
	return create(hwq, "levelzero", "levelzero", hw);
}

XResult ZeQueueCreate(HwQueueHandle *hwq, ze_device_handle_t device,
		      ze_command_queue_handle_t queue)
{
	return create_ze(hwq, device, queue, false);
}

XResult ZeListreate(HwQueueHandle *hwq, ze_device_handle_t device,
		    ze_command_list_handle_t list)
{
	return create_ze(hwq, device, list, true);
}
