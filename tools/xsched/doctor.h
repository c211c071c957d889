/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_DOCTOR_H
#define XS_TOOL_DOCTOR_H

#include <sys/types.h>

#include "snapshot.h"

/**
 * enum verdict - how much a finding matters
 * @VERDICT_OK: all is well
 * @VERDICT_NOTE: a limit that may be intended
 * @VERDICT_PROBLEM: something is not scheduled; the command fails
 */
enum verdict {
	VERDICT_OK,
	VERDICT_NOTE,
	VERDICT_PROBLEM,
};

/**
 * struct runtime - a runtime that has a shim, or may get one
 * @name: as in libshimNAME.so
 * @soname: its library
 * @variable: says where that library is, if the loader would not find it
 */
struct runtime {
	const char *name;
	const char *soname;
	const char *variable;
};

/* doctor_runtimes.c. The table ends with a row whose name is NULL. */
extern const struct runtime runtimes[];
bool runtime_is_installed(const struct runtime *runtime);
void check_runtimes(bool one_is_needed);

/*
 * doctor_process.c. The first returns "scheduled", or a word for the reason why
 * not. @snapshot is NULL without a scheduler, and @top without --json.
 */
const char *check_process(pid_t pid, const struct snapshot *snapshot);
void check_processes(const struct snapshot *snapshot, struct json_object *top);

/* doctor_server.c */
bool check_server(void);

/* doctor_delays.c */
void check_delays(const struct snapshot *snapshot, const struct device *d);

/* doctor.c. advise() adds to the last finding. Both escape their text. */
void finding(enum verdict verdict, const char *check, const char *format, ...)
	__printf(3, 4);
void advise(const char *format, ...) __printf(1, 2);

#endif /* XS_TOOL_DOCTOR_H */
