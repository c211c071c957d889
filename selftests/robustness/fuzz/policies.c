// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <bpf/libbpf.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "policies.h"

static struct policy {
	const char *name;
	struct bpf_map *map;
	struct bpf_link *link;
} policies[NR_POLICIES] = {
	{ .name = "priority" },
	{ .name = "srtf" },
	{ .name = "latency" },
};

int policy_prepare(unsigned int index)
{
	struct policy *policy = &policies[index];
	struct bpf_object *object;
	struct bpf_map *map = NULL;
	char path[PATH_MAX];

	if (policy->map)
		return 0;
	snprintf(path, sizeof(path), "%s/bpf/%s.bpf.o", getenv("O") ?: "build",
		 policy->name);
	object = bpf_object__open_file(path, NULL);
	if (!object)
		return -errno;
	do {
		map = bpf_object__next_map(object, map);
	} while (map && bpf_map__type(map) != BPF_MAP_TYPE_STRUCT_OPS);
	if (!map)
		return -ENOENT;
	policy->map = map;
	/* With a link, it can be attached again and again. */
	return bpf_map__set_map_flags(policy->map, BPF_F_LINK) ?:
		       bpf_object__load(object);
}

int policy_attach(unsigned int index)
{
	struct policy *policy = &policies[index];

	if (!policy->map)
		return -ENOENT;
	if (!policy->link)
		policy->link = bpf_map__attach_struct_ops(policy->map);
	return policy->link ? 0 : -errno;
}

void policy_detach(unsigned int index)
{
	bpf_link__destroy(policies[index].link);
	policies[index].link = NULL;
}
