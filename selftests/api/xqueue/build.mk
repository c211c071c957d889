# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The cases of the XQueue API, linked with an adapter of each runtime.

xqueue_out := $(O)/selftests/api/xqueue
xqueue_plain := $(addprefix $(xqueue_out)/,opencl cuda corex hip ascend vpi)
xqueue_programs := $(xqueue_plain) $(xqueue_out)/cudla $(xqueue_out)/levelzero
xqueue_standin = $(addprefix $(O)/tools/testbed/standin/$(1)/,$(2))

SELFTEST_PROGS += $(xqueue_programs)
NATIVE_TESTS += $(addprefix selftests/api/xqueue/,native.sh installed.sh)
GUEST_TESTS += selftests/api/xqueue/guest.sh
SLOW_GUEST_TESTS += $(addprefix selftests/api/xqueue/,ways.sh commands.sh)

$(xqueue_programs): $(call objects,tools/testbed/raw/client.c \
		$(addprefix selftests/api/xqueue/,main streams calls both)) \
		$(O)/lib/libxsched.so $(O)/tools/testbed/vaccel/libvaccel.so
	$(link)
$(xqueue_programs): private LDFLAGS += -pthread -Wl,--no-as-needed \
	$(call rpath,lib $(testbed)/vaccel)

$(xqueue_plain): $(xqueue_out)/%: \
	$(call objects,$(testbed)/adapters/% selftests/api/xqueue/hwqueue.c)
$(xqueue_out)/opencl: private LDLIBS += -lOpenCL
$(xqueue_out)/cuda: $(call xqueue_standin,cuda,libcuda.so)
$(xqueue_out)/corex: $(call xqueue_standin,cuda,libcudart.so libcuda.so)
$(xqueue_out)/cuda $(xqueue_out)/corex: \
	private LDFLAGS += $(call runtime_rpath,cuda)
$(xqueue_out)/hip: $(call xqueue_standin,hip,libamdhip64.so)
$(xqueue_out)/hip: private LDFLAGS += $(call runtime_rpath,hip)
$(xqueue_out)/vpi: $(call xqueue_standin,vpi,libnvvpi.so)
$(xqueue_out)/vpi: private LDFLAGS += $(call runtime_rpath,vpi)
$(xqueue_out)/ascend: \
	$(call xqueue_standin,cann,libascendcl.so libacl_rt.so libruntime.so)
$(xqueue_out)/ascend: private LDFLAGS += $(call runtime_rpath,cann)

xqueue_cudla := $(call xqueue_standin,cudla, \
	libcudla.so.1 libcuda.so.1 libnvscisync.so.1)
$(xqueue_out)/cudla: $(xqueue_cudla) \
	$(call objects,tools/testbed/adapters/cudla.c \
	selftests/api/xqueue/cudla.c)
$(xqueue_out)/cudla: private LDLIBS += $(xqueue_cudla)
$(xqueue_out)/cudla: private LDFLAGS += $(call runtime_rpath,cudla)

$(xqueue_out)/levelzero: \
	$(call objects,tools/testbed/adapters/levelzero/program.c \
		selftests/api/xqueue/levelzero.c) \
	| $(call xqueue_standin,levelzero,libze_standin.so)
$(xqueue_out)/levelzero: private LDLIBS += -lze_loader
