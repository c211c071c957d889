// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The assembled stubs of family.h pass on five arguments and their own slot.
 * The shims that use them need the virtual accelerator, which qemu-user lacks.
 */
#include "lib/shim/interpose/family.h"
#include "kselftest.h"

#define COUNT (1 << XS_FAMILY_BITS)

typedef long member_fn(long a, long b, long c, long d, long e);

XS_FAMILY(family, handle);

static char reals[COUNT + 1];

static __attribute__((used)) long handle(long a, long b, long c, long d, long e,
					 void **slot)
{
	if (a != 1 || b != 2 || c != 3 || d != 4 || e != 5)
		return -1;
	return (char *)*slot - reals;
}

int main(void)
{
	int right = 0;

	ksft_print_header();
	ksft_set_plan(2);
	for (int i = 0; i < COUNT; i++) {
		member_fn *stub = xs_family_wrap(family, &reals[i]);

		right += stub(1, 2, 3, 4, 5) == i;
	}
	ksft_test_result(right == COUNT, "each stub names its function\n");
	ksft_test_result(xs_family_wrap(family, &reals[COUNT]) == &reals[COUNT],
			 "one more stays unwrapped\n");
	ksft_finished();
}
