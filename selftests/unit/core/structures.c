// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The heap and the tree, apart from any policy.
 */
#include "fixture.h"

#define ITEMS 200

struct item {
	struct xs_heap_node link;
	u32 key;
	bool in;
};

static bool smaller(const struct xs_heap_node *a, const struct xs_heap_node *b)
{
	return container_of(a, const struct item, link)->key <
	       container_of(b, const struct item, link)->key;
}

TEST(the_heap_has_the_least_on_top)
{
	static struct item items[ITEMS];
	struct xs_heap heap = {};
	u64 state = 1;

	for (int step = 0; step < 20000; step++) {
		struct item *top = xs_heap_top(&heap, struct item, link);
		struct item *item = &items[draw(&state, ITEMS)];
		u32 least = U32_MAX;

		for (int i = 0; i < ITEMS; i++) {
			if (items[i].in)
				least = min(least, items[i].key);
		}
		ASSERT_EQ(least, top ? top->key : U32_MAX);

		if (top && !draw(&state, 4))
			item = top;
		/* A member's key may change just before it is deleted. */
		item->key = draw(&state, 100);
		item->in = !item->in;
		if (item->in)
			xs_heap_add(&heap, &item->link, smaller);
		else
			xs_heap_del(&heap, &item->link, smaller);
	}
}

static struct xs_list changed = XS_LIST_INIT(changed);
static struct xs_node root, leaves[ITEMS];

static int take_changes(void)
{
	int count = 0;

	for (; !xs_list_empty(&changed); count++)
		xs_list_del(changed.next);
	return count;
}

static void add_leaf(int i, struct xs_node *parent, s32 level, u64 order)
{
	leaves[i] = (struct xs_node){
		.leaf = true, .parent = parent, .level = level, .order = order
	};
	xs_list_init(&leaves[i].changed);
	xs_tree_update(&leaves[i], true, &changed);
}

TEST(the_tree_reports_only_the_leaves_that_change)
{
	struct xs_node group = { .parent = &root };

	add_leaf(0, &root, 1, 0);
	EXPECT_EQ(1, take_changes());
	for (int i = 2; i < ITEMS; i++)
		add_leaf(i, &group, 0, 0);
	EXPECT_EQ(0, take_changes());

	add_leaf(1, &group, 2, 0);
	EXPECT_EQ(2, take_changes());
	EXPECT_EQ(&leaves[1], xs_tree_leader(&root));
	xs_tree_update(&leaves[0], false, &changed);
	EXPECT_EQ(0, take_changes());
	xs_tree_update(&leaves[1], false, &changed);
	EXPECT_EQ(ITEMS - 1, take_changes());
}

TEST(the_tree_chooses_the_best_few_across_a_wrap)
{
	root.width = 1;
	for (int i = ITEMS - 1; i >= 0; i--)
		add_leaf(i, &root, 0, U64_MAX - 2 + i);

	for (int width = 9; width > 0; width -= 4) {
		xs_tree_set_width(&root, width, &changed);
		for (int i = 0; i < ITEMS; i++)
			ASSERT_EQ(i < width, leaves[i].on);
	}
}

TEST_HARNESS_MAIN
