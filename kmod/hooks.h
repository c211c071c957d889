/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The entry points of bpf/, driver/, telemetry/ and dev/. Those folders are
 * built on object/, which may not include their headers, so object/ and main.c
 * call them only through these functions.
 */
#ifndef XS_HOOKS_H
#define XS_HOOKS_H

#include <linux/fs.h>
#include <linux/poll.h>

#include "kmod/core/sched.h"

struct xs_client;
struct xs_device;
struct xs_guard;
struct xs_kqueue;

/* bpf/ */
const char *xs_fault_name(enum xsched_fault fault);
void xs_guard_reset(struct xs_guard *guard);
const struct xs_policy *xs_bpf_policy_at(unsigned int index);
void xs_bpf_init(void);

/* driver/ */
int xs_driver_bind(struct xs_client *client, struct xsched_bind *arg);
void xs_driver_unbind_locked(struct xs_kqueue *kq);
void xs_driver_park(struct xs_queue *q, u32 level);

/* telemetry/ */
void xs_event_report(struct xs_rq *rq, struct xs_queue *q,
		     enum xsched_event type, enum xsched_state state);
int xs_tally_attach(struct xs_kqueue *kq);
void xs_tally_retire(struct xs_kqueue *kq);
void xs_tallies_free(struct xs_client *client);
void xs_show_fdinfo(struct seq_file *seq, struct file *file);
int xs_netlink_init(void);
void xs_netlink_exit(void);
int xs_uevent_add(struct xs_device *device);
void xs_uevent_unregister(struct xs_device *device);
void xs_uevent_exit(void);

/* dev/ */
long xs_ioctl(struct file *file, unsigned int cmd, unsigned long arg);
extern struct class xs_class;
bool xs_copy_word(char word[XSCHED_KEY_SIZE], const char *buf);
int xs_sysfs_init(void);
void xs_sysfs_exit(void);
void xs_wait_init(struct xs_client *client);
int xs_client_wait(struct xs_client *client, struct xsched_wait *wait);
__poll_t xs_client_poll(struct file *file, struct poll_table_struct *table);

#endif /* XS_HOOKS_H */
