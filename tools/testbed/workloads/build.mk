# SPDX-License-Identifier: GPL-2.0-only OR MIT

workloads_out := $(O)/$(testbed)/workloads
workload_objects = $(call objects,$(addprefix $(testbed)/workloads/,$(1)))

runtime_workloads := $(RUNTIMES:%=$(workloads_out)/%-workload)

$(runtime_workloads): $(workloads_out)/%-workload: \
		$(O)/obj/$(testbed)/adapters/%.o \
		$(call workload_objects,adapted host tasks) \
		$(vaccel_out)/libvaccel.so
	$(link)
$(runtime_workloads): private LDFLAGS += -pthread \
	$(call rpath,$(testbed)/vaccel)

# libopapi.so is opened at run time, as torch_npu does it.
$(workloads_out)/infer: \
		$(call workload_objects,infer torch tensorflow tasks host) \
		$(call cann_libs,ascendcl acl_rt acl_op_executor \
		acl_op_compiler nnopbase runtime) | $(call cann_libs,opapi)
	$(link)
$(workloads_out)/infer: private LDLIBS += -ldl -pthread
$(workloads_out)/infer: private LDFLAGS += -Wl,--disable-new-dtags \
	$(call rpath,$(testbed)/standin/cann $(testbed)/vaccel)

# Tables leave out the fields that do not apply.
$(O)/obj/$(testbed)/workloads/%.o: WARNINGS += -Wno-missing-field-initializers

.PHONY: workloads
workloads: $(runtime_workloads) $(workloads_out)/infer
