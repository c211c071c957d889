// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* libacl_op_compiler.so */
#include "acl.h"

int aclopCompileAndExecute(const char *type, int nr_in, void *in_desc[],
			   void *in[], int nr_out, void *out_desc[],
			   void *out[], void *attr, int engine, int flag,
			   const char *path, void *stream)
{
	return aclopExecuteV2(type, nr_in, in_desc, in, nr_out, out_desc, out,
			      attr, stream);
}

/* The output's shape depends on the data, so it must wait for the operator. */
int aclopCompileAndExecuteV2(const char *type, int nr_in, void *in_desc[],
			     void *in[], int nr_out, void *out_desc[],
			     void *out[], void *attr, int engine, int flag,
			     const char *path, void *stream)
{
	int err = aclopExecuteV2(type, nr_in, in_desc, in, nr_out, out_desc,
				 out, attr, stream);

	return err ?: aclrtSynchronizeStream(stream);
}
