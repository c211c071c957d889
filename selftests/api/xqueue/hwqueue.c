// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * For the adapters whose streams are the runtime's own handles.
 */
#include "lib/include/xsched/ascend/hal.h"
#include "lib/include/xsched/corex/hal.h"
#include "lib/include/xsched/cuda/hal.h"
#include "lib/include/xsched/hip/hal.h"
#include "lib/include/xsched/opencl/hal.h"
#include "lib/include/xsched/vpi/hal.h"
#include "xqueue.h"

static XResult create_or_get(HwQueueHandle *hwq, void *stream,
			     typeof(CudaQueueCreate) create,
			     typeof(CudaQueueGet) get)
{
	XResult known = get(hwq, stream);

	MUST_EQ(create(hwq, NULL), kXSchedErrorNotSupported);
	if (automatic)
		return known;
	CHECK(!known || known == kXSchedErrorNotFound);
	return create(hwq, stream) ?: get(hwq, stream);
}

XResult hwqueue_create(HwQueueHandle *hwq, void *stream)
{
	if (runtime_is("cuda"))
		return create_or_get(hwq, stream, BY_NAME(CudaQueueCreate),
				     BY_NAME(CudaQueueGet));
	if (runtime_is("corex"))
		return create_or_get(hwq, stream, BY_NAME(CorexQueueCreate),
				     BY_NAME(CorexQueueGet));
	if (runtime_is("hip"))
		return BY_NAME(HipQueueCreate)(hwq, stream);
	if (runtime_is("ascend"))
		return BY_NAME(AclQueueCreate)(hwq, stream);
	if (runtime_is("vpi"))
		return BY_NAME(VpiQueueCreate)(hwq, stream);
	return BY_NAME(OclQueueCreate)(hwq, stream);
}
