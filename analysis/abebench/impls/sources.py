"""The sources of each implementation, and what every build does with them."""

import contextlib
import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from abebench.formats.names import PYTHON_IMPL
from abebench.util.children import guarded_group
from abebench.util.errors import JobError
from abebench.util.files import digest, write_atomically
from abebench.util.paths import IMPL

PEERS = IMPL / "peers"
PYTHON_START_S = 0.8  # Of its driver, mostly for the imports.
_SUFFIXES = {".h", ".cpp", ".cu", ".cuh", ".txt", ".cmake", ".sh", ".rs", ".toml", ".lock", ".py"}
_HASHES = "sources.json"
# CMake gives the cause in the indented lines below its own heading.
_ERROR = re.compile(r"(?im)^CMake Error.*:\n((?:  .+\n)+)|^.*(?:error(?!\.\w)|cannot find -l).*")


@dataclass(frozen=True)
class Recipe:
    """How to build an implementation."""

    find_tool: Callable[[], str | None]
    needs: str
    # From the build folder and the tool, to the command that launches the driver.
    build: Callable[[Path, str], list[str]]
    cpu_seconds: float = 75  # Of the build, for `run --estimate`.
    variant: str = ""  # What it depends on beside the sources.
    shipped: Callable[[], list[str]] | None = None  # The command, if the wheel has the program.


def sources(impl: str) -> list[Path]:
    """Lists the files that an implementation is built from. Whatever is no peer has ours."""
    if (PEERS / impl).is_dir():
        shared = ["harness"] if (PEERS / impl / "Cargo.toml").exists() else []
        files = [file for name in (impl, *shared) for file in (PEERS / name).rglob("*")]
    else:
        apart = [PEERS] if impl == PYTHON_IMPL else [PEERS, IMPL / "python"]
        tops = [top for top in IMPL.iterdir() if top not in apart]
        files = [file for top in tops for file in (top, *top.rglob("*"))]
    return sorted(file for file in files if file.suffix in _SUFFIXES)


def _hashes(files: Sequence[Path]) -> dict[str, str]:
    return {str(file): digest([file]) for file in files}


def can_resume(folder: Path, files: Sequence[Path]) -> bool:
    """Whether make and cargo, which go by timestamps, will see all that changed since a build.

    They miss an edit that kept an old timestamp, and trust a killed build's half-written files.
    """
    try:
        before = json.loads((folder / _HASHES).read_bytes())
    except FileNotFoundError:
        return False
    ended = (folder / _HASHES).stat().st_mtime_ns
    changed = [Path(name) for name, hash_ in _hashes(files).items() if before.get(name) != hash_]
    return all(file.stat().st_mtime_ns > ended for file in changed)


@contextlib.contextmanager
def building(folder: Path, files: Sequence[Path]) -> Iterator[None]:
    """Surrounds a build from these files, which starts afresh unless it can resume the last."""
    if not can_resume(folder, files):
        for leftover in filter(Path.is_dir, folder.iterdir()):
            shutil.rmtree(leftover, ignore_errors=True)
    hashes = json.dumps(_hashes(files))
    (folder / _HASHES).unlink(missing_ok=True)
    try:
        yield
    except JobError:  # A build that failed by itself has left only whole files.
        write_atomically(folder / _HASHES, hashes)
        raise
    write_atomically(folder / _HASHES, hashes)


def first_error(log: Path) -> str:
    """Quotes the cause of a failed build from its log."""
    found = _ERROR.search(log.read_text(errors="replace"))
    cause = " ".join((found[1] or found[0]).split()) if found else "no cause was given"
    return f"{cause[:200]} (see {log})"


def run(folder: Path, command: Sequence[str | Path], **environment: str) -> None:
    """Runs a step of a build. Raises JobError with the first error in the log."""
    log = folder / "build.log"
    with log.open("w") as output, guarded_group() as group:
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        if subprocess.call(command, env=os.environ | environment, process_group=group, **streams):
            raise JobError(f"{Path(command[0]).name} failed: {first_error(log)}")
