// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Finds the traits of one text or build option from its words; see source.h.
 */
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>

#include "source.h"

/* Pasting can make any word, so only a twin's macros can tell. */
#define PASTES (XS_CL_NEEDS_TWIN | XS_CL_GROUPS | XS_CL_FLOATS)
#define WORD_MAX 64
#define DIGITS "0123456789"

struct rule {
	const char *pattern;
	u32 traits;
};

static const struct rule words[] = {
	{ "get_group_id", XS_CL_GROUP_ID | XS_CL_GROUPS },
	{ "get_num_groups", XS_CL_SIZES | XS_CL_GROUPS },
	{ "get_global_size", XS_CL_SIZES },
	{ "get_global_offset", XS_CL_SIZES },
	{ "get_global_linear_id", XS_CL_SIZES },

	{ "get_local_*", XS_CL_GROUPS },
	{ "get_enqueued_*", XS_CL_GROUPS },
	{ "local", XS_CL_GROUPS },
	{ "__local", XS_CL_GROUPS },
	{ "barrier", XS_CL_GROUPS },
	{ "*_group*", XS_CL_GROUPS },
	{ "amd_*", XS_CL_GROUPS },
	{ "arm_*", XS_CL_GROUPS },
	{ "intel_*", XS_CL_GROUPS },
	{ "qcom_*", XS_CL_GROUPS },

	{ "*float*", XS_CL_FLOATS },
	{ "*double*", XS_CL_FLOATS },
	{ "*half*", XS_CL_FLOATS },
	{ "read_image[fh]", XS_CL_FLOATS },
	{ "M_*", XS_CL_FLOATS },
	{ "FLT_*", XS_CL_FLOATS },
	{ "DBL_*", XS_CL_FLOATS },
	{ "HALF_*", XS_CL_FLOATS },

	{ "asm", XS_CL_ASSEMBLY | XS_CL_GROUPS },
	{ "__asm*", XS_CL_ASSEMBLY | XS_CL_GROUPS },

	{ "__DATE__", XS_CL_NO_TWIN },
	{ "__TIME*__", XS_CL_NO_TWIN },
	{ "__has_include*", XS_CL_NO_TWIN },

	{ "enqueue_kernel", XS_CL_NO_CUT },
	{ "enqueue_marker", XS_CL_NO_CUT },
	{ "read_pipe", XS_CL_NO_CUT },
	{ "write_pipe", XS_CL_NO_CUT },

	/* What compilers make the built-ins from, which no macro reaches. */
	{ "__builtin_amdgcn_*", XS_CL_NO_CUT },
	{ "__builtin_r600_*", XS_CL_NO_CUT },
	{ "__builtin_IB_*", XS_CL_NO_CUT },
	{ "_*spirv_*", XS_CL_NO_CUT },
	{ "__nvvm_*", XS_CL_NO_CUT },
	{ "__ockl_*", XS_CL_NO_CUT },
	{ "_*group_id*", XS_CL_NO_CUT },
	{ "_*num_groups*", XS_CL_NO_CUT },
	{ "_*global_[los]*", XS_CL_NO_CUT },
	{}
};

/* A twin's own macros would change what these do to a built-in's name. */
static const struct rule macro_directives[] = { { "define", XS_CL_NO_TWIN },
						{ "defined", XS_CL_NO_TWIN },
						{ "undef", XS_CL_NO_TWIN },
						{ "ifdef", XS_CL_NO_TWIN },
						{ "ifndef", XS_CL_NO_TWIN },
						{ "elif*def", XS_CL_NO_TWIN },
						{} };

/*
 * The first match counts. An unknown option might rule offsets out. Those that
 * relax arithmetic are left out on purpose: PoCL compiles even an unchanged
 * kernel anew for its pieces, and then rounds differently.
 */
static const struct rule options[] = {
	{ "-[DI]*", 0 },
	{ "-O*", XS_CL_LATE_OPTION },
	{ "-[gw]", 0 },
	{ "-W[!p]*", 0 },
	{ "-cl-std=CL1.?", 0 },
	{ "-cl-std=CL2.?", XS_CL_VERSION_2 },
	{ "-cl-std=CL3.?", 0 },
	{ "-cl-fp32-correctly-rounded-divide-sqrt", XS_CL_LATE_OPTION },
	{ "-cl-kernel-arg-info", 0 },
	{ "-cl-mad-enable", XS_CL_LATE_OPTION },
	{ "-cl-no-subgroup-ifp", XS_CL_LATE_OPTION },
	{ "-cl-nv-*", XS_CL_LATE_OPTION },
	{ "-cl-opt-disable", XS_CL_LATE_OPTION },
	{ "-cl-single-precision-constant", XS_CL_LATE_OPTION },
	{ "-cl-strict-aliasing", XS_CL_LATE_OPTION },
	{ "-cl-uniform-work-group-size", XS_CL_LATE_OPTION },
	{ "*", XS_CL_NO_CUT },
};

static bool matches(const struct rule *rule, const char *word)
{
	/* Comparing one letter first spares most words the call. */
	return (rule->pattern[0] == word[0] || rule->pattern[0] == '*') &&
	       !fnmatch(rule->pattern, word, 0);
}

static u32 traits_of(const struct rule *rule, const char *word)
{
	u32 traits = 0;

	for (; rule->pattern; rule++)
		traits |= matches(rule, word) ? rule->traits : 0;
	return traits;
}

static bool is_newline(char c)
{
	return c == '\n' || c == '\r';
}

static bool in_word(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
	       (c >= '0' && c <= '9') || c == '_';
}

/* Joins the lines that end in a backslash, as the compiler does first. */
static void splice(char *to)
{
	for (const char *from = to; (*to = *from++); to++) {
		const char *end = from;

		if (*to != '\\')
			continue;
		end += strspn(from, " \t\f\v");
		if (is_newline(*end)) {
			from = end + 1 + (is_newline(end[1]) && end[1] != *end);
			to--;
		}
	}
}

/* Returns the end of the string or character. One left open ends its line. */
static const char *skip_literal(const char *at)
{
	char quote = *at++;

	while (*at && *at != quote && !is_newline(*at))
		at += *at == '\\' && at[1] ? 2 : 1;
	return at + (*at == quote);
}

static const char *skip_comment(const char *at)
{
	const char *end;

	if (at[1] == '/')
		return at + strcspn(at, "\r\n");
	end = strstr(at + 2, "*/");
	return end ? end + 2 : at + strlen(at);
}

/* Moves @at past the name. One that a macro gives cannot be followed. */
static u32 scan_include(const char **at, xs_cl_include_fn *include, void *data)
{
	const char *open = *at + strspn(*at, " \t");
	char name[PATH_MAX];
	size_t length;

	if (!include || (*open != '"' && *open != '<'))
		return XS_CL_NO_CUT;
	length = strcspn(open + 1, *open == '"' ? "\"\r\n" : ">\r\n");
	if (length >= sizeof(name) || !open[1 + length])
		return XS_CL_NO_CUT;
	memcpy(name, open + 1, length);
	name[length] = '\0';
	*at = open + length + 2;
	return include(name, data);
}

/* Copies as much of the word as any rule looks at, and returns its end. */
static const char *read_word(const char *at, char *word)
{
	size_t length = 0;

	for (; in_word(*at); at++)
		if (length < WORD_MAX - 1)
			word[length++] = *at;
	word[length] = '\0';
	return at;
}

/* Whether the word at @at is part of a number with a point or an exponent. */
static bool is_float(const char *text, const char *at)
{
	bool hex = at[0] == '0' && (at[1] == 'x' || at[1] == 'X');
	const char *end = hex ? at + 2 + strspn(at + 2, DIGITS "abcdefABCDEF") :
				at + strspn(at, DIGITS);

	return end > at && ((at > text && at[-1] == '.') ||
			    (*end && strchr(".eEpP", *end)));
}

static u32 scan_spliced(const char *at, xs_cl_include_fn *include, void *data)
{
	char words_seen[2][WORD_MAX] = {};
	const char *text = at;
	bool directive = false;
	u32 traits = 0;
	int nr = 0;

	while (*at) {
		if (in_word(*at)) {
			const char *before = words_seen[nr];
			char *word = words_seen[nr ^= 1];
			u32 own;

			traits |= is_float(text, at) ? XS_CL_FLOATS : 0;
			at = read_word(at, word);
			own = traits_of(words, word);
			if (own & XS_CL_NEEDS_TWIN)
				own |= traits_of(macro_directives, before);
			if (directive &&
			    (!strncmp(word, "include", 7) ||
			     !strcmp(word, "import") || !strcmp(word, "embed")))
				own |= scan_include(&at, include, data);
			traits |= own;
			directive = false;
		} else if (*at == '/' && (at[1] == '/' || at[1] == '*')) {
			at = skip_comment(at);
		} else if (*at == '"' || *at == '\'') {
			at = skip_literal(at);
		} else {
			traits |= *at == '#' && at[1] == '#' ? PASTES : 0;
			/* The digraph for '#'. */
			traits |= *at == '%' && at[1] == ':' ? XS_CL_NO_CUT : 0;
			directive |= *at++ == '#';
		}
	}
	return traits;
}

/* Trigraphs can stand for '#', for a backslash, and hide a quote. */
static bool has_trigraph(const char *at)
{
	for (; (at = strstr(at, "??")); at++)
		if (at[2] && strchr("=/'", at[2]))
			return true;
	return false;
}

/* Returns the traits of @text and, through @include, of what it includes. */
u32 xs_cl_scan(const char *text, xs_cl_include_fn *include, void *data)
{
	char *copy = has_trigraph(text) ? NULL : strdup(text);
	u32 traits;

	if (!copy)
		return XS_CL_NO_CUT;
	splice(copy);
	traits = scan_spliced(copy, include, data);
	free(copy);
	return traits;
}

/* Takes an option with its argument joined to it, as in "-DNAME=VALUE". */
u32 xs_cl_scan_option(const char *option)
{
	const struct rule *rule = options;
	char name[WORD_MAX];

	while (!matches(rule, option))
		rule++;
	if (strncmp(option, "-D", 2) != 0)
		return rule->traits;

	/* This macro would also apply inside the twin's own functions. */
	read_word(option + 2, name);
	return xs_cl_scan(option + 2, NULL, NULL) |
	       (!strncmp(name, "get_", 4) || !strcmp(name, "size_t") ?
			XS_CL_NO_CUT :
			0);
}
