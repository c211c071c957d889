#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# "make uninstall" and the CDI spec, in a directory.

. selftests/cli/lib.sh

root="$tmp/it's a root"

staged()
{
	MAKEFLAGS='' make -s O="${O:-build}" DESTDIR="$tmp/root" "$@"
}

left()
{
	find "$tmp/root" \( ! -type d -o -iname '*xsched*' \) -printf '%P\n' | sort
}

# Every mount exists, and each device loads only what is mounted.
spec_holds()
{
	mv "$tmp/root" "$root" &&
		"$root/usr/local/libexec/xsched/cdi-spec" >"$tmp/spec" &&
		mv "$root" "$tmp/root" &&
		/usr/bin/python3 - "$tmp/spec" "$root" "$tmp/root" <<'END'
import os, sys, yaml
spec = yaml.safe_load(open(sys.argv[1]))
mounts = {m["containerPath"]: m["hostPath"]
          for m in spec["containerEdits"]["mounts"]}
for path in mounts.values():
    assert path.startswith(sys.argv[2]), path
    assert os.path.exists(path.replace(*sys.argv[2:])), path
envs = {d["name"]: dict(e.split("=") for e in d["containerEdits"]["env"])
        for d in spec["devices"]}
links = "/opt/xsched/lib/xsched/preload"
assert envs["opencl"] == {"LD_PRELOAD": links + "/$PLATFORM/libshimopencl.so"}
preload = envs["all"]["LD_PRELOAD"].split(":")
assert envs["cuda"]["LD_PRELOAD"] in preload and links in mounts
for path in preload:
    assert path.replace(links + "/$PLATFORM", "/opt/xsched/lib") in mounts, path
assert envs["all"]["XDG_DATA_DIRS"].split(":")[-1] + "/vulkan" in mounts
assert "/opt/xsched/lib/libxsched.so.1" in mounts
END
}

tap_check "make install" staged install install-dkms
tap_check "the CDI spec of a moved tree" spec_holds
touch "$tmp"/root/usr/local/{lib/libother.so,include/xsched/mine.h}
tap_check "make uninstall" staged uninstall uninstall-dkms
tap_check "it leaves only others' files" prints "$(printf 'usr/local/%s\n' \
	include/xsched{,/mine.h} lib/libother.so)" left
tap_check "and can be repeated" prints '' staged uninstall
tap_done
