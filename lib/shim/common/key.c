// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The spelling of device keys.
 */
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "key.h"
#include "lib/base/file.h"

#define PCI_CLASS_DISPLAY 3

void xs_key_pci(char *key, struct xs_pci pci)
{
	snprintf(key, XSCHED_KEY_SIZE, XS_KEY_PCI, pci.domain, pci.bus,
		 pci.device, pci.function);
}

/* Drivers write domain:bus:device.function in either case, and any width. */
bool xs_key_pci_text(char *key, char *text)
{
	u32 part[4];

	for (int i = 0; i < 4; i++) {
		part[i] = strtoul(text, &text, 16);
		if (*text++ != "::."[i])
			return false;
	}
	xs_key_pci(key, (struct xs_pci){ part[0], part[1], part[2], part[3] });
	return true;
}

/* Returns 0 if there is no such file. */
static u32 pci_attribute(const char *bus, const char *device, const char *name)
{
	char path[PATH_MAX], text[16] = "";
	int fd;

	snprintf(path, sizeof(path), "%s/%s/%s", bus, device, name);
	fd = xs_open(path, O_RDONLY, 0);
	if (fd < 0)
		return 0;
	if (read(fd, text, sizeof(text) - 1) < 0)
		text[0] = '\0';
	close(fd);
	return strtoul(text, NULL, 16);
}

/*
 * Returns how many GPUs of @vendor are on @bus, and gives @key one of theirs.
 */
static unsigned int find_on_bus(char *key, const char *bus, u32 vendor)
{
	DIR *devices = vendor ? opendir(bus) : NULL;
	unsigned int count = 0;
	struct dirent *entry;

	if (!devices)
		return 0;
	while ((entry = readdir(devices))) {
		char *name = entry->d_name;

		count += pci_attribute(bus, name, "vendor") == vendor &&
			 pci_attribute(bus, name, "class") >> 16 ==
				 PCI_CLASS_DISPLAY &&
			 xs_key_pci_text(key, name);
	}
	closedir(devices);
	return count;
}

/**
 * xs_key_gpu() - name a GPU whose driver tells no address
 * @key: gets the key
 * @bus: XS_PCI_BUS
 * @vendor: the vendor that the driver reports
 * @integrated: whether it shares the host's memory
 *
 * Another runtime's driver may know the address, so that is looked for first.
 * A system on a chip has one GPU, on no bus. Its drivers agree on neither name
 * nor vendor: for OpenCL, Mali and Adreno may give their model as the vendor.
 *
 * Return: false if the GPU cannot be told from others.
 */
bool xs_key_gpu(char *key, const char *bus, u32 vendor, bool integrated)
{
	unsigned int count = find_on_bus(key, bus, vendor);

	if (count || !integrated)
		return count == 1;
	snprintf(key, XSCHED_KEY_SIZE, "gpu");
	return true;
}

/*
 * For any other device with no address: @index counts the devices with one
 * @name.
 */
void xs_key_named(char *key, const char *runtime, u32 vendor, const char *name,
		  unsigned int index)
{
	snprintf(key, XSCHED_KEY_SIZE, "%s:%04x:%08x:%u", runtime, vendor,
		 (u32)(xs_hash_string(name) >> 32), index);
}
