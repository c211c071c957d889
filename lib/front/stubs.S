/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Stub N jumps to the target of xs_entries[N], with the entry's address in a
 * scratch register. The router is such a target: it asks xs_route() where the
 * call should go, and jumps there with all arguments in place.
 */
#include "stubs.h"

/* One file without this mark would cost the program its shadow stack. */
#ifdef __CET__
#include <cet.h>
#endif

	.hidden	xs_entries, xs_route, xs_stubs, xs_stub_router
	.globl	xs_stubs, xs_stub_router
	.type	xs_stubs, %function
	.type	xs_stub_router, %function

#if defined(__x86_64__)

.macro stub entry
	endbr64
	lea	\entry(%rip), %r11
	jmp	*(%r11)
.endm

.macro router
	endbr64
	.irp	reg, rdi, rsi, rdx, rcx, r8, r9
	push	%\reg
	.cfi_adjust_cfa_offset 8
	.endr
	mov	%r11, %rdi
	mov	48(%rsp), %rsi
	sub	$136, %rsp
	.cfi_adjust_cfa_offset 136
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7
	movups	%xmm\n, 16 * \n(%rsp)
	.endr
	call	xs_route
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7
	movups	16 * \n(%rsp), %xmm\n
	.endr
	add	$136, %rsp
	.cfi_adjust_cfa_offset -136
	.irp	reg, r9, r8, rcx, rdx, rsi, rdi
	pop	%\reg
	.cfi_adjust_cfa_offset -8
	.endr
	jmp	*%rax
.endm

#elif defined(__aarch64__)

.macro stub entry
	hint	#34	/* bti c */
	adrp	x16, \entry
	add	x16, x16, :lo12:\entry
	ldr	x17, [x16]
	br	x17
.endm

.macro arguments op
	\op	x0, x1, [sp, #16]
	\op	x2, x3, [sp, #32]
	\op	x4, x5, [sp, #48]
	\op	x6, x7, [sp, #64]
	\op	q0, q1, [sp, #80]
	\op	q2, q3, [sp, #112]
	\op	q4, q5, [sp, #144]
	\op	q6, q7, [sp, #176]
.endm

.macro router
	hint	#34	/* bti c */
	stp	x29, x30, [sp, #-208]!
	.cfi_adjust_cfa_offset 208
	.cfi_rel_offset x29, 0
	.cfi_rel_offset x30, 8
	arguments stp
	mov	x0, x16
	mov	x1, x30
	bl	xs_route
	mov	x16, x0
	arguments ldp
	ldp	x29, x30, [sp], #208
	.cfi_adjust_cfa_offset -208
	.cfi_restore x29
	.cfi_restore x30
	br	x16
.endm

#endif

	.text
	.balign	XS_STUB_STRIDE
xs_stubs:
	.cfi_startproc
	.set	.Loffset, 0
	.rept	XS_NR_STUBS
	stub	xs_entries+.Loffset
	.balign	XS_STUB_STRIDE
	.set	.Loffset, .Loffset + XS_ENTRY_SIZE
	.endr
	.cfi_endproc
	.size	xs_stubs, . - xs_stubs

xs_stub_router:
	.cfi_startproc
	router
	.cfi_endproc
	.size	xs_stub_router, . - xs_stub_router

	.section .note.GNU-stack, "", %progbits
