// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Levels 2 and 3, offered to xsched.ko if that is loaded. */
#include <linux/module.h>

#include "kmod/include/xpusched.h"
#include "vaccel.h"

/* The lock of the module's parameters orders changes to these. */
static unsigned int level = 3;
static bool started;
static void (*unregister)(struct xpusched_driver *driver);
static void (*stopped)(struct xpusched_binding *binding);

void va_stopped(struct va_stream *stream)
{
	if (stream->stopping)
		stopped(stream->binding);
	stream->stopping = false;
}

static void *va_bind(struct file *file, u64 cookie,
		     struct xpusched_binding *binding, unsigned int *deepest)
{
	struct va_stream *stream;
	int err = 0;

	va_lock();
	stream = va_find(file->private_data, cookie);
	if (!stream || stream->device == VACCEL_HOST) {
		err = -ENOENT;
	} else if (stream->binding) {
		err = -EBUSY;
	} else {
		stream->binding = binding;
		kref_get(&stream->client->ref);
		*deepest = min(*deepest, READ_ONCE(level));
	}
	va_unlock();
	return err ? ERR_PTR(err) : stream;
}

static void va_reactivate(void *data)
{
	struct va_stream *stream = data;

	va_lock();
	stream->deactivated = false;
	stream->stopping = false;
	va_unlock();
}

static void va_unbind(void *data)
{
	struct va_stream *stream = data;

	va_lock();
	WARN_ON_ONCE(stream->deactivated);
	stream->stopping = false;
	stream->binding = NULL;
	va_unlock();
	va_client_put(stream->client);
}

static int stop(struct va_stream *stream, bool interrupt)
{
	bool running;

	va_lock();
	stream->deactivated = true;
	if (interrupt)
		va_interrupt(stream);
	running = stream->begun;
	stream->stopping = running;
	va_unlock();
	return running ? -EINPROGRESS : 0;
}

static int va_deactivate(void *stream)
{
	return stop(stream, false);
}

static int va_interrupt_stream(void *stream)
{
	return stop(stream, true);
}

/* An interrupted command keeps its place, and goes on once reactivated. */
static void va_restore(void *data)
{
	struct va_stream *stream = data;

	va_lock();
	WARN_ON_ONCE(!stream->deactivated);
	va_unlock();
}

static struct xpusched_driver driver = {
	.fops = &va_fops,
	.bind = va_bind,
	.unbind = va_unbind,
	.deactivate = va_deactivate,
	.reactivate = va_reactivate,
	.interrupt = va_interrupt_stream,
	.restore = va_restore,
};

static void put_symbols(void)
{
	if (unregister)
		symbol_put(xpusched_unregister);
	if (stopped)
		symbol_put(xpusched_stopped);
	unregister = NULL;
	stopped = NULL;
}

static int offer(void)
{
	typeof(xpusched_register) *enrol;
	int err = -ENODEV;

	enrol = symbol_get(xpusched_register);
	if (!enrol)
		return err;
	unregister = symbol_get(xpusched_unregister);
	stopped = symbol_get(xpusched_stopped);
	if (unregister && stopped)
		err = enrol(&driver);
	symbol_put(xpusched_register);
	if (err)
		put_symbols();
	return err;
}

static void withdraw(void)
{
	if (unregister)
		unregister(&driver);
	put_symbols();
}

static int set_level(const char *text, const struct kernel_param *param)
{
	unsigned int wanted;
	int err = kstrtouint(text, 10, &wanted);

	if (err || wanted < 1 || wanted > 3)
		return -EINVAL;
	if (started && wanted == 1)
		withdraw();
	else if (started && !unregister)
		err = offer();
	if (!err)
		WRITE_ONCE(level, wanted);
	return err;
}

static const struct kernel_param_ops level_ops = {
	.set = set_level,
	.get = param_get_uint,
};

module_param_cb(level, &level_ops, &level, 0644);
MODULE_PARM_DESC(level, "Deepest level offered to xsched; 1 unregisters (3)");

int va_preempt_init(void)
{
	int err;

	kernel_param_lock(THIS_MODULE);
	err = level > 1 ? offer() : 0;
	if (err)
		level = 1;
	started = !err || err == -ENODEV;
	kernel_param_unlock(THIS_MODULE);
	return started ? 0 : err;
}

void va_preempt_exit(void)
{
	kernel_param_lock(THIS_MODULE);
	started = false;
	withdraw();
	kernel_param_unlock(THIS_MODULE);
}
