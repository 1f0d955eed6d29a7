"""Lints each Rust peer in the workflow's own build folder, where its C library is compiled once."""

import sys

from abebench.building.cargo import cargo
from abebench.building.sources import PEERS
from abebench.errors import JobError
from abebench.paths import build_dir

for main in sorted(PEERS.glob("*/src/main.rs")):
    name = main.parents[1].name
    folder = build_dir() / name
    folder.mkdir(parents=True, exist_ok=True)
    try:
        packages = [f"--package=abebench-{package}" for package in (name, "harness")]
        cargo(folder, "clippy", *packages, "--", "-D", "warnings")
    except JobError:
        sys.exit((folder / "build.log").read_text())
