// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Forks while another thread keeps libxsched looking at the loaded objects.
 * Each child loads a library, for which it needs the same lock of the loader.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>

#include "tools/testbed/adapters/must.h"

#define NR_FORKS 30

static void *look(void *prune)
{
	for (;;)
		((void (*)(void))prune)();
	return NULL;
}

int main(void)
{
	void *prune = dlsym(RTLD_DEFAULT, "xs_front_prune");
	pthread_t thread;
	int status;

	MUST(!prune);
	MUST(pthread_create(&thread, NULL, look, prune));
	for (int i = 0; i < NR_FORKS; i++) {
		pid_t child = fork();

		if (!child)
			_exit(!dlopen("libm.so.6", RTLD_NOW));
		MUST(child < 0 || waitpid(child, &status, 0) < 0 || status);
	}
	return 0;
}
