/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The module is written to the newest kernel API. This bridges older kernels.
 */
#ifndef XS_COMPAT_H
#define XS_COMPAT_H

#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/mm.h>
#include <linux/version.h>
#include <net/genetlink.h>

#ifndef CONFIG_CGROUPS
#error "xsched needs a kernel with CONFIG_CGROUPS"
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 3, 0)
static inline void vm_flags_mod(struct vm_area_struct *vma, unsigned long set,
				unsigned long clear)
{
	vma->vm_flags = (vma->vm_flags | set) & ~clear;
}
#endif

/* The class and attribute that a class file's handlers get became const. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 4, 0)
#define XS_CLASS_CONST
#else
#define XS_CLASS_CONST const
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 6, 0)
#define genl_dump_attrs(cb) (genl_dumpit_info(cb)->attrs)
#else
#define genl_dump_attrs(cb) (genl_info_dump(cb)->attrs)
#endif

/*
 * From 6.8, and in later stable kernels. The older flag asks for the same
 * capability.
 */
#ifndef GENL_MCAST_CAP_NET_ADMIN
#define GENL_MCAST_CAP_NET_ADMIN GENL_UNS_ADMIN_PERM
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 13, 0)
static inline void
xs_hrtimer_setup(struct hrtimer *timer,
		 enum hrtimer_restart (*function)(struct hrtimer *),
		 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}

/* A macro, because stable kernels may have gained the function. */
#define hrtimer_setup xs_hrtimer_setup
#endif

/* Before 6.14, making a worker also started it. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 14, 0) && \
	!defined(kthread_run_worker)
#define kthread_run_worker kthread_create_worker
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 17, 0)
#define system_dfl_wq system_unbound_wq
#endif

/* A module needs BTF of its own to register struct_ops, and 6.12's exports. */
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 12, 0) &&             \
	defined(CONFIG_BPF_SYSCALL) && defined(CONFIG_BPF_JIT) && \
	defined(CONFIG_DEBUG_INFO_BTF_MODULES)
#define XS_HAVE_STRUCT_OPS
#endif

#ifndef __uninitialized
#define __uninitialized
#endif

#endif /* XS_COMPAT_H */
