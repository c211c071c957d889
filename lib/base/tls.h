/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TLS_H
#define XS_TLS_H

/*
 * How glibc runs C++'s thread_local destructors: as the thread ends or calls
 * exit(), newest first, and before those of pthread keys and atexit(). @dso is
 * any address in the caller's library. No header of glibc declares it.
 */
int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *dso);

#endif /* XS_TLS_H */
