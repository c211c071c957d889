// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The process's channels, which are the GPU's own command queues, and the
 * control that disables them. A context runs its kernels on one group of
 * channels. A handle is valid only on the open file that made it, so a process
 * has to pause itself, with libcuda's descriptor and handles:
 *
 *	client
 *	  device		one for each GPU
 *	    subdevice		takes the control
 *	    group		one for each context and engine
 *	      channel
 *
 * Other files know a group only by an id, which is never reused. So a group can
 * go at any time, whoever has it paused.
 */
#include <stdlib.h>
#include <time.h>

#include "lib/base/fork.h"
#include "rm.h"

/* The first wait after a failed resume. It doubles, this many times. */
#define RETRY_NS NSEC_PER_MSEC
#define RETRY_DOUBLINGS 7

/**
 * struct subdevice - a GPU, as one client knows it
 * @next: the next older one
 * @client: its client
 * @device: its parent
 * @handle: its handle
 */
struct subdevice {
	struct subdevice *next;
	u32 client;
	u32 device;
	u32 handle;
};

/**
 * struct group - a group of channels that runs kernels
 * @next: the next older one; under table_lock
 * @refs: one for the list and one for each user; under table_lock
 * @id: rises from each group to the next; constant
 * @fd: the open file that made it; constant
 * @handle: its handle; constant
 * @gpu: the subdevice of its own client and device; constant
 * @lock: is held across each control, so that no channel comes or goes unseen,
 *	and protects the members below it. It comes before table_lock.
 * @channels: their handles; changed under table_lock as well
 * @nr_channels: how many there are; changed under table_lock as well
 * @nr_pauses: pauses that have not been resumed
 * @disabled: whether any channel may be disabled
 * @gone: whether it has left the list
 */
struct group {
	struct group *next;
	unsigned int refs;
	u64 id;
	int fd;
	u32 handle;
	struct subdevice gpu;
	pthread_mutex_t lock;
	u32 channels[XS_RM_CHANNELS_MAX];
	u32 nr_channels;
	unsigned int nr_pauses;
	bool disabled;
	bool gone;
};

typedef bool match_fn(const struct group *g, const void *key);

/* Protects the variables below it, and is never held across a control. */
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static struct subdevice *subdevices;
static struct group *groups;
static u64 last_id;

/* Returns the newest group that matches, locked; or NULL. */
static struct group *take(match_fn *matches, const void *key)
{
	struct group *g;

	pthread_mutex_lock(&table_lock);
	/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the list has a ref */
	for (g = groups; g && !matches(g, key);)
		g = g->next;
	if (g)
		g->refs++;
	pthread_mutex_unlock(&table_lock);
	if (g)
		pthread_mutex_lock(&g->lock);
	return g;
}

static void give_back(struct group *g)
{
	bool last;

	pthread_mutex_unlock(&g->lock);
	pthread_mutex_lock(&table_lock);
	last = !--g->refs;
	pthread_mutex_unlock(&table_lock);
	if (last)
		free(g);
}

/* Returns 0, the driver's status, or a negative errno. */
static int control(const struct group *g, bool disable, const u32 *channels,
		   u32 count)
{
	struct xs_rm_disable params = { .disable = disable, .count = count };
	struct xs_rm_control args = {
		.client = g->gpu.client,
		.handle = g->gpu.handle,
		.command = XS_RM_DISABLE_CHANNELS,
		.params = &params,
		.size = sizeof(params),
	};

	for (u32 i = 0; i < count; i++) {
		params.clients[i] = g->gpu.client;
		params.channels[i] = channels[i];
	}
	while (count && ioctl(g->fd, XS_RM_CONTROL, &args)) {
		if (errno != EINTR)
			return -errno;
	}
	return args.status;
}

/* One bad channel may stop a call halfway, so then each gets its own. */
static int enable_all(const struct group *g)
{
	int err = 0;

	if (!control(g, false, g->channels, g->nr_channels))
		return 0;
	for (u32 i = 0; i < g->nr_channels; i++)
		err = control(g, false, &g->channels[i], 1) ?: err;
	return err;
}

static bool is_temporary(int err)
{
	return err == XS_RM_BUSY_RETRY || err == XS_RM_NO_MEMORY ||
	       err == XS_RM_TIMEOUT;
}

/*
 * Enables a group that nobody has paused, and drops its lock between attempts.
 * Unless it is to @insist, it gives up after about a tenth of a second if the
 * group is going, or if the driver refuses for good: that driver will have
 * refused the pause as well.
 */
static void enable(struct group *g, bool insist)
{
	for (int tries = 0; g->disabled && !g->nr_pauses; tries++) {
		struct timespec nap = {
			.tv_nsec = RETRY_NS << min(tries, RETRY_DOUBLINGS),
		};
		int err = enable_all(g);
		bool hopeless = !insist && (g->gone || !is_temporary(err));

		if (!err || (tries >= RETRY_DOUBLINGS && hopeless)) {
			g->disabled = false;
			return;
		}
		if (tries == RETRY_DOUBLINGS)
			xs_warn("the driver fails to resume a paused context (status %#x); still trying",
				err);
		pthread_mutex_unlock(&g->lock);
		nanosleep(&nap, NULL);
		pthread_mutex_lock(&g->lock);
	}
}

/* Resumes a group, and never pauses it again. */
static void retire(struct group *g)
{
	struct group **at = &groups;

	if (g->gone)
		return;
	g->gone = true;
	g->nr_pauses = 0;
	enable(g, false);
	pthread_mutex_lock(&table_lock);
	while (*at != g)
		at = &(*at)->next;
	*at = g->next;
	g->refs--;
	pthread_mutex_unlock(&table_lock);
}

static bool has_id(const struct group *g, const void *id)
{
	return g->id == *(const u64 *)id;
}

/**
 * xs_rm_pause() - stop a group's work, even in mid-kernel
 * @id: the group
 *
 * Pauses nest. A failed one may have stopped some channels, so it is undone.
 *
 * Return: 0, the driver's status, or a negative errno: -ESRCH if the group has
 * gone.
 */
int xs_rm_pause(u64 id)
{
	struct group *g = take(has_id, &id);
	int err = !g || g->gone ? -ESRCH : 0;

	if (!err && !g->nr_pauses) {
		g->disabled = true;
		err = control(g, true, g->channels, g->nr_channels);
		if (err)
			enable(g, false);
	}
	if (!err)
		g->nr_pauses++;
	if (g)
		give_back(g);
	return err;
}

/* Undoes a pause that succeeded, however many attempts that takes. */
void xs_rm_resume(u64 id)
{
	struct group *g = take(has_id, &id);

	if (!g)
		return;
	g->nr_pauses -= !g->gone;
	enable(g, true);
	give_back(g);
}

static bool is_any(const struct group *g, const void *unused)
{
	return true;
}

/* At exit, when the runtime's own handlers may be about to wait for work. */
void xs_rm_resume_for_good(void)
{
	struct group *g;

	while ((g = take(is_any, NULL))) {
		retire(g);
		give_back(g);
	}
}

/* The id of the newest group that is older than @id, or 0 if there is none. */
u64 xs_rm_group_before(u64 id)
{
	const struct group *g;

	pthread_mutex_lock(&table_lock);
	for (g = groups; g && g->id >= id;)
		g = g->next;
	id = g ? g->id : 0;
	pthread_mutex_unlock(&table_lock);
	return id;
}

static void add_subdevice(const struct xs_rm_object *object)
{
	struct subdevice *gpu = malloc(sizeof(*gpu));

	if (!gpu)
		return;
	pthread_mutex_lock(&table_lock);
	*gpu = (struct subdevice){ subdevices, object->client, object->parent,
				   object->handle };
	subdevices = gpu;
	pthread_mutex_unlock(&table_lock);
}

static void add_group(int fd, const struct xs_rm_object *object)
{
	const struct xs_rm_group_params *params = object->params;
	const struct subdevice *oldest = NULL;
	struct group *g;

	if (!params || params->engine < XS_RM_ENGINE_FIRST ||
	    params->engine > XS_RM_ENGINE_LAST)
		return;
	pthread_mutex_lock(&table_lock);
	for (const struct subdevice *gpu = subdevices; gpu; gpu = gpu->next) {
		if (gpu->client == object->client &&
		    gpu->device == object->parent)
			oldest = gpu;
	}
	g = oldest ? malloc(sizeof(*g)) : NULL;
	if (g) {
		*g = (struct group){
			.next = groups,
			.refs = 1,
			.id = ++last_id,
			.fd = fd,
			.handle = object->handle,
			.gpu = *oldest,
			.lock = PTHREAD_MUTEX_INITIALIZER,
		};
		groups = g;
	}
	pthread_mutex_unlock(&table_lock);
}

static bool is_parent(const struct group *g, const void *key)
{
	const struct xs_rm_object *object = key;

	return g->gpu.client == object->client && g->handle == object->parent;
}

/* libcuda cannot use the channel before this returns, so it cannot escape. */
static void add_channel(const struct xs_rm_object *object)
{
	struct group *g = take(is_parent, object);

	if (!g)
		return;
	if (g->nr_channels == XS_RM_CHANNELS_MAX) {
		xs_warn("a context has more than %d channels; it goes on at level 1",
			XS_RM_CHANNELS_MAX);
		retire(g);
	} else {
		pthread_mutex_lock(&table_lock);
		g->channels[g->nr_channels++] = object->handle;
		pthread_mutex_unlock(&table_lock);
		if (g->nr_pauses)
			control(g, true, &object->handle, 1);
	}
	give_back(g);
}

/* To be called when libcuda has allocated an object on @fd. */
void xs_rm_allocated(int fd, const struct xs_rm_object *object)
{
	if (object->class == XS_RM_CLASS_SUBDEVICE)
		add_subdevice(object);
	else if (object->class == XS_RM_CLASS_GROUP)
		add_group(fd, object);
	else if (XS_RM_IS_CHANNEL(object->class))
		add_channel(object);
}

static bool goes_with(const struct subdevice *gpu,
		      const struct xs_rm_free *args)
{
	return gpu->client == args->client &&
	       (args->handle == gpu->client || args->handle == gpu->device ||
		args->handle == gpu->handle);
}

/* The channel's index, or &group.nr_channels if the group has none such. */
static u32 index_of(const struct group *g, u32 handle)
{
	u32 i = 0;

	while (i < g->nr_channels && g->channels[i] != handle)
		i++;
	return i;
}

static bool ends_with(const struct group *g, const struct xs_rm_free *args)
{
	return goes_with(&g->gpu, args) ||
	       (g->gpu.client == args->client && g->handle == args->handle);
}

static bool is_affected(const struct group *g, const void *key)
{
	const struct xs_rm_free *args = key;

	return ends_with(g, args) ||
	       (g->gpu.client == args->client &&
		index_of(g, args->handle) < g->nr_channels);
}

static void drop_channel(struct group *g, u32 handle)
{
	u32 i = index_of(g, handle);

	if (i == g->nr_channels)
		return;
	if (g->disabled)
		control(g, false, &handle, 1);
	pthread_mutex_lock(&table_lock);
	g->channels[i] = g->channels[--g->nr_channels];
	pthread_mutex_unlock(&table_lock);
}

/*
 * To be called before libcuda frees an object. Whatever goes with it is resumed
 * first. If the free then fails, those channels merely run on.
 */
void xs_rm_freeing(const struct xs_rm_free *args)
{
	struct group *g;

	while ((g = take(is_affected, args))) {
		if (ends_with(g, args))
			retire(g);
		else
			drop_channel(g, args->handle);
		give_back(g);
	}

	pthread_mutex_lock(&table_lock);
	for (struct subdevice **at = &subdevices, *gpu; (gpu = *at);) {
		if (goes_with(gpu, args)) {
			*at = gpu->next;
			free(gpu);
		} else {
			at = &gpu->next;
		}
	}
	pthread_mutex_unlock(&table_lock);
}

/* A child shares its parent's descriptor, and must leave its pauses alone. */
static void forget_channels(void)
{
	pthread_mutex_init(&table_lock, NULL);
	subdevices = NULL;
	groups = NULL;
}

XS_RESET_ON_FORK(forget_channels)
