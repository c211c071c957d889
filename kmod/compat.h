/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The module is written to the newest kernel API. This bridges older kernels,
 * from 5.10 on. Each XS_HAVE_ macro of probed.h comes from compat/probes.c.
 */
#ifndef XS_COMPAT_H
#define XS_COMPAT_H

#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/lockdep.h>
#include <linux/mm.h>

#include "probed.h"

#ifndef CONFIG_CGROUPS
#error "xsched needs a kernel with CONFIG_CGROUPS"
#endif

#ifndef lockdep_assert
#ifdef CONFIG_LOCKDEP
#define lockdep_assert(condition) WARN_ON(debug_locks && !(condition))
#else
#define lockdep_assert(condition) ((void)0)
#endif
#endif

#ifndef XS_HAVE_VM_FLAGS_MOD
static inline void vm_flags_mod(struct vm_area_struct *vma, unsigned long set,
				unsigned long clear)
{
	vma->vm_flags = (vma->vm_flags | set) & ~clear;
}
#endif

/* The class and attribute that a class file's handlers get became const. */
#ifndef XS_HAVE_CONST_CLASS
#define XS_CLASS_CONST
#else
#define XS_CLASS_CONST const
#endif

#ifndef XS_HAVE_HRTIMER_SETUP
static inline void
hrtimer_setup(struct hrtimer *timer,
	      enum hrtimer_restart (*function)(struct hrtimer *),
	      clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

/* Before 6.14, making a worker also started it. */
#ifndef kthread_run_worker
#define kthread_run_worker kthread_create_worker
#endif

#ifndef XS_HAVE_SYSTEM_DFL_WQ
#define system_dfl_wq system_unbound_wq
#endif

/* A module needs BTF of its own to register struct_ops, and 6.12's exports. */
#if defined(XS_HAVE_STRUCT_OPS_LINK) && defined(XS_HAVE_BPF_EXPORTS) && \
	defined(CONFIG_BPF_JIT) && defined(CONFIG_DEBUG_INFO_BTF_MODULES)
#define XS_HAVE_STRUCT_OPS
#endif

#ifndef __uninitialized
#define __uninitialized
#endif

#endif /* XS_COMPAT_H */
