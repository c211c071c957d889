// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The transport to xsched.ko.
 */
#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "announce.h"
#include "kmod/core/hints.h"
#include "lib/base/file.h"
#include "lib/config/advice.h"
#include "transport.h"

/* Written while the process connects, and constant afterwards. */
static int fd = -1;
static dev_t device;
static struct xsched_query layout;
static bool known; /* whether the module has filled in the layout */
static char *grants, *progress;
/* Atomic. */
static unsigned int nr_queues;

static dev_t device_of(int file)
{
	struct stat st;

	return xs_fstat(file, &st) ? 0 : st.st_rdev;
}

/* Warns once that the module and the library are from different releases. */
static void advise_upgrade(const char *refused)
{
	static bool advised;
	bool older = known && layout.abi_version <= XSCHED_ABI_VERSION;

	if (!__atomic_exchange_n(&advised, true, __ATOMIC_RELAXED))
		xs_warn("xsched.ko is %s than this libxsched, and refuses %s; upgrade the %s",
			older ? "older" : "newer", refused,
			older ? "module" : "library");
}

static bool is_misunderstood(int err)
{
	if (err == -EINVAL)
		return !known || layout.abi_version != XSCHED_ABI_VERSION;
	return err == -ENOTTY || err == -E2BIG || err == -EOPNOTSUPP;
}

static int call(unsigned long request, void *arg)
{
	int saved = errno, ret;

	do {
		ret = ioctl(fd, request, arg);
	} while (ret < 0 && errno == EINTR);
	if (ret < 0)
		ret = -errno;
	if (ret < 0 && is_misunderstood(ret) && device_of(fd) == device)
		advise_upgrade("a request");
	errno = saved;
	return ret;
}

static char *map(u64 offset, size_t stride, int protection)
{
	return mmap(NULL, stride * layout.nr_slots, protection, MAP_SHARED, fd,
		    (off_t)offset);
}

static int map_slots(void)
{
	int err;

	layout = (struct xsched_query){ .size = sizeof(layout) };
	known = false;
	err = call(XSCHED_IOC_QUERY, &layout);
	if (err)
		return err;
	known = true;
	if (layout.grant_stride < sizeof(struct xsched_grant_slot) ||
	    layout.progress_stride < sizeof(struct xsched_progress_slot)) {
		advise_upgrade("its control pages");
		return -EPROTO;
	}

	grants = map(layout.grant_offset, layout.grant_stride, PROT_READ);
	if (grants == MAP_FAILED)
		return -errno;
	progress = map(layout.progress_offset, layout.progress_stride,
		       PROT_READ | PROT_WRITE);
	if (progress != MAP_FAILED)
		return 0;

	err = -errno;
	munmap(grants, (size_t)layout.grant_stride * layout.nr_slots);
	return err;
}

/* The mappings are never inherited, so there is only the file to drop. */
static void kernel_forget(void)
{
	/* The program may have closed it, and opened something else. */
	if (fd >= 0 && device_of(fd) == device)
		close(fd);
	fd = -1;
	nr_queues = 0;
}

static bool kernel_open(const struct xs_settings *settings,
			const char *otherwise)
{
	int err;

	fd = xs_open(XSCHED_DEVICE_PATH, O_RDWR, 0);
	err = fd < 0 ? -errno : 0;
	device = device_of(fd);
	err = err ?: map_slots();
	if (!err)
		return true;

	kernel_forget();
	xs_warn("%s: %s; %s", XSCHED_DEVICE_PATH, xs_advise_open(-err),
		otherwise);
	return false;
}

/* A queue is better scheduled without a hint than not at all. */
static void drop_unknown(struct xsched_hints *hints)
{
	if (hints->mask & ~layout.known_hints)
		advise_upgrade("a hint");
	xs_hints_drop(hints, ~layout.known_hints);
}

static int kernel_create(struct xs_link *link, const char *key, u32 flags,
			 const struct xsched_hints *hints)
{
	struct xsched_create arg = {
		.size = sizeof(arg),
		.flags = XSCHED_CREATE_TOGETHER | flags,
		.hints = *hints,
	};
	int err;

	drop_unknown(&arg.hints);
	snprintf(arg.key, sizeof(arg.key), "%s", key);
	err = call(XSCHED_IOC_CREATE, &arg);
	if (err)
		return err;

	__atomic_add_fetch(&nr_queues, 1, __ATOMIC_RELAXED);
	link->id = arg.id;
	link->grant = (void *)(grants + (size_t)arg.slot * layout.grant_stride);
	link->progress =
		(void *)(progress + (size_t)arg.slot * layout.progress_stride);
	return 0;
}

static void kernel_destroy(const struct xs_link *link)
{
	struct xsched_destroy arg = { .size = sizeof(arg), .id = link->id };

	/*
	 * Announce the process as its last queue goes, so that a program that
	 * makes a queue for each task stays a rival between tasks.
	 */
	if (!__atomic_sub_fetch(&nr_queues, 1, __ATOMIC_RELAXED))
		xs_announce_on(fd, READ_ONCE(link->grant->priority));
	call(XSCHED_IOC_DESTROY, &arg);
}

static int kernel_doorbell(const struct xs_link *link, u64 submitted,
			   u64 completed)
{
	struct xsched_doorbell arg = {
		.size = sizeof(arg),
		.id = link->id,
		.submitted = submitted,
		.completed = completed,
	};

	return call(XSCHED_IOC_DOORBELL, &arg);
}

static int kernel_set(const struct xs_link *link, u32 flags,
		      const struct xsched_hints *hints)
{
	struct xsched_set arg = {
		.size = sizeof(arg),
		.flags = flags,
		.id = link->id,
		.hints = *hints,
	};
	int err = call(XSCHED_IOC_SET, &arg);

	if (err != -EINVAL || !(flags & XSCHED_SET_RESET))
		return err;

	/* A module that cannot withdraw hints must not keep them either. */
	arg.flags = 0;
	for (int i = 0; i < XSCHED_NR_HINTS; i++) {
		if (hints->mask & XSCHED_HINT_BIT(i))
			arg.hints.value[i] = xs_hint_ranges[i].initial;
	}
	return call(XSCHED_IOC_SET, &arg);
}

static int kernel_wait(u64 *seq)
{
	struct xsched_wait arg = {
		.size = sizeof(arg),
		.seq = *seq,
		.timeout_ns = XSCHED_WAIT_FOREVER,
	};
	int err = call(XSCHED_IOC_WAIT, &arg);

	*seq = arg.seq;
	return err;
}

static int kernel_bind(const struct xs_link *link, int file, u64 cookie)
{
	struct xsched_bind arg = {
		.size = sizeof(arg),
		.id = link->id,
		.fd = file,
		.cookie = cookie,
	};

	return call(XSCHED_IOC_BIND, &arg);
}

static int kernel_join(u64 name)
{
	struct xsched_gang arg = { .size = sizeof(arg), .name = name };

	return call(XSCHED_IOC_GANG, &arg);
}

static int kernel_collective(const struct xs_link *link,
			     enum xsched_collective_op op, u64 channel)
{
	struct xsched_collective arg = {
		.size = sizeof(arg),
		.id = link->id,
		.op = op,
		.channel = channel,
	};

	return call(XSCHED_IOC_COLLECTIVE, &arg);
}

const struct xs_transport xs_kernel_transport = {
	.open = kernel_open,
	.forget = kernel_forget,
	.create = kernel_create,
	.destroy = kernel_destroy,
	.doorbell = kernel_doorbell,
	.set = kernel_set,
	.wait = kernel_wait,
	.bind = kernel_bind,
	.join = kernel_join,
	.collective = kernel_collective,
};
