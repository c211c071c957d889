// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The environment. A word's first byte chooses the variable for the rest.
 */
#include <stdio.h>
#include <unistd.h>

#include "input.h"
#include "kmod/core/hints.h"
#include "lib/config/settings.h"

#define PATH_VARIABLE "XSCHED_OPENCL_LIB"

static int complaints;

static void complain(const char *message)
{
	assert(is_text(message) && strstr(message, "XSCHED_"));
	complaints++;
}

static const char *variable(unsigned char choice)
{
	static const char *const others[] = {
		"XSCHED_AUTO_XQUEUE", "XSCHED_SCHEDULER", "XSCHED_POLICY",
		"XSCHED_METHOD",      "XSCHED_CUT",	  PATH_VARIABLE,
	};

	for (int i = 0; xs_hint_settings[i].option; i++) {
		if (i == choice % 32)
			return xs_hint_settings[i].variable;
	}
	return others[choice % (sizeof(others) / sizeof(*others))];
}

int LLVMFuzzerTestOneInput(const __u8 *data, size_t size)
{
	struct words words = split(data, size), entries = {};
	char **own = environ, path[16];
	struct xs_settings settings;
	int bad;

	for (int i = 0; i < words.count; i++) {
		const char *word = words.word[i];

		if (*word && asprintf(&entries.word[entries.count++], "%s=%s",
				      variable(*word), word + 1) < 0)
			abort();
	}

	environ = entries.word;
	complaints = 0;
	bad = xs_settings_from_env(&settings, complain);
	assert(bad == complaints);
	assert(!xs_hints_check(&settings.hints));
	if (xs_settings_path(PATH_VARIABLE, path, sizeof(path)))
		assert(*path && strstr(getenv(PATH_VARIABLE) ?: "", path));
	environ = own;

	free_words(&entries);
	free_words(&words);
	return 0;
}
