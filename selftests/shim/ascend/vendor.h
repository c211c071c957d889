/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A library beside CANN's own, whose name the shim does not know. */
#ifndef ASCEND_VENDOR_H
#define ASCEND_VENDOR_H

#include <stdint.h>

/* How many libcrowd.so has: more than the shim has stubs for. */
#define CROWD_OPERATORS 5000

#ifdef __aarch64__
#define JUMP "b"
#else
#define JUMP "jmp"
#endif

#define DEFINE_OPERATORS(prefix, count) DEFINE_OPERATORS_(prefix, count)
/* Nobody calls their first phases, which need only exist. */
/* clang-format off */
#define DEFINE_OPERATORS_(prefix, count)				\
	__asm__(".pushsection .text\n"					\
		".macro function name\n"				\
		".globl \\name\n"					\
		".type \\name, STT_FUNC\n"				\
		"\\name:\n"						\
		".endm\n"						\
		".macro operator number\n"				\
		"function " prefix "\\number\n"				\
		"function " prefix "\\number\\()GetWorkspaceSize\n"	\
		JUMP " vendor_operator\n"				\
		".endm\n"						\
		".altmacro\n"						\
		".set .Lnumber, 0\n"					\
		".rept " #count "\n"					\
		"operator %.Lnumber\n"					\
		".set .Lnumber, .Lnumber + 1\n"				\
		".endr\n"						\
		".noaltmacro\n"						\
		".popsection\n")
/* clang-format on */

#pragma GCC visibility push(default)

/* An executor. The operator launches a kernel before and after @between. */
struct vendor_plan {
	void (*between)(void);
};

int vendor_operator(void *workspace, uint64_t size, void *plan, void *stream);

/* A group's work is one kernel on the default stream, launched at its end. */
int HcclGroupStart(void);
int HcclGroupEnd(void);

#pragma GCC visibility pop

#endif /* ASCEND_VENDOR_H */
