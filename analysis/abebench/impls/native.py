"""Builds our own driver: for this machine, or for Arm to run under QEMU."""

import contextlib
import os
import shutil
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from abebench.formats.names import OWN_IMPL
from abebench.impls.sources import Recipe, mirror, run
from abebench.util.errors import JobError
from abebench.util.host import has_gpu
from abebench.util.paths import CONFIGS, listed_words

SYSTEM_PACKAGES = " ".join(listed_words(CONFIGS / "system-packages.txt", "build"))
_ADVICE = f"; on Debian, install {SYSTEM_PACKAGES}"
_CPU_SECONDS = 310
_COUNTER_DESCRIPTOR = 63
_CUDA_FAILURE = "cuda-failure.txt"


def find_nvcc() -> str | None:
    """The user's choice comes before NVIDIA's wheels, whose CUDA 13 an older GPU cannot run."""
    if chosen := os.environ.get("CUDACXX"):
        return shutil.which(chosen) or chosen
    wheel = Path(sysconfig.get_path("purelib"), "nvidia", "cu13", "bin", "nvcc")
    return next(
        filter(None, map(shutil.which, ["nvcc", str(wheel), "/usr/local/cuda/bin/nvcc"])), None
    )


def cuda_options() -> list[str]:
    """CUDA is built where there is nvcc and a GPU. ABEBENCH_CUDA=1 or 0 overrides the latter."""
    wanted = os.environ.get("ABEBENCH_CUDA", "1" if has_gpu() else "0")
    nvcc = find_nvcc() if wanted != "0" else None
    return ["-DABEBENCH_CUDA=ON", f"-DCMAKE_CUDA_COMPILER={nvcc}"] if nvcc else []


def conda_options() -> list[str]:
    """Conda's compiler sees only its own environment's libraries, where CMake does not look."""
    prefix, compiler = os.environ.get("CONDA_PREFIX"), shutil.which("c++")
    if not (prefix and compiler and Path(compiler).is_relative_to(prefix)):
        return []
    iconv = "-liconv" if Path(prefix, "include/iconv.h").exists() else ""  # It hides glibc's.
    return [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_CXX_STANDARD_LIBRARIES={iconv}"]


def make(folder: Path, target: str) -> Path:
    jobs = str(len(os.sched_getaffinity(0)))
    run(folder, ["cmake", "--build", folder / "cmake", "--target", target, "--parallel", jobs])
    return folder / "cmake" / target


def configure(folder: Path, source: Path, options: list[str]) -> Path:
    """Returns CMake's cache."""
    cache = folder / "cmake" / "CMakeCache.txt"
    # It refuses to work in another place, and remembers libraries that were missing.
    cache.unlink(missing_ok=True)
    try:
        run(folder, ["cmake", "-S", source, "-B", cache.parent, *options])
    except JobError as error:
        raise JobError(f"{error}{_ADVICE}") from None
    return cache


def _compile(folder: Path, options: list[str], target: str = "all") -> str:
    configure(folder, mirror(folder), options)
    make(folder, target)
    return str(folder / "cmake" / "abebench-driver")


def _build_here(folder: Path, _: str) -> list[str]:
    """If the CUDA back end does not build, the rest still does."""
    (folder / _CUDA_FAILURE).unlink(missing_ok=True)
    if cuda := cuda_options():
        try:
            return [_compile(folder, cuda + conda_options())]
        except JobError as error:
            log, kept = folder / "build.log", folder / "cuda.log"
            shutil.copyfile(log, kept)
            cause = str(error).removesuffix(_ADVICE).replace(str(log), str(kept))
            (folder / _CUDA_FAILURE).write_text(cause, encoding="utf-8")
    return [_compile(folder, conda_options())]


def cuda_failure(folder: Path) -> str | None:
    """Of the last build in the folder."""
    if not (folder / _CUDA_FAILURE).exists():
        return None
    cause = (folder / _CUDA_FAILURE).read_text(encoding="utf-8")
    return f"the CUDA back end could not be built: {cause}; `abebench build` tries again"


@dataclass(frozen=True)
class Target:
    processor: str
    triplet: str
    debian: str
    qemu: tuple[str, ...]

    def find_compiler(self) -> str | None:
        tools = all(map(shutil.which, ["cmake", "apt-get", self.qemu[0]]))
        return shutil.which(f"{self.triplet}-g++") if tools else None

    def options(self, folder: Path) -> list[str]:
        """For CMake."""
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
        """QEMU takes only plug-ins of its own version, and some builds take none."""
        plugin, source = folder / "counter.so", folder / "source" / "emulation" / "counter.cpp"
        options = ["-plugin", str(plugin).replace(",", ",,")]
        options += ["-E", f"ABEBENCH_EMULATED={_COUNTER_DESCRIPTOR}"]
        for version in range(1, 7):
            defines = [f"-DPLUGIN_VERSION={version}", f"-DDESCRIPTOR={_COUNTER_DESCRIPTOR}"]
            with contextlib.suppress(JobError):
                run(folder, ["c++", "-O2", "-shared", "-fPIC", *defines, source, "-o", plugin])
                run(folder, [*self.qemu, *options, folder / "cmake" / "abebench-driver"])
                return options
        return ["-E", "ABEBENCH_EMULATED=yes"]

    def build(self, folder: Path, _: str) -> list[str]:
        script = mirror(folder) / "emulation" / "libraries.sh"
        run(folder, ["sh", script, self.debian, folder / "sysroot"])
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
        lambda: shutil.which(os.environ.get("CXX", "c++").split()[0]) and shutil.which("cmake"),
        f"CMake and a C++20 compiler{_ADVICE}",
        _build_here,
        _CPU_SECONDS,
    ),
    **{name: target.recipe() for name, target in TARGETS.items()},
}
