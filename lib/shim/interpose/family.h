/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Wrappers for an open-ended family of functions that share one signature.
 *
 * A wrapper must know which function it stands for, so each needs an address of
 * its own. They are assembled beforehand, and nothing is written to executable
 * memory: stub N passes the address of slot N as a sixth argument, and jumps to
 * the family's handler. The slot holds the real function.
 */
#ifndef XS_FAMILY_H
#define XS_FAMILY_H

#include "lib/engine/engine.h"

#define XS_FAMILY_BITS 12
#define XS_STUB_SIZE 16

#define XS_STRING(x) XS_STRING_(x)
#define XS_STRING_(x) #x

/* clang-format off */
#if defined(__x86_64__)
#define XS_STUB(slot, handler)			\
	"endbr64\n"				\
	"lea " slot "(%rip), %r9\n"		\
	"jmp " handler "\n"
#elif defined(__aarch64__)
#define XS_STUB(slot, handler)			\
	"hint #34\n" /* bti c */		\
	"adrp x5, " slot "\n"			\
	"add x5, x5, :lo12:" slot "\n"		\
	"b " handler "\n"
#endif

#define XS_STUBS(name, handler)					\
	".pushsection .text\n"					\
	".balign " XS_STRING(XS_STUB_SIZE) "\n"			\
	".globl " name "_stubs\n"				\
	".hidden " name "_stubs\n"				\
	name "_stubs:\n"					\
	".set .Lslot, 0\n"					\
	".rept 1 << " XS_STRING(XS_FAMILY_BITS) "\n"		\
	XS_STUB(name "_slots + .Lslot", handler)		\
	".balign " XS_STRING(XS_STUB_SIZE) "\n"			\
	".set .Lslot, .Lslot + 8\n"				\
	".endr\n"						\
	".popsection\n"
/* clang-format on */

/*
 * Defines a family, for xs_family_wrap(). Its functions take at most five
 * integers or pointers. @handler is not static, and takes five and the slot.
 */
#define XS_FAMILY(name, handler)                                          \
	void *name##_slots[1 << XS_FAMILY_BITS] __attribute__((used));    \
	extern char name##_stubs[] __attribute__((visibility("hidden"))); \
	__asm__(XS_STUBS(#name, #handler))

/* The wrapper of @real, always the same. With no stub left, @real itself. */
#define xs_family_wrap(name, real) \
	xs_family_stub(name##_slots, name##_stubs, real)

static inline void *xs_family_stub(void **slots, char *stubs, void *real)
{
	size_t first = xs_hash((uintptr_t)real, XS_FAMILY_BITS);

	for (size_t i = 0; i < 1 << XS_FAMILY_BITS; i++) {
		size_t at = (first + i) % (1 << XS_FAMILY_BITS);
		void *taken = NULL;

		if (__atomic_compare_exchange_n(&slots[at], &taken, real, false,
						__ATOMIC_ACQ_REL,
						__ATOMIC_ACQUIRE) ||
		    taken == real)
			return stubs + at * XS_STUB_SIZE;
	}
	return real;
}

#endif /* XS_FAMILY_H */
