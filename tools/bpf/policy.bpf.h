/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * All that a policy has to include. It needs no vmlinux.h.
 */
#ifndef XSCHED_POLICY_BPF_H
#define XSCHED_POLICY_BPF_H

#include <linux/bpf.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

#include "uapi/xsched_bpf.h"

#define NSEC_PER_USEC 1000ULL
#define NSEC_PER_MSEC 1000000ULL

/* Defines a function that a member of struct xsched_bpf_ops can point to. */
#define XSCHED_OP(name, args...) SEC("struct_ops") void BPF_PROG(name, args)

#endif /* XSCHED_POLICY_BPF_H */
