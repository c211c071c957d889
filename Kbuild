# SPDX-License-Identifier: GPL-2.0-only OR MIT

include $(src)/kmod/core/sources.mk

ccflags-y := -I$(src)

obj-m := xsched.o
xsched-y := $(CORE_SOURCES:.c=.o) $(addprefix kmod/, \
	lock.o main.o \
	$(addprefix object/, announce.o cgroup.o client.o debt.o device.o \
		focus.o gang.o group.o policies.o process.o queue.o user.o) \
	$(addprefix bpf/, guard.o policy.o registry.o struct_ops.o) \
	driver/driver.o \
	$(addprefix telemetry/, event.o fdinfo.o netlink.o stream.o uevent.o) \
	$(addprefix dev/, control.o ioctl.o sysfs.o wait.o))
