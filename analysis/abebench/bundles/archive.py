"""Opens the one file that comes back from a GPU check."""

import contextlib
import re
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from abebench.util.errors import InputError

_MOST_BYTES, _MOST_ENTRIES = 2**27, 10_000
_OURS = re.compile(r"(\./)?(bundle\.json|(jobs|records|checks)/\w[\w.-]{0,200})")


def _unpack(archive: Path, folder: Path) -> None:
    """Takes only plain files with names like ours, so that nothing is written elsewhere."""
    total = 0
    with tarfile.open(archive) as tar:
        for index, member in enumerate(tar):
            total += member.size
            if total > _MOST_BYTES or index >= _MOST_ENTRIES:
                limit = f"{_MOST_BYTES >> 20} MB or {_MOST_ENTRIES} files"
                raise InputError(f"{archive} holds more than the limit of {limit}")
            if (
                member.isfile()
                and _OURS.fullmatch(member.name)
                and (data := tar.extractfile(member))
            ):
                (folder / member.name).parent.mkdir(exist_ok=True)
                (folder / member.name).write_bytes(data.read())


@contextlib.contextmanager
def as_folder(source: Path) -> Iterator[Path]:
    """Unpacks an archive, or yields a folder as it is. Errors in its files name the archive."""
    if not source.is_file():
        yield source
        return
    with tempfile.TemporaryDirectory() as folder:
        try:
            _unpack(source, Path(folder))
        except (tarfile.TarError, EOFError, zlib.error):
            raise InputError(f"{source} is no whole tar archive; copy it again") from None
        try:
            yield Path(folder)
        except InputError as error:
            raise InputError(str(error).replace(folder, str(source))) from None
