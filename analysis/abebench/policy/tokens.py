"""The words of policies and of lists of attributes."""

import copy
import datetime
import re

from abebench.policy.look_alikes import as_meant
from abebench.util.errors import InputError

MAX_BYTES = 2**18
SYMBOLS = {"or": "|", "xor": "^", "and": "&", "not": "!"}  # From the loosest.
KEYWORDS = {text: word for word, sign in SYMBOLS.items() for text in (word, word.upper(), sign)}
KEYWORDS |= {"||": "or", "&&": "and"}
_NAME = r"[A-Za-z0-9_.:/@\-\x80-\U0010ffff]+"
_TOKEN = re.compile(rf'[ \t\r\n]*([0-9]+#[0-9]*|{_NAME}|"[^"]*"|[<>=!]=|&&|\|\||.|\Z)', re.DOTALL)
_NUMBER = re.compile(r"0*([0-9]+)(?:#0*([0-9]*))?")
_IMITATION = re.compile(r"(?=.*#).*=|.*(_flexint_|_expint|_lt_2\^|_ge_2\^)", re.DOTALL)


class Tokens:
    def __init__(self, text: str) -> None:
        try:
            if len(text.encode()) > MAX_BYTES:
                raise InputError(f"a policy may have at most {MAX_BYTES} bytes")
        except UnicodeError:
            raise InputError("a policy must be UTF-8 text") from None
        self.text = as_meant(text)
        self.current, self.start = self._read(0)

    def _read(self, position: int) -> tuple[str, int]:
        match = _TOKEN.match(self.text, position)
        assert match
        if match[1] == '"':
            raise InputError(f"column {match.start(1) + 1}: this quote is not closed")
        return match[1], match.start(1)

    def next(self) -> str:
        return self._read(self.start + len(self.current))[0]

    def ahead(self) -> "Tokens":
        """Returns a copy at the next token."""
        other = copy.copy(self)
        other.advance()
        return other

    def keyword(self) -> str | None:
        """Returns the keyword that stands here, in any letter case."""
        return KEYWORDS.get(self.current.lower()) if self.current.isascii() else None

    def advance(self) -> None:
        self.current, self.start = self._read(self.start + len(self.current))

    def skip(self, token: str) -> bool:
        if found := self.current == token:
            self.advance()
        return found

    def error(self, problem: str, start: int | None = None) -> InputError:
        return InputError(f"column {(self.start if start is None else start) + 1}: {problem}")

    def at_number(self) -> bool:
        return bool(_NUMBER.fullmatch(self.current))

    def at_date(self) -> bool:
        return bool(re.fullmatch("[0-9]{4}-[0-9]{2}-[0-9]{2}", self.current))

    def at_name(self) -> bool:
        """Tells whether a name stands here. A keyword in mixed case is also a name."""
        return self.current not in KEYWORDS and bool(
            re.fullmatch(rf'{_NAME}|"[^"]+"', self.current)
        )

    def _day(self) -> int:
        try:
            day = datetime.date.fromisoformat(self.current).toordinal()
        except ValueError:
            raise self.error("the calendar has no such date") from None
        self.advance()
        return day

    def number(self) -> tuple[int, int]:
        """Reads a number or a date, and returns its value and its width."""
        if self.at_date():
            return self._day(), 64
        match = _NUMBER.fullmatch(self.current)
        if not match or int(match[1][:21]) >> 64:
            raise self.error(
                "expected a whole number from 0 to 2^64 - 1, or a date such as 2027-06-30; "
                "for a text, write one name, as in role:admin"
            )
        value, bits = int(match[1]), 64 if match[2] is None else int(match[2][:3] or 0)
        if not 1 <= bits <= 64:
            raise self.error("the width after '#' must be from 1 to 64")
        if value >> bits:
            raise self.error("this number does not fit in its width")
        self.advance()
        return value, bits

    def name(self) -> str:
        if self.current == "|":
            raise self.error(
                "expected an attribute; in place of |a|b|, a key has a, b and a policy a or b"
            )
        if not self.at_name():
            raise self.error("expected an attribute")
        name = self.current.strip('"')
        if _IMITATION.match(name):
            raise self.error("this name imitates a part of a number; write NAME = N")
        self.advance()
        return name
