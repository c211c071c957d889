// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What the BPF subsystem needs to verify and attach a policy. A policy's map
 * holds a reference to the module, so no policy is left when the module is
 * unloaded.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include "bpf.h"
#include "kmod/compat.h"
#include "kmod/hooks.h"

#ifdef XS_HAVE_STRUCT_OPS

#include <linux/bpf.h>
#include <linux/bpf_verifier.h>
#include <linux/btf.h>
#include <linux/module.h>

#define OFFSET(member) offsetof(struct xsched_bpf_ops, member)

/*
 * The BTF of struct xsched_bpf_queue. A module cannot look a type up by name,
 * and a BTF_ID_LIST is not relocated with a distilled base. So this is taken
 * from the first argument, which a program must load before it can write there.
 */
static const struct btf_type *queue_type;

static bool is_valid_access(int off, int size, enum bpf_access_type type,
			    const struct bpf_prog *prog,
			    struct bpf_insn_access_aux *info)
{
	if (!bpf_tracing_btf_ctx_access(off, size, type, prog, info))
		return false;
	if (!off && base_type(info->reg_type) == PTR_TO_BTF_ID)
		WRITE_ONCE(queue_type, btf_type_by_id(info->btf, info->btf_id));
	return true;
}

/* The verifier calls this only for writes. */
static int struct_access(struct bpf_verifier_log *log,
			 const struct bpf_reg_state *reg, int off, int size)
{
	if (btf_type_by_id(reg->btf, reg->btf_id) == READ_ONCE(queue_type) &&
	    off >= 0 &&
	    off + size <= offsetofend(struct xsched_bpf_queue, data))
		return SCALAR_VALUE;

	bpf_log(log,
		"a policy may write only level, order, slice_ns, timer_ns and data of its queue\n");
	return -EACCES;
}

static const struct bpf_verifier_ops verifier_ops = {
	.get_func_proto = bpf_base_func_proto,
	.is_valid_access = is_valid_access,
	.btf_struct_access = struct_access,
};

static int ops_init(struct btf *btf)
{
	return 0;
}

/* Every callback runs under a spinlock. */
static int ops_check_member(const struct btf_type *type,
			    const struct btf_member *member,
			    const struct bpf_prog *prog)
{
	return prog->sleepable ? -EINVAL : 0;
}

/*
 * Returns 1 for a member that is copied here, and 0 to leave it to the caller.
 */
static int ops_init_member(const struct btf_type *type,
			   const struct btf_member *member, void *kdata,
			   const void *udata)
{
	const struct xsched_bpf_ops *from = udata;
	struct xsched_bpf_ops *to = kdata;

	switch (__btf_member_bit_offset(type, member) / BITS_PER_BYTE) {
	case OFFSET(width):
		to->width = from->width;
		return 1;
	case OFFSET(flags):
		to->flags = from->flags;
		return 1;
	case OFFSET(timeout_ms):
		to->timeout_ms = XSCHED_BPF_TIMEOUT_DEFAULT_MS;
		if (from->timeout_ms)
			to->timeout_ms = from->timeout_ms;
		return 1;
	case OFFSET(name):
		if (strscpy(to->name, from->name, sizeof(to->name)) <= 0)
			return -EINVAL;
		return 1;
	}
	return 0;
}

static int ops_validate(void *kdata)
{
	static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789_";
	const struct xsched_bpf_ops *ops = kdata;

	if (!ops->rank || ops->name[strspn(ops->name, letters)] ||
	    (ops->flags & ~XSCHED_BPF_BY_PRIORITY) ||
	    ((ops->flags & XSCHED_BPF_BY_PRIORITY) && ops->width))
		return -EINVAL;
	if (ops->width > XSCHED_COUNT_MAX ||
	    ops->timeout_ms < XSCHED_BPF_TIMEOUT_MIN_MS ||
	    ops->timeout_ms > XSCHED_BPF_TIMEOUT_MAX_MS)
		return -ERANGE;
	return 0;
}

static int ops_reg(void *kdata, struct bpf_link *link)
{
	return xs_bpf_register(kdata);
}

static void ops_unreg(void *kdata, struct bpf_link *link)
{
	xs_bpf_unregister(kdata);
}

static void queue_stub(struct xsched_bpf_queue *q)
{
}

static void charged_stub(struct xsched_bpf_queue *q, __u64 ns)
{
}

/* Never called: they give the trampolines their types, for CFI. */
static struct xsched_bpf_ops cfi_stubs = {
	.rank = queue_stub,
	.ready = queue_stub,
	.idle = queue_stub,
	.charged = charged_stub,
	.hinted = queue_stub,
};

static struct bpf_struct_ops struct_ops = {
	.name = "xsched_bpf_ops",
	.owner = THIS_MODULE,
	.verifier_ops = &verifier_ops,
	.init = ops_init,
	.check_member = ops_check_member,
	.init_member = ops_init_member,
	.validate = ops_validate,
	.reg = ops_reg,
	.unreg = ops_unreg,
	.cfi_stubs = &cfi_stubs,
};

/*
 * A failure is not fatal, since built-in policies still work. Needs no undoing.
 */
void __init xs_bpf_init(void)
{
	int err = register_bpf_struct_ops(&struct_ops, xsched_bpf_ops);

	if (err)
		pr_warn("cannot offer BPF policies: %pe\n", ERR_PTR(err));
}

#else

void __init xs_bpf_init(void)
{
}

#endif /* XS_HAVE_STRUCT_OPS */
