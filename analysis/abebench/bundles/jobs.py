"""The jobs that are written into a bundle.

They follow from today's estimates, so reading a bundle never works them out again.
"""

from collections.abc import Iterator

from abebench.formats.job import Job
from abebench.formats.names import OWN_IMPL
from abebench.formats.plan import Group, Point
from abebench.measuring.measurement import measure_job
from abebench.planning.points import expected_launches, model_trials

Jobs = list[tuple[Point, Job]]


def vector_jobs(group: Group, seed: int | str) -> Jobs:
    """Asks for the digests of the vectors that the model can check."""
    return [
        (point, point.job("vectors", seed, count=count, digest=True))
        for point in group.points
        if point.impl == OWN_IMPL and (count := model_trials(point, group.settings))
    ]


def round_jobs(group: Group, seed: int | str) -> Iterator[Jobs]:
    """Gives the jobs of each round. Every other round runs backwards."""
    settings, ours = group.settings, [p for p in group.points if p.impl == OWN_IMPL]
    for index in range(settings.rounds):
        due = [point for point in ours if index < expected_launches(point, settings)]
        if index % 2:
            due.reverse()
        if due:
            yield [(point, measure_job(point, settings, seed, index)) for point in due]
