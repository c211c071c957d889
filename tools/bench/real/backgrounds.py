# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""Real libraries as backgrounds. None of them knows of a scheduler.

Each function sets one up, and returns a step, which ends when its work has.
They are small, since the counted guest emulates every instruction.
"""

import ctypes
import os
import pickle
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

Step = Callable[[], object]

SIDE = 256

PRODUCT = f"""
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read_write> c: array<f32>;
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {{
    var sum = 0.0;
    for (var k = 0u; k < {SIDE // 2}u; k++) {{
        sum += a[id.y * {SIDE // 2}u + k] * a[k * {SIDE // 2}u + id.x];
    }}
    c[id.y * {SIDE // 2}u + id.x] = sum;
}}
"""


def clblast() -> Step:
    """One product of two matrices, by CLBlast's SGEMM."""
    cl, blas = ctypes.CDLL("libOpenCL.so.1"), ctypes.CDLL("libclblast.so.1")
    handle, size, ref = ctypes.c_void_p, ctypes.c_size_t, ctypes.byref
    all_devices, copy_host, row_major, as_it_is = 0xFFFFFFFF, 32, 101, 111

    def create(name: str, *arguments: object) -> ctypes.c_void_p:
        function = getattr(cl, name)
        function.restype = handle
        made = function(*arguments, None)
        assert made, name
        return handle(made)

    platform, device = handle(), handle()
    assert not cl.clGetPlatformIDs(1, ref(platform), None)
    assert not cl.clGetDeviceIDs(platform, size(all_devices), 1, ref(device), None)
    context = create("clCreateContext", None, 1, ref(device), None, None)
    queue = create("clCreateCommandQueue", context, device, size(0))
    zeros = bytes(4 * SIDE * SIDE)
    a, b, c = (
        create("clCreateBuffer", context, size(copy_host), size(len(zeros)), zeros)
        for _ in range(3)
    )
    n, start = size(SIDE), size(0)
    shape = (row_major, as_it_is, as_it_is, n, n, n)
    factors = (ctypes.c_float(1), a, start, n, b, start, n)
    result = (ctypes.c_float(0), c, start, n)

    def step() -> None:
        assert not blas.CLBlastSgemm(*shape, *factors, *result, ref(queue), None)
        assert not cl.clFinish(queue)

    return step


def wgpu() -> Step:
    """One product of two matrices, in a buffer that is recorded afresh."""
    import wgpu  # type: ignore[import-not-found]

    device = wgpu.gpu.request_adapter_sync().request_device_sync()
    shader = {"module": device.create_shader_module(code=PRODUCT)}
    pipeline = device.create_compute_pipeline(layout="auto", compute=shader)
    usage = wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.COPY_SRC
    buffers = [device.create_buffer(size=SIDE * SIDE, usage=usage) for _ in range(2)]
    group = device.create_bind_group(
        layout=pipeline.get_bind_group_layout(0),
        entries=[
            {"binding": i, "resource": {"buffer": buffer}}
            for i, buffer in enumerate(buffers)
        ],
    )

    def step() -> None:
        encoder = device.create_command_encoder()
        compute = encoder.begin_compute_pass()
        compute.set_pipeline(pipeline)
        compute.set_bind_group(0, group)
        compute.dispatch_workgroups(SIDE // 16, SIDE // 16)
        compute.end()
        device.queue.submit([encoder.finish()])
        device.queue.read_buffer(buffers[1], 0, 4)

    return step


def ncnn() -> Step:
    """One image through ResNet-18, which ncnn submits at once."""
    import resnet  # type: ignore[import-not-found]

    with tempfile.TemporaryDirectory() as folder:
        net, output = resnet.load(Path(folder), half_floats=False)
    image = resnet.noise(3 * 32 * 32, 1)
    return lambda: resnet.classify(net, output, image)


def tinygrad() -> Step:
    """One image through ResNet-18, as kernels that tinygrad's JIT replays."""
    import tinygrad  # type: ignore[import-not-found]

    tensor = tinygrad.Tensor
    weights: dict[tuple[int, ...], Any] = {}

    def conv(x: Any, width: int, size: int, step: int) -> Any:
        shape = (width, x.shape[1], size, size)
        if shape not in weights:
            weights[shape] = tensor.full(shape, 0.001).contiguous().realize()
        return x.conv2d(weights[shape], stride=step, padding=size // 2)

    def classify(image: Any) -> Any:
        x = conv(image, 64, 7, 2).relu().max_pool2d(3, 2, padding=1)
        for width in (64, 64, 128, 128, 256, 256, 512, 512):
            step = width // x.shape[1]
            y = conv(conv(x, width, 3, step).relu(), width, 3, 1)
            x = (y + (x if step == 1 else conv(x, width, 1, step))).relu()
        return conv(x.mean((2, 3), keepdim=True), 1000, 1, 1).realize()

    image = tensor.ones(1, 3, 32, 32).contiguous().realize()
    # Generating the kernels takes a guest minutes, so the first run saves them.
    saved = Path(os.environ["XDG_CACHE_HOME"]) / "resnet.jit"
    if not saved.exists():
        traced = tinygrad.TinyJit(classify)
        for _ in range(2):
            traced(image)
        saved.write_bytes(pickle.dumps(traced))
    replay = pickle.loads(saved.read_bytes())
    return lambda: replay(image).data()


BACKGROUNDS = {f.__name__: f for f in (clblast, wgpu, ncnn, tinygrad)}
