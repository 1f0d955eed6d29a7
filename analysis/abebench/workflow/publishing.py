"""Puts tables and figures into folders that users may keep files of their own in."""

import hashlib
import logging
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from abebench.formats.layout import RunFiles
from abebench.util.files import digest, write_atomically, write_if_changed

Kind = Literal["tables", "figures"]
KINDS: tuple[Kind, ...] = ("tables", "figures")

log = logging.getLogger("abebench")


class _Receipt(BaseModel):
    made_from: str = ""  # A digest of the plan and the records.
    files: dict[str, str] = {}  # The digest of each, as it was written.


def _contents(file: Path) -> str | None:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else None


@dataclass(frozen=True)
class Outputs:
    """An experiment's tables or figures. Snakemake deletes a rule's outputs, so it gets copies."""

    files: RunFiles
    kind: Kind
    experiment: str

    @property
    def copies(self) -> Path:
        return Path(self.files.made(self.kind, self.experiment))

    @property
    def folder(self) -> Path:
        place = self.files.tables if self.kind == "tables" else self.files.figures
        return Path(place(self.experiment))

    @property
    def _receipt(self) -> Path:
        return Path(self.files.made(f"{self.kind}-receipts", f"{self.experiment}.json"))

    def _last(self) -> _Receipt:
        try:
            return _Receipt.model_validate_json(self._receipt.read_bytes())
        except (OSError, ValidationError):
            return _Receipt()

    def _sources(self) -> str:
        run = Path(self.files.folder)
        patterns = (f"{place}/{self.experiment}/*.jsonl" for place in ("records", "imported/*"))
        records = (file for pattern in patterns for file in run.glob(pattern) if file.is_file())
        return digest([Path(self.files.plan(self.experiment)), *records])

    def are_current(self) -> bool:
        last = self._last()
        whole = all(_contents(self.folder / name) == state for name, state in last.files.items())
        return whole and last.made_from == self._sources()

    def discard_copies(self) -> None:
        shutil.rmtree(self.copies, ignore_errors=True)

    def _keep(self, strangers: list[Path]) -> None:
        kept = Path(self.files.replaced(f"{self.kind}-{time.time_ns()}/{self.experiment}"))
        for file in strangers:
            write_atomically(kept / file.name, file.read_bytes())
        names = ", ".join(file.name for file in strangers)
        log.warning(
            "warning: %s had other contents in %s; those are kept in %s", self.folder, names, kept
        )

    def publish(self, write: Callable[[Path], None]) -> None:
        """Removes only what it wrote itself, and keeps a copy of any other that it replaces."""
        last, made_from = self._last(), self._sources()
        self.discard_copies()
        write(self.copies)
        fresh = {file.name: _contents(file) or "" for file in sorted(self.copies.iterdir())}
        found = {name: _contents(self.folder / name) for name in last.files | fresh}
        if strangers := [n for n in fresh if found[n] not in (None, fresh[n], last.files.get(n))]:
            self._keep([self.folder / name for name in strangers])
        self.folder.mkdir(parents=True, exist_ok=True)
        for name in fresh:
            write_if_changed(self.folder / name, (self.copies / name).read_bytes())
        for name in last.files.keys() - fresh.keys():
            if found[name] == last.files[name]:
                (self.folder / name).unlink()
        write_atomically(
            self._receipt, _Receipt(made_from=made_from, files=fresh).model_dump_json()
        )
