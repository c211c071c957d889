// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* libacl_rt.so: notifies and values, which the device handles by itself. */
#include <errno.h>

#include "core.h"

struct notify {
	uint32_t reached; /* the number of the last record that has run */
	uint32_t records;
	uint32_t waits;
};

struct notify_use {
	struct notify *notify;
	enum vaccel_op op;
};

int aclrtCreateNotify(void **notify, uint64_t flags)
{
	if (!notify)
		return ACL_ERROR_INVALID_PARAM;
	if (!cann_current())
		return ACL_ERROR_RT_CONTEXT_NULL;
	*notify = vaccel_alloc(sizeof(struct notify), CANN_NOTIFY);
	return *notify ? 0 : ACL_ERROR_RT_MEMORY_ALLOCATION;
}

int aclrtDestroyNotify(void *notify)
{
	return cann_destroy(notify, CANN_NOTIFY);
}

/* Records that no wait has used are dropped. */
int aclrtNotifyBatchReset(void **notifies, size_t count)
{
	if (!notifies)
		return ACL_ERROR_INVALID_PARAM;
	for (size_t i = 0; i < count; i++) {
		struct notify *notify = notifies[i];

		if (!cann_is(notify, CANN_NOTIFY))
			return ACL_ERROR_RT_PARAM_INVALID;
		if (notify->waits < notify->reached)
			notify->waits = notify->reached;
	}
	return 0;
}

/* Takes its number only now, since a graph issues it again on each run. */
static int issue_notify(struct vaccel_stream *stream, const void *arg)
{
	const struct notify_use *use = arg;
	struct notify *notify = use->notify;
	struct vaccel_word_op op = { .op = use->op, .word = &notify->reached };
	uint32_t *count;
	int err;

	if (!cann_is(notify, CANN_NOTIFY))
		return -EINVAL;
	count = use->op == VACCEL_OP_WAIT ? &notify->waits : &notify->records;
	op.value = *count + 1;
	err = vaccel_word_ops(stream, &op, 1);
	*count += !err;
	return err;
}

static int use_notify(void *notify, enum vaccel_op op, void *stream)
{
	struct notify_use use = { notify, op };
	struct cann_task task = { issue_notify, &use, sizeof(use) };

	return cann_issue(stream, &task);
}

int aclrtRecordNotify(void *notify, void *stream)
{
	return use_notify(notify, VACCEL_OP_WRITE, stream);
}

int aclrtWaitAndResetNotify(void *notify, void *stream, uint32_t timeout)
{
	return use_notify(notify, VACCEL_OP_WAIT, stream);
}

static int issue_value(struct vaccel_stream *stream, const void *op)
{
	return vaccel_word_ops(stream, op, 1);
}

static int use_value(enum vaccel_op what, void *word, uint64_t value,
		     uint32_t flag, void *stream)
{
	struct vaccel_word_op op = { .op = what, .value = value, .word = word };
	struct cann_task task = { issue_value, &op, sizeof(op) };

	if (vaccel_kind(word, sizeof(value)) != VACCEL_DEVICE)
		return ACL_ERROR_RT_PARAM_INVALID;
	if (flag || value > INT32_MAX)
		return ACL_ERROR_RT_FEATURE_NOT_SUPPORT;
	return cann_issue(stream, &task);
}

int aclrtValueWait(void *word, uint64_t value, uint32_t flag, void *stream)
{
	return use_value(VACCEL_OP_WAIT, word, value, flag, stream);
}

int aclrtValueWrite(void *word, uint64_t value, uint32_t flag, void *stream)
{
	return use_value(VACCEL_OP_WRITE, word, value, flag, stream);
}
