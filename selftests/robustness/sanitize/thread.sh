#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT

. selftests/robustness/sanitize/lib.sh

# It cannot follow fences, and would say so at each.
sanitize thread "-fsanitize=thread -Wno-tsan"
