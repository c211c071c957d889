/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Lets a shim's table give a function by its parameter types alone.
 *
 * XS_PARAMS(int, char *) is "int a1, char *a2", and XS_ARGS(int, char *) is
 * "a1, a2". Each takes from one to ten types.
 */
#ifndef XS_ARGS_H
#define XS_ARGS_H

#define XS_PARAMS(...) XS_EACH(XS_PARAM, __VA_ARGS__)
#define XS_ARGS(...) XS_EACH(XS_ARG, __VA_ARGS__)

/* Takes the parentheses off a list: "XS_LIST (int, char)" is "int, char". */
#define XS_LIST(...) __VA_ARGS__

#define XS_PARAM(type, name) typeof(type) name
#define XS_ARG(type, name) name

#define XS_EACH(f, ...) \
	XS_PICK(__VA_ARGS__, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1)(f, __VA_ARGS__)
#define XS_PICK(a, b, c, d, e, f, g, h, i, j, n, ...) XS_EACH##n

#define XS_EACH1(m, a) m(a, a1)
#define XS_EACH2(m, a, b) XS_EACH1(m, a), m(b, a2)
#define XS_EACH3(m, a, b, c) XS_EACH2(m, a, b), m(c, a3)
#define XS_EACH4(m, a, b, c, d) XS_EACH3(m, a, b, c), m(d, a4)
#define XS_EACH5(m, a, b, c, d, e) XS_EACH4(m, a, b, c, d), m(e, a5)
#define XS_EACH6(m, a, b, c, d, e, f) XS_EACH5(m, a, b, c, d, e), m(f, a6)
#define XS_EACH7(m, a, b, c, d, e, f, g) XS_EACH6(m, a, b, c, d, e, f), m(g, a7)
#define XS_EACH8(m, a, b, c, d, e, f, g, h) \
	XS_EACH7(m, a, b, c, d, e, f, g), m(h, a8)
#define XS_EACH9(m, a, b, c, d, e, f, g, h, i) \
	XS_EACH8(m, a, b, c, d, e, f, g, h), m(i, a9)
#define XS_EACH10(m, a, b, c, d, e, f, g, h, i, j) \
	XS_EACH9(m, a, b, c, d, e, f, g, h, i), m(j, a10)

/*
 * A table may also give only the number of parameters. Both architectures give
 * every integer or pointer a register or a stack slot of its own, so a wrapper
 * can pass each on as a word. XS_WORDS(2, XS_PARAM) is "void *a1, void *a2",
 * and with XS_ARG "a1, a2".
 */
#define XS_WORDS(count, f) XS_WORDS##count(f)

#define XS_WORDS0(m) m##_NONE
#define XS_PARAM_NONE void
#define XS_ARG_NONE
#define XS_WORDS1(m) m(void *, a1)
#define XS_WORDS2(m) XS_WORDS1(m), m(void *, a2)
#define XS_WORDS3(m) XS_WORDS2(m), m(void *, a3)
#define XS_WORDS4(m) XS_WORDS3(m), m(void *, a4)
#define XS_WORDS5(m) XS_WORDS4(m), m(void *, a5)
#define XS_WORDS6(m) XS_WORDS5(m), m(void *, a6)
#define XS_WORDS7(m) XS_WORDS6(m), m(void *, a7)
#define XS_WORDS8(m) XS_WORDS7(m), m(void *, a8)
#define XS_WORDS9(m) XS_WORDS8(m), m(void *, a9)
#define XS_WORDS10(m) XS_WORDS9(m), m(void *, a10)
#define XS_WORDS11(m) XS_WORDS10(m), m(void *, a11)
#define XS_WORDS12(m) XS_WORDS11(m), m(void *, a12)
#define XS_WORDS13(m) XS_WORDS12(m), m(void *, a13)
#define XS_WORDS14(m) XS_WORDS13(m), m(void *, a14)
#define XS_WORDS15(m) XS_WORDS14(m), m(void *, a15)
#define XS_WORDS16(m) XS_WORDS15(m), m(void *, a16)
#define XS_WORDS17(m) XS_WORDS16(m), m(void *, a17)
#define XS_WORDS18(m) XS_WORDS17(m), m(void *, a18)
#define XS_WORDS19(m) XS_WORDS18(m), m(void *, a19)

#endif /* XS_ARGS_H */
