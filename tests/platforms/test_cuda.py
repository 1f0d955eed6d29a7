"""What nvcc makes of the kernels, and what its programs do with and without a device."""

import json
import os
import re
import runpy
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from builds import build_tests, run

from abebench.impls.native import cuda_options, find_nvcc
from abebench.planning.points import make_point
from abebench.util.host import has_gpu
from abebench.util.paths import IMPL, ROOT

pytestmark = [
    pytest.mark.full,
    pytest.mark.skipif(not cuda_options(), reason="needs nvcc: make test-all CUDA=1"),
]


def test_no_kernel_spills_on_the_h100(tmp_path):
    def report(source):
        options = ["-std=c++20", "-arch=sm_90", "-cubin", "-Xptxas=-v", f"-I{IMPL}"]
        command = [find_nvcc(), *options, source, "-o", tmp_path / source.stem]
        return subprocess.run(command, capture_output=True, text=True, check=True).stderr

    sources = [path for path in IMPL.glob("abebench/cuda/*.cu") if "__global__" in path.read_text()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        usage = re.findall(r"\d+ bytes stack frame.*", "".join(pool.map(report, sources)))
    assert len(usage) >= sum(path.read_text().count("__global__") for path in sources)
    assert set(usage) == {"0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads"}


def test_a_gate_takes_at_most_250_instructions_for_each_digit_coefficient():
    script = runpy.run_path(ROOT / "scripts/gate_instructions.py")
    sass = script["disassemble"]("gate.cu") + script["disassemble"]("join.cu")
    for n, k in script["SHAPES"]:
        counts = script["per_digit_coefficient"](sass, n, k, operands=2)
        assert min(counts.values()) > 0 and sum(counts.values()) <= 250


def test_the_programs_run_on_a_device_or_say_that_there_is_none(driver):
    job = make_point({"scheme": "kpabe", "backend": "cuda"}).job("measure", 1, budget_s=0)
    record = json.loads(run(*driver.command, input=json.dumps(job)))
    tests = subprocess.run(
        [build_tests("abebench") / "abebench-device-tests"], capture_output=True, text=True
    )
    if has_gpu():
        assert (record["status"], record["backend"]) == ("ok", "cuda")
        assert tests.returncode == 0, tests.stdout[-6000:]
    else:
        assert (record["status"], record["reason"]) == ("skipped", "no CUDA device")
        assert tests.returncode == 1 and "no CUDA device" in tests.stdout
