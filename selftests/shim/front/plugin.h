/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What host.c calls in its plug-ins. */
#ifndef FRONT_PLUGIN_H
#define FRONT_PLUGIN_H

#pragma GCC visibility push(default)

/* api.c */
extern void *const imported[];
void name_stream(void);

/* job.c */
void job(void);

/* twin.c */
void probe(void);
void use(void);

#pragma GCC visibility pop

#endif /* FRONT_PLUGIN_H */
