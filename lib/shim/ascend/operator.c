// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Two-phase operators: aclnnAdd() and a thousand more, with new ones in every
 * release and from other vendors. An operator is recognised by its first phase,
 * the function whose name ends in GetWorkspaceSize.
 *
 * An operator that is loaded when all stubs are in use has no wrapper. Each
 * kernel that it submits is then a command.
 */
#include <stdio.h>

#include "ascend.h"
#include "lib/shim/interpose/family.h"

#define NAME_SIZE 256

typedef int operator_fn(void *workspace, u64 size, void *executor,
			void *stream);

int xs_acl_operator(void *workspace, u64 size, void *executor, void *stream,
		    void *unused, operator_fn **slot) __attribute__((used));

int xs_acl_operator(void *workspace, u64 size, void *executor, void *stream,
		    void *unused, operator_fn **slot)
{
	operator_fn *real = *slot;
	struct xs_polled_call call;

	xs_polled_begin(&call, real, NULL);
	xs_polled_command(&call, stream, xs_magnitude(size));
	return xs_polled_end(&call, real(workspace, size, executor, stream));
}

XS_FAMILY(xs_acl_operators, xs_acl_operator);

void *xs_acl_adopt(const struct xs_object *object, const char *name, void *real)
{
	char first[NAME_SIZE];
	size_t len;

	if (strncmp(name, "acl", strlen("acl")) != 0)
		return real;
	len = snprintf(first, sizeof(first), "%sGetWorkspaceSize", name);
	if (len >= sizeof(first) || !xs_object_function(object, first))
		return real;
	return xs_family_wrap(xs_acl_operators, real);
}
