// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A program that links no CANN, and opens it privately as Python does. */
#include <dlfcn.h>

#include "rival.h"
#include "tools/testbed/standin/cann/acl.h"
#include "vendor.h"

#define CANN "tools/testbed/standin/cann/"
#define IN(library, name) ((typeof(name) *)dlsym(library, #name))

static void *acl;

static void *load(const char *name)
{
	return dlopen(built(name), RTLD_LAZY | RTLD_LOCAL);
}

FIXTURE(unlinked)
{
	int unused;
};

FIXTURE_SETUP(unlinked)
{
	rival_on(_metadata, "ascend:0");
}

FIXTURE_TEARDOWN(unlinked)
{
	OK(raw_unpin("ascend:0"));
}

static int launch_with(void *function)
{
	struct cann_kernel kernel = { .ns = US };

	return IN(acl, aclrtSetDevice)(0) ?:
		       ((typeof(rtKernelLaunch) *)function)(NULL, 1, &kernel,
							    sizeof(kernel),
							    NULL, NULL);
}

TEST_F(unlinked, lookup_in_a_private_handle)
{
	void *runtime = load(CANN "libruntime.so");
	void *function = dlsym(runtime, "rtKernelLaunch");

	/* That was before the library by which the shim knows CANN. */
	acl = load(CANN "libascendcl.so");
	held(_metadata, launch_with, function, 1);
	held(_metadata, launch_with, dlsym(acl, "rtKernelLaunch"), 1);
}

TEST_F(unlinked, lookup_in_a_library_that_comes_later)
{
	void *compiler;
	Dl_info info;

	acl = load(CANN "libascendcl.so");
	EXPECT_EQ(NULL, IN(acl, aclopCompileAndExecute));
	compiler = load(CANN "libacl_op_compiler.so");
	ASSERT_TRUE(dladdr(IN(compiler, aclopCompileAndExecute), &info));
	EXPECT_NE(NULL, strstr(info.dli_fname, "libxsched"));
}

static int call_linked(void *function)
{
	return IN(acl, aclrtSetDevice)(0) ?:
		       ((typeof(vendor_operator) *)function)(NULL, 0, NULL,
							     NULL);
}

TEST_F(unlinked, linked_calls_of_a_private_library)
{
	acl = load("selftests/shim/ascend/libvendor.so");
	held(_metadata, call_linked, IN(acl, vendor_operator), 2);
}

ASCEND_TEST_MAIN
