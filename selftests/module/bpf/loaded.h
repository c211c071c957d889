/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Policies that a test program loads once, before its tests fork. They are held
 * by links, and so go however it ends.
 */
#ifndef SELFTESTS_BPF_LOADED_H
#define SELFTESTS_BPF_LOADED_H

#include <bpf/libbpf.h>
#include <err.h>
#include <limits.h>

#include "selftests/module/kmod/peer.h"

#define USE(policy) ASSERT_EQ(0, raw_attr_write(KEY, "policy", policy))
#define ATTR(key, name) attribute(key, name, alloca(ATTR_SIZE))
#define ATTR_SIZE 64

static inline const char *attribute(const char *key, const char *name,
				    char *buf)
{
	return raw_attr_read(key, name, buf, ATTR_SIZE) < 0 ? "(error)" : buf;
}

/* @name is a path under the build directory. */
static inline struct bpf_object *open_object(const char *name)
{
	struct bpf_object *object;
	char path[PATH_MAX];
	struct bpf_map *map = NULL;

	snprintf(path, sizeof(path), "%s/%s.bpf.o", getenv("O") ?: "build",
		 name);
	object = bpf_object__open_file(path, NULL);
	if (!object)
		err(1, "%s", path);
	while ((map = bpf_object__next_map(object, map))) {
		if (bpf_map__type(map) == BPF_MAP_TYPE_STRUCT_OPS)
			bpf_map__set_map_flags(map, BPF_F_LINK);
	}
	return object;
}

static inline struct bpf_object *load_object(const char *name)
{
	struct bpf_object *object = open_object(name);

	if (bpf_object__load(object))
		err(1, "%s", name);
	return object;
}

static inline struct bpf_object *load_policies(const char *name)
{
	struct bpf_object *object = load_object(name);
	struct bpf_map *map = NULL;

	while ((map = bpf_object__next_map(object, map))) {
		if (bpf_map__type(map) == BPF_MAP_TYPE_STRUCT_OPS &&
		    !bpf_map__attach_struct_ops(map))
			err(1, "%s", bpf_map__name(map));
	}
	return object;
}

#endif /* SELFTESTS_BPF_LOADED_H */
