/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The example policies in BPF, to be offered to the module and taken back.
 */
#ifndef SELFTESTS_FUZZ_POLICIES_H
#define SELFTESTS_FUZZ_POLICIES_H

#define NR_POLICIES 3

/* Both fail with a negative errno. Only a policy that is prepared attaches. */
int policy_prepare(unsigned int index);
int policy_attach(unsigned int index);
void policy_detach(unsigned int index);

#endif /* SELFTESTS_FUZZ_POLICIES_H */
