// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * From a device's name as other tools print it, to the key that shims give it.
 */
#include <ctype.h>
#include <glob.h>
#include <limits.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "key.h"
#include "lib/shim/common/key.h"

#define HEX "[0-9a-f]"
#define MAX_GROUPS 9
#define NVIDIA_FILES "/proc/driver/nvidia/gpus/*/information"
#define AMD_FILES "/sys/bus/pci/devices/*/unique_id"

#define VENDOR_HUAWEI "0x19e5"
/* Storage, networks, sound, bridges and serial buses. */
#define OTHER_CLASSES "^0x0[1246c]"

/* Keys whose devices only their runtimes can find. */
#define RUNTIME_KEYS "^(cpu|gpu|levelzero|vpi|(dla|opencl|vpi|vta|vulkan):.+)$"

/*
 * nvidia-smi's domain has eight digits, lspci has none, lshw has "pci@", and
 * udev has "pci-".
 */
#define ADDRESS                                                           \
	"^(pci[-:@/])?((" HEX "{1,8}):)?(" HEX "{1,2}):(" HEX "{1,2})\\." \
	"([0-7])(:mig-(" HEX "{8})[-0-9a-f]*)?$"

/* @groups has room for MAX_GROUPS, or is NULL. */
static bool matches(const char *text, const char *pattern, regmatch_t *groups)
{
	regex_t regex;
	bool found;

	if (regcomp(&regex, pattern, REG_EXTENDED))
		cli_err("out of memory");
	found = !regexec(&regex, text, groups ? MAX_GROUPS : 0, groups, 0);
	regfree(&regex);
	return found;
}

static unsigned int number_at(const char *text, regmatch_t group, int base)
{
	return group.rm_so < 0 ? 0 : strtoul(text + group.rm_so, NULL, base);
}

static bool from_address(const char *text, char *key)
{
	regmatch_t g[MAX_GROUPS];
	int len;

	if (!matches(text, ADDRESS, g))
		return false;
	len = snprintf(key, XSCHED_KEY_SIZE, XS_KEY_PCI,
		       number_at(text, g[3], 16), number_at(text, g[4], 16),
		       number_at(text, g[5], 16), number_at(text, g[6], 16));
	if (g[8].rm_so >= 0)
		snprintf(key + len, XSCHED_KEY_SIZE - len, XS_KEY_MIG "%.8s",
			 text + g[8].rm_so);
	return true;
}

static bool has_field(const char *path, const char *field, const char *value)
{
	FILE *file = fopen(path, "re");
	bool found = false;
	char line[256];

	while (file && !found && fgets(line, sizeof(line), file))
		found = !strncmp(line, field, strlen(field)) &&
			xs_is_word(line + strlen(field), value);
	if (file)
		fclose(file);
	return found;
}

/* Looks for a field in @files, each in a folder named after an address. */
static bool from_field(const char *root, const char *files, const char *field,
		       const char *value, char *key)
{
	char *pattern = format_text("%s%s", root, files);
	bool found = false;
	glob_t paths = {};

	glob(pattern, 0, NULL, &paths);
	for (size_t i = 0; !found && i < paths.gl_pathc; i++) {
		char *path = paths.gl_pathv[i];

		if (!has_field(path, field, value))
			continue;
		*strrchr(path, '/') = '\0';
		found = from_address(strrchr(path, '/') + 1, key);
	}
	globfree(&paths);
	free(pattern);
	return found;
}

static bool from_soc(char *key)
{
	return snprintf(key, XSCHED_KEY_SIZE, "gpu") > 0;
}

static bool from_class(const char *root, const char *class, const char *node,
		       unsigned long number, char *key)
{
	char *link = format_text("%s/sys/class/%s/%s%lu/device", root, class,
				 node, number);
	char path[PATH_MAX];
	bool found;

	found = realpath(link, path) &&
		(from_address(strrchr(path, '/') + 1, key) ||
		 (!strcmp(node, "renderD") && !strstr(path, "/devices/pci") &&
		  from_soc(key)));
	free(link);
	return found;
}

/* @text is in lower case. It is left to the caller if it has no known form. */
static bool translate(const char *root, const char *text, char *key)
{
	regmatch_t g[MAX_GROUPS];

	if (from_address(text, key))
		return true;
	if (matches(text, "^gpu-" HEX "{8}-", NULL))
		return from_field(root, NVIDIA_FILES, "GPU UUID:", text, key);
	if (matches(text, "^gpu-" HEX "{16}$", NULL))
		return from_field(root, AMD_FILES, "", text + strlen("gpu-"),
				  key);
	if (matches(text, "^/dev/(mali0|kgsl-3d0)$", NULL))
		return from_soc(key);
	if (matches(text, "^/dev/dri/by-path/(pci-.+)-(card|render)$", g)) {
		char *address = must(strndup(text + g[1].rm_so,
					     g[1].rm_eo - g[1].rm_so));
		bool found = from_address(address, key);

		free(address);
		return found;
	}
	if (matches(text, "^(/dev/)?nvidia([0-9]+)$", g))
		return from_field(root, NVIDIA_FILES,
				  "Device Minor:", text + g[2].rm_so, key);
	if (matches(text, "^(/dev/dri/)?card([0-9]+)$", g))
		return from_class(root, "drm", "card",
				  number_at(text, g[2], 10), key);
	if (matches(text, "^(/dev/dri/)?renderd([0-9]+)$", g))
		return from_class(root, "drm", "renderD",
				  number_at(text, g[2], 10), key);
	if (matches(text, "^(/dev/accel/)?accel([0-9]+)$", g))
		return from_class(root, "accel", "accel",
				  number_at(text, g[2], 10), key);
	if (matches(text, "^((/dev/)?davinci|ascend:)([0-9]{1,9})$", g)) {
		snprintf(key, XSCHED_KEY_SIZE, XS_KEY_ASCEND,
			 number_at(text, g[3], 10));
		return true;
	}
	if (!matches(text, RUNTIME_KEYS "|^(cuda:|xpu)[0-9]+$", NULL))
		return false;
	return snprintf(key, XSCHED_KEY_SIZE, "%s", text) < XSCHED_KEY_SIZE;
}

/*
 * Fills @key, which has XSCHED_KEY_SIZE bytes. A name of no known form keeps
 * its letter case, since a program may choose any key. Returns false if the
 * name cannot be a key.
 */
bool key_from_name(const char *root, const char *name, char *key)
{
	char *lower;
	size_t len;
	bool known;

	name = xs_trim(name, &len);
	lower = must(strndup(name, len));
	for (char *c = lower; *c; c++)
		*c = (char)tolower((unsigned char)*c);
	known = translate(root, lower, key);
	free(lower);
	if (known)
		return true;

	snprintf(key, XSCHED_KEY_SIZE, "%.*s", (int)len, name);
	return len < XSCHED_KEY_SIZE &&
	       matches(key, "^[-:._/0-9A-Za-z]+$", NULL);
}

static bool attribute_matches(const char *device, const char *name,
			      const char *pattern)
{
	char *path = format_text("%s/%s", device, name);
	FILE *file = fopen(path, "re");
	char line[32];
	bool found;

	found = file && fgets(line, sizeof(line), file) &&
		matches(line, pattern, NULL);
	if (file)
		fclose(file);
	free(path);
	return found;
}

/* False if the machine lacks the device, or if no shim would use the key. */
bool key_may_be_present(const char *root, const char *key)
{
	regmatch_t g[MAX_GROUPS];
	bool present;
	char *path;

	if (matches(key, "^pci:([^.]+\\.[0-7])(:mig-.+)?$", g))
		path = format_text("%s/sys/bus/pci/devices/%.*s", root,
				   (int)(g[1].rm_eo - g[1].rm_so),
				   key + g[1].rm_so);
	else if (matches(key, "^ascend:([0-9]+)$", g))
		path = format_text("%s/dev/davinci%s", root, key + g[1].rm_so);
	else
		return matches(key, RUNTIME_KEYS, NULL);
	/* npu-smi prints addresses, but an Ascend device goes by its number. */
	present = !access(path, F_OK) &&
		  !attribute_matches(path, "vendor", VENDOR_HUAWEI) &&
		  !attribute_matches(path, "class", OTHER_CLASSES);
	free(path);
	return present;
}
