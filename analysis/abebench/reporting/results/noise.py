"""How far a run's times can be trusted, and under what conditions they were taken."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from abebench.formats.plan import Point
from abebench.formats.record import Conditions, Record, Timing
from abebench.formats.table_id import TableId
from abebench.reporting.results.cells import timed_operations
from abebench.reporting.results.experiment import Results, Table

TRUSTED_SHARE = 0.1  # Of unstable times, at most.
DOCTOR = "The command 'abebench doctor' says what would help."


@dataclass(frozen=True)
class ShownTime:
    table: TableId
    point: Point
    operation: str
    record: Record

    @property
    def entry(self) -> Timing:
        return self.record["ops"][self.operation]

    @property
    def measurement(self) -> tuple[object, ...]:
        """The same value for tables that share this time. In 0.1, each table had its own."""
        return self.point.key, self.operation, *self.entry["launches_ns"]


def _of_table(results: Results, table: Table) -> Iterator[ShownTime]:
    claims = (claim for claim in results.plan.claims if claim.table == table.plan.name)
    quantities = [cell.plan.quantity for cell in table.shown_cells()]
    quantities += [quantity for claim in claims for quantity in claim.quantities]
    for point, op in (timed for q in quantities if q for timed in timed_operations(q)):
        found = (
            record_set[point.key] for record_set in table.record_sets if point.key in record_set
        )
        if record := next((record for record in found if op in record["ops"]), None):
            yield ShownTime(TableId.of(results.plan.id, table.plan.name), point, op, record)


def shown_times(experiments: Sequence[Results]) -> list[ShownTime]:
    """Lists the times behind the cells and claims of each table."""
    return [
        time for each in experiments for table in each.tables for time in _of_table(each, table)
    ]


def distinct_times(experiments: Sequence[Results]) -> list[ShownTime]:
    """Lists each time once, under the first table that shows it."""
    first: dict[tuple[object, ...], ShownTime] = {}
    for time in shown_times(experiments):
        first.setdefault(time.measurement, time)
    return list(first.values())


@dataclass(frozen=True)
class Noise:
    times: int
    unstable: int
    disturbed: int
    quiet_share: float | None  # None if no samples were chosen by a probe.
    once: int = 0  # Times of a single launch, of which nothing shows whether they are stable.

    @property
    def summary(self) -> str:
        parts = [f"{self.unstable} of {self.times} times are unstable"]
        if self.disturbed:
            parts.append(f"{self.disturbed} of them had no launch on a quiet core")
        if self.once:
            parts.append(f"{self.once} more had a single launch, and so no interval")
        if self.quiet_share is not None:
            parts.append(f"{self.quiet_share:.0%} of the samples were quiet")
        return "; ".join(parts)

    @property
    def warning(self) -> str | None:
        if self.unstable <= TRUSTED_SHARE * self.times:
            return None
        share = self.unstable / self.times
        return f"This run was too noisy to trust: {share:.0%} of its times are unstable. {DOCTOR}"

    def lines(self) -> list[str]:
        """Words the summary and any warning for the terminal."""
        summary = [f"noise: {self.summary}"] if self.times else []
        return summary + ([f"warning: {self.warning}"] if self.warning else [])


def _setting(value: bool | str | None) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return value or "not shown by the system"


def _cores(cores: Iterable[int]) -> str:
    runs = itertools.groupby(enumerate(sorted(set(cores))), key=lambda pair: pair[1] - pair[0])
    spans = ([core for _, core in run] for _, run in runs)
    return ", ".join(f"{s[0]} to {s[-1]}" if len(s) > 2 else ", ".join(map(str, s)) for s in spans)


def _describe_machine(seen: Sequence[Conditions]) -> dict[str, str]:
    def settings(key: Literal["smt", "governor"]) -> str:
        return "; ".join(sorted({_setting(each[key]) for each in seen}))

    hidden = ", as the virtual machine sees it" if any(each["virtual"] for each in seen) else ""
    return {
        "Cores allowed": _cores(core for each in seen for core in each["allowed_cores"]),
        "Cores that launches were pinned to": _cores(c for each in seen for c in each["cores"]),
        "SMT": settings("smt") + hidden,
        "Frequency governor": settings("governor"),
        "Load average, with the run's own": f"{fmean(each['load'] for each in seen):.2f}",
        "Time stolen by the hypervisor": f"{fmean(each['steal'] for each in seen):.1%}",
    }


def describe_conditions(experiments: Sequence[Results]) -> dict[str, dict[str, str]]:
    """Describes the conditions on each processor. Bundles and runs of 0.1 have none."""
    machines = defaultdict(list)
    for record in (time.record for time in distinct_times(experiments)):
        if "allowed_cores" in record.get("conditions", {}):
            cpu = record["provenance"].get("cpu") or "An unknown processor"
            machines[cpu].append(record["conditions"])
    return {cpu: _describe_machine(seen) for cpu, seen in machines.items()}


def assess_noise(experiments: Sequence[Results]) -> Noise:
    entries = [time.entry for time in distinct_times(experiments)]
    shares = [entry["quiet_share"] for entry in entries if "quiet_share" in entry]
    return Noise(
        times=len(entries),
        unstable=sum(entry["unstable"] for entry in entries),
        disturbed=sum(entry.get("disturbed", False) for entry in entries),
        quiet_share=fmean(shares) if shares else None,
        once=sum(len(e["launches_ns"]) == 1 and not e["unstable"] for e in entries),
    )
