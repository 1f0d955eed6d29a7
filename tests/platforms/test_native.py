"""The C++ tests: with warnings as errors, under the sanitizers, and on other CPUs under QEMU."""

import json
import os
import platform
from concurrent.futures import ThreadPoolExecutor

import pytest
from builds import build, build_tests, run
from support import needs

from abebench.impls.build import get_driver
from abebench.impls.native import TARGETS
from abebench.planning.points import make_point
from abebench.util.paths import IMPL, build_dir

pytestmark = pytest.mark.full

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="emulates from x86-64")


def run_in_shards(*command, **environment):
    def shard(index):
        shards = {"GTEST_TOTAL_SHARDS": str(os.cpu_count()), "GTEST_SHARD_INDEX": str(index)}
        return run(*command, env=os.environ | environment | shards)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return "".join(pool.map(shard, range(os.cpu_count())))


def test_unit_tests():
    output = run_in_shards(build_tests("abebench") / "abebench-tests")
    assert "[       OK ] RingTest" in output and "[       OK ] CudaTest" in output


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
