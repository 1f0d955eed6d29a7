"""The sources of each implementation, and what every build does with them."""

import contextlib
import json
import os
import re
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from abebench.formats.names import PYTHON_IMPL
from abebench.util.children import guarded_group
from abebench.util.errors import JobError
from abebench.util.files import digest, write_if_changed
from abebench.util.paths import IMPL, build_dir

PEERS = IMPL / "peers"
PYTHON_START_S = 0.8  # Of its driver, mostly for the imports.
_SUFFIXES = {".h", ".cpp", ".cu", ".cuh", ".txt", ".cmake", ".sh", ".rs", ".toml", ".lock", ".py"}


@dataclass(frozen=True)
class Recipe:
    find_tool: Callable[[], str | None]
    needs: str
    # From the build folder and the tool, to the command that launches the driver.
    build: Callable[[Path, str], list[str]]
    cpu_seconds: float = 75  # Of the build, for `run --estimate`.
    variant: str = ""  # What it depends on beside the sources.


def sources(impl: str) -> list[Path]:
    """Whatever is no peer is built from our own."""
    if (PEERS / impl).is_dir():
        shared = ["harness"] if (PEERS / impl / "Cargo.toml").exists() else []
        files = [file for name in (impl, *shared) for file in (PEERS / name).rglob("*")]
    else:
        apart = [PEERS] if impl == PYTHON_IMPL else [PEERS, IMPL / "python"]
        tops = [top for top in IMPL.iterdir() if top not in apart]
        files = [file for top in tops for file in (top, *top.rglob("*"))]
    return sorted(file for file in files if file.suffix in _SUFFIXES)


def current_stamp(impl: str, variant: str = "") -> list[str] | None:
    """The command of a build that is up to date, without the slow imports of get_driver()."""
    with contextlib.suppress(OSError, ValueError):
        stamp = json.loads((build_dir() / impl / "driver.json").read_bytes())
        command: list[str] = stamp["command"]
        if stamp["sources"].startswith(digest(sources(impl)) + variant):
            return command if Path(command[-1]).exists() else None
    return None


def mirror(folder: Path) -> Path:
    """Builds work on a copy whose files are touched exactly when their contents change.

    An edit that keeps an old timestamp would otherwise leave a stale driver under a new digest.
    The folder is named after its implementation.
    """
    copy = folder / "source"
    wanted = {copy / file.relative_to(IMPL): file for file in sources(folder.name)}
    for stale in set(copy.rglob("*")) - set(wanted):
        if stale.suffix in _SUFFIXES:
            stale.unlink()
    for target, file in wanted.items():
        write_if_changed(target, file.read_text(encoding="utf-8"))
    return copy


def run(folder: Path, command: Sequence[str | Path], **environment: str) -> None:
    """Raises JobError with the first error in the log."""
    log = folder / "build.log"
    with log.open("w") as output, guarded_group() as group:
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        status = subprocess.call(
            command, env=os.environ | environment, process_group=group, **streams
        )
    if status != 0:
        lines = [line.strip() for line in log.read_text(errors="replace").splitlines()]
        errors = (line for line in lines if re.search(r"error(?!\.\w)", line.lower()))
        cause = next(errors, f"exit status {status}")
        raise JobError(f"{Path(command[0]).name} failed: {cause[:200]} (see {log})")
