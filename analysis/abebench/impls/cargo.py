"""Builds a peer whose driver is a Rust crate, named abebench-NAME."""

import shutil
import subprocess
from pathlib import Path

from abebench.impls.sources import PEERS, Recipe, run


def cargo(folder: Path, action: str, *arguments: str) -> None:
    """Runs cargo, always with the same settings, so that the C libraries are compiled once."""
    crate = PEERS / folder.name
    version = subprocess.run(["cargo", "--version"], capture_output=True, text=True).stdout.strip()
    settings = {"CARGO_TARGET_DIR": str(folder / "target"), "ABEBENCH_RUSTC": version}
    settings["CMAKE_POLICY_VERSION_MINIMUM"] = "3.5"  # Or CMake 4 refuses old libraries.
    if (crate / "options.cmake").exists():
        settings["CMAKE_TOOLCHAIN_FILE"] = str(crate / "options.cmake")
    manifest = f"--manifest-path={crate / 'Cargo.toml'}"
    run(folder, ["cargo", action, "--release", "--locked", manifest, *arguments], **settings)


def _build_crate(folder: Path, _: str) -> list[str]:
    cargo(folder, "build")
    return [str(folder / "target" / "release" / f"abebench-{folder.name}")]


def crate(needs: str) -> Recipe:
    return Recipe(
        lambda: shutil.which("cargo"),
        f"cargo, from rustup or conda-forge, with {needs}",
        _build_crate,
    )
