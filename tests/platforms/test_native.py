"""The C++ tests: with warnings as errors, under the sanitizers, and on other CPUs under QEMU."""

import json
import os
import platform
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import needs

from abebench.building.build import get_driver
from abebench.building.native import TARGETS, cuda_options, find_nvcc
from abebench.paths import IMPL, ROOT, build_dir
from abebench.workflow.points import make_point

pytestmark = pytest.mark.full

needs_nvcc = pytest.mark.skipif(not cuda_options(), reason="needs nvcc: make test-all CUDA=1")
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="emulates from x86-64")


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout[-6000:] + result.stderr[-6000:]
    return result.stdout


def build(source, folder, *options):
    run("cmake", "-S", source, "-B", folder, *options)
    run("cmake", "--build", folder, "--parallel", os.cpu_count())
    return folder


def build_tests(impl, *options):
    """Against the libraries of the workflow's own build."""
    assert get_driver(impl).missing is None
    folder = build_dir() / impl
    return build(ROOT / "tests/cpp", folder / "tests", f"-DABEBENCH_TREE={folder}/cmake", *options)


def run_in_shards(*command, **environment):
    def shard(index):
        shards = {"GTEST_TOTAL_SHARDS": str(os.cpu_count()), "GTEST_SHARD_INDEX": str(index)}
        return run(*command, env=os.environ | environment | shards)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return "".join(pool.map(shard, range(os.cpu_count())))


@pytest.fixture(scope="module")
def native():
    return build_tests("abebench")


def test_unit_tests(native):
    output = run_in_shards(native / "abebench-tests")
    assert "[       OK ] RingTest" in output and "[       OK ] CudaTest" in output


@needs_nvcc
def test_no_kernel_spills_on_the_h100(tmp_path):
    def report(source):
        options = ["-std=c++20", "-arch=sm_90", "-cubin", "-Xptxas=-v", f"-I{IMPL}"]
        command = [find_nvcc(), *options, source, "-o", tmp_path / source.stem]
        return subprocess.run(command, capture_output=True, text=True, check=True).stderr

    sources = [
        path for path in IMPL.glob("abebench/rows/cuda/*.cu") if "__global__" in path.read_text()
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        usage = re.findall(r"\d+ bytes stack frame.*", "".join(pool.map(report, sources)))
    kernels = sum(path.read_text().count("__global__") for path in sources)
    assert usage == ["0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads"] * kernels


@needs_nvcc
def test_the_cuda_driver_runs_on_a_device_or_says_that_there_is_none(driver, native):
    job = make_point({"scheme": "kpabe", "backend": "cuda"}).job("measure", 1, budget_s=0)
    record = json.loads(run(*driver.command, input=json.dumps(job)))
    output = run(native / "abebench-device-tests")
    if Path("/dev/nvidiactl").exists():
        assert (record["status"], record["backend"]) == ("ok", "cuda")
        assert "SKIPPED" not in output
    else:
        assert (record["status"], record["reason"]) == ("skipped", "no CUDA device")


def vector_jobs():
    points = [{"scheme": "ntt", "n": "256", "k": k} for k in ("30", "50", "62", "140")]
    points.append({"scheme": "ntru-pre", "n": "64", "k": "45", "r": "8"})
    points += [{"scheme": scheme, "n": "128", "base": "256"} for scheme in ("gpv", "kpabe")]
    points += [{"scheme": "waters", "curve": curve} for curve in ("bn254", "bls12-381")]
    return "".join(json.dumps(make_point(p).job("vectors", 1)) + "\n" for p in points)


@on_x86
@needs("qemu-x86_64")
@pytest.mark.parametrize(
    ("cpu", "backends"), [("qemu64", ["portable"]), ("Haswell", ["portable", "avx2"])]
)
def test_an_older_cpu_meets_no_instruction_that_it_lacks(driver, cpu, backends):
    emulated = ["qemu-x86_64", "-cpu", cpu, *driver.command]
    description = run(*emulated, input='{"schema": 1, "task": "describe"}')
    assert [name for name in json.loads(description)["backends"] if name != "cuda"] == backends
    assert run(*emulated, input=vector_jobs()) == run(*driver.command, input=vector_jobs())


@pytest.mark.parametrize(
    ("impl", "files"),
    [
        ("qemu-aarch64", "pairing ring sampling machine trapdoor"),
        ("qemu-armv7", "pairing"),
    ],
)
def test_neon_under_emulation(driver, impl, files):
    target = TARGETS[impl]
    if not target.find_compiler():
        pytest.skip(f"needs {target.recipe().needs}")
    chosen = "-DABEBENCH_TEST_FILES=" + ";".join(f"*/{name}_test.cpp" for name in files.split())
    folder = build_tests(impl, chosen, *target.options(build_dir() / impl))
    output = run_in_shards(*target.qemu, folder / "abebench-tests", "--gtest_filter=*neon")
    assert "[       OK ] GroupsTest.FieldEqualsBigIntegers/bn254_neon" in output
    assert ("[       OK ] RingTest.ArithmeticEqualsSchoolbook/neon" in output) == (
        impl == "qemu-aarch64"
    )
    emulated = run(*get_driver(impl).command, input=vector_jobs())
    assert emulated == run(*driver.command, input=vector_jobs())


# Last, since it keeps every core busy once the other files are done.
def test_unit_tests_under_the_sanitizers():
    flags = ["-DABEBENCH_TESTS=ON", "-DABEBENCH_SANITIZE=ON"]
    folder = build(IMPL, build_dir() / "sanitize", *flags)
    # The schoolbook side allocates for every number; recording each stack would take minutes.
    options = "malloc_context_size=2:quarantine_size_mb=4"
    # The statistics only repeat code that the other tests reach, a million times. So do the
    # portable back end's own tests: the vector ones compare their results with it.
    command = [folder / "tests" / "abebench-tests", "--gtest_filter=-*Statistics.*:*/portable"]
    output = run_in_shards(*command, ASAN_OPTIONS=options)
    assert "[       OK ] RingTest" in output
