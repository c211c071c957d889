// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * usage: infer aclnn|aclop|static|dynamic [STRIDE]
 *
 * Runs inferences as that framework would, and checks each result. It obeys the
 * lines that tasks.c describes. The network is KERNELS operators of
 * SIZE microseconds or, if SIZE is 0, KERNELS passes through ResNet-152.
 *
 * With STRIDE, only every so many operators compute. The stand-in does their
 * arithmetic on the host, in whichever thread next asks after the device. That
 * would delay a program that only waits, and favour one that polls.
 */
#include <string.h>

#include "net.h"
#include "tools/testbed/workloads/tasks.h"

static const struct framework *const frameworks[] = {
	&torch_aclnn, &torch_aclop, &tf_static, &tf_dynamic, NULL,
};

/* The layers are ResNet-152's. The times, in microseconds, are made up. */
static const struct stage {
	unsigned int blocks;
	unsigned int conv1, conv3, norm, relu, add;
} stages[] = {
	{ 3, 38, 74, 14, 8, 12 },
	{ 8, 31, 58, 9, 5, 8 },
	{ 36, 27, 52, 6, 3, 5 },
	{ 3, 42, 96, 4, 2, 3 },
	{},
};

static const struct framework *framework;
static unsigned int stride = 1;
static struct net net;

static void add(enum op_kind kind, unsigned int us)
{
	unsigned int i = net.nr_ops++;

	if (i == MAX_OPS)
		errx(2, "more than %d operators", MAX_OPS);
	net.ops[i] = (struct op){
		.kind = kind,
		.ns = us * 1000LL,
		.words = i % stride ? 0 : TENSOR_WORDS,
		.scale = 2 * i + 3,
		.out = net.state + i % 2 * TENSOR_WORDS,
		.other = net.state + (i + 1) % 2 * TENSOR_WORDS,
	};
}

static void add_conv(const struct stage *s, unsigned int us)
{
	add(OP_CONV, us);
	add(OP_NORM, s->norm);
}

static void add_resnet(void)
{
	add_conv(stages, 113);
	add(OP_RELU, stages->relu);
	add(OP_MAX_POOL, 24);
	for (const struct stage *s = stages; s->blocks; s++) {
		for (unsigned int block = 0; block < s->blocks; block++) {
			add_conv(s, s->conv1);
			add(OP_RELU, s->relu);
			add_conv(s, s->conv3);
			add(OP_RELU, s->relu);
			add_conv(s, s->conv1);
			if (!block)
				add_conv(s, s->conv1);
			add(OP_ADD, s->add);
			add(OP_RELU, s->relu);
		}
	}
	add(OP_MEAN, 9);
	add(OP_DENSE, 33);
}

static void load(unsigned int us, unsigned int count)
{
	net.nr_ops = 0;
	while (count--) {
		if (us)
			add(OP_DENSE, us);
		else
			add_resnet();
	}
	if (framework->load)
		framework->load(&net);
}

static void run(void)
{
	static uint32_t input;
	uint32_t want[2 * TENSOR_WORDS];

	for (int i = 0; i < 2 * TENSOR_WORDS; i++)
		want[i] = ++input;
	memcpy(net.host, want, STATE_BYTES);
	framework->run(&net);

	for (const struct op *op = net.ops; op < net.ops + net.nr_ops; op++) {
		uint32_t *out = want + (op->out - net.state);
		const uint32_t *other = want + (op->other - net.state);

		for (uint32_t i = 0; i < op->words; i++)
			out[i] = out[i] * op->scale + other[i];
	}
	if (memcmp(net.host, want, STATE_BYTES) != 0)
		errx(1, "wrong result");
}

int main(int argc, char **argv)
{
	static const struct task_ops ops = { .load = load, .run = run };

	for (int i = 0; argc > 1 && frameworks[i]; i++)
		if (!strcmp(argv[1], frameworks[i]->name))
			framework = frameworks[i];
	if (argc > 2)
		stride = strtoul(argv[2], NULL, 10);
	if (!framework || !stride || argc > 3)
		errx(2, "usage: infer aclnn|aclop|static|dynamic [STRIDE]");

	open_device();
	CHECK(aclrtMalloc((void **)&net.state, STATE_BYTES, 0));
	CHECK(aclrtMallocHost((void **)&net.host, STATE_BYTES));
	framework->open();
	tasks_serve(&ops);
	framework->close();
	CHECK(aclFinalize());
	return 0;
}
