"""The pool of threads and the task graph, under ThreadSanitizer."""

import subprocess

import pytest
from builds import build

from abebench.util.paths import ROOT, build_dir

pytestmark = pytest.mark.full


def sanitized(tests, *options):
    program = build(ROOT / "tests/cpp/races", build_dir() / "races") / "abebench-races"
    command = [program, f"--gtest_filter={tests}", *options]
    return subprocess.run(command, capture_output=True, text=True, timeout=600)


def test_there_is_no_race():
    result = sanitized("-Planted.*", "--gtest_repeat=10")
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-6000:]
    assert "OK ] ParallelFor." in result.stdout and "OK ] Pipeline." in result.stdout


def test_a_planted_race_is_found():
    result = sanitized("Planted.*")
    assert result.returncode != 0 and "ThreadSanitizer: data race" in result.stderr
