"""`abebench check-driver`: puts a driver through the protocol, and says what it gets wrong."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from abebench.formats.job import DESCRIBE
from abebench.formats.names import BACKENDS
from abebench.formats.plan import Point, Settings
from abebench.formats.record import Launch
from abebench.measuring.launch.process import ask
from abebench.measuring.measurement import measure_job
from abebench.measuring.merging import read_answer
from abebench.planning.points import make_point
from abebench.util.errors import JobError

_IMPL = "your driver"


def _demand(condition: object, fault: str) -> None:
    if not condition:
        raise JobError(fault)


class Examination:
    def __init__(self, command: Sequence[str], settings: Settings) -> None:
        self.command, self.settings = command, settings
        self.description: dict[str, Any] = {}

    def _launch(self, point: Point) -> Launch:
        job = measure_job(point, self.settings, 1, 0)
        return read_answer(ask(self.command, job, self.settings), point)

    def describes(self) -> None:
        answer = ask(self.command, DESCRIBE, self.settings)
        for key in ("schemes", "backends"):
            names = answer.get(key)
            sound = isinstance(names, list) and names and all(isinstance(n, str) for n in names)
            _demand(sound, f"its answer needs '{key}', a list of names")
        self.description = answer

    def measures(self, point: Point) -> None:
        record = self._launch(point)
        _demand(
            record["status"] == "ok", f"its status is {record['status']}: {record.get('reason')}"
        )
        failed = [name for name, check in record["checks"].items() if not check["passed"]]
        _demand(not failed, f"its status is ok, but these checks failed: {', '.join(failed)}")
        _demand(record["ops"], "it has no ops.NAME.samples_ns")
        _demand(record.get("backend"), "it does not name its 'backend'")
        changed = [
            k for k, v in record.get("params", {}).items() if str(point.params.get(k, v)) != str(v)
        ]
        _demand(not changed, f"it ran with other values of {', '.join(changed)} than it was given")

    def refuses(self, point: Point, *statuses: str) -> None:
        record = self._launch(point)
        _demand(
            record["status"] in statuses, f"its status is {record['status']}, not {statuses[0]}"
        )
        _demand(record.get("reason"), "it gives no 'reason'")

    def steps(
        self, scheme: str | None, given: Mapping[str, str]
    ) -> Iterator[tuple[str, Callable[[], None]]]:
        """Yields steps that raise JobError with a fault. Take each before asking for the next."""
        yield "describes itself", self.describes
        for name in [scheme] if scheme else self.description.get("schemes", []):
            point = make_point({**given, "scheme": name, "impl": _IMPL}, [_IMPL])
            yield f"measures {name}", functools.partial(self.measures, point)
            if lacking := [
                b for b in BACKENDS if b not in self.description.get("backends", BACKENDS)
            ]:
                other = point.model_copy(update={"backend": lacking[-1]})
                yield (
                    f"skips {name} on a back end that it lacks",
                    functools.partial(self.refuses, other, "skipped"),
                )
        unknown = Point(scheme="no-such-scheme", params={}, impl=_IMPL)
        yield "refuses an unknown scheme", lambda: self.refuses(unknown, "error", "skipped")


def examine(
    command: Sequence[str], scheme: str | None, given: Mapping[str, str], settings: Settings
) -> Iterator[tuple[str, str | None]]:
    """Examines a driver, and yields what was tried, with its fault if it had one."""
    for title, step in Examination(command, settings).steps(scheme, given):
        try:
            step()
            yield title, None
        except JobError as error:
            yield title, str(error)
