// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The loader, on libbpf. A policy is attached without a link, so it stays until
 * its map's one element is deleted, and needs neither a daemon nor bpffs.
 */
#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "loader.h"
#include "uapi/xsched_bpf.h"

#define OPS_TYPE "xsched_bpf_ops"
#define LOG_SIZE (16 << 20)
#define LINE_SIZE 512

static struct bpf_object *object;
static struct bpf_map *ops_map;
static char file[LINE_SIZE], last_warning[LINE_SIZE], *verifier_log;
static bool is_verbose;

/* libbpf ends with a summary, so the warning before that says the most. */
static __printf(2, 0) int note(enum libbpf_print_level level,
			       const char *format, va_list args)
{
	char text[LINE_SIZE];

	if (level == LIBBPF_DEBUG)
		return 0;
	if (is_verbose)
		return vfprintf(stderr, format, args);

	vsnprintf(text, sizeof(text), format, args);
	text[strcspn(text, "\n")] = '\0';
	if (level == LIBBPF_WARN && !strstr(text, "failed to load object"))
		xs_plain(text, last_warning, sizeof(last_warning));
	return 0;
}

static void check_permission(void)
{
	if (errno == EPERM)
		cli_err("BPF policies need root, outside any container");
}

/* In bytes, or -1 if @btf has no such structure or member. */
static long member_offset(const struct btf *btf, const char *type_name,
			  const char *name)
{
	int id = btf ? btf__find_by_name_kind(btf, type_name, BTF_KIND_STRUCT) :
		       -1;
	const struct btf_type *type = id > 0 ? btf__type_by_id(btf, id) : NULL;

	for (int i = 0; type && i < btf_vlen(type); i++) {
		__u32 member = btf_members(type)[i].name_off;

		if (!strcmp(btf__name_by_offset(btf, member), name))
			return btf_member_bit_offset(type, i) / 8;
	}
	return -1;
}

static const char *find_policy(void)
{
	long offset = member_offset(bpf_object__btf(object), OPS_TYPE, "name");
	const char *ops = NULL;
	struct bpf_map *map = NULL;
	size_t size = 0;

	while ((map = bpf_object__next_map(object, map))) {
		if (bpf_map__type(map) != BPF_MAP_TYPE_STRUCT_OPS)
			continue;
		if (ops_map)
			cli_err("%s has more than one struct_ops; give each policy a file",
				file);
		ops_map = map;
		ops = bpf_map__initial_value(map, &size);
	}
	if (!ops || offset < 0 || (size_t)offset + XSCHED_BPF_NAME_SIZE > size)
		cli_err("%s has no policy: it needs a struct " OPS_TYPE
			" in section .struct_ops",
			file);
	bpf_map__set_map_flags(ops_map,
			       bpf_map__map_flags(ops_map) & ~BPF_F_LINK);
	return ops + offset;
}

const char *loader_open(const char *path, bool verbose)
{
	struct stat st;

	is_verbose = verbose;
	xs_plain(path, file, sizeof(file));
	if (stat(path, &st) || access(path, R_OK))
		cli_err("cannot read %s: %m", file);

	libbpf_set_print(note);
	object = S_ISREG(st.st_mode) ? bpf_object__open_file(path, NULL) : NULL;
	if (!object)
		cli_err("%s is not a BPF object; compile it with 'clang -target bpf -O2 -g -c'%s%s",
			file, *last_warning ? "; " : "", last_warning);
	return find_policy();
}

/* The log gives a line of source as "; TEXT @ FILE:LINE". */
static void print_source(char *line)
{
	char *place = strrchr(line, '@'), text[LINE_SIZE];

	fputs("  ", stderr);
	if (place) {
		place[-1] = '\0';
		fprintf(stderr, "%s:",
			xs_plain(place + 1 + (place[1] == ' '), text,
				 sizeof(text)));
	}
	fprintf(stderr, "%s\n", xs_plain(line + 1, text, sizeof(text)));
}

/* The complaint is what follows the last instruction, less the statistics. */
static void summarize_log(void)
{
	char *end = strchr(verifier_log, '\0'), *complaint = verifier_log;
	char *source = NULL, *rest = verifier_log, *line, text[LINE_SIZE];

	while ((line = strsep(&rest, "\n"))) {
		if (!strncmp(line, "; ", 2) && line[2] != ' ' && line[2] != '@')
			source = line;
		else if (isdigit((unsigned char)*line))
			complaint = rest ?: end;
	}
	for (line = complaint; line < end; line += strlen(line) + 1) {
		if (*line && *line != ';' &&
		    strncmp(line, "processed ", strlen("processed ")) != 0)
			fprintf(stderr, "  %s\n",
				xs_plain(line, text, sizeof(text)));
	}
	if (source)
		print_source(source);
	fputs("--verbose shows the whole log.\n", stderr);
}

void loader_verify(void)
{
	struct bpf_program *program = NULL;

	verifier_log = must(calloc(1, LOG_SIZE));
	while ((program = bpf_object__next_program(object, program)))
		bpf_program__set_log_buf(program, verifier_log, LOG_SIZE);
	if (!bpf_object__load(object))
		return;

	if (!*verifier_log) {
		check_permission();
		cli_err("cannot load %s: %s", file,
			*last_warning ? last_warning : strerror(errno));
	}
	fprintf(stderr, "xsched: the verifier refuses %s:\n", file);
	if (is_verbose)
		fputs(verifier_log, stderr);
	else
		summarize_log();
	exit(EXIT_FAILURE);
}

/*
 * The module checks the name last, so after EEXIST the policy is known to be
 * valid. The caller can then unload the old one, and call this again.
 */
bool loader_attach(void)
{
	struct bpf_link *link = bpf_map__attach_struct_ops(ops_map);

	if (link) {
		bpf_link__disconnect(link);
		bpf_link__destroy(link);
		return true;
	}

	switch (errno) {
	case EEXIST:
		return false;
	case EINVAL:
		cli_err("the module refuses %s: it needs .rank, a .name of 1 to %d of a-z 0-9 _, and no .flags but XSCHED_BPF_BY_PRIORITY with a .width of 0",
			file, XSCHED_BPF_NAME_SIZE - 1);
	case ERANGE:
		cli_err("the module refuses %s: .timeout_ms must be 0 or %d to %d, and .width at most %d",
			file, XSCHED_BPF_TIMEOUT_MIN_MS,
			XSCHED_BPF_TIMEOUT_MAX_MS, XSCHED_COUNT_MAX);
	case ENOSPC:
		cli_err("%d policies are loaded already; unload one",
			XSCHED_BPF_POLICIES_MAX);
	default:
		cli_err("cannot attach %s: %m", file);
	}
}

/* Where the running module has a policy's name, in the value of its map. */
static long name_offset(void)
{
	struct btf *base = btf__load_vmlinux_btf();
	struct btf *btf = base ? btf__load_module_btf("xsched", base) : NULL;
	long ops = member_offset(btf, LOADER_VALUE_TYPE, "data");
	long name = member_offset(btf, OPS_TYPE, "name");

	if (ops < 0 || name < 0)
		cli_err("cannot read the module's BTF");
	btf__free(btf);
	btf__free(base);
	return ops + name;
}

static bool is_module_btf(__u32 id)
{
	char name[sizeof("xsched")];
	struct bpf_btf_info info = { .name = (unsigned long)name,
				     .name_len = sizeof(name) };
	int fd = bpf_btf_get_fd_by_id(id);
	__u32 size = sizeof(info);
	bool ours;

	if (fd < 0)
		return false;
	ours = !bpf_btf_get_info_by_fd(fd, &info, &size) &&
	       !strcmp(name, "xsched");
	close(fd);
	return ours;
}

static bool map_has_policy(int fd, const char *name, long offset)
{
	struct bpf_map_info info = {};
	__u32 size = sizeof(info), key = 0;
	char *value;
	bool has;

	if (bpf_map_get_info_by_fd(fd, &info, &size) ||
	    info.type != BPF_MAP_TYPE_STRUCT_OPS ||
	    !is_module_btf(info.btf_vmlinux_id))
		return false;

	value = must(calloc(1, info.value_size));
	has = !bpf_map_lookup_elem(fd, &key, value) &&
	      !strncmp(value + offset, name, XSCHED_BPF_NAME_SIZE);
	free(value);
	return has;
}

/* A map that has been detached keeps its name while anyone has it open. */
bool loader_detach(const char *name)
{
	bool detached = false, linked = false;
	long offset = name_offset();
	__u32 id = 0, key = 0;

	while (!detached && !bpf_map_get_next_id(id, &id)) {
		int fd = bpf_map_get_fd_by_id(id);

		if (fd < 0)
			continue;
		if (map_has_policy(fd, name, offset)) {
			detached = !bpf_map_delete_elem(fd, &key);
			linked |= !detached && errno == EOPNOTSUPP;
		}
		close(fd);
	}
	if (detached)
		return true;

	check_permission();
	if (linked)
		cli_err("another loader holds %s%s by a BPF link; end that program, or remove its pin",
			XSCHED_BPF_PREFIX, xs_echo(name));
	return false;
}
