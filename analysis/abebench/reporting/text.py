"""Numbers for reading, and users' text kept as text in each format."""

import functools
import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Sequence

from pylatexenc.latexencode import UnicodeToLatexEncoder

# Where the library's choice will not do for a document with no packages.
_LATEX_OVERRIDES = {
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "[": "{[}",  # At the start of a row, these two would be read as options of \\.
    "*": "{*}",
    # The text symbols for these come as bitmaps, of Type 3, on many systems.
    "$": r"{\upshape\char36}",
    "\u00b5": r"$\mu$",
    "²": "$^2$",
    "³": "$^3$",
    "±": r"$\pm$",
    "\u00d7": r"$\times$",
    "\u2020": r"$\dagger$",
}
# Latin and Greek letters, dashes and quotes, and the usual relations: all that needs no package.
_NEEDS_NO_PACKAGE = re.compile(
    "(?![«»ÐÞðþĄąĐđĘęĮįŉŊŋŲųΐ])[\0-\u017f\u0386-\u03ce\u2013\u2014\u2018\u2019\u201c\u201d\u2026←→∈−√∞≈≠≤≥]"  # noqa: RUF001
)
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_ENCODER = UnicodeToLatexEncoder(unknown_char_policy="unihex", unknown_char_warning=False)


def axis_number(value: float) -> str:
    """Writes a tick's number. A very large or small one has a raised power of ten."""
    factor, _, exponent = f"{value:g}".partition("e")
    if not exponent:
        return factor
    return f"{factor}\u00d710{str(int(exponent)).translate(_RAISED)}".removeprefix("1\u00d7")


def fit_labels(labels: Sequence[str], width: int) -> list[str]:
    """Wraps labels into three lines. A longer one loses its middle, and is numbered if need be."""

    def fit(label: str) -> str:
        lines = textwrap.wrap(label, width)
        return "\n".join(lines if len(lines) <= 3 else [lines[0], "\u2026", label[-width:]])

    fitted = list(map(fit, labels))
    uses = Counter(fitted)
    return [f"{text} ({i})" if uses[text] > 1 else text for i, text in enumerate(fitted, 1)]


def _one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]+", " ", text)


@functools.cache
def _latex_character(character: str) -> str:
    if character in _LATEX_OVERRIDES:
        return _LATEX_OVERRIDES[character]
    if _NEEDS_NO_PACKAGE.match(character):
        return str(_ENCODER.unicode_to_latex(character))
    # XeTeX and LuaTeX take any character. pdfTeX would stop, so it gets the code point.
    return rf"\ifdefined\Umathcode\char{ord(character)}{{}}\else{{[}}U+{ord(character):04X}]\fi{{}}"


def latex(text: str) -> str:
    escaped = "".join(map(_latex_character, unicodedata.normalize("NFC", _one_line(text))))
    return re.sub("-(?=-)", "-{}", escaped)  # Two hyphens would become a dash.


def markdown(text: str) -> str:
    text = _one_line(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"([\\`*_|\[\]$~#])", r"\\\1", text)


def spreadsheet(text: str) -> str:
    """Escapes text that starts like a formula, which a spreadsheet would run."""
    risky = text.startswith(("=", "+", "-", "@", "\t", "\r"))
    return "'" + text if risky and not re.fullmatch(r"[+-]?[\d.]+(e[+-]?\d+)?", text) else text
