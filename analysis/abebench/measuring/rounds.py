"""Takes points through their rounds, on quiet cores. A point that was not verified is not timed."""

import math
import os
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from abebench.formats.job import JobOptions
from abebench.formats.plan import Group
from abebench.formats.record import CheckResults, Conditions, Launch, Record
from abebench.impls.registry import get_impl
from abebench.measuring.checks.verify import Drivers, Progress, choose_seed
from abebench.measuring.journal import Journal
from abebench.measuring.launch.provenance import provenance
from abebench.measuring.measurement import Measurement
from abebench.measuring.timing.conditions import LoadMeter, describe_cores
from abebench.measuring.timing.cores import Cores, Watch
from abebench.measuring.timing.quiet import SIBLING_LIMIT, Floors, learn_floors
from abebench.schemes import describe_point
from abebench.util.files import JsonObject
from abebench.util.progress import Partway

_SAVE_EVERY_S = 20
_LONGEST_WAIT_S = 3  # Before one launch.
_PATIENCE_PER_WORK = 1.5
_SHARE_FOR_THREADS = 0.3
_FIRST_SURVEY_S = 0.25
_LEAST_IN_A_PASS = 20
_SHARE_OF_ROUNDS = 0.85  # Of the time, for the forecast. The rest is for launching again.


class Patience:
    """The time that a run may spend on noise: waiting for a quiet core, and launching again.

    It starts at `spread_s` and grows with the time of the regular launches, up to `patience_s`.
    """

    def __init__(self, points: Sequence[Measurement]) -> None:
        timed = [each.settings for each in points if each.timed]
        self.spread_s = max((settings.spread_s for settings in timed), default=0)
        self._most_s = max((settings.patience_s for settings in timed), default=0)
        self.worked_s = self.spent_s = 0.0

    def left_s(self, share: float = 1) -> float:
        earned_s = self.spread_s + _PATIENCE_PER_WORK * self.worked_s
        return max(share * min(earned_s, self._most_s) - self.spent_s, 0)


class Scheduler:
    """Runs rounds that each launch every point once, to spread a point's launches over the run."""

    def __init__(
        self, points: Sequence[Measurement], progress: Progress, journal: Journal | None
    ) -> None:
        self.points, self.progress, self.journal = points, progress, journal
        self.cores, self.load, self.patience = Cores(), LoadMeter(), Patience(points)
        self._probing: set[str] = set()  # The drivers that have shown that they probe themselves.
        self._waiting: set[str] = set()  # And those that can wait for a quiet core themselves.
        self._known: dict[str, Floors] = {}
        self._known_from = 0  # Launches.
        self._unsaved: list[JsonObject] = []
        self._saved_at = time.monotonic()
        entries = journal.read() if journal else []
        self._entries = len(entries)
        by_identity = {each.identity: each for each in points}
        for each in points:
            each.seed = choose_seed(each.settings)
        for line in (line for entry in entries for line in entry["finished"]):
            resumed = by_identity.get(line["identity"])
            if resumed and line["launch"]["status"] != "error":
                resumed.seed = line["seed"]
                resumed.launches.append(line["launch"])
                self.patience.worked_s += line["launch"].get("launch_s", 0)

    def _add(self, point: Measurement, launch: Launch) -> None:
        point.launches.append(launch)
        self._unsaved.append({"identity": point.identity, "seed": point.seed, "launch": launch})
        if time.monotonic() - self._saved_at > _SAVE_EVERY_S:
            self._save()

    def _save(self) -> None:
        if self.journal and self._unsaved:
            self.journal.write(self._entries, {"finished": self._unsaved})
            self._entries += 1
        self._unsaved, self._saved_at = [], time.monotonic()

    def _allowance(self, point: Measurement, share: float) -> JobOptions:
        """Tells a driver how to wait. The floors are learnt anew as the launches grow by half."""
        if not point.timed or point.driver_name not in self._waiting:
            return {}
        if (count := sum(len(each.launches) for each in self.points)) > 1.5 * self._known_from:
            self._known, self._known_from = self._floors(), count
        if not (floor := self._known.get(point.driver_name, Floors()).driver):
            return {}
        seconds = min(self.patience.left_s(share), point.settings.timeout_s / 10)
        limit = SIBLING_LIMIT * floor.contention
        return {"wait_s": seconds, "quiet_contention": limit, "cores": self.cores.tried_first}

    def _launch(self, point: Measurement, index: int, share: float) -> float:
        """Waits for quiet cores within that share of the patience. Returns the launch's seconds."""
        start = time.monotonic()
        wait_s = min(self.patience.left_s(share), _LONGEST_WAIT_S) if point.timed else 0
        # Such a driver does its checks beside a neighbour, and waits when it comes to its samples.
        free_will_do = point.driver_name in self._waiting
        cores, before = self.cores.choose(point.point.threads, wait_s, free_will_do)
        self.patience.spent_s += time.monotonic() - start
        allowance = self._allowance(point, share)
        watch = Watch(cores, before, within=point.timed and point.driver_name not in self._probing)
        launch = point.launch(index, watch, **allowance)
        launch["around"], launch["cores"] = list(watch.finish()), cores
        if launch.get("waited_s") and len(cores) == 1:
            launch["cores"] = sorted({*cores, *allowance.get("cores", [])})
        if launch["ops"] and all("probes_ns" in times for times in launch["ops"].values()):
            self._probing.add(point.driver_name)
        if "waited_s" in launch:
            self._waiting.add(point.driver_name)
            self.patience.spent_s += launch["waited_s"]
        self.load.note()
        self._add(point, launch)
        return float(launch.get("launch_s", 0))

    def _emulate(self) -> None:
        """Launches the emulated points. They have no times, and so may share the machine."""
        points = [p for p in self.points if get_impl(p.point.impl).is_emulated and p.needs_round(0)]
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            for point, launch in zip(points, pool.map(lambda p: p.launch(0), points), strict=True):
                self.progress(f"emulated: {describe_point(point.point)}")
                self._add(point, launch)

    def _rounds(self) -> None:
        """Runs the rounds. Quick ones are spaced out, or one busy phase could cover them all."""
        count, start = max(each.settings.rounds for each in self.points), time.monotonic()
        waiting = [each for each in self.points if each.needs_round(len(each.launches))]
        left_s = {id(each): each.seconds_left() for each in waiting if each.launches}
        for index in range(count):
            due = [each for each in self.points if each.needs_round(index)]
            if self.patience.spread_s and any(each.timed for each in due):
                begins = start + _FIRST_SURVEY_S + self.patience.spread_s * index / count
                self.cores.survey(begins - time.monotonic())
            for each in due:
                # The points that have had no launch are taken to be like those that have.
                worked_s = self.patience.worked_s
                done = worked_s and worked_s / (worked_s + sum(left_s.values()))
                text = f"round {index + 1}/{count}: {describe_point(each.point)}"
                done *= _SHARE_OF_ROUNDS * len(left_s) / len(waiting)
                self.progress(Partway(text, done, each.seconds(-1) if each.launches else math.inf))
                # Several cores are seldom quiet at once, and must not use up what one needs.
                share = 1 if each.point.threads == 1 else _SHARE_FOR_THREADS
                self.patience.worked_s += self._launch(each, index, share)
                left_s[id(each)] = each.seconds_left()
            self._save()

    def _floors(self) -> dict[str, Floors]:
        return learn_floors((p.driver_name, launch) for p in self.points for launch in p.launches)

    def _offers(self) -> list[tuple[float, int, Measurement]]:
        """Lists the disturbed rounds that there is time for, the cheapest for their gain first."""
        floors, left_s = self._floors(), self.patience.left_s()
        found = [(each.next_repeat(floors[each.driver_name]), each) for each in self.points]
        offers = [(*offer, each) for offer, each in found if offer]
        return sorted((o for o in offers if o[2].seconds(o[1]) < left_s), key=lambda o: o[0])

    def _repeats(self) -> None:
        """Comes back to disturbed rounds. Each pass takes the better part, and then looks anew."""
        while offers := self._offers():
            for _, index, point in offers[: max(len(offers) // 4, _LEAST_IN_A_PASS)]:
                if point.seconds(index) < self.patience.left_s():
                    text = f"again, after a disturbance: {describe_point(point.point)}"
                    self.progress(Partway(text, 0, point.seconds(index)))
                    seconds = self._launch(point, index, share=1)
                    self.patience.spent_s += seconds
        self._save()

    def records(self) -> list[Record]:
        self._emulate()
        with self.cores:
            self._rounds()
            self._repeats()
        allowed = sorted(self.cores.allowed)
        conditions: Conditions = {
            "allowed_cores": allowed,
            **describe_cores(allowed),
            **self.load.read(),
        }
        floors, origin = self._floors(), provenance()
        return [each.record(floors[each.driver_name], conditions, origin) for each in self.points]


def measure_points(
    points: Sequence[Measurement], progress: Progress, journal: Journal | None = None
) -> list[Record]:
    """Measures each point, and returns its record. Nothing else should run meanwhile."""
    return Scheduler(points, progress, journal).records() if points else []


def measure_group(
    group: Group, drivers: Drivers, checked: Mapping[str, CheckResults], progress: Progress
) -> list[Record]:
    """Measures one table's points, outside a run."""
    points = [
        Measurement(p, group.settings, drivers[p.impl], checked.get(p.key, {}), p.key)
        for p in group.points
    ]
    return measure_points(points, progress)
