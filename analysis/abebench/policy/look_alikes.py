"""Text as a person typed or pasted it, in which a character can pass for another or for none."""

import functools
import json
import re

from abebench.util.errors import InputError
from abebench.util.paths import IMPL

_NO_BREAK = "\xa0\u2007\u202f"
_QUOTED = r'("[^"]*"?)'


@functools.cache
def _table() -> tuple[dict[str, str], str]:
    """Reads the library's table: the fault of each pattern, and the letters like Latin ones."""
    source = (IMPL / "abebench/policy/misleading.h").read_text(encoding="utf-8")
    faults = {
        f"[{chr(int(first, 16))}-{chr(int(last, 16))}]": f"{name}; {json.loads(remedy)}"
        for first, last, name, remedy in re.findall(r'{(0x\w+), (0x\w+), "(.*)", (".*")}', source)
    }
    accent = "a combining accent; write the letter as one character"
    (twins,) = re.findall(r'kTwins = U"(.*)"', source)
    return faults | {"(?<=[A-Za-z])[\u0300-\u036f]": accent}, twins


def _faults(bare: str) -> list[tuple[int, str]]:
    faults, twins = _table()
    found = [(m.start(), fault) for chars, fault in faults.items() if (m := re.search(chars, bare))]
    for run in re.finditer("[A-Za-z\x80-\U0010ffff]+", bare):
        twin = re.search(f"[{twins}]", run[0])
        if twin and re.fullmatch(f"[A-Za-z{twins}]+", run[0]) and re.search("[A-Za-z]", run[0]):
            fault = "a Greek or Cyrillic letter among Latin ones; write the Latin letter"
            found.append((run.start() + twin.start(), fault))
    return found


def as_meant(typed: str) -> str:
    """Replaces no-break spaces and refuses misleading characters, outside double quotes."""
    if typed.isascii():
        return typed
    text = re.sub(f"{_QUOTED}|[{_NO_BREAK}]", lambda match: match[1] or " ", typed)
    if faults := _faults(re.sub(_QUOTED, lambda match: " " * len(match[0]), text)):
        place, fault = min(faults, key=lambda found: found[0])
        raise InputError(
            f"column {place + 1}: U+{ord(text[place]):04X} is {fault}, "
            "or put the name in plain double quotes"
        )
    return text
