"""`abebench run --estimate`: the time, memory and disk that a run will take. It writes nothing.

The constants are seconds on one core of a 2 GHz Skylake Xeon. The probe of a core scales them to
this machine.
"""

import os
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from abebench.formats.names import OWN_IMPL
from abebench.formats.plan import Group, Point, Settings
from abebench.formats.record_files import read_records
from abebench.impls import build, native
from abebench.impls.peers import PEERS
from abebench.impls.registry import RECIPES, get_impl
from abebench.measuring.checks.verify import model_trials
from abebench.measuring.timing.probe import look
from abebench.planning.points import launch_seconds, launches_for, megabytes, uncounted_seconds
from abebench.schemes import get_scheme
from abebench.util.files import digest
from abebench.util.paths import code_files
from abebench.workflow.run import WHOLE_RUN, Run

_PROBE_NS = 10_500
_START_S, _STEP_S, _LAUNCH_S = 3.0, 0.8, 0.04  # Of Snakemake, of one of its steps, and of a driver.
_MODEL_S = 2e-6  # For each coefficient.
_TABLE_S, _FIGURES_S, _PANEL_S = 0.05, 1.8, 0.22
_EMULATED_S = 3
_NOISE = 1.3  # What waiting for quiet cores and launching again usually make of the time.
_HARNESS_MB = 250
_REST = "starting, and the report"
_RECORD_BYTES, _LAUNCH_BYTES, _OUTPUT_BYTES, _BUILD_BYTES = 8_000, 4_000, 300_000, 100 * 2**20


@dataclass
class Cost:
    seconds: float = 0
    memory_mb: int = _HARNESS_MB
    kept_bytes: int = 0
    scratch_bytes: int = 0  # Only while one launch runs.

    @property
    def disk_bytes(self) -> int:
        return self.kept_bytes + self.scratch_bytes


@dataclass
class RunEstimate:
    parts: dict[str, Cost] = field(default_factory=lambda: defaultdict(Cost))  # Mostly by table.
    jobs_s: dict[str, float] = field(
        default_factory=lambda: defaultdict(float)
    )  # As events.py names them.

    def add(self, part: str, job: str, seconds: float) -> None:
        self.parts[part].seconds += seconds
        self.jobs_s[job] += seconds

    @property
    def total(self) -> Cost:
        costs = self.parts.values()
        return Cost(
            sum(cost.seconds for cost in costs),
            max(cost.memory_mb for cost in costs),
            sum(cost.kept_bytes for cost in costs),
            max(cost.scratch_bytes for cost in costs),
        )


def _slowness() -> float:
    return min(look().probe_ns for _ in range(300)) / _PROBE_NS


def _is_skipped(point: Point) -> bool:
    return point.on_gpu and not native.cuda_options()


def _work_s(point: Point) -> float:
    """Of one launch, beyond the budget that it fills with samples."""
    scheme = get_scheme(point.scheme)
    if get_impl(point.impl).is_emulated:
        return _EMULATED_S
    if _is_skipped(point):
        return _LAUNCH_S
    start_s = PEERS[point.impl].launch_s if point.impl in PEERS else _LAUNCH_S
    size_s = scheme.needs.coefficient_s * scheme.needs.coefficients(point.params)
    return start_s + max(size_s * (not point.on_gpu), launch_seconds(point))


def _launches(point: Point, settings: Settings, work_s: float) -> int:
    counted_s = max(work_s - uncounted_seconds(point), _LAUNCH_S)
    return 1 if get_impl(point.impl).is_emulated else launches_for(counted_s, settings)


class _Estimator:
    def __init__(self, run: Run) -> None:
        self.run, self.found = run, RunEstimate()
        self.slowness, self.cores = _slowness(), len(os.sched_getaffinity(0))
        code = Path(run.files.code("measure"))
        self.reuses = (
            not run.again and code.exists() and code.read_text() == digest(code_files("measure"))
        )

    def _missing(self, table: str, group: Group) -> list[Point]:
        stored = (
            read_records(Path(self.run.files.records(*table.split("/")))) if self.reuses else {}
        )
        return [point for point in group.points if point.key not in stored]

    def builds(self) -> None:
        groups = [group for batch in self.run.batches.values() for group in batch.groups.values()]
        for impl in sorted(
            {impl for group in groups for impl in group.impls - set(group.commands)}
        ):
            recipe = RECIPES[impl]
            if not self.run.contained and not build.built(impl) and recipe.find_tool():
                seconds = recipe.cpu_seconds * self.slowness / min(self.cores, 6)
                self.found.add(f"building {impl}", f"build {impl}", seconds)
                self.found.parts[f"building {impl}"].kept_bytes = _BUILD_BYTES
                self.found.parts[f"building {impl}"].memory_mb = 600 * min(self.cores, 6)

    def points(self, batch: str, table: str, group: Group) -> None:
        settings, cost = group.settings, self.found.parts[table]
        measuring = f"measure {batch if self.run.cluster else WHOLE_RUN}".replace("/", " ")
        checking, sharing = (
            f"verify {batch}".replace("/", " "),
            min(self.cores, len(self.run.batches)),
        )
        missing = self._missing(table, group)
        for point in missing:
            scheme, work_s = get_scheme(point.scheme), _work_s(point) * self.slowness
            launches = _launches(point, settings, work_s)
            noise = _NOISE if settings.patience_s and settings.budget_s else 1
            self.found.add(table, measuring, launches * (work_s + settings.budget_s) * noise)
            if point.impl == OWN_IMPL and (trials := model_trials(point, settings)):
                model_s = _LAUNCH_S + _MODEL_S * trials * scheme.needs.coefficients(point.params)
                self.found.add(table, checking, model_s * self.slowness / sharing)
            if not _is_skipped(point):
                cost.memory_mb = max(cost.memory_mb, _HARNESS_MB + megabytes(point))
            cost.kept_bytes += _RECORD_BYTES + launches * _LAUNCH_BYTES
            cost.scratch_bytes = max(cost.scratch_bytes, scheme.needs.disk_bytes(point.params))
        if missing and table == batch:
            self.found.add(table, checking, _STEP_S * self.slowness / sharing)

    def outputs(self, experiment: str) -> None:
        sharing = self.slowness / min(self.cores, len(self.run.experiments))
        for table in self.run.experiments[experiment].plan.tables:
            name = f"{experiment}/{table.name}"
            drawing_s = _PANEL_S * min(len(table.columns), 6) * table.figure
            self.found.add(name, f"figures {experiment}", drawing_s * sharing)
            self.found.add(name, "report", 3 * _TABLE_S * self.slowness)
            self.found.parts[name].kept_bytes += _OUTPUT_BYTES
        self.found.add(_REST, f"figures {experiment}", _FIGURES_S * sharing)

    def overhead(self) -> None:
        """Rounds that would be over quickly are spread out."""
        groups = [
            g for b in self.run.batches.values() for g in b.groups.values() if g.settings.budget_s
        ]
        measuring_s = sum(s for job, s in self.found.jobs_s.items() if job.startswith("measure"))
        spread_s = max((group.settings.spread_s for group in groups), default=0) * bool(measuring_s)
        job = f"measure {WHOLE_RUN}".replace("/", " ")
        self.found.add(_REST, job, max(spread_s - measuring_s / _NOISE, 0))
        self.found.add(_REST, "report", (_START_S + 4 * _STEP_S) * self.slowness)


def estimate_run(run: Run) -> RunEstimate:
    """For the run's folder under the working one. On a cluster, it is the sum over the jobs."""
    estimator = _Estimator(run)
    estimator.builds()
    for experiment in run.experiments:
        estimator.outputs(experiment)
    for name, batch in run.batches.items():
        for table, group in batch.groups.items():
            estimator.points(name, table, group)
    estimator.overhead()
    parts = estimator.found.parts
    parts[_REST] = parts.pop(_REST)  # It is listed last.
    return estimator.found
