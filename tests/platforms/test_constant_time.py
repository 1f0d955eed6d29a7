"""Runs the library on poisoned secrets, where a checker reports each branch or address on one."""

import platform
import shutil
import subprocess
from pathlib import Path

import pytest
from builds import build, build_tests, run
from support import needs

from abebench.util.paths import ROOT, build_dir

pytestmark = [pytest.mark.full, needs("valgrind")]

SOURCES = ROOT / "tests/cpp/secrets"
ON_X86 = platform.machine() == "x86_64"
VECTOR_BACKEND = "avx2" if ON_X86 else "neon"
LEAK = 77


@pytest.fixture(scope="module")
def program():
    return build_tests("abebench", target="abebench-secrets") / "abebench-secrets"


def under_valgrind(program, *arguments):
    options = ["--quiet", f"--error-exitcode={LEAK}", "--exit-on-first-error=yes"]
    options += ["--expensive-definedness-checks=yes", f"--suppressions={SOURCES}/rejections.supp"]
    command = ["valgrind", *options, program, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("check", "backend"),
    [
        ("groups", "portable"),
        ("groups", VECTOR_BACKEND),
        ("groups", "plain-lanes"),
        ("schemes", VECTOR_BACKEND),
        ("lattices", "portable"),
        ("lattices", VECTOR_BACKEND),
    ],
)
def test_no_branch_or_address_depends_on_a_secret(program, check, backend):
    result = under_valgrind(program, check, backend)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("leak", "message"),
    [("leak-by-branch", "Conditional jump"), ("leak-by-address", "Use of uninitialised value")],
)
def test_a_planted_leak_is_found(program, leak, message):
    result = under_valgrind(program, leak, "portable")
    assert result.returncode == LEAK and message in result.stderr


def test_the_check_fails_where_nothing_follows_the_poison(program):
    result = subprocess.run([program, "groups", "portable"], capture_output=True, text=True)
    assert result.returncode != 0 and "the poison did not reach a result" in result.stderr


def test_ifma_under_clang_leaks_nothing_and_gives_the_portable_bytes(program):
    if not (clang := shutil.which("clang++-16")):
        pytest.skip("needs clang++-16")
    if "avx512ifma" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("needs a processor with AVX-512 IFMA")
    folder = build(SOURCES / "ifma", build_dir() / "ifma-secrets", f"-DCMAKE_CXX_COMPILER={clang}")
    sanitized = folder / "abebench-ifma-secrets"
    portable = under_valgrind(program, "groups", "portable").stdout
    assert run(sanitized, "groups") == portable and len(portable.split()) == 8
    for leak in ("leak-by-branch", "leak-by-address"):
        result = subprocess.run([sanitized, leak], capture_output=True, text=True)
        assert result.returncode != 0 and "use-of-uninitialized-value" in result.stderr
