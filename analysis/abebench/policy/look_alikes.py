"""Text as a person typed or pasted it, in which a character can pass for another or for none."""

import re

from abebench.util.errors import InputError

_NO_BREAK = "\xa0\u2007\u202f"
# The Greek and Cyrillic letters that print as Latin ones do.
_TWINS = (
    "\u0391\u0392\u0395-\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a5\u03a7\u03bf"
    "\u0405\u0406\u0408\u0410\u0412\u0415\u041a\u041c-\u041e\u0420-\u0422\u0425"
    "\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0455\u0456\u0458"
)
_MISLEADING = {
    "delete it": {
        "\x80-\x9f": "a control character",
        "\xad": "a soft hyphen",
        "\u034f\u115f\u1160\u180e\u2060-\u206f\u3164": "an invisible character",
        "\U000e0000-\U000e0fff": "an invisible character",
        "\u061c\u200e\u200f\u202a-\u202e": "a direction mark",
        "\u200b": "a zero-width space",
        "\u200c": "a zero-width non-joiner",
        "\u200d": "a zero-width joiner",
        "\ufe00-\ufe0f": "a variation selector",
        "\ufeff": "a byte-order mark",
        "\ufff9-\ufffd": "a replacement character",
    },
    'write "': {
        "\xab\xbb\u2039\u203a": "an angle quote",
        "\xb4": "an acute accent",
        "\u2018-\u201f": "a curly quote",
        "\u2032-\u2037": "a prime",
        "\u300c-\u300f": "a corner bracket",
    },
    "write a plain space": {
        "\u1680\u2000-\u200a\u205f": "a special space",
        "\u2028\u2029": "a line separator",
        "\u3000": "an ideographic space",
    },
    "write the plain sign": {
        "\u3001": "an ideographic comma",
        "\uff01-\uff5e": "a full-width form",
    },
    "write -": {"\u2010-\u2015": "a typographic dash", "\u2212": "a minus sign"},
    "write not": {"\xac": "a not sign"},
    "write and": {"\u2227": "a logical and"},
    "write or": {"\u2223": "a divides sign", "\u2228": "a logical or"},
    "write xor": {"\u2295": "a circled plus"},
    "write !=": {"\u2260": "a not-equal sign"},
    "write <=": {"\u2264": "a less-than-or-equal sign"},
    "write >=": {"\u2265": "a greater-than-or-equal sign"},
    "write <= or >=": {"\u2266\u2267\u2a7d\u2a7e": "a comparison sign"},
}
_FAULTS = [
    *(
        (f"[{characters}]", f"{name}; {remedy}")
        for remedy, kinds in _MISLEADING.items()
        for characters, name in kinds.items()
    ),
    ("(?<=[A-Za-z])[\u0300-\u036f]", "a combining accent; write the letter as one character"),
]
_QUOTED = r'("[^"]*"?)'


def _faults(bare: str) -> list[tuple[int, str]]:
    found = [(m.start(), fault) for pattern, fault in _FAULTS if (m := re.search(pattern, bare))]
    for run in re.finditer("[A-Za-z\x80-\U0010ffff]+", bare):
        twin = re.search(f"[{_TWINS}]", run[0])
        if twin and re.fullmatch(f"[A-Za-z{_TWINS}]+", run[0]) and re.search("[A-Za-z]", run[0]):
            fault = "a Greek or Cyrillic letter among Latin ones; write the Latin letter"
            found.append((run.start() + twin.start(), fault))
    return found


def as_meant(typed: str) -> str:
    """Replaces no-break spaces and refuses misleading characters, outside double quotes."""
    text = re.sub(f"{_QUOTED}|[{_NO_BREAK}]", lambda match: match[1] or " ", typed)
    if faults := _faults(re.sub(_QUOTED, lambda match: " " * len(match[0]), text)):
        place, fault = min(faults, key=lambda found: found[0])
        raise InputError(
            f"column {place + 1}: U+{ord(text[place]):04X} is {fault}, "
            "or put the name in plain double quotes"
        )
    return text
