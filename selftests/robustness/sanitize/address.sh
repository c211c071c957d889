#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT

. selftests/robustness/sanitize/lib.sh

sanitize address "-fsanitize=address,undefined -fno-sanitize-recover=all"
