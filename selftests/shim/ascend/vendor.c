// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "vendor.h"
#include "tools/testbed/standin/cann/acl.h"

#define STRING(x) STRING_(x)
#define STRING_(x) #x

#ifdef __aarch64__
#define JUMP "b"
#else
#define JUMP "jmp"
#endif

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

/* Nobody calls their first phases, which need only exist. */
/* clang-format off */
__asm__(".pushsection .text\n"
	".macro operator\n"
	".globl aclnnVendor\\@, aclnnVendor\\@GetWorkspaceSize\n"
	".type aclnnVendor\\@, %function\n"
	"aclnnVendor\\@:\n"
	"aclnnVendor\\@GetWorkspaceSize:\n"
	JUMP " vendor_operator\n"
	".endm\n"
	".rept " STRING(VENDOR_OPERATORS) "\n"
	"operator\n"
	".endr\n"
	".popsection\n");
/* clang-format on */

int HcclGroupStart(void)
{
	return 0;
}

int HcclGroupEnd(void)
{
	return launch(NULL);
}
