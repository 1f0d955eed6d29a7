"""The C++ library as part of another CMake project."""

import os
import subprocess
from pathlib import Path

import pytest
from support import FIXTURES, write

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
    add_executable(new new.cpp "%s")
    target_link_libraries(new PRIVATE abebench::abebench other)
    add_executable(old old.cpp)
    target_link_libraries(old PRIVATE abebench::abebench)
"""
NEW = """
    #include "abebench/core/error.h"
    #include "core/error.h"
    static_assert(kTheirs == 1);
    #if __has_include("driver/protocol/job.h") || __has_include("tools/io.h")
    #error the library shows more than abebench/
    #endif
"""
OLD = """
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


def build_and_run(folder, how, old_headers, *options):
    """Gives what the erratum's program prints."""
    (folder / "other/core").mkdir(parents=True)
    write(folder / "other/core/error.h", "constexpr int kTheirs = 1;")
    write(folder / "CMakeLists.txt", PROJECT % (how, ROOT / "errata/pre_delegation.cpp"))
    write(folder / "new.cpp", NEW)
    write(folder / "old.cpp", "".join(f'#include "{name}"\n' for name in old_headers) + OLD)
    cmake("-S", folder, "-B", folder / "build", *options)
    cmake("--build", folder / "build", "--parallel", os.cpu_count())
    subprocess.run([folder / "build/old"], check=True)
    return subprocess.check_output([folder / "build/new"], text=True)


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
    old = set((FIXTURES / "includes-v1.txt").read_text().split()) & set(installed(prefix))
    how = f'add_subdirectory("{IMPL}" abebench)'
    assert "secret key" in build_and_run(tmp_path, how, [*sorted(old), "pairing/curves.h"])
    assert not list(tmp_path.glob("build/abebench/*driver*"))


def test_add_subdirectory_needs_no_json(tmp_path):
    lines = ["cmake_minimum_required(VERSION 3.20)", "project(user LANGUAGES CXX)"]
    write(tmp_path / "CMakeLists.txt", "\n".join([*lines, f'add_subdirectory("{IMPL}" abebench)']))
    cmake("-S", tmp_path, "-B", tmp_path / "build", "-DCMAKE_DISABLE_FIND_PACKAGE_nlohmann_json=ON")


def test_a_newer_version_is_refused(prefix, tmp_path):
    text = "project(user LANGUAGES CXX)\nfind_package(abebench 99 REQUIRED)"
    write(tmp_path / "CMakeLists.txt", f"cmake_minimum_required(VERSION 3.20)\n{text}")
    options = ["-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}"]
    assert "version" in cmake("-S", tmp_path, *options, fails=True)


def test_the_headers_are_those_that_users_need(prefix):
    headers = installed(prefix)
    schemes = {f"schemes/{path.name}" for path in IMPL.glob("abebench/schemes/*.h")}
    assert {*schemes, "pairing/groups.h", "rows/cpu/machine.h", "trapdoor/cpu_machine.h"} <= {
        *headers
    }
    assert [
        name for name in headers if "simd" in name or "field/fp" in name or "cuda" in name
    ] == []
