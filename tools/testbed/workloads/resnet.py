# SPDX-License-Identifier: GPL-2.0-only OR MIT
"""Runs ResNet-18, with seeded weights, on ncnn's Vulkan backend.

Usage: resnet.py FOLDER. Prints a digest of the scores of each of a few images.
"""

import hashlib
import math
import random
import sys
from array import array
from pathlib import Path

import ncnn  # type: ignore[import-not-found]

SIDE = 64
IMAGES = 4
CLASSES = 1000
WIDTHS = (64, 64, 128, 128, 256, 256, 512, 512)

rng = random.Random(1)
layers: list[str] = []
weights = bytearray()


def noise(count: int, limit: float) -> "array[float]":
    """A prime number of values repeats, which is quicker to make."""
    some = array("f", (rng.uniform(-limit, limit) for _ in range(10007)))
    return (some * (count // len(some) + 1))[:count]


def layer(kind: str, inputs: list[str], options: str, outputs: int = 1) -> str:
    name = f"l{len(layers)}"
    blobs = " ".join(inputs + [name, name + "b"][:outputs])
    layers.append(f"{kind} {name} {len(inputs)} {outputs} {blobs} {options}")
    return name


def add_weights(fan_in: int, width: int) -> int:
    weights.extend(bytes(4))  # the tag of 32-bit floats
    weights.extend(noise(fan_in * width, math.sqrt(3 / fan_in)).tobytes())
    weights.extend(noise(width, 0.1).tobytes())
    return fan_in * width


def conv(x: str, old: int, new: int, size: int, step: int, relu: int) -> str:
    count = add_weights(old * size * size, new)
    shape = f"0={new} 1={size} 3={step} 4={size // 2}"
    return layer("Convolution", [x], f"{shape} 5=1 6={count} 9={relu}")


def block(x: str, old: int, new: int) -> str:
    step = new // old
    x = layer("Split", [x], "", 2)
    y = conv(conv(x, old, new, 3, step, 1), new, new, 3, 1, 0)
    shortcut = x + "b" if step == 1 else conv(x + "b", old, new, 1, step, 0)
    return layer("ReLU", [layer("BinaryOp", [y, shortcut], "0=0")], "")


def write_model(folder: Path) -> str:
    x = conv(layer("Input", [], ""), 3, WIDTHS[0], 7, 2, 1)
    x = layer("Pooling", [x], "0=0 1=3 2=2 3=1 5=1")
    for old, new in zip(WIDTHS[:1] + WIDTHS, WIDTHS):
        x = block(x, old, new)
    x = layer("Pooling", [x], "0=1 4=1")
    count = add_weights(WIDTHS[-1], CLASSES)
    x = layer("InnerProduct", [x], f"0={CLASSES} 1=1 2={count}")

    head = ["7767517", f"{len(layers)} {len(layers) + len(WIDTHS)}"]
    (folder / "net.param").write_text("\n".join(head + layers) + "\n")
    (folder / "net.bin").write_bytes(weights)
    return x


def load(folder: Path, half_floats: bool) -> tuple[ncnn.Net, str]:
    output = write_model(folder)
    net = ncnn.Net()
    net.opt.use_vulkan_compute = True
    net.opt.use_winograd_convolution = False
    if not half_floats:
        net.opt.use_fp16_packed = net.opt.use_fp16_storage = False
        net.opt.use_fp16_arithmetic = False
    assert net.load_param(str(folder / "net.param")) == 0
    assert net.load_model(str(folder / "net.bin")) == 0
    return net, output


def classify(net: ncnn.Net, output: str, image: "array[float]") -> "array[float]":
    side = math.isqrt(len(image) // 3)
    pixels = ncnn.Mat(memoryview(image).cast("B").cast("f", (3, side, side)))
    with net.create_extractor() as extractor:
        extractor.input("l0", pixels.clone())
        status, result = extractor.extract(output)
    scores = array("f", bytes(memoryview(result)))
    assert status == 0 and len(scores) == CLASSES
    return scores


def main() -> None:
    net, output = load(Path(sys.argv[1]), half_floats=True)
    digests = set()
    for _ in range(IMAGES):
        scores = classify(net, output, noise(3 * SIDE * SIDE, 1))
        assert all(map(math.isfinite, scores))
        digests.add(hashlib.sha256(scores).hexdigest())
    assert len(digests) == IMAGES
    print(*sorted(digests), sep="\n")
    net.clear()


if __name__ == "__main__":
    main()
