"""What a batch's job asks of Slurm."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from abebench.formats.plan import Group, Point
from abebench.planning.points import expected_launches, launch_seconds, megabytes
from abebench.planning.slurm import Limits
from abebench.planning.slurm import default_gres as default_gres
from abebench.planning.slurm import executor_options as executor_options
from abebench.schemes import get_scheme
from abebench.util.errors import InputError

RETRIES = 2
# Generous figures, for a slow node: the harness's own memory, and the cost of one coefficient.
_BASE_MB, _MODEL_BYTES, _MODEL_S, _LAUNCH_S = 1024, 200, 4e-5, 2e-6


def memory_mb(group: Group, has_gpu: bool = True) -> int:
    def need(point: Point) -> int:
        size = get_scheme(point.scheme).needs.coefficients(point.params)
        modelled = size if size <= group.settings.model_coefficients else 0
        return 2 * megabytes(point) + modelled * _MODEL_BYTES // 2**20

    running = [point for point in group.points if has_gpu or not point.on_gpu]
    return _BASE_MB + max(map(need, running), default=0)


def minutes(group: Group) -> int:
    """With all the time that the job may spend on noise."""
    seconds, settings = 0.0, group.settings
    for point in group.points:
        scheme = get_scheme(point.scheme)
        size = scheme.needs.coefficients(point.params)
        launch_s = 1 + 2 * settings.budget_s + 2 * launch_seconds(point)
        seconds += expected_launches(point, settings) * (launch_s + min(size, 10**7) * _LAUNCH_S)
        seconds += min(size, settings.model_coefficients) * _MODEL_S
    if settings.budget_s > 0:
        seconds += settings.spread_s + min(settings.spread_s + seconds, settings.patience_s)
    return math.ceil((300 + seconds) / 60)


class Cluster(BaseModel):
    partition: str = ""
    account: str = ""
    gres: str = "none"
    gpu_partition: str = ""
    qos: str = ""
    constraint: str = ""
    exclusive: bool | None = None  # By default, every timed job but one that has a GPU.
    limits: Limits = Limits()
    gpu_limits: Limits = Limits()

    def _wants_gpu(self, groups: Sequence[Group]) -> bool:
        return self.gres != "none" and any(p.on_gpu for g in groups for p in g.points)

    def _limits(self, groups: Sequence[Group]) -> Limits:
        return self.gpu_limits if self._wants_gpu(groups) else self.limits

    def _memory_mb(self, groups: Sequence[Group]) -> int:
        return max(memory_mb(group, self.gres != "none") for group in groups)

    def _options(self, groups: Sequence[Group]) -> str:
        if not any(group.settings.budget_s > 0 for group in groups):
            return ""
        whole = not self._wants_gpu(groups) if self.exclusive is None else self.exclusive
        return "--exclusive " * whole + "--hint=nomultithread"

    def resources(self, group: Group | Sequence[Group], attempt: int) -> dict[str, int | str]:
        """For one table's points, or a batch's. Each retry gets more, as far as there is more."""
        groups = [group] if isinstance(group, Group) else group
        gpu, limits = self._wants_gpu(groups), self._limits(groups)
        memory, time = self._memory_mb(groups) * attempt, sum(map(minutes, groups)) * attempt
        # The executor would pass an empty one on.
        optional = {"qos": self.qos, "constraint": self.constraint}
        return {
            "mem_mb": min(memory, limits.memory_mb or memory),
            "runtime": min(time, limits.minutes or time),
            "slurm_partition": (self.gpu_partition if gpu else "") or self.partition,
            "slurm_account": self.account,
            "slurm_extra": self._options(groups),
            "gres": self.gres if gpu else "",
            **{name: value for name, value in optional.items() if value},
        }

    def require_fit(self, jobs: Mapping[str, Sequence[Group]]) -> None:
        """Slurm would leave a job that is too long in its queue for ever."""
        problems = []
        for name, groups in jobs.items():
            limits = self._limits(groups)
            for needed, most, unit in (
                (sum(map(minutes, groups)), limits.minutes, "minutes"),
                (self._memory_mb(groups), limits.memory_mb, "MB"),
            ):
                if most and needed > most:
                    problems.append(f"{name} may need {needed} {unit}, and the limit is {most}")
        if problems:
            advice = "Choose another partition, or leave out the largest points with --longest."
            lines = ["nothing was submitted, because not every job fits:", *problems, advice]
            raise InputError("\n  ".join(lines))

    def rule_resources(
        self, group_of: Callable[[Any], Group | Sequence[Group]]
    ) -> dict[str, Callable[..., Any]]:
        """In Snakemake's form: a function for each."""

        def one(name: str) -> Callable[..., Any]:
            return lambda wildcards, attempt: self.resources(group_of(wildcards), attempt)[name]

        names = ["mem_mb", "runtime", "slurm_partition", "slurm_account", "slurm_extra", "gres"]
        names += [name for name in ("qos", "constraint") if getattr(self, name)]
        return {name: one(name) for name in names}
