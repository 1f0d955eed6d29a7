"""The readers of frames, encrypted files and policies, under libFuzzer from a fixed seed."""

import subprocess

import pytest
from builds import build
from support import needs

from abebench.util.paths import ROOT, build_dir

pytestmark = [pytest.mark.full, needs("clang++-16")]

RUNS = {"frames": 8_000, "files": 1_000, "policies": 8_000}


@pytest.fixture(scope="module")
def fuzzers(driver):
    options = ["-DCMAKE_CXX_COMPILER=clang++-16", f"-DABEBENCH_TREE={build_dir()}/abebench/cmake"]
    return build(ROOT / "tests/cpp/fuzz", build_dir() / "fuzz", *options)


def fuzz(program, runs, folder):
    command = [program, "-seed=1", f"-runs={runs}", "-reload=0", "-print_funcs=0", "seeds"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")


@pytest.mark.parametrize("name", RUNS)
def test_no_input_breaks_a_reader(fuzzers, name, tmp_path):
    result = fuzz(fuzzers / f"fuzz-{name}", RUNS[name], tmp_path)
    assert result.returncode == 0 and f"Done {RUNS[name]} runs" in result.stderr, result.stderr[
        -6000:
    ]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("frames", "AddressSanitizer: heap-buffer-overflow"),
        ("files", "violated: no changed file decrypts"),
        ("policies", "violated: a circuit gives 0 where it accepts"),
    ],
)
def test_a_planted_bug_is_found_within_as_many_runs(fuzzers, name, message, tmp_path):
    result = fuzz(fuzzers / f"fuzz-{name}-planted", RUNS[name], tmp_path)
    assert result.returncode != 0 and message in result.stderr, result.stderr[-6000:]
    assert "INITED" in result.stderr, "a seed shows the bug, so it took no fuzzing"
