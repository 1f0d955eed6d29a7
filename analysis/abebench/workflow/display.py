"""A logger plugin for Snakemake, which shows one line of progress and our steps' own messages."""

import contextlib
import logging
import re
import shutil
import sys
from collections import Counter
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from abebench.util.progress import Forecast, clear_line

_MESSAGE = re.compile(r"^(?:warning|error): .*(?:\n  .*)*", re.MULTILINE)
_FULL_BYTES = 2**20
_STAGES = {"build": "build", "verify": "verify", "measure": "measure"}
_STAGES |= dict.fromkeys(("tables", "figures", "report", "verdict"), "present")


def _stage(rule: str) -> str:
    return _STAGES.get(rule.partition("_")[0], "")


class Display:
    """Follows Snakemake's events, whose text goes to a log."""

    def __init__(self, log: Path, forecast: Forecast) -> None:
        self._log, self._forecast = log, forecast
        self._jobs: Counter[str] = Counter()  # By stage.
        self._running: dict[int, Any] = {}  # The event with which each job started.
        self._done_s = 0.0
        self._told: set[str] = set()
        self._errors: list[str] = []  # Snakemake's own.
        self._disk_is_full = False

    def register(self) -> list[str]:
        """Makes the plugin known, and gives the options that choose it."""
        from snakemake_interface_logger_plugins.base import LogHandlerBase
        from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry

        logging.raiseExceptions = False  # On a full disk, Snakemake's own log fails too.
        display = self

        class LogHandler(LogHandlerBase):  # type: ignore[misc]
            writes_to_stream = has_filter = True
            writes_to_file = has_formatter = needs_rulegraph = False

            def emit(self, record: logging.LogRecord) -> None:
                display.note(record, self.format(record))

        LoggerPluginRegistry().register_plugin("abebench", SimpleNamespace(LogHandler=LogHandler))
        return ["--logger=abebench"]

    def note(self, record: Any, text: str) -> None:
        with contextlib.suppress(OSError), self._log.open("a", errors="replace") as log:
            print(text, file=log)
        event = getattr(record, "event", None)
        if record.levelno >= logging.ERROR:
            self._errors.append(text)
            self._disk_is_full |= shutil.disk_usage(self._log.parent).free < _FULL_BYTES
        elif event == "run_info":
            for rule, count in record.stats.items():
                self._jobs[_stage(rule)] += count
        elif event == "job_info":
            self._running[record.jobid] = record
        elif event == "job_finished" and (job := self._running.pop(record.job_id, None)):
            self._done_s += self._seconds(job)
            self._relay(job)
        if event in ("job_info", "job_finished") and self._running:
            job = next(reversed(self._running.values()))
            step_s = self._seconds(job) if job is record else 0
            self._forecast.show(self._done_s, job.rule_msg or "", step_s)

    def _seconds(self, job: Any) -> float:
        """Gives a job's even share of the estimate for its stage."""
        stage = _stage(job.rule_name)
        return self._forecast.stages_s.get(stage, 0) / max(self._jobs[stage], 1)

    def _relay(self, job: Any) -> None:
        """Shows the warnings and errors in a job's log, since it may have run on another node."""
        for log in filter(Path.is_file, map(Path, job.log)):
            for message in _MESSAGE.findall(log.read_text(errors="replace")):
                if message not in self._told:
                    self._told.add(message)
                    clear_line()
                    print(message, file=sys.stderr, flush=True)

    def explain_failure(self) -> None:
        """Says why the run has stopped, by our steps' own words where there are any."""
        if self._disk_is_full:
            print(f"error: no space is left on the disk of {self._log.parents[1]}", file=sys.stderr)
            return
        for job in self._running.values():
            self._relay(job)
        if self._errors and not any(message.startswith("error") for message in self._told):
            cause = self._errors[0].strip().splitlines()[-12:]
            print(*cause, f"error: the run stopped; see {self._log}", sep="\n", file=sys.stderr)
