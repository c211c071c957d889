/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The tests' end of probe.bpf.c.
 */
#ifndef SELFTESTS_BPF_PUPPETS_H
#define SELFTESTS_BPF_PUPPETS_H

#include <sys/mman.h>

#include "loaded.h"
#include "probe.h"

/* Puppet 0 is for every queue that a test has not made one of the others. */
static struct puppet *puppets;

#define A (&puppets[1])
#define B (&puppets[2])
#define C (&puppets[3])
#define RING(q) ASSERT_LE(0, raw_ring(q))
#define PLAY(id, p) ASSERT_EQ(0, play(&self->client, id, p))

static inline int play(const struct raw_client *c, __u32 id,
		       const struct puppet *p)
{
	return raw_set(c, 0, id, XSCHED_HINT_THRESHOLD, p - puppets);
}

static __attribute__((constructor)) void load_probe(void)
{
	struct bpf_object *object = load_policies("selftests/module/bpf/probe");
	size_t size;

	puppets = bpf_map__initial_value(bpf_object__find_map_by_name(object,
								      ".bss"),
					 &size);
}

/* The fixture's low queue is A, and its high one B. Both have priority 0. */
#define START(policy)                                              \
	do {                                                       \
		ASSERT_EQ(0, SET(&self->high, PRIORITY, 0));       \
		PLAY(self->low.id, A);                             \
		PLAY(self->high.id, B);                            \
		memset(puppets, 0, NR_PUPPETS * sizeof(*puppets)); \
		USE(policy);                                       \
	} while (0)

#define LOOK(value) __atomic_load_n(&(value), __ATOMIC_SEQ_CST)

#endif /* SELFTESTS_BPF_PUPPETS_H */
