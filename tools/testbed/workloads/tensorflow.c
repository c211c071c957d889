// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The calls of the graph engine under TensorFlow. A graph of static shapes is
 * loaded onto a persistent stream and run by one call. A dynamic one is
 * launched an operator at a time, below ACL.
 */
#include "net.h"

static void *stream, *persistent, *model;

static void tf_open(void)
{
	CHECK(aclrtCreateStream(&stream));
}

static void unload(void)
{
	if (!model)
		return;
	guard_device();
	CHECK(aclmdlRIDestroy(model));
	CHECK(aclrtDestroyStream(persistent));
	unguard_device();
}

static void tf_close(void)
{
	unload();
	CHECK(aclrtDestroyStream(stream));
}

static int launch(const struct op *op, void *on)
{
	struct cann_kernel kernel = {
		.ns = op->ns,
		.out = op->out,
		.in = op->out,
		.other = op->other,
		.count = op->words,
		.scale = op->scale,
	};
	struct rt_args args = { &kernel, sizeof(kernel) };

	switch (op->kind) {
	case OP_CONV:
	case OP_DENSE:
		return rtKernelLaunchWithHandleV2(&kernel, 0, 1, &args, NULL,
						  on, NULL);
	case OP_ADD:
		return rtVectorCoreKernelLaunchWithHandle(&kernel, 0, 1, &args,
							  NULL, on, NULL);
	case OP_MAX_POOL:
		return rtFftsPlusTaskLaunchWithFlag(&kernel, on, 0);
	case OP_MEAN:
		return rtAicpuKernelLaunchExWithArgs(0, "Mean", 1, &args, NULL,
						     on, 0);
	default:
		return rtKernelLaunchWithFlagV2(&kernel, 1, &args, NULL, on, 0,
						NULL);
	}
}

static void launch_all(const struct net *net, void *on)
{
	for (unsigned int i = 0; i < net->nr_ops; i++)
		CHECK(launch(&net->ops[i], on));
}

static void static_load(const struct net *net)
{
	unload();
	guard_device();
	CHECK(aclmdlRIBuildBegin(&model, 0));
	CHECK(aclrtCreateStreamWithConfig(&persistent, 0,
					  ACL_STREAM_PERSISTENT));
	CHECK(aclmdlRIBindStream(model, persistent, 0));
	launch_all(net, persistent);
	CHECK(aclmdlRIBuildEnd(model, NULL));
	unguard_device();
}

static void tf_run(const struct net *net)
{
	CHECK(aclrtMemcpy(net->state, STATE_BYTES, net->host, STATE_BYTES,
			  ACL_MEMCPY_HOST_TO_DEVICE));
	if (model)
		CHECK(aclmdlRIExecuteAsync(model, stream));
	else
		launch_all(net, stream);
	CHECK(aclrtSynchronizeStreamWithTimeout(stream, -1));
	CHECK(aclrtMemcpy(net->host, STATE_BYTES, net->state, STATE_BYTES,
			  ACL_MEMCPY_DEVICE_TO_HOST));
}

const struct framework tf_static = {
	.name = "static",
	.open = tf_open,
	.load = static_load,
	.run = tf_run,
	.close = tf_close,
};

const struct framework tf_dynamic = {
	.name = "dynamic",
	.open = tf_open,
	.run = tf_run,
	.close = tf_close,
};
