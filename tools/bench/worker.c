// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Preloaded into a program that runs under SCHED_RR, to start the workers of
 * PoCL and lavapipe under SCHED_OTHER. Like a device, they then delay no host
 * thread.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

__attribute__((visibility("default"))) int
pthread_create(pthread_t *thread, const pthread_attr_t *attr,
	       void *(*start_routine)(void *), void *arg)
{
	typeof(pthread_create) *real = dlsym(RTLD_NEXT, "pthread_create");
	int err = real(thread, attr, start_routine, arg);
	Dl_info info;

	if (!err && dladdr(start_routine, &info) &&
	    (strstr(info.dli_fname, "libpocl") ||
	     strstr(info.dli_fname, "libvulkan_lvp")))
		pthread_setschedparam(*thread, SCHED_OTHER,
				      &(struct sched_param){});
	return err;
}
