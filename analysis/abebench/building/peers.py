"""Sets up other people's libraries, each in an environment of its own."""

import shutil
import subprocess
from pathlib import Path

from uv import find_uv_bin

from abebench.building.sources import PEERS, Recipe, mirror, run
from abebench.errors import JobError

# Each wheel of OpenFHE is built for one Python, whatever its tag says. The glibc that it needs.
OPENFHE_WHEELS = {"3.10": ("1.6.1.0.22.4", (2, 34)), "3.12": ("1.6.1.0.24.4", (2, 38))}


def cargo(folder: Path, action: str, *arguments: str) -> None:
    """Every action sees the same settings, so that none compiles the C libraries again."""
    crate = mirror(folder) / "peers" / folder.name
    version = subprocess.run(["cargo", "--version"], capture_output=True, text=True).stdout.strip()
    settings = {"CARGO_TARGET_DIR": str(folder / "target"), "ABEBENCH_RUSTC": version}
    settings["CMAKE_POLICY_VERSION_MINIMUM"] = "3.5"  # RELIC asks for one that CMake 4 refuses.
    if (crate / "options.cmake").exists():
        settings["CMAKE_TOOLCHAIN_FILE"] = str(crate / "options.cmake")
    manifest = f"--manifest-path={crate / 'Cargo.toml'}"
    run(folder, ["cargo", action, "--release", "--locked", manifest, *arguments], **settings)


def _build_crate(folder: Path, _: str) -> list[str]:
    cargo(folder, "build")
    return [str(folder / "target" / "release" / f"abebench-{folder.name}")]


def _crate(needs: str) -> Recipe:
    return Recipe(
        lambda: shutil.which("cargo"),
        f"cargo, from rustup or conda-forge, with {needs}",
        _build_crate,
    )


def _install_openfhe(environment: Path, uv: str, version: str) -> None:
    """Uv finds or downloads that Python. Pip installs, because it knows the site's mirror."""
    folder, python = environment.parent, environment / "bin" / "python"
    create = [uv, "run", "--no-project", f"--python={version}", "-m", "venv", "--clear"]
    run(folder, [*create, environment], PYENV_VERSION=version)  # Else pyenv hides that version.
    run(folder, [python, "-m", "pip", "install", f"openfhe=={OPENFHE_WHEELS[version][0]}"])
    run(folder, [python, "-c", "import openfhe"])


def _build_openfhe(folder: Path, uv: str) -> list[str]:
    python, failures = folder / "venv" / "bin" / "python", []
    for version, (_, (major, minor)) in OPENFHE_WHEELS.items():
        try:
            _install_openfhe(folder / "venv", uv, version)
            break
        except JobError as error:
            failures.append(f"for Python {version} and glibc {major}.{minor} or newer, {error}")
    else:
        raise JobError("; ".join(failures))
    # One thread, and the allocator settings that our driver gives itself.
    settings = ["OMP_NUM_THREADS=1", "MALLOC_TRIM_THRESHOLD_=1073741824"]
    settings.append("MALLOC_MMAP_THRESHOLD_=33554432")
    return ["env", *settings, str(python), "-I", str(PEERS / "openfhe" / "driver.py")]


RECIPES = {
    "tfhe-ntt": _crate("Rust 1.91.1 or newer"),
    "mcl": _crate("CMake, and clang++ on Arm"),
    "relic": _crate("CMake, libclang and GMP"),
    "openfhe": Recipe(find_uv_bin, "uv", _build_openfhe),
}
