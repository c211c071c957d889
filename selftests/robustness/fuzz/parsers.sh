#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Usage: selftests/robustness/fuzz/parsers.sh [SEED [RUNS]]
#
# Runs each libFuzzer target. An input that fails stays beside the target, which
# takes that file as its argument to fail again.

# shellcheck source=selftests/lib/tap.sh
. selftests/lib/tap.sh

seed=${1:-1} runs=${2:-20000}
# The command leaves its memory to exit(), from which the fuzzer comes back.
export ASAN_OPTIONS=detect_leaks=0

for source in selftests/robustness/fuzz/parsers/*.c; do
	target=${O:-build}/${source%.c}
	tap_check "${target##*/}" "$target" -seed="$seed" -runs="$runs" \
		-max_len=256 -verbosity=0 -artifact_prefix="$target-" \
		-dict=selftests/robustness/fuzz/parsers/dictionary
done
tap_done
