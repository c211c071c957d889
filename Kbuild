# SPDX-License-Identifier: GPL-2.0-only OR MIT

include $(src)/kmod/core/sources.mk

ccflags-y := -I$(src)
# For the kernel's define_trace.h, which includes our trace.h again.
CFLAGS_kmod/telemetry/event.o := -I$(src)/kmod/telemetry

obj-m := xsched.o
xsched-y := $(CORE_SOURCES:.c=.o) $(addprefix kmod/, \
	lock.o main.o \
	$(addprefix object/, announce.o cgroup.o client.o control.o debt.o \
		device.o focus.o gang.o group.o lineage.o policies.o \
		process.o queue.o user.o) \
	$(addprefix bpf/, guard.o policy.o registry.o struct_ops.o) \
	driver/driver.o \
	$(addprefix telemetry/, event.o fdinfo.o netlink.o stream.o uevent.o) \
	$(addprefix dev/, ioctl.o sysfs.o wait.o))

include $(src)/kmod/compat/probes.mk
