/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The kernel's harness, with time enough for an emulated debug kernel.
 */
#ifndef SELFTESTS_KSELFTEST_HARNESS_H
#define SELFTESTS_KSELFTEST_HARNESS_H

#include_next <kselftest_harness.h>

#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 240

#endif /* SELFTESTS_KSELFTEST_HARNESS_H */
