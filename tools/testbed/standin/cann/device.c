// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* libacl_rt.so: devices and contexts. */
#include "core.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool initialised;

/* By user id. Each aclrtSetDevice() is undone by one reset. */
static struct {
	void *context;
	unsigned int users;
} primary[VACCEL_MAX_DEVICES];

int aclInit(const char *config)
{
	if (__atomic_exchange_n(&initialised, true, __ATOMIC_RELAXED))
		return ACL_ERROR_REPEAT_INITIALIZE;
	return 0;
}

int aclFinalize(void)
{
	__atomic_store_n(&initialised, false, __ATOMIC_RELAXED);
	return 0;
}

int aclrtGetDeviceCount(uint32_t *count)
{
	uint32_t logical[VACCEL_MAX_DEVICES];

	*count = cann_visible(logical);
	return *count ? 0 : ACL_ERROR_RT_NO_DEVICE;
}

int aclrtGetLogicDevIdByUserDevId(int32_t user, int32_t *logical)
{
	uint32_t ids[VACCEL_MAX_DEVICES];

	if (user < 0 || user >= cann_visible(ids))
		return ACL_ERROR_RT_INVALID_DEVICEID;
	*logical = ids[user];
	return 0;
}

int aclrtGetPhyDevIdByUserDevId(int32_t user, int32_t *physical)
{
	return rtGetDevicePhyIdByIndex(user, (uint32_t *)physical);
}

/* Despite its name, the real one takes the user id too. */
int aclrtGetPhyDevIdByLogicDevId(int32_t user, int32_t *physical)
{
	return aclrtGetPhyDevIdByUserDevId(user, physical);
}

int aclrtCreateContext(void **context, int32_t user)
{
	struct cann_context *made = vaccel_alloc(sizeof(*made), CANN_CONTEXT);
	int err;

	if (!made)
		return ACL_ERROR_RT_MEMORY_ALLOCATION;
	made->user = user;
	err = rtGetDevicePhyIdByIndex(user, &made->physical);
	if (!err)
		err = cann_stream_create(made, 0, &made->default_stream);
	if (err) {
		cann_destroy(made, CANN_CONTEXT);
		return err;
	}
	cann_set_current(made);
	*context = made;
	return 0;
}

/* The context's stream after @skip others, or NULL. */
static struct cann_stream *stream_of(const void *context, unsigned int skip)
{
	struct cann_stream *stream;

	pthread_mutex_lock(&cann_lock);
	stream = cann_streams;
	while (stream && (stream->context != context || skip--))
		stream = stream->next;
	pthread_mutex_unlock(&cann_lock);
	return stream;
}

static void destroy(void *context, bool wait)
{
	struct cann_stream *stream;

	while ((stream = stream_of(context, 0))) {
		if (wait)
			cann_sync(stream, -1);
		cann_stream_destroy(stream);
	}
	cann_destroy(context, CANN_CONTEXT);
}

int aclrtDestroyContext(void *context)
{
	const struct cann_context *c = context;

	if (!cann_is(c, CANN_CONTEXT) || c == primary[c->user].context)
		return ACL_ERROR_RT_PARAM_INVALID;
	destroy(context, true);
	return 0;
}

int aclrtSetDevice(int32_t user)
{
	int err = 0;

	if (user < 0 || user >= VACCEL_MAX_DEVICES)
		return ACL_ERROR_RT_INVALID_DEVICEID;
	pthread_mutex_lock(&lock);
	if (primary[user].users)
		cann_set_current(primary[user].context);
	else
		err = aclrtCreateContext(&primary[user].context, user);
	primary[user].users += !err;
	pthread_mutex_unlock(&lock);
	return err;
}

static int reset(int32_t user, bool force)
{
	int err = 0;

	if (user < 0 || user >= VACCEL_MAX_DEVICES)
		return ACL_ERROR_RT_INVALID_DEVICEID;
	pthread_mutex_lock(&lock);
	if (!primary[user].users) {
		err = ACL_ERROR_RT_CONTEXT_NULL;
	} else if (force || !--primary[user].users) {
		destroy(primary[user].context, !force);
		primary[user].context = NULL;
		primary[user].users = 0;
	}
	pthread_mutex_unlock(&lock);
	return err;
}

int aclrtResetDevice(int32_t user)
{
	return reset(user, false);
}

int aclrtResetDeviceForce(int32_t user)
{
	return reset(user, true);
}

/* In CANN these are libruntime.so's, but here that knows no devices. */
int rtsCtxDestroy(void *context)
{
	return aclrtDestroyContext(context);
}

int rtDeviceResetForce(int32_t user)
{
	return reset(user, true);
}

int aclrtGetDevice(int32_t *user)
{
	struct cann_context *context = cann_current();

	if (!context)
		return ACL_ERROR_RT_CONTEXT_NULL;
	*user = context->user;
	return 0;
}

int aclrtGetCurrentContext(void **context)
{
	*context = cann_current();
	return *context ? 0 : ACL_ERROR_RT_CONTEXT_NULL;
}

int aclrtSetCurrentContext(void *context)
{
	if (!cann_is(context, CANN_CONTEXT))
		return ACL_ERROR_RT_CONTEXT_NULL;
	cann_set_current(context);
	return 0;
}

int aclrtCtxGetCurrentDefaultStream(void **stream)
{
	return cann_stream(NULL, (struct cann_stream **)stream);
}

/* Reports the first failure, but waits for all streams of the context. */
int aclrtSynchronizeDeviceWithTimeout(int32_t timeout)
{
	struct cann_context *context = cann_current();
	struct cann_stream *stream;
	int first = 0;

	if (!context)
		return ACL_ERROR_RT_CONTEXT_NULL;
	for (unsigned int i = 0; (stream = stream_of(context, i)); i++) {
		int err = cann_sync(stream, timeout);

		if (err == ACL_ERROR_RT_STREAM_SYNC_TIMEOUT ||
		    err == ACL_ERROR_RT_STREAM_CAPTURED)
			return first ?: err;
		first = first ?: err;
	}
	return first;
}

int aclrtSynchronizeDevice(void)
{
	return aclrtSynchronizeDeviceWithTimeout(-1);
}
