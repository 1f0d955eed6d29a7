"""The one model of what a run costs, for `--estimate`, the time left, and Slurm's requests.

The constants are seconds on one core of a 2 GHz Skylake Xeon.
"""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from abebench.formats.layout import RunFiles
from abebench.formats.names import OWN_IMPL
from abebench.formats.plan import Point, Settings
from abebench.formats.record_files import read_records
from abebench.impls import build, native
from abebench.impls.registry import RECIPES, get_impl
from abebench.planning.points import (
    launch_seconds,
    launches_for,
    megabytes,
    model_trials,
    uncounted_seconds,
)
from abebench.planning.run import Run, built_impls
from abebench.schemes import get_scheme

PROBE_NS = 10_500  # What the probe of a core takes there.
_START_S, _STEP_S, _LAUNCH_S = 3.0, 0.8, 0.04  # Of Snakemake, of one of its steps, and of a driver.
_MODEL_S, _MODEL_BYTES = 2e-6, 200  # For each coefficient.
_TABLE_S, _FIGURES_S, _PANEL_S = 0.15, 1.8, 0.22
_EMULATED_S = 3
_NOISE = 1.3  # What waiting for quiet cores and launching again usually make of the time.
_HARNESS_MB = 250
_RECORD_BYTES, _LAUNCH_BYTES, _OUTPUT_BYTES, _BUILD_BYTES = 8_000, 4_000, 300_000, 100 * 2**20


@dataclass
class Cost:
    # By stage: build, verify, measure or present.
    stages_s: dict[str, float] = field(default_factory=dict)
    memory_mb: int = _HARNESS_MB
    kept_bytes: int = 0
    scratch_bytes: int = 0  # Only while one launch runs.

    @property
    def seconds(self) -> float:
        return sum(self.stages_s.values())

    @property
    def disk_bytes(self) -> int:
        return self.kept_bytes + self.scratch_bytes


def total(costs: Iterable[Cost]) -> Cost:
    """Adds up work that is done one piece after another."""
    whole = Cost(defaultdict(float))
    for cost in costs:
        for stage, seconds in cost.stages_s.items():
            whole.stages_s[stage] += seconds
        whole.memory_mb = max(whole.memory_mb, cost.memory_mb)
        whole.kept_bytes += cost.kept_bytes
        whole.scratch_bytes = max(whole.scratch_bytes, cost.scratch_bytes)
    return whole


def point_cost(point: Point, settings: Settings, slowness: float, has_gpu: bool) -> Cost:
    """Estimates checking and measuring one point, on a core that is `slowness` times slower."""
    scheme, impl = get_scheme(point.scheme), get_impl(point.impl)
    if point.on_gpu and not has_gpu:
        return Cost({"measure": _LAUNCH_S}, kept_bytes=_RECORD_BYTES)
    size = scheme.needs.coefficients(point.params)
    size_s = 0 if point.on_gpu else scheme.needs.coefficient_s * size
    # The work of one launch, beyond the budget that it fills with samples.
    work_s = slowness * (impl.launch_s + max(size_s, launch_seconds(point)))
    launches = launches_for(max(work_s - uncounted_seconds(point), _LAUNCH_S), settings)
    if impl.is_emulated:
        work_s, launches = slowness * _EMULATED_S, 1
    noise = _NOISE if settings.patience_s and settings.budget_s else 1
    cost = Cost(
        {"measure": launches * (work_s + settings.budget_s) * noise},
        _HARNESS_MB + megabytes(point),
        _RECORD_BYTES + launches * _LAUNCH_BYTES,
        scheme.needs.disk_bytes(point.params),
    )
    if point.impl == OWN_IMPL and (trials := model_trials(point, settings)):
        cost.stages_s["verify"] = slowness * (_LAUNCH_S + _MODEL_S * trials * size)
        cost.memory_mb += size * _MODEL_BYTES // 2**20
    return cost


def estimate_run(run: Run, slowness: float, reused: RunFiles | None = None) -> dict[str, Cost]:
    """Estimates each build and each table on this machine, without the points in `reused`."""
    cores, has_gpu = len(os.sched_getaffinity(0)), bool(native.cuda_options())
    parts: dict[str, list[Cost]] = defaultdict(list)
    for impl in built_impls(run.groups()):
        if not build.built(impl) and RECIPES[impl].find_tool():
            compilers = min(cores, 6)
            seconds = RECIPES[impl].cpu_seconds * slowness / compilers
            parts[f"building {impl}"] = [Cost({"build": seconds}, 600 * compilers, _BUILD_BYTES)]

    drawing = slowness / min(cores, len(run.experiments))  # Experiments share the machine.
    for name, experiment in run.experiments.items():
        for plan in experiment.plan.tables:
            panels = min(len(plan.columns), 6) if plan.figure else 0
            seconds = _PANEL_S * panels * drawing + _TABLE_S * slowness
            parts[f"{name}/{plan.name}"] = [Cost({"present": seconds}, kept_bytes=_OUTPUT_BYTES)]

    for name, batch in run.batches.items():
        for table, group in batch.groups.items():
            stored = read_records(Path(reused.records(*table.parts))) if reused else {}
            missing = [point for point in group.points if point.key not in stored]
            cost = total(point_cost(p, group.settings, slowness, has_gpu) for p in missing)
            if missing and table == name:
                cost.stages_s["verify"] += _STEP_S * slowness
            cost.stages_s["verify"] /= min(cores, len(run.batches))
            parts[table].append(cost)

    costs = {name: total(each) for name, each in parts.items()}
    rest_s = (_START_S + 4 * _STEP_S) * slowness + _FIGURES_S * len(run.experiments) * drawing
    rest = Cost({"present": rest_s})
    # Rounds that would be over quickly are spread out.
    if measuring_s := total(costs.values()).stages_s["measure"]:
        spread_s = max(
            (g.settings.spread_s for g in run.groups() if g.settings.budget_s), default=0
        )
        rest.stages_s["measure"] = max(spread_s - measuring_s / _NOISE, 0)
    return costs | {"starting, and the report": rest}
