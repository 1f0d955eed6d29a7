"""The C++ library as part of another CMake project."""

import os
import subprocess
from pathlib import Path

import pytest
from support import write

from abebench.impls.native import configure
from abebench.util.errors import JobError
from abebench.util.paths import IMPL, ROOT

pytestmark = pytest.mark.full

# It asks for an older C++, and a library that it links after ours has a core/error.h.
PROJECT = """
    cmake_minimum_required(VERSION 3.20)
    project(user LANGUAGES CXX)
    set(CMAKE_CXX_STANDARD 14)
    add_compile_options(-Wall -Wextra -Werror)
    %s
    add_library(other INTERFACE IMPORTED)
    target_include_directories(other INTERFACE other)
    add_library(kernels_portable INTERFACE)
    add_executable(erratum hidden.cpp "%s")
    target_link_libraries(erratum PRIVATE abebench::abebench other)
    add_executable(headers headers.cpp)
    target_link_libraries(headers PRIVATE abebench::abebench)
"""
HIDDEN = """
    #include "abebench/core/error.h"
    #include "core/error.h"
    static_assert(kTheirs == 1);
    #if __has_include("driver/protocol/job.h") || __has_include("tools/io.h")
    #error the library shows more than abebench/
    #endif
"""
ROUND_TRIP = """
    using namespace abebench;
    int main() {
      const bv_pre::Params params(std::make_shared<Ring>(RingSpec::with_bits(512, 18)), {});
      Rng rng = Rng::from_os();
      const auto key = bv_pre::keygen(params, rng).pub;
      return bv_pre::deserialise<bv_pre::PublicKey>(params, bv_pre::serialise(params, key)) != key;
    }
"""


def cmake(*arguments, fails=False):
    result = subprocess.run(["cmake", *map(str, arguments)], capture_output=True, text=True)
    assert bool(result.returncode) == fails, result.stdout[-4000:] + result.stderr[-4000:]
    return result.stderr


def build_and_run(folder, how, headers, *options):
    """Gives what the erratum's program prints."""
    (folder / "other/core").mkdir(parents=True)
    write(folder / "other/core/error.h", "constexpr int kTheirs = 1;")
    write(folder / "CMakeLists.txt", PROJECT % (how, ROOT / "errata/pre_delegation.cpp"))
    write(folder / "hidden.cpp", HIDDEN)
    includes = "".join(f'#include "abebench/{name}"\n' for name in headers)
    write(folder / "headers.cpp", includes + ROUND_TRIP)
    cmake("-S", folder, "-B", folder / "build", *options)
    cmake("--build", folder / "build", "--parallel", os.cpu_count())
    subprocess.run([folder / "build/headers"], check=True)
    return subprocess.check_output([folder / "build/erratum"], text=True)


@pytest.fixture(scope="module")
def prefix(driver, tmp_path_factory):
    folder = tmp_path_factory.mktemp("a prefix")
    cmake("--install", Path(driver.command[0]).parent, "--prefix", folder)
    return folder


def installed(prefix):
    home = prefix / "include/abebench"
    return sorted(str(path.relative_to(home)) for path in home.rglob("*.h"))


def test_find_package(prefix, tmp_path):
    how, option = "find_package(abebench 0.1 REQUIRED)", f"-DCMAKE_PREFIX_PATH={prefix}"
    assert "secret key" in build_and_run(tmp_path, how, installed(prefix), option)


def test_add_subdirectory_builds_only_the_library(prefix, tmp_path):
    how = f'add_subdirectory("{IMPL}" abebench)'
    assert "secret key" in build_and_run(tmp_path, how, [*installed(prefix), "pairing/curves.h"])
    assert not list(tmp_path.glob("build/abebench/*driver*"))


def test_add_subdirectory_needs_no_json(tmp_path):
    lines = ["cmake_minimum_required(VERSION 3.20)", "project(user LANGUAGES CXX)"]
    write(tmp_path / "CMakeLists.txt", "\n".join([*lines, f'add_subdirectory("{IMPL}" abebench)']))
    cmake("-S", tmp_path, "-B", tmp_path / "build", "-DCMAKE_DISABLE_FIND_PACKAGE_nlohmann_json=ON")


def test_missing_packages_are_named_together(tmp_path):
    """An empty root stands for a machine that has a compiler and nothing else."""
    modes = [f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in ("INCLUDE", "PACKAGE")]
    with pytest.raises(JobError) as error:
        configure(tmp_path, [f"-DCMAKE_FIND_ROOT_PATH={tmp_path}", *modes, "-DABEBENCH_PYTHON=ON"])
    assert "install libssl-dev libhwy-dev nlohmann-json3-dev python3-dev (see" in str(error.value)
    assert "CMake Error" not in str(error.value)


def test_a_missing_compiler_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", "no-compiler -m64")
    with pytest.raises(JobError, match=r"install g\+\+, as there is no compiler `no-compiler`"):
        configure(tmp_path, [])


def test_an_nvcc_that_clashes_with_glibc_is_explained(tmp_path):
    refusal = "/usr/include/bits/mathcalls.h(206): error: exception specification of rsqrt"
    write(
        tmp_path / "nvcc", f"#!/bin/sh\n[ $1 = --version ] && exit\necho '{refusal}' >&2; exit 1"
    ).chmod(0o755)
    with pytest.raises(JobError, match=r"glibc 2\.42 .* set CUDACXX"):
        configure(tmp_path, ["-DABEBENCH_CUDA=ON", f"-DCMAKE_CUDA_COMPILER={tmp_path}/nvcc"])


@pytest.mark.parametrize(
    ("static", "target"), [("ON", "abebench-driver"), ("OFF", "abebench-driver-static")]
)
def test_a_static_link_has_what_libcrypto_needs(tmp_path, monkeypatch, static, target):
    answer = 'case "$*" in *--static*libcrypto.pc) echo -lcrypto -lz -ldl -lzstd ;; esac'
    write(tmp_path / "pkg-config", f"#!/bin/sh\n{answer}").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    tree = configure(tmp_path, [f"-DABEBENCH_STATIC={static}"]).parent
    link = (tree / f"CMakeFiles/{target}.dir/link.txt").read_text()
    assert "-lz -lzstd" in link.partition("libcrypto.a")[2]


def test_the_commands_do_not_link_the_driver(driver):
    link = (Path(driver.command[0]).parent / "CMakeFiles/cpabe-enc.dir/link.txt").read_text()
    assert "libabebench_tools.a" in link and "libabebench_driver.a" not in link


def test_a_newer_version_is_refused(prefix, tmp_path):
    text = "project(user LANGUAGES CXX)\nfind_package(abebench 99 REQUIRED)"
    write(tmp_path / "CMakeLists.txt", f"cmake_minimum_required(VERSION 3.20)\n{text}")
    options = ["-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}"]
    assert "version" in cmake("-S", tmp_path, *options, fails=True)


def test_the_headers_are_those_that_users_need(prefix):
    headers = installed(prefix)
    schemes = {f"schemes/{path.name}" for path in IMPL.glob("abebench/schemes/*.h")}
    assert {*schemes, "pairing/groups.h", "rows/cpu/machine.h"} <= {*headers}
    assert [
        name for name in headers if "simd" in name or "field/fp" in name or "cuda" in name
    ] == []
