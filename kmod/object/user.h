/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_OBJECT_USER_H
#define XS_OBJECT_USER_H

#include <linux/cred.h>

enum xs_resource {
	XS_RESOURCE_CLIENTS,
	XS_RESOURCE_QUEUES,
	XS_RESOURCE_DEVICES,
	XS_RESOURCE_GANGS,
	XS_NR_RESOURCES
};

kuid_t xs_user_account(const struct cred *cred);
int xs_user_charge(kuid_t uid, enum xs_resource resource);
void xs_user_uncharge(kuid_t uid, enum xs_resource resource);

#endif /* XS_OBJECT_USER_H */
