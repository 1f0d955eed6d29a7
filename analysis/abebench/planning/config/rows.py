"""Finds a table's rows by the values of their keys, without a pass over the table each time."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from abebench.util.notation import comparable

_Keys = tuple[str, ...]
_Index = dict[tuple[object, ...], list[int]]


class RowIndex:
    def __init__(self, rows: Sequence[Mapping[str, str]]) -> None:
        self.rows = rows
        self._indexes: dict[_Keys, dict[_Keys, _Index]] = {}

    def _by_present(self, keys: _Keys) -> dict[_Keys, _Index]:
        """Indexes the rows by which of these keys they have, and then by their values."""
        if keys not in self._indexes:
            found = self._indexes[keys] = defaultdict(lambda: defaultdict(list))
            for i, row in enumerate(self.rows):
                present = tuple(key for key in keys if key in row)
                found[present][tuple(comparable(row[key]) for key in present)].append(i)
        return self._indexes[keys]

    def find(self, wanted: Mapping[str, str], or_absent: bool = False) -> list[int]:
        """Finds the rows with these values. With `or_absent`, a row may lack any of the keys."""
        return sorted(
            i
            for present, index in self._by_present(tuple(wanted)).items()
            if or_absent or len(present) == len(wanted)
            for i in index.get(tuple(comparable(wanted[key]) for key in present), ())
        )
