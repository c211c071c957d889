// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * xsched bpf: load, list and unload policies that are written in BPF.
 */
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "json_out.h"
#include "loader.h"
#include "module.h"
#include "snapshot.h"
#include "sysfs.h"
#include "table.h"
#include "uapi/xsched_bpf.h"

#define KERNEL_BTF "/sys/kernel/btf/vmlinux"
#define MODULE_BTF "/sys/kernel/btf/xsched"
#define PREFIX_LEN strlen(XSCHED_BPF_PREFIX)

static const char *device_name;
static bool json, verbose;

/* The names in BTF are C strings, so this needs no libbpf. */
static bool module_has_struct_ops(void)
{
	FILE *file = fopen(MODULE_BTF, "re");
	char *name = NULL;
	bool has = false;
	size_t size;

	while (file && !has && getdelim(&name, &size, '\0', file) > 0)
		has = !strcmp(name, LOADER_VALUE_TYPE);
	if (file)
		fclose(file);
	free(name);
	return has;
}

static void require_support(void)
{
	struct utsname host;

	module_require();
	if (module_has_struct_ops())
		return;

	uname(&host);
	if (strverscmp(host.release, "6.12") < 0)
		cli_err("BPF policies need struct_ops for modules, in Linux 6.12 or later; this is %s",
			host.release);
	if (access(KERNEL_BTF, F_OK))
		cli_err("BPF policies need a kernel with CONFIG_BPF_SYSCALL, CONFIG_BPF_JIT and CONFIG_DEBUG_INFO_BTF; this one has no %s",
			KERNEL_BTF);
	if (access(MODULE_BTF, F_OK))
		cli_err("BPF policies need BTF in xsched.ko; build it with pahole installed and vmlinux in the kernel's build directory, for a kernel with CONFIG_DEBUG_INFO_BTF_MODULES");
	cli_err("this xsched.ko offers no BPF policies; build it for a kernel with CONFIG_BPF_JIT");
}

/* The full names of the loaded policies, for strsep(); or NULL for none. */
static char *loaded_names(void)
{
	static char *names;

	free(names);
	names = sysfs_read(NO_DEVICE, "policies");
	return names ? strstr(names, XSCHED_BPF_PREFIX) : NULL;
}

static bool is_default(const char *name)
{
	char *policy = sysfs_default_policy();
	bool is = policy && !strcmp(policy, name);

	free(policy);
	return is;
}

/* Like sysfs_devices(), but only the devices whose policy is @name. */
static int *users_of(const char *name)
{
	int *devices = sysfs_devices(), *end = devices;

	for (const int *d = devices; *d != NO_DEVICE; d++) {
		char *policy = sysfs_read(*d, "policy");

		if (policy && !strcmp(policy, name))
			*end++ = *d;
		free(policy);
	}
	*end = NO_DEVICE;
	return devices;
}

/* The new policy of this name takes over wherever the old one was. */
static void replace(const char *name)
{
	bool was_default = is_default(name);
	int *users = users_of(name);

	loader_detach(name + PREFIX_LEN);
	if (!loader_attach())
		cli_err("someone else has just loaded %s", name);
	if (was_default)
		sysfs_set_default_policy(name);
	sysfs_change(users, "policy", name);
	free(users);
}

/* A busy device ejects a policy that gives invalid answers at once: say so. */
static int report_ejections(const int *devices)
{
	int status = EXIT_SUCCESS;

	for (const int *d = devices; *d != NO_DEVICE; d++) {
		char *rest = sysfs_read(*d, "ejected");
		char *policy = strsep(&rest, " "), *fault = strsep(&rest, " ");

		if (fault) {
			fprintf(stderr,
				"xsched: %s is loaded, but xpu%d has ejected it for %s\n",
				policy, *d, fault);
			status = EXIT_FAILURE;
		}
		free(policy);
	}
	return status;
}

static int bpf_load(void)
{
	int *devices, status;
	char *name;

	if (!subject)
		usage_err("name the file to load");
	/* Report a lack of kernel support before any mistake in the file. */
	if (module_is_loaded())
		require_support();
	name = format_text(XSCHED_BPF_PREFIX "%.*s", XSCHED_BPF_NAME_SIZE,
			   loader_open(subject, verbose));
	module_require();
	loader_verify();

	devices = device_name ? sysfs_choose(device_name, true) : NULL;
	sysfs_warn_if_absent(device_name);
	if (!loader_attach())
		replace(name);
	/*
	 * The default first, so that a device that appears meanwhile is
	 * covered.
	 */
	if (!devices) {
		sysfs_set_default_policy(name);
		devices = sysfs_devices();
	}
	sysfs_change(devices, "policy", name);
	status = report_ejections(devices);
	free(devices);
	free(name);
	return status;
}

/* The policy stays loaded if another device has it, or it is the default. */
static void unload_from_device(void)
{
	int *device = sysfs_choose(device_name, false), *users;
	char *name = sysfs_read(*device, "policy");

	if (!name || strncmp(name, XSCHED_BPF_PREFIX, PREFIX_LEN) != 0) {
		free(name);
		name = sysfs_read(*device, "ejected");
	}
	if (!name || !*name)
		cli_err("xpu%d has no BPF policy", *device);
	name[strcspn(name, " ")] = '\0';

	sysfs_change(device, "policy", "builtin");
	users = users_of(name);
	if (*users == NO_DEVICE && !is_default(name))
		loader_detach(name + PREFIX_LEN);
	free(users);
	free(name);
	free(device);
}

static void unload_named(const char *name)
{
	if (!strncmp(name, XSCHED_BPF_PREFIX, PREFIX_LEN))
		name += PREFIX_LEN;
	if (!*name || !loader_detach(name))
		cli_err("no BPF policy '%s' is loaded; see 'xsched bpf list'",
			xs_echo(name));
}

static void unload_all(void)
{
	char *rest = loaded_names();

	if (!rest)
		cli_err("no BPF policy is loaded");
	while (rest)
		loader_detach(strsep(&rest, " ") + PREFIX_LEN);
}

static int bpf_unload(void)
{
	if (subject && device_name)
		usage_err("give a policy or --device, not both");
	require_support();
	if (device_name)
		unload_from_device();
	else if (subject)
		unload_named(subject);
	else
		unload_all();
	return EXIT_SUCCESS;
}

static bool concerns(const struct device *d, const char *name)
{
	return device_is(device_name, d->index, d->key) &&
	       (!strcmp(d->policy, name) || !strcmp(d->ejected, name));
}

static void add_row(struct table *table, const char *name, const char *device,
		    const char *state, const char *key)
{
	table_add(table, "%s", name);
	table_add(table, "%s", device);
	table_add(table, "%s", state);
	table_add(table, "%s", key);
}

static void add_rows(struct table *table, const char *name,
		     const struct snapshot *snapshot)
{
	bool is_used = is_default(name);

	if (is_used)
		add_row(table, name, "-", "default", "-");
	for (size_t i = 0; i < snapshot->nr_devices; i++) {
		const struct device *d = &snapshot->devices[i];
		char xpu[16], ejected[32];

		if (!concerns(d, name))
			continue;
		snprintf(xpu, sizeof(xpu), "xpu%u", d->index);
		snprintf(ejected, sizeof(ejected), "ejected for %s",
			 fault_name(d->fault));
		add_row(table, name, xpu, d->fault ? ejected : "running",
			d->key);
		is_used = true;
	}
	if (!is_used && !device_name)
		add_row(table, name, "-", "unused", "-");
}

static void list_table(const struct snapshot *snapshot)
{
	static const struct column columns[] = { { .title = "POLICY" },
						 { .title = "DEVICE" },
						 { .title = "STATE" },
						 { "KEY", .may_shrink = true },
						 {} };
	struct table *table = table_new(columns);

	for (char *rest = loaded_names(); rest;)
		add_rows(table, strsep(&rest, " "), snapshot);
	table_finish(table);
}

static void list_json(const struct snapshot *snapshot)
{
	struct json_object *top = must(json_object_new_object());
	struct json_object *policies = json_put_array(top, "policies");

	for (char *rest = loaded_names(); rest;) {
		struct json_object *policy = must(json_object_new_object());
		const char *name = strsep(&rest, " ");
		struct json_object *devices;

		json_put_text(policy, "name", name);
		json_put(policy, "default",
			 json_object_new_boolean(is_default(name)));
		devices = json_put_array(policy, "devices");
		for (size_t i = 0; i < snapshot->nr_devices; i++) {
			const struct device *d = &snapshot->devices[i];

			if (concerns(d, name))
				json_append(devices, describe_device(d));
		}
		json_append(policies, policy);
	}
	json_finish(top);
}

static int bpf_list(void)
{
	struct snapshot snapshot;

	if (subject)
		usage_err("unexpected argument '%s'", xs_echo(subject));
	require_support();
	if (device_name)
		free(sysfs_choose(device_name, false));
	snapshot_take(&snapshot);
	if (json)
		list_json(&snapshot);
	else
		list_table(&snapshot);
	snapshot_free(&snapshot);
	return EXIT_SUCCESS;
}

static int bpf_main(int argc, char **argv)
{
	int key;

	while ((key = next_option(argc, argv, NULL))) {
		if (key == 'j')
			json = true;
		else if (key == 'v')
			verbose = true;
		else if (device_name)
			usage_err("give only one --device");
		else
			device_name = option_device();
	}

	if (!verb)
		usage_err("expected one of load, list, unload");
	if (!strcmp(verb, "list"))
		return bpf_list();
	if (strcmp(verb, "load") != 0 && strcmp(verb, "unload") != 0)
		usage_err("unknown action '%s': expected one of load, list, unload",
			  xs_echo(verb));
	if (json)
		usage_err("--json is only for list");
	return strcmp(verb, "load") ? bpf_unload() : bpf_load();
}

static const struct command_option options[] = {
	{ "device", 'd', "KEY|N", "only this device; load creates a KEY" },
	{ "verbose", 'v', NULL, "show the verifier's whole log" },
	{ "json", 'j', NULL, "print the list as JSON" },
	{}
};

const struct command bpf_command = {
	.name = "bpf",
	.summary = "Load, list or unload policies that are written in BPF",
	.arguments = "load FILE | list | unload [NAME] [OPTION]...",
	.options = options,
	.takes_verb = true,
	.takes_subject = true,
	.examples =
		"  xsched bpf load srtf.bpf.o          # on every device, now and later\n"
		"  xsched bpf load latency.bpf.o --device 0\n"
		"  xsched bpf list\n"
		"  xsched bpf unload srtf              # or, with no name, all\n",
	.main = bpf_main,
};
