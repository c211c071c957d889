/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A fixture that runs each of its tests under each policy.
 */
#ifndef SELFTESTS_CORE_EVERY_H
#define SELFTESTS_CORE_EVERY_H

#include "fixture.h"

FIXTURE(every)
{
	struct sim_device *dev;
};

FIXTURE_VARIANT(every)
{
	const char *policy;
};

FIXTURE_SETUP(every)
{
	self->dev = sim_device(variant->policy);
}

FIXTURE_TEARDOWN(every)
{
	sim_device_free(self->dev);
	EXPECT_EQ(XS_NEVER, sim.deadline);
}

#define POLICY(name)                     \
	FIXTURE_VARIANT_ADD(every, name) \
	{                                \
		.policy = #name          \
	}

POLICY(hpf);
POLICY(hhpf);
POLICY(chpf);
POLICY(up);
POLICY(pup);
POLICY(spup);
POLICY(kedf);
POLICY(lax);
POLICY(awf);
POLICY(cfs);
POLICY(mlfq);
POLICY(fair);

#endif /* SELFTESTS_CORE_EVERY_H */
