// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * torch_npu's calls. The program's thread prepares each operator and puts it in
 * a ring. One thread launches them for all streams, and destroys the arguments.
 *
 * The common operators are prepared only once, as with a hit in torch_npu's
 * cache of executors. Otherwise one CPU could not keep the device busy.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "net.h"
#include "tools/testbed/standin/cann/aclnn.h"

#define RING_SLOTS 4096
#define POOL_STREAMS 32
#define STREAM_FLAGS (ACL_STREAM_FAST_LAUNCH | ACL_STREAM_FAST_SYNC)
/* On one CPU, the two threads overlap only if the first one yields. */
#define YIELD_EVERY 16

struct job {
	void (*fn)(struct job *job); /* NULL ends the thread */
	const struct net *net;
	const struct op *op;
	void *args[3], *buffers[2], *executor;
	uint64_t workspace;
};

static struct {
	const char *aclnn, *aclop;
	typeof(aclnnAddGetWorkspaceSize) *plan;
	typeof(aclnnAdd) *launch;
} operators[NR_OP_KINDS] = {
	[OP_CONV] = { .aclnn = "aclnnConvolution", .aclop = "Conv2D" },
	[OP_NORM] = { .aclnn = "aclnnBatchNorm", .aclop = "BNInfer" },
	[OP_RELU] = { .aclnn = "aclnnRelu", .aclop = "Relu" },
	[OP_ADD] = { .aclnn = "aclnnInplaceAdd", .aclop = "Add" },
	[OP_MAX_POOL] = { .aclnn = "aclnnMaxPool", .aclop = "MaxPool" },
	[OP_MEAN] = { .aclnn = "aclnnAdaptiveAvgPool2d", .aclop = "Mean" },
	[OP_DENSE] = { .aclnn = "aclnnAddmm", .aclop = "MatMul" },
};

static struct job ring[RING_SLOTS], cache[MAX_OPS];
static sem_t filled, vacant, drained;
static pthread_t thread;
static void *context, *stream, *pool[POOL_STREAMS], *copied;
static typeof(aclrtSynchronizeStreamWithTimeout) *synchronize;

static bool is_cached(const struct op *op)
{
	return op->kind == OP_CONV || op->kind == OP_NORM ||
	       op->kind == OP_RELU;
}

static void *look_up(const char *library, const char *name)
{
	void *handle = dlopen(library, RTLD_LAZY);
	void *symbol = handle ? dlsym(handle, name) : NULL;

	if (!symbol)
		errx(1, "%s", dlerror());
	return symbol;
}

static void *consume(void *unused)
{
	CHECK(aclrtSetCurrentContext(context));
	for (unsigned int i = 0;; i = (i + 1) % RING_SLOTS) {
		CHECK(sem_wait(&filled));
		if (!ring[i].fn)
			return NULL;
		ring[i].fn(&ring[i]);
		sem_post(&vacant);
	}
}

static void push(struct job job)
{
	static unsigned int pushed;

	CHECK(sem_wait(&vacant));
	ring[pushed++ % RING_SLOTS] = job;
	sem_post(&filled);
	if (pushed % YIELD_EVERY == 0)
		sched_yield();
}

static void torch_open(void)
{
	const char *acl = "libascendcl.so";
	typeof(aclrtCreateStreamWithConfig) *create =
		look_up(acl, "aclrtCreateStreamWithConfig");

	synchronize = look_up(acl, "aclrtSynchronizeStreamWithTimeout");
	CHECK(aclrtGetCurrentContext(&context));
	CHECK(create(&stream, 0, STREAM_FLAGS));
	for (int i = 0; i < POOL_STREAMS; i++)
		CHECK(create(&pool[i], 0, STREAM_FLAGS));
	CHECK(aclrtCreateEventExWithFlag(&copied, ACL_EVENT_SYNC));

	sem_init(&filled, 0, 0);
	sem_init(&vacant, 0, RING_SLOTS);
	sem_init(&drained, 0, 0);
	CHECK(pthread_create(&thread, NULL, consume, NULL));
	pthread_setname_np(thread, "acl_thread");
}

static void torch_load(const struct net *net)
{
	memset(cache, 0, sizeof(cache));
}

static void torch_close(void)
{
	push((struct job){});
	CHECK(pthread_join(thread, NULL));
	for (int i = 0; i < POOL_STREAMS; i++)
		CHECK(aclrtDestroyStreamForce(pool[i]));
	CHECK(aclrtDestroyStreamForce(stream));
}

/* As a data loader does it: on a stream of the pool, followed by an event. */
static void copy_input(struct job *job)
{
	CHECK(aclrtMemcpyAsync(job->net->state, STATE_BYTES, job->net->host,
			       STATE_BYTES, ACL_MEMCPY_HOST_TO_DEVICE,
			       pool[0]));
	CHECK(aclrtRecordEvent(copied, pool[0]));
	CHECK(aclrtStreamWaitEvent(stream, copied));
}

static void end_drain(struct job *job)
{
	sem_post(&drained);
}

static void forward(const struct net *net, void (*prepare)(struct job *job))
{
	push((struct job){ .fn = copy_input, .net = net });
	for (unsigned int i = 0; i < net->nr_ops; i++) {
		if (!cache[i].op || !is_cached(cache[i].op)) {
			cache[i].op = &net->ops[i];
			prepare(&cache[i]);
		}
		push(cache[i]);
	}
	push((struct job){ .fn = end_drain });
	CHECK(sem_wait(&drained));
	CHECK(synchronize(stream, -1));
	CHECK(aclrtMemcpy(net->host, STATE_BYTES, net->state, STATE_BYTES,
			  ACL_MEMCPY_DEVICE_TO_HOST));
}

static void *tensor(const struct op *op, uint32_t *data)
{
	const int64_t stride = 1, storage = op->words;

	return aclCreateTensor(&op->ns, 1, ACL_INT32, &stride, 0, ACL_FORMAT_ND,
			       &storage, 1, data);
}

static void aclnn_launch(struct job *job)
{
	CHECK(operators[job->op->kind].launch(NULL, job->workspace,
					      job->executor, stream));
	if (is_cached(job->op))
		return;
	CHECK(aclDestroyTensor(job->args[0]));
	CHECK(aclDestroyTensor(job->args[1]));
	CHECK(aclDestroyScalar(job->args[2]));
}

static void aclnn_prepare(struct job *job)
{
	const struct op *op = job->op;
	typeof(*operators) *entry = &operators[op->kind];
	uint32_t scale = op->scale;
	char name[64];

	if (!entry->plan) {
		snprintf(name, sizeof(name), "%sGetWorkspaceSize",
			 entry->aclnn);
		entry->plan = look_up("libopapi.so", name);
		entry->launch = look_up("libopapi.so", entry->aclnn);
	}
	job->fn = aclnn_launch;
	job->args[0] = tensor(op, op->other);
	job->args[1] = tensor(op, op->out);
	job->args[2] = aclCreateScalar(&scale, ACL_INT32);
	CHECK(entry->plan(job->args[0], job->args[1], job->args[2],
			  job->args[1], &job->workspace, &job->executor));
	if (is_cached(op))
		CHECK(aclSetAclOpExecutorRepeatable(job->executor));
}

static void aclnn_run(const struct net *net)
{
	forward(net, aclnn_prepare);
}

static void aclop_launch(struct job *job)
{
	void *descs[] = { job->args[0], job->args[0] };

	CHECK(aclopCompileAndExecute(operators[job->op->kind].aclop, 2, descs,
				     job->buffers, 1, descs, job->buffers,
				     job->args[1], 0, 0, NULL, stream));
	if (is_cached(job->op))
		return;
	aclDestroyTensorDesc(job->args[0]);
	aclopDestroyAttr(job->args[1]);
	CHECK(aclDestroyDataBuffer(job->buffers[0]));
	CHECK(aclDestroyDataBuffer(job->buffers[1]));
}

static void aclop_prepare(struct job *job)
{
	const struct op *op = job->op;
	size_t bytes = op->words * sizeof(*op->out);

	job->fn = aclop_launch;
	job->args[0] =
		aclCreateTensorDesc(ACL_INT32, 1, &op->ns, ACL_FORMAT_ND);
	job->args[1] = aclopCreateAttr();
	CHECK(aclopSetAttrInt(job->args[1], "scale", op->scale));
	job->buffers[0] = aclCreateDataBuffer(op->out, bytes);
	job->buffers[1] = aclCreateDataBuffer(op->other, bytes);
}

static void aclop_run(const struct net *net)
{
	forward(net, aclop_prepare);
}

const struct framework torch_aclnn = {
	.name = "aclnn",
	.open = torch_open,
	.load = torch_load,
	.run = aclnn_run,
	.close = torch_close,
};

const struct framework torch_aclop = {
	.name = "aclop",
	.open = torch_open,
	.load = torch_load,
	.run = aclop_run,
	.close = torch_close,
};
