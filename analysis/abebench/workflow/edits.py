"""Keeps a user's edit of a generated table or figure, when that file is made anew."""

import contextlib
import hashlib
import json
import logging
import os
import time
from collections.abc import Container, Iterable
from pathlib import Path

from abebench.formats.layout import RunFiles
from abebench.formats.plan import ExperimentPlan
from abebench.util.files import read_object, write_atomically

log = logging.getLogger("abebench")


def _checksum(file: Path) -> str | None:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else None


def set_aside(files: RunFiles, plan: ExperimentPlan, due: Container[str] | None = None) -> None:
    """Copies each file that is due to be rewritten, unless it is known to be as we wrote it."""
    for kind, paths in files.generated(plan).items():
        written = read_object(files.checksums(kind, plan.id)) or {}
        aside = Path(files.replaced(f"aside-{kind}-{time.time_ns()}/{plan.id}"))
        for file in (Path(path) for path in paths if due is None or path in due):
            if _checksum(file) not in (None, written.get(file.name)):
                write_atomically(aside / file.name, file.read_bytes())


def settle(files: RunFiles, kind: str, experiment: str, outputs: Iterable[str]) -> None:
    """Keeps what was set aside if it differs from the new files, and removes outdated ones."""
    folder = Path(files.tables(experiment) if kind == "tables" else files.figures(experiment))
    fresh = {Path(path).name: _checksum(Path(path)) for path in outputs}
    for aside in Path(files.replaced("")).glob(f"aside-{kind}-*/{experiment}"):
        for copy in [file for file in aside.iterdir() if _checksum(file) == fresh.get(file.name)]:
            copy.unlink()
        if names := ", ".join(sorted(file.name for file in aside.iterdir())):
            kept = Path(files.replaced(aside.parent.name.removeprefix("aside-")), experiment)
            os.renames(aside, kept)
            message = "warning: %s had other contents in %s; those are kept in %s"
            log.warning(message, folder, names, kept)
        else:
            with contextlib.suppress(OSError):
                os.removedirs(aside)
    for name, checksum in (read_object(files.checksums(kind, experiment)) or {}).items():
        if name not in fresh and _checksum(folder / name) == checksum:
            (folder / name).unlink(missing_ok=True)
    write_atomically(files.checksums(kind, experiment), json.dumps(fresh))
