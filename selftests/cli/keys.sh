#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Devices as other tools name them, on a mock-up of /dev, /proc and /sys.

. selftests/cli/lib.sh

keys=("$build/selftests/cli/keys" "$tmp")
gpu=0000:ca:00.0
uuid=GPU-5fd4f087-86f3-7a43-b711-4771313afc50

mkdir -p "$tmp"/{dev,sys/bus/pci/devices/$gpu} \
	"$tmp"/proc/driver/nvidia/gpus/{0000:3b:00.0,$gpu}
touch "$tmp/dev/davinci2"
bus=$tmp/sys/bus/pci/devices
while read -r address vendor class; do
	mkdir -p "$bus/$address"
	echo "$vendor" >"$bus/$address/vendor"
	echo "$class" >"$bus/$address/class"
done <<END
$gpu 0x10de 0x030200
0000:ca:00.1 0x10de 0x040300
0000:c1:00.0 0x19e5 0x120000
0000:03:00.0 0x1002 0x030000
0000:04:00.0 0x1002 0x038000
END
echo 1a2b3c4d5e6f7a8b >"$bus/0000:04:00.0/unique_id"
mkdir -p "$tmp"/sys/{devices/fb000000.gpu,class/drm/renderD129}
ln -s ../../../devices/fb000000.gpu "$tmp/sys/class/drm/renderD129/device"
for node in drm/card1 drm/renderD128 accel/accel0; do
	mkdir -p "$tmp/sys/class/$node"
	ln -s ../../../bus/pci/devices/$gpu "$tmp/sys/class/$node/device"
done
printf 'GPU UUID: \t %s\nDevice Minor: \t %s\n' GPU-0 10 \
	>"$tmp/proc/driver/nvidia/gpus/0000:3b:00.0/information"
printf 'GPU UUID: \t %s\nDevice Minor: \t %s\n' $uuid 1 \
	>"$tmp/proc/driver/nvidia/gpus/$gpu/information"

for name in pci:$gpu PCI:0000:CA:00.0 00000000:CA:00.0 ca:00.0 pci@$gpu \
	$' 0:ca:0.0\r' $uuid "${uuid^^}" /dev/nvidia1 /dev/dri/card1 \
	renderD128 /dev/accel/accel0 /dev/dri/by-path/pci-$gpu-render \
	pci-$gpu; do
	tap_check "${name@Q}" prints "pci:$gpu yes" "${keys[@]}" "$name"
done

while read -r name want; do
	tap_check "$name" prints "$want" "${keys[@]}" "$name"
done <<END
$gpu:MIG-1A2B3C4D-86f3-7a43-b711-4771313afc50 pci:$gpu:mig-1a2b3c4d yes
00010000:CB:00.1 pci:10000:cb:00.1 no
/dev/davinci2 ascend:2 yes
Ascend:03 ascend:3 no
0000:C1:00.0 pci:0000:c1:00.0 no
ca:00.1 pci:0000:ca:00.1 no
GPU-1A2B3C4D5E6F7A8B pci:0000:04:00.0 yes
/dev/dri/renderD129 gpu yes
/dev/mali0 gpu yes
CPU cpu yes
DLA:0 dla:0 yes
XPU1 xpu1 no
cuda:0 cuda:0 no
/dev/nvidia7 /dev/nvidia7 no
pci:0000:ca:00 pci:0000:ca:00 no
Mine:0 Mine:0 no
END

while read -r vendor integrated want; do
	tap_check "a GPU of vendor $vendor" \
		prints "$want" "${keys[0]}" "$bus" "$vendor" "$integrated"
done <<END
10de no pci:$gpu
1002 yes none
13b5 yes gpu
a8670000 yes gpu
1af4 no none
END

for name in '' 'a b' é "$(printf '%064d' 0)"; do
	run "${keys[@]}" "$name" >/dev/null
	tap_check "${name@Q} is refused" test "$status" = 2
done
tap_done
