# SPDX-License-Identifier: GPL-2.0-only OR MIT

include $(src)/kmod/core/sources.mk

ccflags-y := -I$(src)

obj-m := xsched.o
xsched-y := $(CORE_SOURCES:.c=.o) $(addprefix kmod/, \
	cgroup.o client.o control.o device.o driver.o event.o fdinfo.o focus.o \
	gang.o group.o ioctl.o lock.o main.o netlink.o policies.o process.o \
	queue.o stream.o sysfs.o uevent.o user.o wait.o \
	bpf/guard.o bpf/policy.o bpf/registry.o bpf/struct_ops.o)
