"""Keeps finished launches on disk, so that a killed run goes on from the last of them."""

import json
import shutil
from pathlib import Path

from abebench.formats.record_files import warn_once
from abebench.util.files import JsonObject, write_atomically


class Journal:
    """Numbered entries. Those of another identity, such as another node's, are not read."""

    def __init__(self, folder: Path, identity: str) -> None:
        self.folder, self.identity = folder, identity

    def _path(self, index: int) -> Path:
        return self.folder / f"{self.identity}-{index}.json"

    def read(self) -> list[JsonObject]:
        entries: list[JsonObject] = []
        while (path := self._path(len(entries))).exists():
            try:
                entries.append(json.loads(path.read_bytes()))
            except ValueError:
                warn_once(f"{path} is damaged, so the launches from there on are made again")
                for index in range(len(entries), len(list(self.folder.iterdir()))):
                    self._path(index).unlink(missing_ok=True)
        return entries

    def write(self, index: int, entry: JsonObject) -> None:
        write_atomically(self._path(index), json.dumps(entry))

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
