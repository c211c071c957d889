# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash disable=SC2154 # tools/vm/fetch sets the variables.
#
# What the tests of Kubernetes run. On the host, containerd would be started.

fetch_containerd()
{
	unpack "$1" containerd runc musl
}

# Debian 12 has neither kubelet nor the API server.
fetch_kubernetes()
{
	command -v micromamba >/dev/null ||
		die "Kubernetes comes from conda-forge: install micromamba"
	say "downloading Kubernetes and etcd into $cache"
	micromamba create --yes --quiet --no-deps --prefix "$work/conda" \
		--override-channels --channel conda-forge \
		kubernetes-{server,node,client}=1.34 etcd
	mkdir "$1/bin"
	cp "$work"/conda/bin/{etcd,kube-apiserver,kubectl,kubelet} "$1/bin"
}
