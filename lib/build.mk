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

$(O)/lib/$(SONAME): $(ENGINE_OBJS) $(CORE_OBJS) lib/libxsched.map
	$(link_library) -Wl,--version-script=lib/libxsched.map,-Bsymbolic
$(O)/lib/libxsched.so: $(O)/lib/$(SONAME)
	$(call say,LINK) ln -sf $(SONAME) $@

# The address of a wrapper must be the wrapper's, not another library's.
$(filter-out $(LAYER),$(SHIMS)): $(INTERPOSE_OBJS)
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
	$(LEFT_OUT:%=without-%)

.PHONY: install-lib
install: install-lib
install-lib: $(O)/lib/$(SONAME) $(BUILT_SHIMS) | $(LEFT_OUT:%=without-%)
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' $^
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libxsched.so'
ifeq ($(filter vulkan,$(LEFT_OUT)),)
	install -D -m 644 $(O)/lib/$(MANIFEST) '$(DESTDIR)$(LIBDIR)/$(MANIFEST)'
endif
	to=$$(realpath -m '$(DESTDIR)$(PREFIX)/') && cd lib && \
	for header in include/xsched/*.h include/xsched/*/*.h; do \
		install -D -m 644 $$header "$$to/$$header" || exit; \
	done
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/include/xsched/uapi' uapi/*.h
