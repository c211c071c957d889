# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# libxsched, and one shim for each runtime's folder in lib/shim.

include kmod/core/sources.mk

CORE_OBJS := $(call objects,$(CORE_SOURCES))
ENGINE_OBJS := $(call objects,$(wildcard $(addsuffix /*.c, \
	$(addprefix lib/,base config host transport engine api api/xqueue))))
# What a program other than the library needs in order to talk to the server.
SOCKET_OBJS := $(call objects,lib/base/os.c \
	$(addprefix lib/transport/,place.c socket.c))
FRONT_OBJS := $(call objects,$(wildcard lib/front/*.[cS]))
SHIM_PARTS := interpose common polled
INTERPOSE_OBJS := $(call objects,$(wildcard $(SHIM_PARTS:%=lib/shim/%/*.[cS])))
SHIM_NAMES := $(filter-out $(SHIM_PARTS), \
	$(patsubst lib/shim/%/,%,$(wildcard lib/shim/*/)))
SHIMS := $(SHIM_NAMES:%=$(O)/lib/libshim%.so)
# The number rises only if a program that is already built would break.
SONAME := libxsched.so.1
LAYER := $(O)/lib/libshimvulkan.so
MANIFEST := xsched/vulkan/implicit_layer.d/xsched.json

$(O)/obj/lib/%.o: XS_CPPFLAGS += -include lib/base/glibc.h
# The other models of thread-local storage need the loader, and may allocate.
$(O)/obj/lib/%.o: XS_CFLAGS += -fno-plt -fno-semantic-interposition \
	-ftls-model=initial-exec

# Before glibc 2.34, the functions that glibc.h pins lived in these two. The
# libraries have threads and callbacks, so they are never unloaded.
link_library = $(link) -shared -Wl,-z,defs,-z,nodelete,-z,now \
	-Wl,-soname,$(@F) -Wl,--no-as-needed -l:libdl.so.2 -l:libpthread.so.0

$(O)/lib/$(SONAME): $(FRONT_OBJS) $(ENGINE_OBJS) $(CORE_OBJS) lib/libxsched.map
	$(link_library) -Wl,--version-script=lib/libxsched.map,-Bsymbolic
$(O)/lib/libxsched.so: $(O)/lib/$(SONAME)
	$(call say,LINK) ln -sf $(SONAME) $@

PRELOADED := $(filter-out $(LAYER),$(SHIMS))
$(PRELOADED): $(INTERPOSE_OBJS) lib/shim/interpose/shim.map
$(PRELOADED): private LDFLAGS += \
	-Wl,--version-script=lib/shim/interpose/shim.map
$(SHIMS): private LDFLAGS += -Wl,--no-as-needed
$(SHIMS): $(O)/lib/libxsched.so
	$(link_library) -Wl,-Bsymbolic-functions,-rpath,'$$ORIGIN'
$(foreach name,$(SHIM_NAMES),$(eval $(O)/lib/libshim$(name).so: \
	$(call objects,$(wildcard lib/shim/$(name)/*.c lib/shim/$(name)/*/*.c))))

# Vulkan's loader finds its layer by a manifest, so that interposes nothing.
$(LAYER): $(call objects,$(wildcard lib/shim/common/*.c \
	lib/shim/vulkan/cut/*.[cS])) | $(O)/lib/$(MANIFEST)
$(O)/lib/$(MANIFEST): lib/shim/vulkan/layer.json
	$(call say,COPY) cp $< $@

# CoreX imitates CUDA, and differs in its table.
$(O)/lib/libshimcorex.so: $(call objects,$(filter-out %/symbols.c, \
	$(wildcard lib/shim/cuda/*.c)))

# LD_PRELOAD has no way to say "only for 64-bit glibc". So "xsched run" names
# each shim as xsched/preload/$PLATFORM/SHIM. glibc expands that to one of these
# folders, which for 32 bits lead to an empty library. musl finds no such file,
# and says nothing. The folder "." is for a script that expands it to nothing.
ifeq ($(findstring aarch64,$(shell $(CC) -dumpmachine)),)
PLATFORMS := x86_64 haswell xeon_phi
PLATFORMS_32 := i686
EMULATION_32 := elf_i386
else
PLATFORMS := aarch64
PLATFORMS_32 := v7l v8l
EMULATION_32 := armelf_linux_eabi
endif
EMPTY_32 := xsched/preload/empty32.so

# $(call link_platforms,LIBDIR,SHIMS)
link_platforms = cd $(1)/xsched/preload && \
	mkdir -p $(PLATFORMS) $(PLATFORMS_32) && \
	ln -sf $(addprefix ../../,$(SONAME) $(notdir $(2))) . && \
	$(foreach folder,$(PLATFORMS),ln -sf \
		$(addprefix ../../../,$(SONAME) $(notdir $(2))) $(folder) &&) \
	for link in $(foreach folder,$(PLATFORMS_32), \
			$(addprefix $(folder)/,$(notdir $(2)))); do \
		ln -sf ../$(notdir $(EMPTY_32)) $$link || exit; \
	done

# The compiler may not know that machine, but the linker does. For Arm it names
# an old ABI in byte 7, which glibc would refuse.
LD_32 = $$($(CC) -print-prog-name=ld) -m $(EMULATION_32) -z noexecstack
$(O)/obj/lib/empty32.o:
	$(call say,LD) $(LD_32) -r -o $@ -b binary lib/shim/interpose/shim.map
$(PRELOADED): | $(O)/lib/$(EMPTY_32)
$(O)/lib/$(EMPTY_32): $(O)/obj/lib/empty32.o lib/shim
	$(call say,LD) $(LD_32) -shared -s -o $@ $<
	@dd if=/dev/zero of=$@ bs=1 seek=7 count=1 conv=notrunc status=none
	@$(call link_platforms,$(O)/lib,$(PRELOADED))

# For programs that are started with only a library path, as XSched's are. It is
# empty, and brings in the shim and the driver. The driver goes by its other
# name, which the linker has to be shown.
DROP_IN := xsched/drop-in/libcuda.so.1
$(O)/obj/lib/libcuda.so:
	$(call say,LD) $(CC) -shared -o $@ -Wl,-soname,$(@F) -xc /dev/null
$(O)/lib/$(DROP_IN): $(O)/lib/libshimcuda.so $(O)/obj/lib/libcuda.so
	$(call say,LD) $(CC) $(LDFLAGS) -shared -o $@ -Wl,--no-as-needed $^ \
		-Wl,-soname,libxsched-drop-in.so,-rpath,'$$ORIGIN:$$ORIGIN/../..'

# $(call needs,SHIM,HEADER,TYPE[,FLAGS]) is SHIM, unless the compiler finds a
# HEADER that is new enough to have TYPE.
needs = $(shell echo '$(3) probe;' | $(CC) $(XS_CPPFLAGS) $(CFLAGS) -w \
	$(4) -include $(2) -fsyntax-only -xc - 2>/dev/null || echo $(1))
LEFT_OUT := $(call needs,vulkan,vulkan/vk_layer.h,VkSubmitInfo2) \
	$(call needs,opencl,CL/opencl.h,cl_command_buffer_khr, \
		-DCL_ENABLE_BETA_EXTENSIONS) \
	$(call needs,levelzero,level_zero/ze_api.h,ze_pci_ext_properties_t)
BUILT_SHIMS := $(filter-out $(LEFT_OUT:%=$(O)/lib/libshim%.so),$(SHIMS))

.PHONY: $(LEFT_OUT:%=without-%)
$(LEFT_OUT:%=without-%): without-%:
	@echo 'libshim$*.so is left out: its headers are missing or too old;' \
		'see Documentation/install.rst' >&2

# These need nothing but a C compiler and its library.
.PHONY: libs
all: libs
libs: $(O)/lib/$(SONAME) $(O)/lib/libxsched.so $(BUILT_SHIMS) \
	$(O)/lib/$(DROP_IN) $(LEFT_OUT:%=without-%)

.PHONY: install-lib
install: install-lib
install-lib: $(O)/lib/$(SONAME) $(BUILT_SHIMS) | $(O)/lib/$(DROP_IN) \
		$(LEFT_OUT:%=without-%)
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' $^
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libxsched.so'
	install -D -m 644 $(O)/lib/$(DROP_IN) '$(DESTDIR)$(LIBDIR)/$(DROP_IN)'
	install -D -m 644 $(O)/lib/$(EMPTY_32) '$(DESTDIR)$(LIBDIR)/$(EMPTY_32)'
	$(call link_platforms,'$(DESTDIR)$(LIBDIR)', \
		$(filter $(BUILT_SHIMS),$(PRELOADED)))
ifeq ($(filter vulkan,$(LEFT_OUT)),)
	install -D -m 644 $(O)/lib/$(MANIFEST) '$(DESTDIR)$(LIBDIR)/$(MANIFEST)'
endif
	to=$$(realpath -m '$(DESTDIR)$(PREFIX)/') && cd lib && \
	for header in include/xsched/*.h include/xsched/*/*.h; do \
		install -D -m 644 $$header "$$to/$$header" || exit; \
	done
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/include/xsched/uapi' uapi/*.h
