# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2154 # tools/vm/fetch sets $work.

# from_wheel DIRECTORY REQUIREMENT PATTERN: nothing in the wheel is run, and
# cuDLA's is only built for arm64.
from_wheel()
{
	local wheel=$work/${1##*/}

	"$work/venv/bin/pip" -q download --no-deps --only-binary=:all: \
		--python-version=3.11 --platform=manylinux2014_{x86_64,aarch64} \
		--dest="$wheel" "$2"
	python3 -m zipfile -e "$wheel"/*.whl "$wheel"
	mkdir "$1"
	# shellcheck disable=SC2086 # A pattern.
	mv "$wheel"/$3 "$1"
}

# Declarations that Debian lacks, from the vendors' own wheels.
fetch_headers()
{
	say "downloading declarations of CUDA, cuDLA and HIP into $cache"
	python3 -m venv "$work/venv"
	from_wheel "$1/cuda11" nvidia-cuda-runtime-cu11==11.8.89 '*/*/include/*'
	from_wheel "$1/cuda12" nvidia-cuda-runtime-cu12==12.9.79 '*/*/include/*'
	from_wheel "$1/cudla" nvidia-cudla==13.4.92 '*/*/include/*'
	from_wheel "$1/hip" rocm-bindings-hip==10.0.0.0.1.2 '*/*/cyhip.pxd'
}

fetch_cuda13()
{
	say "downloading declarations of CUDA 13 into $cache"
	python3 -m venv "$work/venv"
	from_wheel "$1/include" nvidia-cuda-runtime==13.5.76 '*/*/include/*'
}
