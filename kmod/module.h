/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_MODULE_H
#define XS_MODULE_H

#include <linux/device.h>
#include <linux/fs.h>
#include <linux/idr.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/uidgid.h>
#include <linux/wait.h>
#include <linux/workqueue.h>
#include <linux/xarray.h>

#include "kmod/core/gang/gang.h"
#include "kmod/policy/policy.h"
#include "uapi/xsched_bpf.h"

/**
 * DOC: Locking
 *
 * xs_mutex covers which objects exist and how they are linked. Inside it,
 * xs_lock() covers the core, and so all scheduling state of all devices. That
 * is a spinlock shared with one soft hrtimer; interrupts stay on. Doorbells
 * and device files in sysfs take only xs_lock(), and a granted queue neither.
 * What both locks cover is written under both, and read under either.
 *
 * A BPF policy runs only under xs_lock(). It is loaded and unloaded under both
 * locks, and before it is freed every device gives it up under xs_lock().
 *
 * No user memory is touched under either lock. The control pages are the
 * kernel's own, and are only mapped by the client.
 */
extern struct mutex xs_mutex;
extern struct xs_sched xs_sched;

#define XS_MAX_DEVICES 1024
#define XS_NR_SLOTS 16384
#define XS_POLICY_NAME_SIZE 28

enum xs_resource {
	XS_RESOURCE_CLIENTS,
	XS_RESOURCE_QUEUES,
	XS_RESOURCE_DEVICES,
	XS_NR_RESOURCES
};

/**
 * struct xs_guard - watches a device's BPF policy; xs_lock()
 * @timer: looks for starving queues, or ejects the policy after a fault
 * @tenure: counts the device's policies, from 1
 * @excused_at: when the device was last seen held up by a long drain
 * @debt_ns: rises with each slow call, and falls with each quick one
 * @fault: the first that the policy has committed
 * @culprit: the id of the queue at which it did
 */
struct xs_guard {
	struct xs_timer timer;
	u64 tenure;
	u64 excused_at;
	u64 debt_ns;
	enum xsched_fault fault;
	u32 culprit;
};

/**
 * struct xs_ejection - why a device has lost its BPF policy
 * @fault: XSCHED_FAULT_NONE unless it has, and nobody has set another since
 * @queue: the id of the queue at which that showed
 * @policy: the name of the policy
 */
struct xs_ejection {
	enum xsched_fault fault;
	u32 queue;
	char policy[XS_POLICY_NAME_SIZE];
};

/**
 * struct xs_device - one accelerator, or one partition of it
 * @dev: /sys/class/xsched/xpuN, whose reference count frees this
 * @link: in the list of devices; xs_mutex
 * @uevent_link: in the list of those that udev has yet to hear of; xs_mutex
 * @key: its name, the same from every runtime
 * @index: the N
 * @users: queues on it, counting those being made; xs_mutex
 * @pinned: whether root wants it kept with no queue; xs_lock()
 * @dead: whether it is being removed; xs_lock()
 * @debtors: groups that have no queue, and are kept for their debt; xs_mutex
 * @rq: its run queue; xs_lock()
 * @builtin: the last built-in policy that it had; xs_lock()
 * @guard: see there
 * @ejection: see there; xs_lock()
 */
struct xs_device {
	struct device dev;
	struct list_head link;
	struct list_head uevent_link;
	char key[XSCHED_KEY_SIZE];
	int index;
	unsigned int users;
	bool pinned;
	bool dead;
	struct list_head debtors;
	struct xs_rq rq;
	const struct xs_policy *builtin;
	struct xs_guard guard;
	struct xs_ejection ejection;
};

/**
 * struct xs_process - a process that has /dev/xsched open; xs_mutex
 * @link: in the table of processes
 * @pid: its thread group
 * @clients: its live clients
 * @gang: the one that it has joined, or NULL
 * @gang_link: in that gang's list of processes
 * @cgroup: where it was last seen; holds a reference
 * @hints: what was set for it as a whole, and so for queues that it makes later
 * @trusted: those of @hints that were set with CAP_SYS_NICE
 * @privileged: whether it has opened the device with CAP_SYS_NICE
 */
struct xs_process {
	struct hlist_node link;
	struct pid *pid;
	struct list_head clients;
	struct xs_kgang *gang;
	struct list_head gang_link;
	struct cgroup *cgroup;
	struct xsched_hints hints;
	u64 trusted;
	bool privileged;
};

/**
 * struct xs_control - the control pages of one client
 * @pages: by their offset in the file; made on first use and kept to the end
 * @slots: those in use
 */
struct xs_control {
	struct xarray pages;
	struct ida slots;
};

/**
 * struct xs_client - one open of /dev/xsched
 * @pid: the thread group that opened it
 * @uid: the effective user that did
 * @account: the user whose limits and share it counts towards
 * @process: NULL once the process has exited or called exec; xs_mutex
 * @cgroup: a copy of &xs_process.cgroup, to compare with under no lock
 * @link: in &xs_process.clients; xs_mutex
 * @queues: its queues; xs_mutex
 * @tallies: its use of each device; xs_mutex
 * @retired_ns: device time of its queues that have been destroyed; xs_mutex
 * @rung: the queue of its last doorbell, or NULL, to save a look-up; xs_lock()
 * @control: its control pages
 * @seq: counts changes to its grants; written under xs_lock()
 * @seen: the last @seq that a wait returned
 * @has_waiter: bit 0 is set while a thread is using @waiter
 * @waiter: the first thread that waits for @seq to change
 * @crowd: all others, and those that poll
 * @crowd_work: wakes those
 * @wake_pending: bit 0 is set while someone has yet to wake @waiter
 * @wake_next: the next client that they will wake
 * @rcu: delays freeing until they have
 */
struct xs_client {
	struct pid *pid;
	kuid_t uid;
	kuid_t account;
	struct xs_process *process;
	const struct cgroup *cgroup;
	struct list_head link;
	struct list_head queues;
	struct list_head tallies;
	u64 retired_ns;
	struct xs_kqueue *rung;
	struct xs_control control;
	atomic64_t seq;
	atomic64_t seen;
	unsigned long has_waiter;
	wait_queue_head_t waiter;
	wait_queue_head_t crowd;
	struct work_struct crowd_work;
	unsigned long wake_pending;
	struct xs_client *wake_next;
	struct rcu_head rcu;
};

/**
 * struct xs_bpf_queue - a queue under a BPF policy; xs_lock()
 * @view: all that the policy sees of it
 * @tenure: the &xs_guard.tenure of the policy that @view is for
 * @slice_end: the device time at which to rank it again, or 0
 * @timer_at: the time at which to, or 0
 * @ranked_at: when the policy last ranked it, or 0 if a hint has come since
 * @doorbells: the count of its device's at that time
 * @level: what it was given then, within its ceiling
 * @bounded: whether its ceiling has lowered the level that it was given
 */
struct xs_bpf_queue {
	struct xsched_bpf_queue view;
	u64 tenure;
	u64 slice_end;
	u64 timer_at;
	u64 ranked_at;
	u64 doorbells;
	s32 level;
	bool bounded;
};

/**
 * struct xs_kqueue - a queue, with what ties it to the kernel
 * @core: the queue; xs_lock()
 * @client: its client
 * @device: its device
 * @user: its user's group on the device
 * @owner: its owner's group there
 * @process: its process's group on the device
 * @link: in &xs_client.queues; xs_mutex
 * @id: its name for user space
 * @slot: its place in the control pages
 * @comm: the name that its process had when it was made
 * @binding: to a driver's stream, or NULL; both locks
 * @tally: its client's use of the device, or NULL
 * @waits: its wait histogram; xs_lock()
 * @bpf: see there
 */
struct xs_kqueue {
	struct xs_queue core;
	struct xs_client *client;
	struct xs_device *device;
	struct xs_kgroup *user;
	struct xs_kgroup *owner;
	struct xs_kgroup *process;
	struct list_head link;
	u32 id;
	u32 slot;
	char comm[XSCHED_COMM_SIZE];
	struct xpusched_binding *binding;
	struct xs_tally *tally;
	u64 waits[XSCHED_WAIT_BUCKETS];
	struct xs_bpf_queue bpf;
};

/**
 * struct xs_debtor - who owes a cap on a device
 * @key: the device
 * @cgroup_id: the cgroup that has the cap, or that the capped process was in
 * @account: the user of the capped process, or INVALID_UID for a cgroup's cap
 */
struct xs_debtor {
	char key[XSCHED_KEY_SIZE];
	u64 cgroup_id;
	kuid_t account;
};

/**
 * struct xs_viewer - someone who asks about queues
 * @pid: their thread group, which also gives their PID namespace
 * @cred: gives their user and user namespace
 * @privileged: whether they have CAP_SYS_NICE
 */
struct xs_viewer {
	struct pid *pid;
	const struct cred *cred;
	bool privileged;
};

static inline struct xs_kqueue *xs_kqueue_of(struct xs_queue *q)
{
	return container_of(q, struct xs_kqueue, core);
}

static inline struct xs_device *xs_device_of(struct xs_rq *rq)
{
	return container_of(rq, struct xs_device, rq);
}

/*
 * To try first under xs_mutex. An allocation that may sleep throttles a caller
 * who is over memory.high on the spot; this leaves that to the call's return.
 */
#define XS_GFP_UNTHROTTLED (GFP_NOWAIT | __GFP_ACCOUNT | __GFP_NOWARN)

static inline void *xs_zalloc_locked(size_t size)
{
	lockdep_assert_held(&xs_mutex);

	return kzalloc(size, XS_GFP_UNTHROTTLED) ?:
		       kzalloc(size, GFP_KERNEL_ACCOUNT);
}

/* main.c */
extern int xs_user_priority_max;

/* lock.c */
void xs_lock(void);
void xs_unlock(void);
void xs_client_wake(struct xs_client *client);
void xs_lock_init(void);
void xs_lock_exit(void);

/* bpf/ */
const char *xs_fault_name(enum xsched_fault fault);
void xs_guard_reset(struct xs_guard *guard);
const struct xs_policy *xs_bpf_policy_at(unsigned int index);
void xs_bpf_init(void);

/* announce.c */
int xs_announce(struct xs_client *client, s32 priority);
void xs_announcement_fulfilled(const struct pid *pid);
void xs_announcements_exit(void);

/* cgroup.c */
struct cgroup *xs_cgroup_of(struct task_struct *task);
bool xs_cgroup_is_removed(const struct cgroup *cgroup);
s32 xs_cgroup_ceiling(struct cgroup *cgroup);
void xs_cgroup_settings(struct cgroup *cgroup, struct xsched_group *settings);
int xs_cgroup_ioctl(struct xsched_group *arg);
void xs_cgroups_exit(void);

/* client.c */
extern const struct file_operations xs_fops;
bool xs_client_is_current(const struct xs_client *client);

/* control.c */
void xs_control_init(struct xs_control *control);
void xs_control_destroy(struct xs_control *control);
void xs_control_describe(struct xsched_query *query);
int xs_control_get_slot(struct xs_kqueue *kq);
void xs_control_put_slot(struct xs_kqueue *kq);
int xs_control_mmap(struct xs_control *control, struct vm_area_struct *vma);

/* debt.c */
void xs_debt_record(const struct xs_debtor *debtor, struct xs_cap_debt debt);
struct xs_cap_debt xs_debt_of(const struct xs_debtor *debtor);
void xs_debts_exit(void);

/* device.c */
bool xs_key_valid(const char *key);
struct xs_device *xs_device_get(const char *key);
void xs_device_put(struct xs_device *device);
struct xs_device *xs_device_next(unsigned long index);
int xs_device_pin(const char *key);
int xs_device_unpin(const char *key);
void xs_device_set_policy(struct xs_device *device,
			  const struct xs_policy *policy,
			  enum xsched_reason reason);
void xs_devices_drop_policy(const struct xs_policy *policy);
void xs_devices_refresh_locked(struct cgroup *cgroup);
void xs_devices_exit(void);

/* driver.c */
int xs_driver_bind(struct xs_client *client, struct xsched_bind *arg);
void xs_driver_unbind_locked(struct xs_kqueue *kq);
void xs_driver_park(struct xs_queue *q, u32 level);

/* event.c */
void xs_event_report(struct xs_rq *rq, struct xs_queue *q,
		     enum xsched_event type, enum xsched_state state);

/* fdinfo.c */
int xs_tally_attach(struct xs_kqueue *kq);
void xs_tally_retire(struct xs_kqueue *kq);
void xs_tallies_free(struct xs_client *client);
void xs_show_fdinfo(struct seq_file *seq, struct file *file);

/* gang.c */
int xs_gang_join(struct xs_client *client, u64 name);
void xs_gang_leave(struct xs_process *process);
int xs_gang_seat(struct xs_kqueue *kq);
void xs_gang_unseat(struct xs_group *process);
int xs_gang_collective(struct xs_client *client,
		       const struct xsched_collective *arg);

/* focus.c */
bool xs_client_has_focus(const struct xs_client *client);
int xs_focus(pid_t nr);
void xs_focus_exit(void);

/* group.c */
struct xs_owner *xs_machine_owner_get(const struct xs_client *client);
void xs_machine_owner_put(struct xs_owner *owner);
int xs_groups_get(struct xs_kqueue *kq);
void xs_groups_put(struct xs_kqueue *kq);
int xs_groups_move(struct xs_kqueue *kq, struct cgroup *cgroup);
void xs_groups_refresh(struct xs_device *device, struct cgroup *cgroup);

/* ioctl.c */
long xs_ioctl(struct file *file, unsigned int cmd, unsigned long arg);

/* netlink.c */
int xs_netlink_init(void);
void xs_netlink_exit(void);

/* policies.c */
extern const struct xs_policy *xs_default_policy, *xs_default_builtin;
const struct xs_policy *xs_policy_lookup(const char *name);
int xs_policies_list(char *buf, size_t size);
void xs_default_policy_drop(const struct xs_policy *policy);

/* process.c */
bool xs_caller_privileged(void);
int xs_process_attach(struct xs_client *client);
void xs_process_detach(struct xs_client *client);
struct xs_viewer xs_current_viewer(bool privileged);
bool xs_client_visible_to(const struct xs_client *client,
			  const struct xs_viewer *viewer);
bool xs_client_visible(const struct xs_client *client, bool privileged);
bool xs_client_changeable(const struct xs_client *client, bool privileged);
void xs_process_refresh_locked(const struct pid *pid);
void xs_processes_refresh_locked(void);
void xs_processes_follow_cgroups_locked(void);
void xs_client_follow_cgroup(struct xs_client *client);
int xs_process_set(pid_t nr, const struct xsched_hints *hints);

/* queue.c */
struct xs_kqueue *xs_kqueue_own(const struct xs_client *client, u32 id);
int xs_kqueue_create(struct xs_client *client, struct xsched_create *create);
int xs_kqueue_destroy(struct xs_client *client, u32 id);
void xs_kqueue_free_locked(struct xs_kqueue *kq);
int xs_kqueue_doorbell(struct xs_client *client,
		       const struct xsched_doorbell *bell);
void xs_kqueue_set_locked(struct xs_kqueue *kq,
			  const struct xsched_hints *hints, bool privileged);
int xs_kqueue_set(u32 id, const struct xsched_hints *hints);
struct xs_kqueue *xs_kqueue_next(unsigned long id);
void xs_kqueue_describe(struct xs_kqueue *kq, const struct xs_viewer *viewer,
			struct xsched_info *info);
int xs_kqueue_info(struct xsched_info *info);
void xs_kqueue_refresh_locked(struct xs_kqueue *kq);

/* sysfs.c */
extern struct class xs_class;
bool xs_copy_word(char word[XSCHED_KEY_SIZE], const char *buf);
int xs_sysfs_init(void);
void xs_sysfs_exit(void);

/* uevent.c */
int xs_uevent_add(struct xs_device *device);
void xs_uevent_unregister(struct xs_device *device);
void xs_uevent_exit(void);

/* user.c */
kuid_t xs_user_account(const struct cred *cred);
int xs_user_charge(kuid_t uid, enum xs_resource resource);
void xs_user_uncharge(kuid_t uid, enum xs_resource resource);

/* wait.c */
void xs_wait_init(struct xs_client *client);
int xs_client_wait(struct xs_client *client, struct xsched_wait *wait);
__poll_t xs_client_poll(struct file *file, struct poll_table_struct *table);

#endif /* XS_MODULE_H */
