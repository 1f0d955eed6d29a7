"""Estimates a gate's instructions for each digit coefficient, from the SASS for an H100.

It needs no GPU. Every branch that is no loop counts as taken both ways, so the figure errs on the
high side. It says nothing of waits for memory, and is no time.
"""

import math
import re
import subprocess
import sysconfig
import tempfile
from collections.abc import Sequence
from pathlib import Path

from abebench.impls.native import find_nvcc
from abebench.util.paths import IMPL

# The n and k of the KP-ABE paper's Table 7, at 16, 128 and 1024 attributes.
SHAPES = ((2048, 69), (4096, 102), (4096, 132))
_NVDISASM = Path(sysconfig.get_path("purelib"), "nvidia", "cu13", "bin", "nvdisasm")
_TILE, _OCTET_COEFFICIENTS, _PLANE_BITS = 4, 16, 30


def disassemble(name: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        source, cubin = IMPL / "abebench/cuda" / name, Path(folder, "cubin")
        options = ["-std=c++20", "-arch=sm_90", "-cubin", f"-I{IMPL}"]
        subprocess.run([find_nvcc() or "nvcc", *options, source, "-o", cubin], check=True)
        return subprocess.check_output([_NVDISASM, "-c", cubin], text=True)


def executed(sass: str, kernel: str, trips: Sequence[int]) -> int:
    """By one thread. `trips` has the total runs of each loop's body, in order of their starts."""
    (text,) = [part for part in sass.split("\n.text.")[1:] if kernel in part.partition(":")[0]]
    labels: dict[str, int] = {}
    loops, count = [], 0
    for line in text.splitlines():
        if label := re.match(r"(\.L_x_\d+):", line):
            labels[label[1]] = count
        elif re.match(r"\s+/\*[0-9a-f]+\*/", line) and " NOP" not in line:
            count += 1
            if (jump := re.search(r"@.* BRA .*\((\.L_x_\d+)\)", line)) and jump[1] in labels:
                loops.append((labels[jump[1]], count))
    if len(loops) != len(trips):
        raise ValueError(f"{kernel} has {len(loops)} loops, and trips are given for {len(trips)}")
    runs = [1] * count
    for (start, end), times in zip(sorted(loops), trips, strict=True):
        runs[start:end] = [times] * (end - start)
    return sum(runs)


def per_digit_coefficient(sass: str, n: int, k: int, operands: int) -> dict[str, float]:
    """Of each kernel, in base 2. A fixed policy has one operand, and a changing one has two."""
    m, planes, levels = k + 2, math.ceil(k / _PLANE_BITS), int(math.log2(n / 2))
    # As widest_exact_limb() in gate.cu.
    width = min(math.floor(52 - math.log2((15 * levels + 3 * k) * n * k)) + 1, _PLANE_BITS)
    each = math.ceil(k / width)
    limbs, middle = operands * each, math.ceil(levels / 3) - 2
    passes = [1, middle, middle, 1]
    tiles = math.ceil(m / _TILE) * math.ceil(limbs / _TILE)
    per_slot = {
        "digits and transforms": executed(sass, "spectrum_kernelILb0", passes)
        * k
        * (m + limbs)
        / _OCTET_COEFFICIENTS,
        "products": executed(sass, "product_kernel", [k]) * tiles / 2,
        "inverse transforms": executed(sass, "rounding_kernel", passes)
        * m
        * limbs
        / _OCTET_COEFFICIENTS,
        "recoding": executed(sass, "recode_kernel", [planes // 4, planes % 4, planes + 2])
        * (m + operands * k),
        "joining": executed(sass, "join_kernelILi6", [each, each]) * m * operands,
    }
    return {name: count / (k * m) for name, count in per_slot.items()}


def main() -> None:
    sass = disassemble("gate.cu") + disassemble("join.cu")
    for n, k in SHAPES:
        for operands, policy in ((1, "fixed"), (2, "changing")):
            parts = per_digit_coefficient(sass, n, k, operands)
            listed = ", ".join(f"{name} {count:.0f}" for name, count in parts.items())
            print(f"n={n} k={k} {policy}: about {sum(parts.values()):.0f} ({listed})")


if __name__ == "__main__":
    main()
