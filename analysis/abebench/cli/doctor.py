"""`abebench doctor`: what is present, what each missing piece costs, and how noisy it is here."""

import functools
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import typer

from abebench.cli.terminal import print_rows
from abebench.formats.job import DESCRIBE
from abebench.formats.names import OWN_IMPL
from abebench.formats.plan import Point, Quantity
from abebench.impls import build
from abebench.impls.registry import RECIPES
from abebench.measuring.launch.container import find_apptainer
from abebench.measuring.launch.process import ask
from abebench.measuring.timing.noise_check import check_noise
from abebench.planning.config.experiment import load_experiment, papers
from abebench.planning.config.presets import load_preset
from abebench.schemes import SCHEMES
from abebench.util.errors import JobError


@dataclass(frozen=True)
class Finding:
    piece: str
    present: bool
    text: str


@functools.cache
def _quantities() -> list[tuple[str, Quantity]]:
    plans = [load_experiment(path, "full").plan for path in papers().values()]
    return [
        (f"{plan.id}/{table.name}", cell.quantity)
        for plan in plans
        for table in plan.tables
        for row in table.rows
        for cell in row.cells
        if cell.quantity and not cell.quantity.left_out
    ]


def _cost(needs: Callable[[Point], bool]) -> str:
    cells = Counter(
        table
        for table, q in _quantities()
        if any(point and needs(point) for point in (q.point, q.over, q.against and q.against.point))
    )
    return f"That costs {cells.total()} cells of a full run, in {', '.join(cells)}."


def _describe(impl: str) -> tuple[Finding, dict[str, str]]:
    """With the driver's own account of itself, if it is built."""
    recipe, driver = RECIPES[impl], build.built(impl)
    if driver is None:
        if tool := recipe.find_tool():
            return Finding(impl, True, f"not built yet: the first use builds it with {tool}"), {}
        cost = (
            "That costs every measured cell."
            if impl == OWN_IMPL
            else _cost(lambda p: p.impl == impl)
        )
        return Finding(impl, False, f"missing: it needs {recipe.needs}. {cost}"), {}
    try:
        answer = ask(driver.command, DESCRIBE, load_preset("quick"))
    except JobError as error:
        return Finding(impl, False, f"broken: {error}"), {}
    if not answer.get("backends"):
        return Finding(impl, False, f"broken: {answer.get('reason', 'it has no back end')}"), {}
    text = f"ready; back ends: {', '.join(answer['backends'])}"
    if "pairing_backends" in answer:
        text += f"; for pairings: {', '.join(answer['pairing_backends'])}"
    return Finding(impl, True, text), answer


def _backends(own: dict[str, str]) -> list[Finding]:
    def missing(name: str, reason: str, way: str) -> Finding:
        cost = _cost(lambda p: p.impl == OWN_IMPL and p.backend == name)
        return Finding(name, False, f"missing: {reason}. {cost} {way}".rstrip())

    elsewhere = "`abebench bundle --target {}` measures on another machine."
    found = [
        missing(name, f"this is no {cpu} processor", elsewhere.format(target))
        for name, cpu, target in (("avx2", "recent x86-64", "x86_64"), ("neon", "Arm", "aarch64"))
        if name not in [*own["backends"], *own["pairing_backends"]]
    ]
    if (driver := build.built(OWN_IMPL)) and driver.cuda_failure:
        return [*found, missing("cuda", driver.cuda_failure, "")]
    if reason := own.get("no_device"):
        install = "Run `make install CUDA=1`, or install the package with its `cuda` extra."
        way = install if "without CUDA" in reason else elsewhere.format("cuda")
        return [*found, missing("cuda", reason.partition(";")[0], way)]
    return [*found, Finding("cuda", True, f"ready: {own['device']}")]


def _program(piece: str, path: str | None, text: str) -> Finding:
    return Finding(piece, bool(path), f"ready: {path}" if path else f"missing: {text}")


def _programs_of_schemes() -> Iterator[Finding]:
    for scheme in SCHEMES.values():
        for program, operation in scheme.programs.items():
            path = shutil.which(program)
            tables = {} if path else _tables_that_time(operation)
            yield _program(program, path, f"install it for the ratios in {', '.join(tables)}.")


def _tables_that_time(operation: str) -> dict[str, None]:
    time = f"time.{operation}"
    return dict.fromkeys(table for table, q in _quantities() if time in (q.metric, *q.divisors))


def _noise() -> Finding:
    survey = check_noise()
    return Finding("noise", survey.is_workable, " ".join([survey.summary(), *survey.advice()]))


def diagnose() -> list[Finding]:
    """The first is our own driver, without which nothing is measured."""
    described = [_describe(impl) for impl in RECIPES]
    own = described[0][1]
    return [
        *(finding for finding, _ in described),
        *(_backends(own) if own else []),
        *_programs_of_schemes(),
        _program(
            "apptainer",
            find_apptainer(),
            "no cells need it, but --container does. It is on conda-forge.",
        ),
        _program("slurm", shutil.which("sbatch"), "no cells need it, but --executor slurm does."),
        _noise(),
    ]


def doctor() -> None:
    """Say what this machine has, what each missing piece costs, and how noisy it is."""
    findings = diagnose()
    print_rows((finding.piece, finding.text) for finding in findings)
    if not findings[0].present:
        raise typer.Exit(1)
