// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched doctor: which shims and runtimes are installed, and whether they load.
 */
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "doctor.h"
#include "shims.h"

#define PROBE_SECONDS 30
#define MAJOR_MAX 12

const struct runtime runtimes[] = {
	{ "opencl", "libOpenCL.so.1", "XSCHED_OPENCL_LIB" },
	{ "ascend", "libascendcl.so", "XSCHED_ASCEND_LIB" },
	{ "cuda", "libcuda.so.1", "XSCHED_CUDA_LIB" },
	{ "hip", "libamdhip64.so", "XSCHED_HIP_LIB" },
	{ "levelzero", "libze_loader.so.1", "XSCHED_LEVELZERO_LIB" },
	{ "vulkan", "libvulkan.so.1", "" },
	{ "corex", "libcuda.so.1", "XSCHED_COREX_LIB" },
	{ "cudla", "libcudla.so.1", "XSCHED_CUDLA_LIB" },
	{ "vpi", "libnvvpi.so", "XSCHED_VPI_LIB" },
	{ "vta", "libvta.so", "XSCHED_VTA_LIB" },
	{}
};

/*
 * The child's result, in shared memory, since a library may exit with any
 * status.
 */
struct probe {
	bool is_loaded;
	char answer[PATH_MAX];
};

static _Noreturn void run_probe(const char *library, struct probe *probe)
{
	struct link_map *map;
	void *handle;

	snprintf(probe->answer, PATH_MAX, "%s crashed, exited or hung",
		 library);
	dup2(STDERR_FILENO, STDOUT_FILENO);
	alarm(PROBE_SECONDS);
	handle = dlopen(library, RTLD_LAZY);
	probe->is_loaded = handle && !dlinfo(handle, RTLD_DI_LINKMAP, &map);
	snprintf(probe->answer, PATH_MAX, "%s",
		 probe->is_loaded ? map->l_name : dlerror());
	_exit(EXIT_SUCCESS);
}

/*
 * Loads @library in a child, since its constructors may crash, exit or hang.
 * @answer gets its path, or else why it did not load.
 */
static bool loads(const char *library, char answer[PATH_MAX])
{
	struct probe *probe = mmap(NULL, sizeof(*probe), PROT_READ | PROT_WRITE,
				   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	bool is_loaded;
	pid_t child;

	/* An exit() in the child would write what is buffered a second time. */
	fflush(stdout);
	/* If our parent left SIGCHLD ignored, waitpid() would fail. */
	signal(SIGCHLD, SIG_DFL);
	child = probe == MAP_FAILED ? -1 : fork();
	if (!child)
		run_probe(library, probe);
	if (child < 0 || waitpid(child, NULL, 0) < 0)
		cli_err("cannot start a process: %m");

	is_loaded = probe->is_loaded;
	memcpy(answer, probe->answer, PATH_MAX);
	munmap(probe, sizeof(*probe));
	return is_loaded;
}

/* The unversioned name may be installed only with the runtime's headers. */
static bool any_version_loads(const char *soname, char answer[PATH_MAX])
{
	bool versioned = strstr(soname, ".so."), found = loads(soname, answer);
	char name[NAME_MAX];

	for (int major = MAJOR_MAX; major && !versioned && !found; major--) {
		snprintf(name, sizeof(name), "%s.%d", soname, major);
		found = loads(name, answer);
	}
	return found;
}

bool runtime_is_installed(const struct runtime *runtime)
{
	char answer[PATH_MAX];

	return any_version_loads(runtime->soname, answer);
}

/* Returns whether programs that use @runtime can be scheduled. */
static bool check_runtime(const struct runtime *runtime, const char *dir)
{
	char shim[PATH_MAX], named[PATH_MAX], answer[PATH_MAX];
	const char *name = runtime->name;
	bool has_shim, is_named;

	snprintf(shim, sizeof(shim), "%s/libshim%s.so", dir, name);
	has_shim = !access(shim, F_OK);
	if (has_shim && !loads(shim, answer)) {
		finding(VERDICT_PROBLEM, name, "the shim does not load: %s",
			answer);
		advise("run 'make install' again, and keep libxsched.so.1 beside the shims");
		return false;
	}

	is_named = xs_settings_path(runtime->variable, named, sizeof(named));
	if (is_named ? loads(named, answer) :
		       any_version_loads(runtime->soname, answer)) {
		finding(has_shim ? VERDICT_OK : VERDICT_NOTE, name, "%s, %s",
			answer, has_shim ? "with its shim" : "with no shim");
		if (!has_shim)
			advise("to schedule its programs, install an xsched that has libshim%s.so",
			       name);
		return has_shim;
	}

	if (is_named) {
		finding(VERDICT_PROBLEM, name, "%s does not load: %s",
			runtime->variable, answer);
		advise("set %s to the path of %s, or unset it",
		       runtime->variable, runtime->soname);
	} else if (has_shim) {
		finding(VERDICT_NOTE, name, "a shim, but no %s",
			runtime->soname);
	}
	return false;
}

/* A process under examination may bring its own runtime and shim. */
void check_runtimes(bool one_is_needed)
{
	enum verdict lack = one_is_needed ? VERDICT_PROBLEM : VERDICT_NOTE;
	char *dir = shims_directory();
	bool usable = false;

	if (!dir) {
		finding(lack, "shims", "none came with this command");
		advise("keep the installed tree together, or run 'make install' again");
		return;
	}
	finding(VERDICT_OK, "shims", "looked for in %s", dir);
	for (const struct runtime *r = runtimes; r->name; r++)
		usable |= check_runtime(r, dir);
	free(dir);
	if (usable)
		return;
	finding(lack, "runtimes", "none was found that has a working shim");
	advise("install the accelerator's runtime; if it is outside the loader's path, set LD_LIBRARY_PATH or a variable such as %s",
	       runtimes->variable);
}
