// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Finds XSCHED_ variables that nothing reads, which are mostly misspelt.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/param.h>
#include <unistd.h>

#include "settings.h"

#define PREFIX "XSCHED_"
#define STEM "AUTO_XQUEUE_"
#define NAME_SIZE 64
/* A name that takes more edits than this to become ours is no typing error. */
#define MAX_EDITS 2

/* What users set, besides the hints. */
static const char *const settings[] = {
	"AUTO_XQUEUE", "SCHEDULER",  "POLICY",
	"METHOD",      "CUT",	     "GANG",
	"IGNORE",      "VTA_LOCK",   "VULKAN_DISABLE",
	"ASCEND_LIB",  "COREX_LIB",  "CUDA_LIB",
	"CUDLA_LIB",   "HIP_LIB",    "LEVELZERO_LIB",
	"OPENCL_LIB",  "VPI_LIB",    "VTA_LIB",
	"SERVER",      "SERVER_DIR", "STRICT",
	NULL,
};

/* Set by the Slurm hook, the build and the tests. */
static const char *const internal[] = {
	"SLURM_GANG", "SLURM_PRIORITY", "CACHE", "KO",
	"OWN_GUEST",  "PATIENCE",	NULL,
};

/* XSched and its scripts read these. We have no need of them. */
static const char *const inherited[] = {
	"ACL_CBLAS_LIB",
	"ACL_NNOP_BASE_LIB",
	"ACL_OP_API_LIB",
	"ACL_OP_COMPILER_LIB",
	"COREX_RT_LIB",
	"CUDART_LIB",
	"CUPTI_LIB",
	"HIP_COMGR_LIB",
	"CUDA_LV3_IMPL",
	"CUDA_SINGLE_STREAM_PER_PROCESS",
	"LEVELZERO_SLICE_CNT",
	"SCHEDULER_SUSPEND_SYNC_HWQ",
	"SCHEDULER_SUSPEND_WAIT_ALL",
	"SCHEDULER_SUSPEND_WAIT_IDLE",
	"PATH",
	"BIN_PATH",
	"LIB_PATH",
	"INCLUDE_PATH",
	NULL,
};

/* Whether @name is among the words of @list, which spaces or commas divide. */
static bool is_listed(const char *list, const char *name)
{
	for (size_t len; *list; list += len + !!list[len]) {
		len = strcspn(list, " ,\r");
		if (len == strlen(name) && !memcmp(list, name, len))
			return true;
	}
	return false;
}

static bool is_among(const char *const *names, const char *name)
{
	while (*names && strcmp(*names, name) != 0)
		names++;
	return *names;
}

static bool is_known(const char *variable)
{
	const char *name = variable + strlen(PREFIX);

	for (int i = 0; xs_hint_settings[i].option; i++) {
		if (!strcmp(variable, xs_hint_settings[i].variable))
			return true;
	}
	return is_among(settings, name) || is_among(internal, name) ||
	       is_among(inherited, name);
}

/* Makes an option's letters compare equal to a variable's. */
static int fold(char c)
{
	if (c == '-')
		return '_';
	return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
}

/* The Levenshtein distance to @word, which is shorter than NAME_SIZE. */
static size_t edits(const char *name, const char *word)
{
	size_t row[NAME_SIZE], len = strlen(word);

	for (size_t j = 0; j <= len; j++)
		row[j] = j;
	for (; *name; name++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= len; j++) {
			size_t replaced =
				diagonal + (fold(*name) != fold(word[j - 1]));

			diagonal = row[j];
			row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
		}
	}
	return row[len];
}

/* Whether @name is the hint's own word or its option, with or without STEM. */
static bool means_hint(const char *name, const struct xs_hint_setting *row)
{
	if (!strncmp(name, STEM, strlen(STEM)))
		name += strlen(STEM);
	return !edits(name, row->option) ||
	       !edits(name, row->variable + strlen(PREFIX STEM));
}

/* Both @name and the result, which may be NULL, are without PREFIX. */
static const char *guess_meant(const char *name)
{
	size_t fewest = MAX_EDITS + 1;
	const char *best = NULL;

	for (int i = 0; xs_hint_settings[i].option; i++) {
		const char *word =
			xs_hint_settings[i].variable + strlen(PREFIX);

		if (means_hint(name, &xs_hint_settings[i]))
			return word;
		if (edits(name, word) < fewest) {
			fewest = edits(name, word);
			best = word;
		}
	}
	for (const char *const *word = settings; *word; word++) {
		if (edits(name, *word) < fewest) {
			fewest = edits(name, *word);
			best = *word;
		}
	}
	return best;
}

static void report(const char *variable, xs_complain_fn *complain)
{
	const char *meant = guess_meant(variable + strlen(PREFIX));
	char message[XS_ECHO_SIZE + NAME_SIZE + 96];

	if (meant)
		snprintf(message, sizeof(message),
			 "unknown variable %s is ignored; did you mean %s%s?",
			 xs_echo(variable), PREFIX, meant);
	else
		snprintf(message, sizeof(message),
			 "unknown variable %s is ignored; unset it, or list it in %s",
			 xs_echo(variable), XS_IGNORE_VARIABLE);
	complain(message);
}

/**
 * xs_settings_unknown() - name each XSCHED_ variable that nothing reads
 * @complain: hears one message for each
 * @names: gets their names, each after a comma, as far as they fit; or NULL
 * @size: of @names
 *
 * Empty variables, and those that XSCHED_IGNORE lists, are passed over.
 */
void xs_settings_unknown(xs_complain_fn *complain, char *names, size_t size)
{
	const char *ignored = secure_getenv(XS_IGNORE_VARIABLE) ?: "";
	size_t used = 0;

	if (names)
		*names = '\0';
	if (getauxval(AT_SECURE))
		return;

	for (char **entry = environ; entry && *entry; entry++) {
		const char *value = strchr(*entry, '=');
		char name[NAME_SIZE];

		if (strncmp(*entry, PREFIX, strlen(PREFIX)) != 0 || !value ||
		    xs_is_word(value + 1, ""))
			continue;
		snprintf(name, sizeof(name), "%.*s", (int)(value - *entry),
			 *entry);
		if (is_known(name) || is_listed(ignored, name))
			continue;
		report(name, complain);
		if (names && used + strlen(name) + 1 < size)
			used += snprintf(names + used, size - used, ",%s",
					 name);
	}
}
