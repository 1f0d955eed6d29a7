"""The C++ tests: with warnings as errors, under the sanitizers, and on other CPUs under QEMU."""

import json
import os
import platform
import re

import pytest
from builds import build, build_tests, run
from support import needs

from abebench.impls.build import get_driver
from abebench.impls.native import TARGETS
from abebench.planning.points import make_point
from abebench.util.paths import IMPL, build_dir

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="emulates from x86-64")


def ctest(folder, *options, **environment):
    """Runs the C++ tests on all cores, and returns the names of those that passed."""
    command = ["ctest", "--test-dir", folder, "--parallel", os.cpu_count(), "--output-on-failure"]
    output = run(*command, "--no-tests=error", *options, env=os.environ | environment)
    return " ".join(re.findall(r"#\d+: (.*?) \.* +Passed", output))


def test_unit_tests():
    passed = ctest(build_tests("abebench", target="abebench-tests"))
    assert "RingTest." in passed and "CudaTest." in passed


def vector_jobs():
    points = [{"scheme": "ntt", "n": "256", "k": k} for k in ("30", "50", "62", "140")]
    points.append({"scheme": "ntru-pre", "n": "64", "k": "45", "r": "8"})
    points += [{"scheme": scheme, "n": "128", "base": "256"} for scheme in ("gpv", "kpabe")]
    points += [{"scheme": "waters", "curve": curve} for curve in ("bn254", "bls12-381")]
    return "".join(json.dumps(make_point(p).job("vectors", 1)) + "\n" for p in points)


@pytest.mark.full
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


@pytest.mark.full
@pytest.mark.parametrize(
    ("impl", "files"),
    [
        ("qemu-aarch64", "pairing rfc9380 ring sampling machine trapdoor"),
        ("qemu-armv7", "pairing rfc9380"),
    ],
)
def test_neon_under_emulation(driver, impl, files):
    target = TARGETS[impl]
    if not target.find_compiler():
        pytest.skip(f"needs {target.recipe().needs}")
    chosen = "-DABEBENCH_TEST_FILES=" + ";".join(f"*/{name}_test.cpp" for name in files.split())
    emulator = "-DCMAKE_CROSSCOMPILING_EMULATOR=" + ";".join(target.qemu)
    folder = build_tests(impl, chosen, emulator, *target.options(build_dir() / impl))
    passed = ctest(folder, "--tests-regex", "neon$|^Rfc9380")
    assert "GroupsTest.FieldEqualsBigIntegers/bn254_neon" in passed and "Rfc9380." in passed
    assert ("RingTest.ArithmeticEqualsSchoolbook/neon" in passed) == (impl == "qemu-aarch64")
    emulated = run(*get_driver(impl).command, input=vector_jobs())
    assert emulated == run(*driver.command, input=vector_jobs())


# Last, since it keeps every core busy once the other files are done.
@pytest.mark.full
def test_unit_tests_under_the_sanitizers():
    flags = ["-DABEBENCH_TESTS=ON", "-DABEBENCH_SANITIZE=ON"]
    folder = build(IMPL, build_dir() / "sanitize", *flags)
    # The schoolbook side allocates for every number; recording each stack would take minutes.
    options = "malloc_context_size=2:quarantine_size_mb=4"
    # The statistics only repeat code that the other tests reach, a million times. So do the
    # portable back end's own tests: the vector ones compare their results with it.
    left_out = ["--exclude-regex", r"Statistics\.|/portable$"]
    assert "RingTest." in ctest(folder / "tests", *left_out, ASAN_OPTIONS=options)
