/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Included ahead of every source of the libraries, which are loaded into other
 * people's containers. glibc 2.32 and 2.34 gave these functions new symbol
 * versions; naming the old ones lets a library built here load on glibc 2.28.
 */
#ifndef XS_GLIBC_H
#define XS_GLIBC_H

/*
 * Takes a symbol's version on x86-64. On arm64 they all have its first, 2.17.
 */
#if defined(__x86_64__)
#define XS_GLIBC(...) "GLIBC_" __VA_ARGS__
#elif defined(__aarch64__)
#define XS_GLIBC(...) "GLIBC_2.17"
#else
#error "the libraries support x86-64 and arm64"
#endif

/* A sanitizer must intercept the versions that it was built for. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) && \
	!defined(__ASSEMBLER__)
#define XS_PIN(name, version) \
	__asm__(".symver " #name "," #name "@" XS_GLIBC(version))

XS_PIN(dladdr, "2.2.5");
XS_PIN(dlclose, "2.2.5");
XS_PIN(dlerror, "2.2.5");
XS_PIN(dlopen, "2.2.5");
XS_PIN(dlsym, "2.2.5");
XS_PIN(pthread_create, "2.2.5");
XS_PIN(pthread_detach, "2.2.5");
XS_PIN(pthread_getspecific, "2.2.5");
XS_PIN(pthread_key_create, "2.2.5");
XS_PIN(pthread_once, "2.2.5");
XS_PIN(pthread_setname_np, "2.12");
XS_PIN(pthread_setspecific, "2.2.5");
XS_PIN(pthread_sigmask, "2.2.5");
#endif

#endif /* XS_GLIBC_H */
