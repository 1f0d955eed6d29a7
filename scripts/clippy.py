"""Lints each Rust peer in the workflow's own build folder, where its C library is compiled once."""

import sys

from abebench.impls.cargo import cargo
from abebench.impls.sources import PEERS, building, sources
from abebench.util.errors import JobError
from abebench.util.locks import lock
from abebench.util.paths import build_dir

for main in sorted(PEERS.glob("*/src/main.rs")):
    name = main.parents[1].name
    folder = build_dir() / name
    try:
        packages = [f"--package=abebench-{package}" for package in (name, "harness")]
        with lock(folder / "lock"), building(folder, sources(name)):
            cargo(folder, "clippy", *packages, "--", "-D", "warnings")
    except JobError:
        sys.exit((folder / "build.log").read_text())
