// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The sources of the binaries that the program has asked for. CLBlast and
 * tinygrad make programs from those, after releasing the ones they came from.
 */
#include <stdlib.h>

#include "kernel.h"
#include "lib/base/fork.h"

#include "kmod/core/base/list.h"

/* The oldest are forgotten beyond either limit. */
#define BINARIES_MAX 4096
#define TEXT_MAX (32 << 20)

/**
 * struct binary - a binary whose source is known
 * @link: its place in the list, which has the oldest first
 * @hash: of its device and its bytes
 * @source: holds a reference to what it was built from
 */
struct binary {
	struct xs_list link;
	u64 hash;
	struct xs_cl_source *source;
};

/* The lock covers the rest. */
static struct xs_mutex lock;
static struct xs_list binaries = XS_LIST_INIT(binaries);
static size_t nr_binaries, text_size;

static u64 hash_of(cl_device_id device, const void *bytes, size_t size)
{
	return xs_hash_bytes((uintptr_t)device, bytes, size);
}

static struct binary *find(u64 hash)
{
	struct binary *binary;

	xs_list_for_each(binary, &binaries, link)
		if (binary->hash == hash)
			return binary;
	return NULL;
}

static void forget(struct binary *binary)
{
	xs_list_del(&binary->link);
	nr_binaries--;
	text_size -= strlen(binary->source->text);
	xs_cl_source_put(binary->source);
	free(binary);
}

void xs_cl_binary_remember(cl_device_id device, const void *bytes, size_t size,
			   struct xs_cl_source *source)
{
	struct binary *binary = malloc(sizeof(*binary)), *old;

	if (!binary)
		return;
	binary->hash = hash_of(device, bytes, size);
	binary->source = xs_cl_source_get(source);

	xs_mutex_lock(&lock);
	old = find(binary->hash);
	if (old)
		forget(old);
	xs_list_add_tail(&binary->link, &binaries);
	nr_binaries++;
	text_size += strlen(source->text);
	while (nr_binaries > BINARIES_MAX || text_size > TEXT_MAX)
		forget(xs_list_first(&binaries, struct binary, link));
	xs_mutex_unlock(&lock);
}

/* Returns a reference, or NULL if the binary came from elsewhere. */
struct xs_cl_source *xs_cl_binary_source(cl_device_id device, const void *bytes,
					 size_t size)
{
	u64 hash = hash_of(device, bytes, size);
	struct xs_cl_source *source;
	struct binary *binary;

	xs_mutex_lock(&lock);
	binary = find(hash);
	source = binary ? xs_cl_source_get(binary->source) : NULL;
	xs_mutex_unlock(&lock);
	return source;
}

static void forget_binaries(void)
{
	lock = (struct xs_mutex){};
	xs_list_init(&binaries);
	nr_binaries = 0;
	text_size = 0;
}

XS_RESET_ON_FORK(forget_binaries)
