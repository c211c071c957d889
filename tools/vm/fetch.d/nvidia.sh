# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2154 # tools/vm/fetch sets $work.

# Headers from NVIDIA's own wheels, in a folder for each. cuDLA is only built
# for arm64, and nothing in a wheel is run.
fetch_nvidia()
{
	local spec name

	say "downloading the headers of CUDA 11, CUDA 12 and cuDLA into $cache"
	python3 -m venv "$work/venv"
	for spec in cuda11:cuda-runtime-cu11==11.8.89 \
		cuda12:cuda-runtime-cu12==12.9.79 cudla:cudla==13.4.92; do
		name=${spec%%:*}
		"$work/venv/bin/pip" -q download --no-deps --only-binary=:all: \
			--platform=manylinux2014_{x86_64,aarch64} \
			--dest="$work/$name" "nvidia-${spec#*:}"
		python3 -m zipfile -e "$work/$name"/*.whl "$work/$name"
		mv "$work/$name"/nvidia/*/include "$1/$name"
	done
}
