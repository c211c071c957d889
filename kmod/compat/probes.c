// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What differs between kernels. A version number does not tell: RHEL 9 calls
 * itself 5.14 and has much of 6.12, and stable kernels gain interfaces too.
 *
 * This is no part of the module. probes.mk compiles it once with each
 * PROBE_NAME, and defines XS_HAVE_NAME in probed.h if that succeeds. Warnings
 * are off, so a probe must fail with an error. Each says when mainline changed.
 */
#include <linux/kernel.h>

/* 5.12, and 5.10.204 */
#ifdef PROBE_MCGRP_FLAGS
#include <net/genetlink.h>
static_assert(sizeof_field(struct genl_multicast_group, flags));
#endif

/* 6.3 */
#ifdef PROBE_VM_FLAGS_MOD
#include <linux/mm.h>
typeof(vm_flags_mod) *probe;
#endif

/* 6.4 */
#ifdef PROBE_CONST_CLASS
#include <linux/device/class.h>
ssize_t show(const struct class *class, const struct class_attribute *attr,
	     char *buf);
static_assert(__same_type(&show, ((struct class_attribute *)NULL)->show));
#endif

/* 6.6 */
#ifdef PROBE_GENL_INFO_DUMP
#include <net/genetlink.h>
typeof(genl_info_dump) *probe;
#endif

/* 6.11 */
#ifdef PROBE_STRUCT_OPS_LINK
#include <linux/bpf.h>
int reg(void *kdata, struct bpf_link *link);
static_assert(__same_type(&reg, ((struct bpf_struct_ops *)NULL)->reg));
static_assert(sizeof_field(struct bpf_struct_ops, cfi_stubs));
#endif

/* 6.13 */
#ifdef PROBE_HRTIMER_SETUP
#include <linux/hrtimer.h>
typeof(hrtimer_setup) *probe;
#endif

/* 6.17 */
#ifdef PROBE_SYSTEM_DFL_WQ
#include <linux/workqueue.h>
typeof(system_dfl_wq) *probe;
#endif
