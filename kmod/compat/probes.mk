# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Writes probed.h, which tells the bridges what this kernel has. Kbuild does so
# again only for another kernel, configuration or compiler, or for new probes.
#
# XS_WITHOUT="NAME..." builds as if those probes had failed, to test a bridge.

# Kernels before 5.18 are compiled as C89.
ifneq ($(filter -std=gnu89,$(KBUILD_CFLAGS)),)
subdir-ccflags-y += -std=gnu11 -Wno-declaration-after-statement \
	-Wno-shift-negative-value
endif

probes = $(filter-out $(XS_WITHOUT), \
	$(shell sed -n 's/^.ifdef PROBE_//p' $(src)/kmod/compat/probes.c))
# Without -w, a kernel that makes warnings errors could fail a probe by chance.
probe = $(CC) $(c_flags) -w -fsyntax-only $<

# The first run has no probe, so that a broken compiler is an error and does not
# pass for an old kernel. No compiler can see what is exported, so the one
# export that matters is looked up.
quiet_cmd_probe = PROBE   $@
      cmd_probe = $(probe) && { \
	echo '/* For Linux $(KERNELRELEASE) in $(realpath $(objtree)) */'; \
	for name in $(probes); do \
		if $(probe) -DPROBE_$$name 2>/dev/null; then \
			echo "$(pound)define XS_HAVE_$$name"; \
		fi; \
	done; \
	if grep -qsw bpf_base_func_proto $(objtree)/Module.symvers; then \
		echo '$(pound)define XS_HAVE_BPF_EXPORTS'; \
	fi; } >$@

targets += probed.h
$(obj)/probed.h: $(src)/kmod/compat/probes.c \
		$(objtree)/include/generated/autoconf.h FORCE
	$(call if_changed,probe)

$(addprefix $(obj)/,$(xsched-y)): | $(obj)/probed.h
