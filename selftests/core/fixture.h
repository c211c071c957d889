/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef SELFTESTS_CORE_FIXTURE_H
#define SELFTESTS_CORE_FIXTURE_H

#include "sim.h"

/* The harness brings its own. */
#undef ARRAY_SIZE
#include <kselftest_harness.h>

#define EXPECT_STATE(q, name) EXPECT_EQ(XSCHED_STATE_##name, (q)->state)

/* That @ns is @percent of @total, within one and a half points. */
#define EXPECT_PERCENT(percent, ns, total)           \
	do {                                         \
		int permille_ = (ns)*1000 / (total); \
		int want_ = (percent)*10;            \
                                                     \
		EXPECT_LE(want_ - 15, permille_);    \
		EXPECT_GE(want_ + 15, permille_);    \
	} while (0)

/* The sanitizers' runs are slow on a busy machine. */
#define PATIENCE_S 300

#define POLICY_VARIANT(name)             \
	FIXTURE_VARIANT_ADD(every, name) \
	{                                \
		.policy = #name          \
	}

/* A fixture, "every", that runs each of its tests under each policy. */
#define EVERY_POLICY()                                   \
	FIXTURE(every)                                   \
	{                                                \
		struct sim_device *dev;                  \
	};                                               \
	FIXTURE_VARIANT(every)                           \
	{                                                \
		const char *policy;                      \
	};                                               \
	FIXTURE_SETUP(every)                             \
	{                                                \
		self->dev = sim_device(variant->policy); \
	}                                                \
	FIXTURE_TEARDOWN(every)                          \
	{                                                \
		sim_device_free(self->dev);              \
		EXPECT_EQ(XS_NEVER, sim.deadline);       \
	}                                                \
	POLICY_VARIANT(hpf);                             \
	POLICY_VARIANT(hhpf);                            \
	POLICY_VARIANT(chpf);                            \
	POLICY_VARIANT(up);                              \
	POLICY_VARIANT(pup);                             \
	POLICY_VARIANT(spup);                            \
	POLICY_VARIANT(kedf);                            \
	POLICY_VARIANT(lax);                             \
	POLICY_VARIANT(awf);                             \
	POLICY_VARIANT(cfs);                             \
	POLICY_VARIANT(mlfq);                            \
	POLICY_VARIANT(fair)

static inline struct sim_queue *greedy(struct sim_queue *q)
{
	return sim_submit(q, SIM_FOREVER);
}

static inline struct sim_queue *greedy_in(struct sim_device *dev,
					  struct sim_group *cgroup)
{
	return greedy(sim_queue_in(sim_process(dev, cgroup), 0));
}

/* From 0 to @n - 1, by splitmix64, which is the same with every libc. */
static inline u32 draw(u64 *state, u32 n)
{
	u64 z = *state += 0x9e3779b97f4a7c15ULL;

	z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ULL;
	z = (z ^ (z >> 27)) * 0x94d049bb133111ebULL;
	return (z ^ (z >> 31)) % n;
}

#endif /* SELFTESTS_CORE_FIXTURE_H */
