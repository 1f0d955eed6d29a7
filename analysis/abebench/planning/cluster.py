"""What a batch's job asks of Slurm."""

import math
from collections.abc import Sequence

from pydantic import BaseModel

from abebench.formats.plan import Group
from abebench.planning.estimate import point_cost, total
from abebench.planning.run import Run
from abebench.planning.slurm import Limits
from abebench.util.errors import InputError

# Margins on the estimate: for a slow node, and for starting Snakemake and an image.
_SLOWNESS, _MEMORY_FACTOR, _START_S, _START_MB = 3, 2, 300, 512


class Cluster(BaseModel, extra="forbid"):
    """A site's choices. Where one is empty, Snakemake's default resources hold."""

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

    def needs(self, groups: Sequence[Group]) -> tuple[int, int]:
        """Gives a job's minutes and megabytes, with all the time that it may spend on noise."""
        gpu = self.gres != "none"
        cost = total(point_cost(p, g.settings, 1, gpu) for g in groups for p in g.points)
        work_s = _SLOWNESS * cost.seconds
        timed = [group.settings for group in groups if group.settings.budget_s > 0]
        noise_s = [s.spread_s + min(s.spread_s + work_s, s.patience_s) for s in timed]
        seconds = _START_S + work_s + max(noise_s, default=0)
        return math.ceil(seconds / 60), _START_MB + _MEMORY_FACTOR * cost.memory_mb

    def resources(self, groups: Sequence[Group], attempt: int) -> dict[str, int | str]:
        """Gives Snakemake's resources for a batch. Each retry gets more, while there is more."""
        gpu, limits = self._wants_gpu(groups), self._limits(groups)
        minutes, memory = (attempt * needed for needed in self.needs(groups))
        options = []
        if any(group.settings.budget_s > 0 for group in groups):
            whole_node = not gpu if self.exclusive is None else self.exclusive
            if whole_node:
                options.append("--exclusive")
            options.append("--hint=nomultithread")
        return {
            "mem_mb": min(memory, limits.memory_mb or memory),
            "runtime": min(minutes, limits.minutes or minutes),
            "cpus_per_task": max((p.threads for g in groups for p in g.points), default=1),
            "slurm_extra": " ".join(options),
            "slurm_partition": (self.gpu_partition if gpu else "") or self.partition,
            "slurm_account": self.account,
            "gres": self.gres if gpu else "",
            "qos": self.qos,
            "constraint": self.constraint,
        }

    def require_fit(self, run: Run) -> None:
        """Refuses a job that Slurm would leave in its queue for ever."""
        problems = []
        for name in run.batches:
            groups = run.groups([name])
            limits, (minutes, memory) = self._limits(groups), self.needs(groups)
            for needed, most, unit in (
                (minutes, limits.minutes, "minutes"),
                (memory, limits.memory_mb, "MB"),
            ):
                if most and needed > most:
                    problems.append(f"{name} may need {needed} {unit}, and the limit is {most}")
        if problems:
            advice = "Choose another partition, or leave out the largest points with --longest."
            lines = ["nothing was submitted, because not every job fits:", *problems, advice]
            raise InputError("\n  ".join(lines))
