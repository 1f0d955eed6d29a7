"""Builds the C++ tests, and runs programs that must succeed."""

import os
import subprocess

from abebench.impls.build import get_driver
from abebench.util.locks import lock
from abebench.util.paths import ROOT, build_dir


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout[-6000:] + result.stderr[-6000:]
    return result.stdout


def build(source, folder, *options, target="all"):
    run("cmake", "-S", source, "-B", folder, *options)
    run("cmake", "--build", folder, "--target", target, "--parallel", os.cpu_count())
    return folder


def build_tests(impl, *options, target="all"):
    """Against the libraries of the workflow's own build."""
    assert get_driver(impl).missing is None
    folder = build_dir() / impl
    with lock(folder / "tests.lock"):
        tree = f"-DABEBENCH_TREE={folder}/cmake"
        return build(ROOT / "tests/cpp", folder / "tests", tree, *options, target=target)
