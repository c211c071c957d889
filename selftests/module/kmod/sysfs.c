// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The knobs and counters in sysfs, and the module's parameters.
 */
#include "peer.h"

static const struct knob {
	const char *name;
	long long min, max, initial;
} knobs[] = {
	{ "timeslice_us", 100, 1000000, 5000 },
	{ "preempt_us", 10, 1000000, 500 },
	{ "grace_us", 0, 100000, 200 },
	{ "stall_ms", 10, 600000, 500 },
};

TEST_F(xsched, knobs_have_defaults_and_bounds)
{
	ASSERT_EQ(0, raw_pin(OTHER_KEY));
	for (const struct knob *k = knobs; k < knobs + ARRAY_SIZE(knobs); k++) {
		const long long bad[] = { k->max + 1, k->max + (1LL << 32) };

		EXPECT_EQ(k->initial, raw_attr_get(OTHER_KEY, k->name));
		EXPECT_EQ(0, raw_attr_set(OTHER_KEY, k->name, k->max));
		EXPECT_EQ(k->max, raw_attr_get(OTHER_KEY, k->name));
		EXPECT_EQ(0, raw_attr_set(OTHER_KEY, k->name, k->min));

		if (k->min)
			EXPECT_EQ(-ERANGE,
				  raw_attr_set(OTHER_KEY, k->name, k->min - 1));
		for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
			EXPECT_EQ(-ERANGE,
				  raw_attr_set(OTHER_KEY, k->name, bad[i]));
		EXPECT_EQ(k->min, raw_attr_get(OTHER_KEY, k->name));
	}
}

TEST_F(xsched, bad_text_neither_changes_nor_pins)
{
	static const char *const texts[] = { "\n", "fast", "1.5", "100 1" };
	struct raw_queue q;

	ASSERT_EQ(0, raw_create(&self->client, &q, OTHER_KEY, 0));
	for (const struct knob *k = knobs; k < knobs + ARRAY_SIZE(knobs); k++) {
		for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
			EXPECT_EQ(-EINVAL,
				  raw_attr_write(OTHER_KEY, k->name, texts[i]));
		EXPECT_GT(0, raw_attr_set(OTHER_KEY, k->name, -1));
		EXPECT_EQ(k->initial, raw_attr_get(OTHER_KEY, k->name));
	}
	EXPECT_EQ(-EINVAL, raw_attr_write(OTHER_KEY, "policy", "hp"));
	ASSERT_EQ(0, raw_destroy(&q));
	EXPECT_TRUE(raw_eventually(raw_device(OTHER_KEY) == -ENOENT));
}

TEST_F(xsched, every_listed_policy_can_be_chosen)
{
	char list[256], chosen[32], *rest = list;

	ASSERT_LT(0, raw_attr_read(KEY, "policy", chosen, sizeof(chosen)));
	EXPECT_STREQ("hpf", chosen);
	ASSERT_LT(0, raw_file_read(RAW_CLASS "/policies", list, sizeof(list)));
	SUBMIT(&self->low);
	SUBMIT(&self->high);
	for (const char *name; (name = strsep(&rest, " "));) {
		EXPECT_EQ(0, raw_attr_write(KEY, "policy", name));
		ASSERT_LT(0,
			  raw_attr_read(KEY, "policy", chosen, sizeof(chosen)));
		EXPECT_STREQ(name, chosen);
	}

	EXPECT_EQ(0, raw_attr_write(KEY, "policy", "hpf\n"));
	EXPECT_TRUE(RUNS(&self->high));
	EXPECT_FALSE(RUNS(&self->low));
	COMPLETE(&self->high);
	EXPECT_TRUE(RUNS(&self->low));
}

TEST_F(xsched, counters)
{
	SUBMIT(&self->low);
	SUBMIT(&self->high);
	COMPLETE(&self->high);
	COMPLETE(&self->low);
	EXPECT_EQ(2, raw_attr_get(KEY, "queues"));
	EXPECT_EQ(4, raw_attr_get(KEY, "doorbells"));
	EXPECT_EQ(3, raw_attr_get(KEY, "grants"));
	EXPECT_EQ(1, raw_attr_get(KEY, "preemptions"));
	EXPECT_EQ(0, raw_attr_get(KEY, "stalls"));
	EXPECT_EQ(-EACCES, raw_attr_set(KEY, "grants", 0));
	EXPECT_EQ(-EACCES, raw_attr_write(KEY, "key", OTHER_KEY));
}

TEST_F(xsched, bad_keys)
{
	char too_long[XSCHED_KEY_SIZE + 1] = {};

	memset(too_long, 'a', XSCHED_KEY_SIZE);
	EXPECT_EQ(-EINVAL, raw_pin(too_long));
	EXPECT_EQ(-EINVAL, raw_pin("\n"));
	EXPECT_EQ(-EINVAL, raw_pin("a b"));
	EXPECT_EQ(-ENOENT, raw_unpin(OTHER_KEY));
}

TEST_F(xsched, users_only_read)
{
	assume(_metadata, USER(ALICE));
	for (size_t i = 0; i < ARRAY_SIZE(knobs); i++) {
		EXPECT_LE(0, raw_attr_get(KEY, knobs[i].name));
		EXPECT_EQ(-EACCES, raw_attr_set(KEY, knobs[i].name, 100));
	}
	for (size_t i = 0; i < ARRAY_SIZE(saved_params); i++)
		EXPECT_EQ(-EACCES, raw_param_set(saved_params[i], 100));
	EXPECT_EQ(-EACCES, raw_attr_write(KEY, "policy", "hpf"));
	EXPECT_EQ(-EACCES, raw_pin(OTHER_KEY));
	EXPECT_EQ(-EACCES, raw_unpin(KEY));
}

TEST_F(xsched, parameters_refuse_bad_values)
{
	const long long defaults[] = { 0, 1024, 4096, 64, 128 };
	long long value;

	EXPECT_EQ(-ERANGE, raw_param_set("user_priority_max", 256));
	EXPECT_EQ(-EINVAL,
		  raw_file_write(RAW_PARAMS "/user_priority_max", "x"));
	for (size_t i = 0; i < ARRAY_SIZE(saved_params); i++) {
		EXPECT_GT(0, raw_param_set(saved_params[i], -257));
		EXPECT_GT(0, raw_param_set(saved_params[i], 1LL << 32));
		ASSERT_EQ(0, raw_param_get(saved_params[i], &value));
		EXPECT_EQ(defaults[i], value);
	}
}

TEST_F(xsched, parameters_take_a_line_from_windows)
{
	char path[128];
	long long value;

	for (size_t i = 0; i < ARRAY_SIZE(saved_params); i++) {
		snprintf(path, sizeof(path), RAW_PARAMS "/%s", saved_params[i]);
		EXPECT_EQ(-EINVAL, raw_file_write(path, "5 6"));
		EXPECT_EQ(0, raw_file_write(path, " 5\r\n"));
		ASSERT_EQ(0, raw_param_get(saved_params[i], &value));
		EXPECT_EQ(5, value);
	}
	EXPECT_EQ(0, raw_file_write(RAW_PARAMS "/default_policy", "HPF\r\n"));
	EXPECT_EQ(0, raw_file_write(RAW_PARAMS "/default_timeslice_us",
				    "5000\r\n"));
	EXPECT_EQ(-ERANGE, raw_param_set("default_timeslice_us", 99));
}

TEST_HARNESS_MAIN
