#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# llama.cpp gives the same tokens while it is being cut. It comes from
# conda-forge, and the writer of its model from PyPI.

. selftests/shim/vulkan/lib.sh

prefix=${XSCHED_CACHE:-$HOME/.cache/xsched}/llama
if [ ! -x "$prefix/bin/llama-completion" ] &&
	! micromamba create -q -y -p "$prefix" -c conda-forge \
		'llama.cpp=9222=cpu*' >&2; then
	tap_skip llama "cannot install it with micromamba"
	tap_done
fi
from_pypi gguf gguf==0.19.0

# It leaves out a CPU device unless that is named, and logs on standard error.
export GGML_VK_VISIBLE_DEVICES=0
# shellcheck disable=SC2016
llama=(sh -c 'exec "$@" 2>"$0" </dev/null' "$tmp/log"
	"$prefix/bin/llama-completion" --model "$tmp/tiny.gguf" --device Vulkan0
	--gpu-layers 99 --threads 1 --no-warmup --no-display-prompt --temp 0
	--ignore-eos --predict 24 --prompt 'The quick brown fox')

# A model that repeated one token would hide wrong numbers.
has_many_words()
{
	(($(grep -aoE 'w[0-9]+' <<<"$native" | sort -u | wc -l) >= 5))
}

tap_check llama.model "$python" selftests/shim/vulkan/llama.py "$tmp/tiny.gguf"
tap_check llama.native run_native "${llama[@]}"
tap_check llama.varies has_many_words
check_cut llama "${llama[@]}"
tap_done
