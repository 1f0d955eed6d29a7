"""Runs side by side: each time of one over the same time of another.

Other work on a machine only ever adds time, and can slow whole launches for seconds on end, so a
median moves between runs by more than its interval shows. The fastest samples move far less.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from abebench.plan import Point
from abebench.reporting.results import Table, load_run
from abebench.schemes import SCHEMES
from abebench.statistics import Estimate

THRESHOLD = 0.1
FALSE_ALARMS = 0.05  # The share of unchanged times that a steady machine may have flagged.
VERDICTS = ("slower", "faster", "within noise", "launched once")


@dataclass(frozen=True)
class Place:
    table: str
    point: str
    key: str
    operation: str


@dataclass(frozen=True)
class Times:
    name: str
    cpus: list[str]
    fastest: dict[Place, list[float]]  # Each launch's fastest sample, from the least.
    peers: frozenset[Place] = frozenset()  # Those of pinned libraries, whose code never changes.


def fastest_samples(samples: Sequence[float], launches: int) -> list[float]:
    edges = [len(samples) * i // launches for i in range(launches + 1)]
    return sorted(min(samples[edges[i] : edges[i + 1]]) for i in range(launches))


def _shown_times(table: Table) -> Iterator[tuple[Point, str]]:
    """The points and operations behind its cells."""
    for cell in table.shown_cells():
        if q := cell.plan.quantity:
            for point, metric in ((q.point, q.metric), (q.over, q.over_metric or q.metric)):
                kind, _, operation = metric.partition(".")
                if point and kind in ("time", "cycles", "throughput"):
                    yield point, operation


def load_times(name: str, folder: Path) -> Times:
    fastest, cpus, peers = {}, set(), set()
    for results in load_run(name, folder):
        for table in results.tables:
            for point, op in _shown_times(table):
                found = (sitting[point.key] for sitting in table.sittings if point.key in sitting)
                if record := next((record for record in found if op in record["ops"]), None):
                    place = Place(
                        f"{results.plan.id}/{table.plan.name}", point.describe(), point.key, op
                    )
                    fastest[place] = fastest_samples(
                        record["ops"][op]["samples_ns"], record["rounds"]
                    )
                    cpus.add(record["provenance"].get("cpu") or "unknown")
                    if point.scheme in SCHEMES and point.impl in SCHEMES[point.scheme].peers:
                        peers.add(place)
    return Times(name, sorted(cpus), fastest, frozenset(peers))


@dataclass(frozen=True)
class Difference:
    place: Place
    before_ns: float
    after_ns: float
    ratio: Estimate
    verdict: str


def _difference(place: Place, a: list[float], b: list[float], threshold: float) -> Difference:
    """The interval allows for each side's fastest launch being a stroke of luck."""
    if min(len(a), len(b)) < 2:
        return Difference(place, a[0], b[0], Estimate(b[0] / a[0]), "launched once")
    low, high = b[0] / a[1], b[1] / a[0]
    verdict = (
        "slower"
        if low > 1 + threshold
        else "faster"
        if high < 1 / (1 + threshold)
        else "within noise"
    )
    return Difference(place, a[0], b[0], Estimate(b[0] / a[0], low, high), verdict)


def differences(before: Times, after: Times, threshold: float = THRESHOLD) -> list[Difference]:
    shared = [place for place in before.fastest if place in after.fastest]
    return [_difference(p, before.fastest[p], after.fastest[p], threshold) for p in shared]


def drift_warning(before: Times, after: Times, found: Sequence[Difference]) -> str | None:
    """The peers are a control: on one processor, only the machine's load can move their times."""
    verdicts = [d.verdict for d in found if d.place in before.peers]
    moved = sum(verdict in ("slower", "faster") for verdict in verdicts)
    if before.cpus != after.cpus or moved <= FALSE_ALARMS * len(verdicts):
        return None
    return (
        f"{moved} of the peers' {len(verdicts)} times also differ between '{before.name}' and "
        f"'{after.name}', so the machine's own speed changed: measure again when it is quiet"
    )
