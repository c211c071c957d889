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

#endif /* XS_ARGS_H */
