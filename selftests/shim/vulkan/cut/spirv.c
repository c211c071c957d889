// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Reading and patching SPIR-V. random.c runs the patched shaders.
 */
#include "lib/shim/vulkan/cut/words.h"

#include "count.spv.h"
#include "kselftest_harness.h"
#include "mix.spv.h"

#define OP(op, ...) \
	(1 + ARRAY_SIZE(((u32[]){ __VA_ARGS__ }))) << 16 | (op), __VA_ARGS__
#define HEADER MAGIC, 0x10000, 0, 20, 0, OP(OP_MEMORY_MODEL, 0, 1)
#define OP_TYPE_INT 21
#define OP_COPY_OBJECT 83
#define INPUT 1

/* Declares NumWorkgroups as id 4, and begins a function. */
#define WITH_COUNT                                                      \
	HEADER,                                                         \
		OP(OP_DECORATE, 4, DECORATION_BUILT_IN,                 \
		   BUILT_IN_NUM_WORKGROUPS),                            \
		OP(OP_TYPE_INT, 1, 32, 0), OP(OP_TYPE_VECTOR, 2, 1, 3), \
		OP(OP_TYPE_POINTER, 3, INPUT, 2),                       \
		OP(OP_VARIABLE, 3, 4, INPUT), OP(OP_FUNCTION, 5, 6, 0, 7)

static bool can_patch(const u32 *code, size_t size)
{
	u32 *patched = xvk_spirv_patch(code, &size, (u32[]){ 2, 3, 4 });
	bool can = patched;

	free(patched);
	return can;
}

TEST(count_is_found_only_where_it_is_read)
{
	struct xvk_spirv facts;

	ASSERT_TRUE(xvk_spirv_read(mix_code, sizeof(mix_code), &facts));
	EXPECT_FALSE(facts.reads_count);
	ASSERT_TRUE(xvk_spirv_read(count_code, sizeof(count_code), &facts));
	EXPECT_TRUE(facts.reads_count);
}

TEST(size_follows_specialization)
{
	const VkSpecializationMapEntry map[] = { { 2, 0, 4 },
						 { 3, 4, 4 },
						 { 0, 8, 4 } };
	const u32 data[] = { 5, 1000, 7 };
	const VkSpecializationInfo constants = { 3, map, sizeof(data), data };
	struct xvk_spirv facts;

	ASSERT_TRUE(xvk_spirv_read(mix_code, sizeof(mix_code), &facts));
	EXPECT_EQ(1, xvk_spirv_invocations(&facts, NULL));
	EXPECT_EQ(35, xvk_spirv_invocations(&facts, &constants));
}

TEST(size_of_one_entry_point_is_not_taken_for_another)
{
	const u32 code[] = {
		HEADER,
		OP(OP_ENTRY_POINT, 5, 1, 'a'),
		OP(OP_EXECUTION_MODE, 1, MODE_LOCAL_SIZE, 8, 4, 2),
		OP(OP_ENTRY_POINT, 5, 2, 'b'),
	};
	struct xvk_spirv facts;

	ASSERT_TRUE(xvk_spirv_read(code, sizeof(code) - 16, &facts));
	EXPECT_EQ(64, xvk_spirv_invocations(&facts, NULL));
	ASSERT_TRUE(xvk_spirv_read(code, sizeof(code), &facts));
	EXPECT_EQ(1, xvk_spirv_invocations(&facts, NULL));
}

TEST(pointer_that_escapes_is_not_patched)
{
	const u32 loaded[] = { WITH_COUNT, OP(OP_LOAD, 2, 8, 4) };
	const u32 copied[] = { WITH_COUNT, OP(OP_COPY_OBJECT, 3, 8, 4) };

	EXPECT_TRUE(can_patch(loaded, sizeof(loaded)));
	EXPECT_FALSE(can_patch(copied, sizeof(copied)));
}

TEST(member_is_found_and_not_patched)
{
	const u32 code[] = {
		WITH_COUNT,
	};
	const u32 member[] = {
		HEADER,
		OP(OP_MEMBER_DECORATE, 9, 0, DECORATION_BUILT_IN,
		   BUILT_IN_NUM_WORKGROUPS),
	};
	struct xvk_spirv facts;

	EXPECT_TRUE(can_patch(code, sizeof(code)));
	ASSERT_TRUE(xvk_spirv_read(member, sizeof(member), &facts));
	EXPECT_TRUE(facts.reads_count);
	EXPECT_FALSE(can_patch(member, sizeof(member)));
}

TEST(broken_module_is_refused)
{
	const u32 endless[] = { HEADER, OP_LOAD }, code[] = { WITH_COUNT };
	struct xvk_spirv facts;

	EXPECT_FALSE(xvk_spirv_read(code, 16, &facts));
	EXPECT_FALSE(xvk_spirv_read(code, sizeof(code) - 4, &facts));
	EXPECT_FALSE(xvk_spirv_read(code + 1, sizeof(code) - 4, &facts));
	EXPECT_FALSE(xvk_spirv_read(endless, sizeof(endless), &facts));
}

TEST_HARNESS_MAIN
