"""The commands about one set of parameters."""

import json
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from abebench.cli import terminal
from abebench.cli.options import AsJson, Assignments, Backend, SchemeName, Seed
from abebench.formats.names import OWN_IMPL
from abebench.formats.plan import Group, Point, Settings
from abebench.impls.build import get_driver
from abebench.measuring.checks.conformance import examine
from abebench.measuring.checks.verify import vector_lines, verify_group
from abebench.measuring.rounds import measure_group
from abebench.planning.config.presets import load_preset
from abebench.planning.config.schema import parse_seed
from abebench.planning.points import POINT_KEYS, make_point, require_fits
from abebench.schemes import get_scheme
from abebench.security.query import estimate
from abebench.util.errors import InputError, JobError
from abebench.util.notation import to_json_integer
from abebench.util.progress import show_progress

# With these, `measure` takes two or three seconds, and its interval still reaches 95%.
MEASURE_SETTINGS = {
    "rounds": 6,
    "budget_s": 0.2,
    "point_s": 15,
    "spread_s": 2,
    "model_coefficients": 500_000,
}


def _values(assignments: list[str] | None) -> dict[str, str]:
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


def _point(scheme: str, assignments: list[str] | None, **options: str | None) -> Point:
    chosen = {key: value for key, value in options.items() if value is not None}
    point = make_point({"scheme": scheme, **_values(assignments), **chosen})
    if options.get("threads", "1") != "1" and not get_scheme(scheme).threaded:
        raise InputError(f"--threads has no effect on {scheme}, which runs on one thread")
    for warning in point.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    return point


def _settings(point: Point, seed: str | None) -> Settings:
    settings = load_preset("quick").model_copy(update=MEASURE_SETTINGS)
    require_fits(point, settings)
    try:
        settings.seed = None if seed is None else to_json_integer(parse_seed(seed))
    except InputError:
        raise InputError(f"--seed must be a whole number from 0 to 2^256 - 1, not {seed}") from None
    return settings


def measure(
    scheme: SchemeName,
    assignments: Assignments = None,
    impl: Annotated[str | None, typer.Option(metavar="NAME", help="Ours, or a peer.")] = None,
    backend: Backend = None,
    threads: Annotated[str, typer.Option(metavar="N")] = "1",
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Check and time one scheme at one set of parameters."""
    point = _point(scheme, assignments, impl=impl, backend=backend, threads=threads)
    group = Group(settings=_settings(point, seed), points=[point])
    drivers = {name: get_driver(name) for name in group.impls}
    with show_progress("measure", in_place=True) as progress:
        (record,) = measure_group(group, drivers, verify_group(group, drivers, progress), progress)
    if as_json:
        print(json.dumps(record))
    else:
        terminal.print_record(record)
    if record["status"] != "ok":
        raise JobError(record["reason"])


def vectors(
    scheme: SchemeName,
    assignments: Assignments = None,
    backend: Backend = None,
    seed: Seed = None,
    count: Annotated[int, typer.Option(metavar="N", min=0, max=1_000_000, help="Trials.")] = 1,
) -> None:
    """Print keys and trials as JSON lines, for checking by other code."""
    point = _point(scheme, assignments, backend=backend)
    settings = _settings(point, seed)
    for line in vector_lines(point, get_driver(OWN_IMPL), settings, count):
        print(json.dumps(line, separators=(",", ":")))


def params(scheme: SchemeName, assignments: Assignments = None, as_json: AsJson = False) -> None:
    """Solve for the omitted parameters, and print them all."""
    point = _point(scheme, assignments)
    formulas = get_scheme(scheme).figures.formulas
    derived = {name: formula.compute(point.params) for name, formula in formulas.items()}
    derived = {name: value for name, value in derived.items() if value != float("inf")}
    rated = get_scheme(scheme).security
    notion = rated and rated.notion_of(point.params)
    shown = point.params | ({"notion": notion} if notion else {})
    if as_json:
        remarks = {"formulas": derived, "warnings": point.warnings, "notes": point.notes}
        print(json.dumps({"scheme": scheme, **shown, **remarks}))
        return
    rows = []
    for name, value in derived.items():
        unit, meaning = formulas[name].unit, formulas[name].meaning
        rows.append((name, f"{round(value, 5):.12g} {unit or (meaning and f'({meaning})')}"))
    terminal.print_rows([*shown.items(), *rows, *(("note", note) for note in point.notes)])


def security(
    assignments: Annotated[
        list[str],
        typer.Argument(metavar="KEY=VALUE", help="n; q or k; sigma and secret, or bound; m."),
    ],
    as_json: AsJson = False,
) -> None:
    """Estimate the cost of attacking LWE or SIS."""
    found = estimate(_values(assignments))
    if as_json:
        print(json.dumps(found))
    else:
        terminal.print_estimate(found)


def check_driver(
    command: Annotated[str, typer.Argument(metavar="COMMAND", help="A file, or a quoted command.")],
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SCHEME] [KEY=VALUE]...", help="By default, each that it describes."
        ),
    ] = None,
) -> None:
    """Say what a driver of your own gets wrong."""
    try:
        program = (
            [str(Path(command).absolute())] if Path(command).is_file() else shlex.split(command)
        )
    except ValueError as error:
        raise InputError(f"COMMAND: {error}") from None
    if not program:
        raise InputError("COMMAND is empty")
    words = words or []
    scheme = words.pop(0) if words and "=" not in words[0] else None
    sound = True
    for title, fault in examine(program, scheme, _values(words), load_preset("smoke")):
        print(f"wrong: {title}: {fault}" if fault else f"ok:    {title}")
        sound &= not fault
    if not sound:
        raise typer.Exit(1)
