"""Chooses the parameters and the notion under which a scheme protects real data."""

import contextlib
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from abebench.formats.plan import Point
from abebench.planning.points import make_point
from abebench.schemes import SCHEMES
from abebench.schemes.levels import RATED, rate
from abebench.util.errors import InputError, NoSolutionError, unknown

SAFE_BITS = 128
_KEY_FROM_REENCRYPTIONS = (
    "a delegatee who sees re-encrypted ciphertexts can recover the delegator's secret key"
)
# What follows from resisting only chosen plaintexts, by the notion that would cure it.
_CONSEQUENCES = {
    "cca": "whoever can submit ciphertexts and see whether they decrypt may learn messages or keys",
    "hra": _KEY_FROM_REENCRYPTIONS,
    "": _KEY_FROM_REENCRYPTIONS,  # NTRU's, which nothing cures.
}


@dataclass(frozen=True)
class Security:
    """The estimated cost of an attack, and the kind of attack. It is 0 bits where none holds."""

    bits: int
    notion: str


@dataclass(frozen=True)
class Choice:
    point: Point
    security: Security
    warnings: list[str]
    # If not, this is the published point, only to open stored objects. The first warning says why.
    makes_keys: bool


def _notions(name: str) -> tuple[str, str]:
    """Returns the published notion and the safe one."""
    security = SCHEMES[name].security
    assert security
    return security.notion, security.safe_notion


def _rated(point: Point, refusal: str = "") -> Choice:
    """Adds a warning for each thing that the point lacks."""
    name, rating = point.scheme, rate(point.scheme, point.params)
    published, safe = _notions(name)
    notion = str(point.params.get("notion", published))
    bits = 0 if rating.caveat else math.floor(rating.bits)
    lacks = []
    if notion != safe:
        lacks.append(f"as published it resists only chosen plaintexts (CPA): {_CONSEQUENCES[safe]}")
    if rating.caveat:
        lacks.append(f"count these parameters as 0 bits of security ({rating.caveat})")
    elif bits < SAFE_BITS:
        lacks.append(f"these parameters give about {bits} bits of security, below {SAFE_BITS}")
    warnings = [refusal] if refusal else []
    if lacks:
        warnings.append(f"{name}: {'; and '.join(lacks)}")
    return Choice(point, Security(bits, notion), warnings + point.warnings, not refusal)


def _at_safe_level(given: dict[str, str]) -> Point:
    """Solves what is open for the safe level, unless what is named rules that level out."""
    # A paper's solver stands for that paper's ring, and so leaves nothing open.
    if "security" not in given and given.get("solver", "default") == "default":
        with contextlib.suppress(NoSolutionError):
            return make_point(given | {"security": str(SAFE_BITS)})
    return make_point(given)


def _only_to_open(given: dict[str, str], cause: str) -> Choice:
    way_out = "so this only opens stored objects; to make keys anyway, pass as_published=True"
    return _rated(make_point(given), f"{cause}, {way_out}")


def choose(name: str, given: Mapping[str, str], as_published: bool) -> Choice:
    """Picks the safe notion and 128 bits wherever `given` leaves them open. Raises InputError.

    With `as_published`, the point is the one that `abebench measure` runs.
    """
    if name not in RATED or not _notions(name)[0]:
        raise InputError(unknown("scheme", name, filter(lambda s: _notions(s)[0], RATED)), "scheme")
    published, safe = _notions(name)
    asked = {**given, "scheme": name}
    notion = asked.pop("notion", None)
    if notion not in (None, published, safe or published):
        raise InputError(f"{name}: {unknown('notion', notion, {published, safe} - {''})}", "notion")
    if as_published:
        if notion not in (None, published):
            message = f"as published it has notion={published}; leave out notion= or as_published="
            raise InputError(f"{name}: {message}", "notion")
        return _rated(make_point(asked))
    if not safe:
        return _only_to_open(asked, f"{name} has no safe form")
    try:
        stronger = {} if published in (notion, safe) else {"notion": safe}
        return _rated(_at_safe_level(asked | stronger))
    except InputError as error:
        if notion:
            raise
        # If the published form refuses these values too, then its error is the one to report.
        return _only_to_open(asked, f"{error}. That leaves no safe form")


def published_choices(name: str, given: Mapping[str, str]) -> Iterator[Choice]:
    """Yields what the call gives as published, and then all that it may have given before.

    Those are the other rings and bases, since an estimator may have chosen them for `security=`.
    """
    asked = {key: value for key, value in given.items() if key != "notion"}
    calls = [asked]
    if "security" in asked and (security := SCHEMES[name].security):
        open_call = {key: value for key, value in asked.items() if key != "security"}
        bases = [{"base": str(2**i)} for i in range(1, 31) if "base" in SCHEMES[name].parameters]
        rings = [{security.key: str(each)} for each in security.choices]
        calls += [ring | base | open_call for ring in rings for base in [{}, *bases]]
    for call in calls:
        with contextlib.suppress(InputError):
            yield choose(name, call, as_published=True)
