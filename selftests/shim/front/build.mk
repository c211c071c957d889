# SPDX-License-Identifier: GPL-2.0-only OR MIT

front := selftests/shim/front
front_out := $(O)/$(front)
front_runtimes := $(filter-out cudla-standalone,$(RUNTIMES))
front_jobs := $(front_runtimes:%=$(front_out)/job-%.so)
front_stubs := $(filter-out %vulkan.so,$(front_runtimes:%=$(front_out)/stub-%.so)) \
	$(patsubst %,$(front_out)/all-%.so,cuda hip opencl)
front_libs := $(patsubst %,$(front_out)/lib%.so,api hook twin)
front_hellos := $(addprefix $(front_out)/hello-,plain musl 32 static address thread)

$(front_jobs): $(front_out)/job-%.so: $(O)/obj/$(testbed)/adapters/%.o \
		$(O)/obj/$(front)/job.o $(vaccel_out)/libvaccel.so
	$(link) -shared -pthread -Wl,-z,defs $(call rpath,$(testbed)/vaccel)

runtime_name := (cl|cu|cuda|cudla|hip|ze|vpi|aclrt|acl|rt|VTA|NvSci)[A-Z]\w*
# $(call stubs,COMMAND) makes stubs of the runtime's names that COMMAND prints.
stubs = $(call say,STUBS) $(1) | grep -oE '^$(runtime_name)' | sort -u | \
	sed 's/.*/void *&(PARAMS) { return FORWARD(); }/' | \
	$(CC) $(XS_CPPFLAGS) -include $(front)/stub.h -shared -fPIC -o $@ -xc -

$(front_out)/stub-%.so: $(front_out)/job-%.so $(front)/stub.h
	$(call stubs,nm -Duj $<)
$(front_out)/all-%.so: $(front_out)/job-%.so $(front)/stub.h
	$(call stubs,ldd $< | grep -o '/[^ ]*' | xargs nm -Dj --defined-only)

$(front_libs): $(front_out)/lib%.so: $(O)/obj/$(front)/%.o
	$(link) -shared -Wl,-soname,$(@F),-z,defs $(call rpath,lib)
# It stands in for other libraries, and exports all that it defines.
$(O)/obj/$(front)/twin.o: XS_CFLAGS += -fvisibility=default \
	-Wno-missing-prototypes
$(front_out)/libapi.so: $(O)/lib/libxsched.so

# The same runtime from other linkers, with no start-up code, and with an IFUNC.
twin_sysv = -Wl,--hash-style=sysv,-z,noseparate-code,-z,norelro
twin_gold = -fuse-ld=gold -Wl,-z,now
twin_bare = -nostartfiles
front_twins := $(patsubst %,$(front_out)/twin-%.so,sysv gold bare indirect)
$(front_twins): $(front_out)/twin-%.so: $(O)/obj/$(front)/twin.o
	$(link) -shared $(twin_$*)
$(front_out)/twin-indirect.so: $(O)/obj/$(front)/indirect.o

$(front_out)/judge: $(call objects,$(testbed)/raw/client.c)
$(front_out)/host-asan: $(O)/obj/$(front)/host.o
	$(link) -fsanitize=address

hello_plain = $(CC) -fPIC
hello_musl = musl-gcc
hello_32 = $(CC) -m32
hello_static = $(CC) -static
hello_address = $(CC) -fsanitize=address
hello_thread = $(CC) -fsanitize=thread
$(front_hellos): $(front_out)/hello-%: $(front)/hello.c
	$(call say,CC) $(hello_$*) -o $@ $<

SELFTEST_PROGS += $(front_jobs) $(front_stubs) $(front_libs) $(front_hellos) \
	$(front_twins) $(addprefix $(front_out)/,forker host host-asan judge)
NATIVE_TESTS += $(front)/untouched.sh
COUNTED_TESTS += $(front)/setups.sh
SLOW_GUEST_TESTS += $(front)/standins.sh
SLOW_NATIVE_TESTS += $(front)/real.sh
