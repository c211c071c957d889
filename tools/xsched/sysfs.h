/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_SYSFS_H
#define XS_TOOL_SYSFS_H

#include "control.h"

#define SYSFS_CLASS "/sys/class/xsched"

int device_number(const char *name);
char *sysfs_read(int device, const char *file);
int *sysfs_devices(void);
const char *option_device(void);
void sysfs_warn_if_absent(const char *name);
int *sysfs_choose(const char *name, bool create);
int sysfs_change(const int *devices, const char *file, const char *text);
bool sysfs_means_default(const char *device, bool given);
void sysfs_change_default(const char *file, const char *text);
char *sysfs_default_policy(void);
void sysfs_set_default_policy(const char *name);

#endif /* XS_TOOL_SYSFS_H */
