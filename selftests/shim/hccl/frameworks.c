// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Each framework's calls, at levels 1 and 3, in two programs at once. */
#include "job.h"
#include "selftests/module/vaccel/test.h"

FIXTURE(pair)
{
	struct program urgent, busy;
};

FIXTURE_VARIANT(pair)
{
	const char *framework;
};

#define FRAMEWORK(name, text)           \
	FIXTURE_VARIANT_ADD(pair, name) \
	{                               \
		.framework = (text)     \
	}

FRAMEWORK(aclnn, "aclnn");
FRAMEWORK(aclop, "aclop");
FRAMEWORK(static_graph, "static");
FRAMEWORK(dynamic_graph, "dynamic");

FIXTURE_SETUP(pair)
{
	ASSERT_TRUE(devices_set("stall_ms", STALL_MS));
}

FIXTURE_TEARDOWN(pair)
{
	program_kill(&self->urgent);
	program_kill(&self->busy);
}

static bool start(struct program *p, const char *framework, int priority,
		  int level, const char *load)
{
	return infer_start(p, framework, priority, level) &&
	       program_tell(p, load) && program_expect(p, "@ready");
}

/* A client fails on a wrong result. */
TEST_F(pair, resnet_survives_preemption)
{
	for (int level = 1; level <= 3; level += 2) {
		long long preemptions = devices_count("preemptions");

		ASSERT_TRUE(start(&self->urgent, variant->framework, 1, level,
				  "load 0 1 3 20000 0 0 0 0\n"));
		ASSERT_TRUE(start(&self->busy, variant->framework, 0, level,
				  "load 0 1 0 0 0 0 0 0\n"));
		ASSERT_TRUE(program_tell(&self->busy, "go\n"));
		ASSERT_TRUE(raw_eventually(!program_tell(&self->urgent,
							 "go\n") ||
					   !program_expect(&self->urgent,
							   "@stopped") ||
					   devices_count("preemptions") >
						   preemptions));
		ASSERT_TRUE(program_tell(&self->busy, "stop\n"));
		ASSERT_TRUE(program_finish(&self->urgent));
		ASSERT_TRUE(program_finish(&self->busy));
	}
}

VACCEL_TEST_MAIN("")
