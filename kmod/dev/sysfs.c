// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * /sys/class/xsched: the knobs and counters of each device.
 */
#include "kmod/compat.h"
#include "kmod/core/request.h"
#include "kmod/hooks.h"
#include "kmod/lock.h"
#include "kmod/object/device.h"
#include "kmod/object/policies.h"

struct xs_attribute {
	struct device_attribute attr;
	unsigned int index;
};

static struct xs_device *to_device(struct device *dev)
{
	return container_of(dev, struct xs_device, dev);
}

static unsigned int index_of(struct device_attribute *attr)
{
	return container_of(attr, struct xs_attribute, attr)->index;
}

/* Copies what was written, less any space around it, and pads it with zeros. */
bool xs_copy_word(char word[XSCHED_KEY_SIZE], const char *buf)
{
	size_t len;

	buf = skip_spaces(buf);
	len = strcspn(buf, " \t\r\n");
	if (len >= XSCHED_KEY_SIZE || *skip_spaces(buf + len))
		return false;
	memcpy_and_pad(word, XSCHED_KEY_SIZE, buf, len, 0);
	return true;
}

static ssize_t key_show(struct device *dev, struct device_attribute *attr,
			char *buf)
{
	return sysfs_emit(buf, "%s\n", to_device(dev)->key);
}
static DEVICE_ATTR_RO(key);

static ssize_t policy_show(struct device *dev, struct device_attribute *attr,
			   char *buf)
{
	ssize_t len;

	xs_lock();
	len = sysfs_emit(buf, "%s\n", to_device(dev)->rq.policy->name);
	xs_unlock();
	return len;
}

static ssize_t policy_store(struct device *dev, struct device_attribute *attr,
			    const char *buf, size_t count)
{
	struct xs_device *device = to_device(dev);
	const struct xs_policy *policy;
	char name[XSCHED_KEY_SIZE];
	ssize_t ret = count;

	if (!xs_copy_word(name, buf))
		return -EINVAL;

	xs_lock();
	policy = strcasecmp(name, "builtin") ? xs_policy_lookup(name) :
					       device->builtin;
	if (!policy) {
		ret = -EINVAL;
	} else if (device->dead) {
		ret = -ENODEV;
	} else {
		xs_device_set_policy(device, policy, XSCHED_REASON_POLICY);
		device->pinned = true;
	}
	xs_unlock();
	return ret;
}
static DEVICE_ATTR_RW(policy);

static ssize_t ejected_show(struct device *dev, struct device_attribute *attr,
			    char *buf)
{
	struct xs_ejection ejection;

	xs_lock();
	ejection = to_device(dev)->ejection;
	xs_unlock();
	if (!ejection.fault)
		return sysfs_emit(buf, "\n");
	return sysfs_emit(buf, "%s %s %u\n", ejection.policy,
			  xs_fault_name(ejection.fault), ejection.queue);
}
static DEVICE_ATTR_RO(ejected);

static ssize_t knob_show(struct device *dev, struct device_attribute *attr,
			 char *buf)
{
	u32 value;

	xs_lock();
	value = to_device(dev)->rq.knob[index_of(attr)];
	xs_unlock();
	return sysfs_emit(buf, "%u\n", value);
}

static ssize_t knob_store(struct device *dev, struct device_attribute *attr,
			  const char *buf, size_t count)
{
	struct xs_device *device = to_device(dev);
	char word[XSCHED_KEY_SIZE];
	u32 value;
	int err;

	err = xs_copy_word(word, buf) ? kstrtou32(word, 10, &value) : -EINVAL;
	if (err)
		return err;

	xs_lock();
	if (device->dead)
		err = -ENODEV;
	else
		err = xs_rq_set_knob(&device->rq, index_of(attr), value);
	if (!err)
		device->pinned = true;
	xs_unlock();
	return err ? err : count;
}

static ssize_t counter_show(struct device *dev, struct device_attribute *attr,
			    char *buf)
{
	u64 value;

	xs_lock();
	value = xs_rq_counter(&to_device(dev)->rq, index_of(attr));
	xs_unlock();
	return sysfs_emit(buf, "%llu\n", value);
}

#define XS_ATTR(name, mode, show, store, index)                           \
	(&(struct xs_attribute){ __ATTR(name, mode, show, store), index } \
		  .attr.attr)
#define KNOB(index, name) XS_ATTR(name, 0644, knob_show, knob_store, index),
#define COUNTER(index, name) XS_ATTR(name, 0444, counter_show, NULL, index),

/* clang-format off */
static struct attribute *device_attrs[] = {
	&dev_attr_key.attr,
	&dev_attr_policy.attr,
	&dev_attr_ejected.attr,
	XS_KNOBS(KNOB)
	XS_COUNTERS(COUNTER)
	NULL,
};
ATTRIBUTE_GROUPS(device);
/* clang-format on */

static ssize_t store_key(int (*act)(const char *key), const char *buf,
			 size_t count)
{
	char key[XSCHED_KEY_SIZE];
	int err;

	if (!xs_copy_word(key, buf) || !xs_key_valid(key))
		return -EINVAL;
	err = act(key);
	return err ? err : count;
}

static ssize_t create_store(XS_CLASS_CONST struct class *class,
			    XS_CLASS_CONST struct class_attribute *attr,
			    const char *buf, size_t count)
{
	return store_key(xs_device_pin, buf, count);
}
static CLASS_ATTR_WO(create);

static ssize_t remove_store(XS_CLASS_CONST struct class *class,
			    XS_CLASS_CONST struct class_attribute *attr,
			    const char *buf, size_t count)
{
	return store_key(xs_device_unpin, buf, count);
}
static CLASS_ATTR_WO(remove);

static ssize_t policies_show(XS_CLASS_CONST struct class *class,
			     XS_CLASS_CONST struct class_attribute *attr,
			     char *buf)
{
	int len;

	xs_lock();
	len = xs_policies_list(buf, PAGE_SIZE);
	xs_unlock();
	return len;
}
static CLASS_ATTR_RO(policies);

static const struct class_attribute *const class_files[] = {
	&class_attr_create,
	&class_attr_remove,
	&class_attr_policies,
};

struct class xs_class = {
	.name = "xsched",
	.dev_groups = device_groups,
};

int xs_sysfs_init(void)
{
	int err;

	err = class_register(&xs_class);
	if (err)
		return err;

	for (size_t i = 0; !err && i < ARRAY_SIZE(class_files); i++)
		err = class_create_file(&xs_class, class_files[i]);
	if (err)
		xs_sysfs_exit();
	return err;
}

/* The class's own files go first, or they could bring a device back. */
void xs_sysfs_exit(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(class_files); i++)
		class_remove_file(&xs_class, class_files[i]);
	xs_devices_exit();
	class_unregister(&xs_class);
}
