// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "vendor.h"
#include "tools/testbed/standin/cann/acl.h"

static int launch(void *stream)
{
	struct cann_kernel kernel = { .ns = 1000 };

	return rtKernelLaunch(NULL, 1, &kernel, sizeof(kernel), NULL, stream);
}

int vendor_operator(void *workspace, uint64_t size, void *plan, void *stream)
{
	int err = launch(stream);

	if (plan)
		((struct vendor_plan *)plan)->between();
	return err ?: launch(stream);
}

DEFINE_OPERATORS("aclnnVendor", 1);

int HcclGroupStart(void)
{
	return 0;
}

int HcclGroupEnd(void)
{
	return launch(NULL);
}
