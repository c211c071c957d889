/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Hooks for commands whose parameters the layer does not know, but for the
 * command buffer that comes first. Each stub gives that and its own number to
 * xvk_stub_called(), and jumps to the function that this returns with all the
 * arguments in place, which C cannot promise.
 */
#include "stubs.h"

/* One file without this mark would cost the program its shadow stack. */
#ifdef __CET__
#include <cet.h>
#endif

	.text
	.globl	xvk_stubs
	.hidden	xvk_stubs
	.type	xvk_stubs, %function
	.balign	XVK_STUB_SIZE
xvk_stubs:
	.cfi_startproc
	.set	number, 0
	.rept	XVK_NR_STUBS
#if defined(__x86_64__)
	endbr64
	mov	$number, %r11d
	jmp	.Lcommon
#elif defined(__aarch64__)
	hint	#34	/* bti c */
	mov	w17, #number
	b	.Lcommon
#endif
	.balign	XVK_STUB_SIZE
	.set	number, number + 1
	.endr

.Lcommon:
#if defined(__x86_64__)
	.irp	reg, rdi, rsi, rdx, rcx, r8, r9
	push	%\reg
	.cfi_adjust_cfa_offset 8
	.endr
	sub	$72, %rsp
	.cfi_adjust_cfa_offset 72
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7
	movsd	%xmm\n, 8 * \n(%rsp)
	.endr
	mov	%r11d, %esi
	call	xvk_stub_called
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7
	movsd	8 * \n(%rsp), %xmm\n
	.endr
	add	$72, %rsp
	.cfi_adjust_cfa_offset -72
	.irp	reg, r9, r8, rcx, rdx, rsi, rdi
	pop	%\reg
	.cfi_adjust_cfa_offset -8
	.endr
	jmp	*%rax
#elif defined(__aarch64__)
	stp	x29, x30, [sp, #-144]!
	.cfi_adjust_cfa_offset 144
	.cfi_rel_offset x29, 0
	.cfi_rel_offset x30, 8
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7
	str	x\n, [sp, #16 + 8 * \n]
	str	d\n, [sp, #80 + 8 * \n]
	.endr
	mov	w1, w17
	bl	xvk_stub_called
	mov	x16, x0
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7
	ldr	x\n, [sp, #16 + 8 * \n]
	ldr	d\n, [sp, #80 + 8 * \n]
	.endr
	ldp	x29, x30, [sp], #144
	.cfi_adjust_cfa_offset -144
	.cfi_restore x29
	.cfi_restore x30
	br	x16
#endif
	.cfi_endproc
	.size	xvk_stubs, . - xvk_stubs

	.section .note.GNU-stack, "", %progbits
