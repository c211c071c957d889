/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_OBJECT_DEBT_H
#define XS_OBJECT_DEBT_H

#include <linux/uidgid.h>

#include "kmod/core/cap.h"
#include "uapi/xsched.h"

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

void xs_debt_record(const struct xs_debtor *debtor, struct xs_cap_debt debt);
struct xs_cap_debt xs_debt_of(const struct xs_debtor *debtor);
void xs_debts_exit(void);

#endif /* XS_OBJECT_DEBT_H */
