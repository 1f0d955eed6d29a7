"""The arguments that several commands take, and how they are read."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from abebench.formats.plan import Point, Settings
from abebench.planning.config.presets import load_preset
from abebench.planning.config.schema import parse_seed
from abebench.planning.points import POINT_KEYS, make_point, require_fits
from abebench.schemes import get_scheme
from abebench.util.errors import InputError
from abebench.util.notation import to_json_integer

SchemeName = Annotated[str, typer.Argument(metavar="SCHEME", help="See `abebench list`.")]
Assignments = Annotated[
    list[str] | None, typer.Argument(metavar="KEY=VALUE", help="Omitted ones are solved.")
]
Backend = Annotated[
    str | None, typer.Option(metavar="NAME", help="portable, avx2, avx512, neon or cuda.")
]
Seed = Annotated[str | None, typer.Option(metavar="N", help="By default, from the system.")]
Preset = Annotated[str, typer.Option(metavar="NAME", help="smoke, quick or full.")]
Papers = Annotated[list[str] | None, typer.Option(metavar="ID", help="Repeatable.")]
Configs = Annotated[
    list[Path] | None, typer.Option(metavar="FILE", help="Your own experiment file.")
]
Folder = Annotated[
    Path, typer.Option("--dir", metavar="DIR", help="Where results/ and paper-tables/ are.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]

# With these, `measure` takes two or three seconds, and its interval still reaches 95%.
MEASURE_SETTINGS = {
    "rounds": 6,
    "budget_s": 0.2,
    "point_s": 15,
    "spread_s": 2,
    "model_coefficients": 500_000,
}


def parse_assignments(assignments: list[str] | None) -> dict[str, str]:
    given = {}
    for word in assignments or []:
        key, equals, value = word.partition("=")
        if not equals:
            raise InputError(f"expected KEY=VALUE, not '{word}'")
        if key in given:
            raise InputError(f"'{key}' is given twice")
        if key in POINT_KEYS:
            raise InputError(f"'{key}' is no parameter of the scheme; see --help")
        given[key] = value
    return given


def point_of(scheme: str, assignments: list[str] | None, **options: str | None) -> Point:
    chosen = {key: value for key, value in options.items() if value is not None}
    point = make_point({"scheme": scheme, **parse_assignments(assignments), **chosen})
    if options.get("threads", "1") != "1" and not get_scheme(scheme).threaded:
        raise InputError(f"--threads has no effect on {scheme}, which runs on one thread")
    for warning in point.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    return point


def settings_of(point: Point, seed: str | None) -> Settings:
    settings = load_preset("quick").model_copy(update=MEASURE_SETTINGS)
    require_fits(point, settings)
    try:
        settings.seed = None if seed is None else to_json_integer(parse_seed(seed))
    except InputError:
        raise InputError(f"--seed must be a whole number from 0 to 2^256 - 1, not {seed}") from None
    return settings
