"""Times planning and reporting at 200 points and at 2,000, and prints the two ratios.

    .venv/bin/python scripts/growth_benchmark.py [--repeats N]

The table has a published file, a figure, a best value and a claim of linear growth. Its records
are made up here, so nothing is built or measured. Each step runs in a process of its own, and the
time of its imports is left out, since that would flatter the ratio.
"""

import argparse
import contextlib
import json
import random
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from abebench.formats.layout import RunFiles
from abebench.formats.record import Launch
from abebench.measuring.merging import merge
from abebench.planning.config.experiment import load_experiment
from abebench.planning.run import Run
from abebench.reporting.figures import drawing as figures  # noqa: F401  # Imported off the clock.
from abebench.reporting.html import report  # noqa: F401  # Imported off the clock.
from abebench.util.files import write_atomically
from abebench.workflow import steps

SIZES = (200, 2000)
FILES = RunFiles("growth")
CONFIG = """
drivers: {{mine: cat}}
tables:
  - name: t
    published: published.csv
    fixed: {{scheme: own, impl: mine}}
    sweep: {{n: 1..{points}}}
    columns: [{{metric: time.work, best: min}}, size.key]
claims:
  - {{text: It is linear., table: t, metric: time.work, relation: linear, along: n}}
"""


def prepare(points: int) -> None:
    """Writes the config, its published file, its plan and its records."""
    Path("own.yaml").write_text(CONFIG.format(points=points))
    rows = "".join(f"{n},{n}.5,{32 * n}\n" for n in range(1, points + 1))
    Path("published.csv").write_text(f"n,time.work,size.key\n{rows}")
    experiment, rng, lines = load_experiment(Path("own.yaml"), "quick"), random.Random(1), []
    for point in experiment.groups["t"].points:
        n = int(point.params["n"])
        launches: list[Launch] = [
            {
                "schema": 1,
                "status": "ok",
                "checks": {"made_up": {"passed": True}},
                "sizes": {"key": 32 * n},
                "ops": {"work": {"samples_ns": [n * rng.gauss(1000, 10) for _ in range(5)]}},
            }
            for _ in range(3)
        ]
        lines.append(json.dumps(merge(point, 1, launches, {"time": "2000-01-01"})) + "\n")
    write_atomically(FILES.plan("own"), experiment.plan.model_dump_json())
    write_atomically(FILES.records("own", "t"), "".join(lines))


def planning(_: int) -> None:
    Run("quick", [], [Path("own.yaml")])


def reporting(_: int) -> None:
    with contextlib.redirect_stderr(None):
        steps.present(FILES)


def _timed(step: Callable[[int], None], points: int, folder: str) -> tuple[float, float]:
    import bs4  # noqa: F401  # Imported off the clock.

    with contextlib.chdir(folder):
        wall, cpu = time.perf_counter(), time.process_time()
        step(points)
        return time.perf_counter() - wall, time.process_time() - cpu


def timed(step: Callable[[int], None], points: int, folder: str) -> tuple[float, float]:
    """Its wall time and its CPU time, in a process whose caches are empty."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(_timed, step, points, folder).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=3, help="the least time of these counts")
    repeats = parser.parse_args().repeats
    seconds = {}
    for points in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            timed(prepare, points, folder)
            for step in (planning, reporting):
                times = [timed(step, points, folder) for _ in range(repeats)]
                seconds[step, points] = [min(clock) for clock in zip(*times, strict=True)]
    for step in (planning, reporting):
        for i, clock in enumerate(("wall", "CPU")):
            few, many = (seconds[step, points][i] for points in SIZES)
            print(
                f"{step.__name__:9} {clock:4} {few:6.3f} s at {SIZES[0]} points, "
                f"{many:6.3f} s at {SIZES[1]:,}: {many / few:4.1f} times as long"
            )


if __name__ == "__main__":
    main()
