"""Builds our own driver: for this machine, or for Arm to run under QEMU."""

import importlib.metadata
import os
import re
import shutil
import subprocess
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from abebench.formats.names import OWN_IMPL
from abebench.impls.sources import Recipe, first_error, run
from abebench.util.errors import JobError
from abebench.util.host import has_gpu
from abebench.util.paths import CONFIGS, IMPL, ROOT, listed_words

SYSTEM_PACKAGES = " ".join(listed_words(CONFIGS / "system-packages.txt", "build"))
WHEEL_HAS_CUDA = (ROOT / "nvcc-version.txt").exists()
_CPU_SECONDS = 310
_COUNTER_DESCRIPTOR = 63
_CUDA_LOG = "cuda.log"  # Kept only if that build failed.


def find_nvcc() -> str | None:
    """Finds nvcc. The user's comes before NVIDIA's wheel, which older GPUs cannot use."""
    if chosen := os.environ.get("CUDACXX"):
        return shutil.which(chosen) or chosen
    wheel = Path(sysconfig.get_path("purelib"), "nvidia", "cu13", "bin", "nvcc")
    return next(
        filter(None, map(shutil.which, ["nvcc", str(wheel), "/usr/local/cuda/bin/nvcc"])), None
    )


def cuda_options() -> list[str]:
    """Gives CMake's options for CUDA, if there is nvcc, and a GPU or ABEBENCH_CUDA=1."""
    wanted = os.environ.get("ABEBENCH_CUDA", "1" if has_gpu() else "0")
    nvcc = find_nvcc() if wanted != "0" else None
    return ["-DABEBENCH_CUDA=ON", f"-DCMAKE_CUDA_COMPILER={nvcc}"] if nvcc else []


def make(folder: Path, target: str, *options: str) -> Path:
    """Builds a target of a configured folder, after adding these options of CMake."""
    tree, jobs = folder / "cmake", str(len(os.sched_getaffinity(0)))
    if options:
        run(folder, ["cmake", *options, tree])
    run(folder, ["cmake", "--build", tree, "--target", target, "--parallel", jobs])
    return tree / target


def configure(folder: Path, options: list[str]) -> Path:
    """Configures our project, and returns CMake's cache."""
    cache = folder / "cmake" / "CMakeCache.txt"
    # It refuses to work in another place, and remembers libraries that were missing.
    cache.unlink(missing_ok=True)
    run(folder, ["cmake", "-S", IMPL, "-B", cache.parent, *options])
    return cache


def _compile(folder: Path, options: list[str], target: str = "all") -> str:
    configure(folder, options)
    make(folder, target)
    return str(folder / "cmake" / "abebench-driver")


def _find_tools() -> str | None:
    tools = [os.environ.get("CXX", "c++").split()[0], "make"]
    return shutil.which("cmake") if all(map(shutil.which, tools)) else None


def _build_here(folder: Path, _: str) -> list[str]:
    """Builds for this machine. If the CUDA back end does not build, the rest still does."""
    (folder / _CUDA_LOG).unlink(missing_ok=True)
    if cuda := cuda_options():
        try:
            return [_compile(folder, cuda)]
        except JobError:
            shutil.copyfile(folder / "build.log", folder / _CUDA_LOG)
    return [_compile(folder, [])]


def _installed_driver() -> list[str]:
    files = importlib.metadata.files("abebench") or []
    return [os.path.normpath(file.locate()) for file in files if file.name == "abebench-driver"]


def cuda_failure(folder: Path) -> str | None:
    """Says why the last build in the folder lacks the CUDA back end, if it wanted one."""
    if not (folder / _CUDA_LOG).exists():
        return None
    cause = first_error(folder / _CUDA_LOG)
    return f"the CUDA back end could not be built: {cause}; `abebench build` tries again"


@dataclass(frozen=True)
class Target:
    """An Arm processor to cross-compile for, and the QEMU that emulates it."""

    processor: str
    triplet: str
    debian: str
    qemu: tuple[str, ...]

    def find_compiler(self) -> str | None:
        tools = all(map(shutil.which, ["cmake", "apt-get", self.qemu[0]]))
        return shutil.which(f"{self.triplet}-g++") if tools else None

    def options(self, folder: Path) -> list[str]:
        """Gives CMake's options."""
        root = folder / "sysroot"
        return [
            "-DCMAKE_SYSTEM_NAME=Linux",
            f"-DCMAKE_SYSTEM_PROCESSOR={self.processor}",
            f"-DCMAKE_CXX_COMPILER={self.triplet}-g++",
            "-DABEBENCH_STATIC=ON",
            f"-DCMAKE_FIND_ROOT_PATH={root}",
            "-DCMAKE_EXE_LINKER_FLAGS=-static",
            f"-DCMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES={root}/usr/include/{self.triplet}",
        ]

    def _counter_options(self, folder: Path) -> list[str]:
        """Builds the plug-in that counts instructions, and gives QEMU's options to load it."""
        plugin, source = folder / "counter.so", IMPL / "emulation" / "counter.cpp"
        release = re.findall(r"version (\d+)", subprocess.getoutput(f"{self.qemu[0]} --version"))
        version = 1 if int(release[0]) < 9 else 2  # QEMU 9 refuses the first interface.
        defines = [f"-DPLUGIN_VERSION={version}", f"-DDESCRIPTOR={_COUNTER_DESCRIPTOR}"]
        run(folder, ["c++", "-O2", "-shared", "-fPIC", *defines, source, "-o", plugin])
        options = ["-plugin", str(plugin).replace(",", ",,")]
        options += ["-E", f"ABEBENCH_EMULATED={_COUNTER_DESCRIPTOR}"]
        try:
            run(folder, [*self.qemu, *options, folder / "cmake" / "abebench-driver"])
        except JobError as error:
            raise JobError(
                f"it needs a QEMU that loads plug-ins, as Debian 12's does; {error}"
            ) from None
        return options

    def build(self, folder: Path, _: str) -> list[str]:
        run(folder, ["sh", IMPL / "emulation" / "libraries.sh", self.debian, folder / "sysroot"])
        driver = _compile(folder, self.options(folder), "abebench-driver")
        return [*self.qemu, *self._counter_options(folder), driver]

    def recipe(self) -> Recipe:
        needs = f"Debian's g++-{self.triplet} and qemu-user"
        return Recipe(self.find_compiler, needs, self.build, _CPU_SECONDS)


# The Cortex-A9 is the NEON paper's.
TARGETS = {
    "qemu-aarch64": Target(
        "aarch64", "aarch64-linux-gnu", "arm64", ("qemu-aarch64", "-cpu", "cortex-a72")
    ),
    "qemu-armv7": Target(
        "armv7", "arm-linux-gnueabihf", "armhf", ("qemu-arm", "-cpu", "cortex-a9")
    ),
}

RECIPES = {
    OWN_IMPL: Recipe(
        _find_tools,
        f"CMake and a C++20 compiler; on Debian or Ubuntu, install {SYSTEM_PACKAGES}",
        _build_here,
        _CPU_SECONDS,
        shipped=_installed_driver,
    ),
    **{name: target.recipe() for name, target in TARGETS.items()},
}
