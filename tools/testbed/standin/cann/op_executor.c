// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* libacl_op_executor.so: single operators. */
#include <string.h>

#include "core.h"

/* A description is the number of its elements, and attributes are a kernel. */
void *aclCreateTensorDesc(int type, int nr_dims, const int64_t *dims,
			  int format)
{
	uint64_t *desc = NULL;

	if (nr_dims >= 0)
		desc = vaccel_alloc(sizeof(*desc), CANN_DESC);
	if (desc)
		*desc = cann_elements(dims, nr_dims);
	return desc;
}

void aclDestroyTensorDesc(const void *desc)
{
	cann_destroy(desc, CANN_DESC);
}

void *aclopCreateAttr(void)
{
	struct cann_kernel *attr = vaccel_alloc(sizeof(*attr), CANN_ATTR);

	if (attr)
		attr->scale = 1;
	return attr;
}

int aclopSetAttrInt(void *attr, const char *name, int64_t value)
{
	struct cann_kernel *kernel = attr;

	if (!cann_is(attr, CANN_ATTR) || !name)
		return ACL_ERROR_INVALID_PARAM;
	if (!strcmp(name, "scale"))
		kernel->scale = value;
	else if (!strcmp(name, "add"))
		kernel->add = value;
	else if (!strcmp(name, "fault"))
		kernel->fault = value;
	return 0;
}

void aclopDestroyAttr(const void *attr)
{
	cann_destroy(attr, CANN_ATTR);
}

static bool all_live(int count, void *descs[], void *buffers[])
{
	for (int i = 0; i < count; i++)
		if (!cann_is(descs[i], CANN_DESC) ||
		    !cann_is(buffers[i], CANN_BUFFER))
			return false;
	return count >= 0;
}

int aclopExecuteV2(const char *type, int nr_in, void *in_desc[], void *in[],
		   int nr_out, void *out_desc[], void *out[], void *attr,
		   void *stream)
{
	struct cann_kernel kernel = { .scale = 1 };
	struct rt_args args = { &kernel, sizeof(kernel) };
	const struct cann_buffer *result;

	if (!type || nr_out < 1 || !all_live(nr_in, in_desc, in) ||
	    !all_live(nr_out, out_desc, out) ||
	    (attr && !cann_is(attr, CANN_ATTR)))
		return ACL_ERROR_INVALID_PARAM;
	if (!*type)
		return ACL_ERROR_OP_NOT_FOUND;
	if (attr)
		kernel = *(struct cann_kernel *)attr;
	result = out[0];
	kernel.ns = *(uint64_t *)out_desc[0];
	kernel.out = result->data;
	kernel.count = result->size / sizeof(*kernel.out);
	if (nr_in > 0)
		kernel.in = ((struct cann_buffer *)in[0])->data;
	if (nr_in > 1)
		kernel.other = ((struct cann_buffer *)in[1])->data;
	return rtKernelLaunchWithHandleV2(&kernel, 0, 1, &args, NULL, stream,
					  NULL);
}
