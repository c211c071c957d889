# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""Runs a few dense layers, with seeded weights, on wgpu's Vulkan backend.

Prints a digest of the output for each of a few inputs.
"""

import hashlib
import math
import random
from array import array
from typing import Any

import wgpu  # type: ignore[import-not-found]

SIDE = 64
TILE = 8
LAYERS = 6
INPUTS = 4

# It takes the side from the number of workgroups, so it needs a twin.
SHADER = """
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read> w: array<f32>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;
var<workgroup> tile: array<f32, 64>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) at: vec3u,
        @builtin(local_invocation_id) local: vec3u,
        @builtin(num_workgroups) groups: vec3u) {
    let side = groups.x * 8;
    var sum = 0.0;
    for (var k = 0u; k < side; k += 8) {
        tile[local.y * 8 + local.x] = x[at.y * side + k + local.x];
        workgroupBarrier();
        for (var i = 0u; i < 8; i++) {
            sum += tile[local.y * 8 + i] * w[(k + i) * side + at.x];
        }
        workgroupBarrier();
    }
    y[at.y * side + at.x] = tanh(sum * 2 / sqrt(f32(side)));
}
"""

rng = random.Random(1)


def noise(device: Any) -> Any:
    data = array("f", (rng.uniform(-1, 1) for _ in range(SIDE * SIDE)))
    usage = wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.COPY_SRC
    return device.create_buffer_with_data(data=data, usage=usage)


def infer(device: Any, pipeline: Any, weights: list[Any]) -> "array[float]":
    x, y = noise(device), noise(device)
    encoder = device.create_command_encoder()
    commands = encoder.begin_compute_pass()
    commands.set_pipeline(pipeline)
    for w in weights:
        group = device.create_bind_group(
            layout=pipeline.get_bind_group_layout(0),
            entries=[
                {"binding": i, "resource": {"buffer": buffer}}
                for i, buffer in enumerate((x, w, y))
            ],
        )
        commands.set_bind_group(0, group)
        commands.dispatch_workgroups(SIDE // TILE, SIDE // TILE)
        x, y = y, x
    commands.end()
    device.queue.submit([encoder.finish()])
    return array("f", bytes(device.queue.read_buffer(x)))


def main() -> None:
    adapters = wgpu.gpu.enumerate_adapters_sync()
    vulkan = next(a for a in adapters if a.info["backend_type"] == "Vulkan")
    device = vulkan.request_device_sync()
    module = device.create_shader_module(code=SHADER)
    pipeline = device.create_compute_pipeline(
        layout="auto", compute={"module": module, "entry_point": "main"}
    )
    weights = [noise(device) for _ in range(LAYERS)]

    digests = set()
    for _ in range(INPUTS):
        output = infer(device, pipeline, weights)
        assert all(map(math.isfinite, output))
        digests.add(hashlib.sha256(output).hexdigest())
    assert len(digests) == INPUTS
    print(*sorted(digests), sep="\n")


main()
