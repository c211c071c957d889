/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef SELFTESTS_CORE_FIXTURE_H
#define SELFTESTS_CORE_FIXTURE_H

#include "sim.h"

/* The harness brings its own. */
#undef ARRAY_SIZE
#include <kselftest_harness.h>

#define EXPECT_STATE(q, name) EXPECT_EQ(XSCHED_STATE_##name, (q)->state)

#define EXPECT_PERCENT(percent, ns, total) \
	expect_percent(_metadata, __LINE__, percent, 100.0 * (ns) / (total))

static inline void expect_percent(struct __test_metadata *_metadata, int line,
				  double want, double got)
{
	EXPECT_TRUE(got >= want - 1.5 && got <= want + 1.5)
	TH_LOG("line %d: %.1f%% is not about %.1f%%", line, got, want);
}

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

/* One of the arguments, drawn from a variable called state. */
#define ONE_OF(...)                                       \
	({                                                \
		static const s64 of_[] = { __VA_ARGS__ }; \
		of_[draw(&state, ARRAY_SIZE(of_))];       \
	})

static inline u64 setting(const char *name, u64 otherwise)
{
	const char *text = getenv(name);

	return text ? strtoull(text, NULL, 0) : otherwise;
}

#endif /* SELFTESTS_CORE_FIXTURE_H */
