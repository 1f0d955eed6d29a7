"""The experiments and batches that one call asks for."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from abebench.formats.plan import Group
from abebench.formats.table_id import TableId
from abebench.planning import selection
from abebench.planning.batches import share_points, split
from abebench.planning.config.experiment import Experiment, load_experiment, papers, table_groups
from abebench.planning.config.presets import load_preset
from abebench.util.errors import InputError, unknown


def built_impls(groups: Iterable[Group]) -> list[str]:
    """Names the implementations that we build for these groups, as against a user's drivers."""
    return sorted({impl for group in groups for impl in group.impls - set(group.commands)})


class Run:
    """Reads and checks every config of a call, and writes nothing. Raises InputError."""

    def __init__(
        self,
        preset: str,
        paper_ids: Sequence[str] = (),
        configs: Sequence[Path] = (),
        longest_s: float | None = None,
        tables: Sequence[str] = (),
    ) -> None:
        load_preset(preset)
        known = papers()
        implied = [e for e in selection.experiments_in(tables) if e in known or not configs]
        named = [*paper_ids, *implied] if paper_ids or configs or tables else list(known)
        for paper in named:
            if paper not in known:
                raise InputError(unknown("paper", paper, known))
        self.experiments: dict[str, Experiment] = {}
        for path in dict.fromkeys([*(known[paper] for paper in named), *configs]):
            experiment = load_experiment(path, preset, longest_s)
            if self.experiments.setdefault(experiment.plan.id, experiment) is not experiment:
                raise InputError(f"{path}:1: another experiment has the id '{experiment.plan.id}'")
        if tables:
            selected = selection.select(self.experiments, tables, paper_ids)
            if unused := [e.path for name, e in self.experiments.items() if name not in selected]:
                raise InputError(
                    f"{unused[0]} has no effect, since --table names none of its tables"
                )
            self.experiments = selected
        self.batches = split(share_points(table_groups(self.experiments)))

    def groups(self, batches: Iterable[TableId] | None = None) -> list[Group]:
        """Lists the groups that these batches measure, or that all do."""
        found = (self.batches[name].groups.values() for name in batches or self.batches)
        return [group for groups in found for group in groups if group.points]
