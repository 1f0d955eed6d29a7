"""One launch of a driver, within limits of time, memory and output."""

import contextlib
import json
import logging
import os
import resource
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import IO

import psutil

from abebench.formats.job import Job
from abebench.formats.names import GPU_BACKEND
from abebench.formats.plan import Settings
from abebench.measuring.timing.cores import Watch
from abebench.util.children import guarded_group
from abebench.util.errors import JobError
from abebench.util.files import JsonObject

MAX_RECORD_BYTES = 2**24
MAX_VECTOR_BYTES = 2**32
_WATCH_EVERY_S, _CHECK_EVERY_S = 0.02, 0.25
_LOGGED_LINES = 20

log = logging.getLogger("abebench")
_OUR_PYTHON = {"ABEBENCH_SCRIPTS": sysconfig.get_path("scripts"), "ABEBENCH_PYTHON": sys.executable}
_POOLS = ("OMP", "OPENBLAS", "GOTO", "MKL", "BLIS", "NUMEXPR", "NUMBA", "RAYON", "JULIA")
_THREADS = (*(f"{pool}_NUM_THREADS" for pool in _POOLS), "VECLIB_MAXIMUM_THREADS", "GOMAXPROCS")


def _environment(threads: int) -> dict[str, str]:
    """Gives every library's pool the point's threads. Snakemake sets some to all the cores."""
    inherited = [name for name in os.environ if name.endswith("_NUM_THREADS")]
    return os.environ | _OUR_PYTHON | dict.fromkeys([*_THREADS, *inherited], str(threads))


def _kill_tree(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(psutil.Error):
        for child in psutil.Process(process.pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                child.kill()
    process.kill()
    process.wait()


def _explain(status: int, errors: IO[bytes], settings: Settings) -> str:
    errors.seek(max(errors.seek(0, 2) - 2000, 0))
    tail = errors.read().decode(errors="replace").strip()
    if any(sign in tail for sign in ("MemoryError", "bad_alloc", "memory allocation of")):
        return f"out of memory: the limit is {settings.memory_mb} MB"
    if status == -signal.SIGKILL:
        return "the driver was killed, perhaps by the system for lack of memory"
    how = f"crashed ({signal.strsignal(-status)})" if status < 0 else f"exited with status {status}"
    return f"the driver {how}" + (f": {tail.splitlines()[-1][:300]}" if tail else "")


def _serve(process: subprocess.Popen[bytes], request: bytes) -> None:
    """Hands over the job and waits for the end. A driver need not read it, and may be killed."""
    assert process.stdin
    with contextlib.suppress(BrokenPipeError), process.stdin:
        process.stdin.write(request)
    with contextlib.suppress(ChildProcessError):
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)


def _await_end(
    process: subprocess.Popen[bytes],
    request: bytes,
    timeout_s: float,
    watch: Watch | None,
    check: Callable[[], None],
) -> None:
    """Waits for the driver in a thread, since Popen's timeout polls and is slow to see the end."""
    waiter = threading.Thread(target=_serve, args=[process, request], daemon=True)
    waiter.start()
    end = time.monotonic() + timeout_s
    while True:
        waiter.join(_WATCH_EVERY_S if watch and watch.within else _CHECK_EVERY_S)
        check()
        if not waiter.is_alive():
            break
        if time.monotonic() >= end:
            raise JobError(f"timed out: no answer within {timeout_s:g} s")
        if watch and watch.within:
            watch.running()
    if watch:
        watch.ended(process.pid)
    process.wait()


def _require_disk(needed: int) -> None:
    if needed > (free := shutil.disk_usage(tempfile.gettempdir()).free):
        raise JobError(
            f"it needs {needed // 2**20} MB of disk, and {tempfile.gettempdir()} has "
            f"{free // 2**20} MB free; TMPDIR chooses another place"
        )


def _limit_memory(process: subprocess.Popen[bytes], megabytes: int) -> None:
    # The driver may be gone already, or the system's own limit may be the lower.
    with contextlib.suppress(ProcessLookupError, PermissionError, ValueError):
        resource.prlimit(process.pid, resource.RLIMIT_DATA, (megabytes * 2**20,) * 2)


@contextlib.contextmanager
def launch(
    command: Sequence[str],
    job: Job,
    settings: Settings,
    disk_bytes: int = 0,
    watch: Watch | None = None,
) -> Iterator[IO[bytes]]:
    """Runs one job to its end, and gives the driver's output. Raises JobError with the cause."""
    output_limit = MAX_VECTOR_BYTES if job["task"] == "vectors" else MAX_RECORD_BYTES
    if job["task"] == "measure":
        _require_disk(disk_bytes)
    request = json.dumps(job).encode() + b"\n"
    timeout_s = settings.timeout_s + job.get("budget_s", 0)
    with (
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as errors,
        # A driver that is killed cannot remove its own scratch files.
        tempfile.TemporaryDirectory(prefix="abebench-", ignore_cleanup_errors=True) as scratch,
    ):

        def check_output() -> None:
            if max(os.fstat(file.fileno()).st_size for file in (output, errors)) > output_limit:
                raise JobError(f"the driver's output does not end within {output_limit >> 20} MB")

        with guarded_group() as group:
            try:
                process = subprocess.Popen(
                    command,
                    stdin=subprocess.PIPE,
                    stdout=output,
                    stderr=errors,
                    process_group=group,
                    env=_environment(job.get("threads", 1)) | {"TMPDIR": scratch},
                )
            except OSError as error:
                raise JobError(f"cannot start {command[0]}: {error.strerror}") from None
            try:
                # CUDA maps far more than it uses.
                if job.get("backend") != GPU_BACKEND and job["task"] != "describe":
                    _limit_memory(process, settings.memory_mb)
                _await_end(process, request, timeout_s, watch, check_output)
            finally:
                if process.poll() is None:
                    _kill_tree(process)
        if process.returncode != 0:
            raise JobError(_explain(process.returncode, errors, settings))
        output.seek(0)
        yield output


def json_lines(output: IO[bytes]) -> Iterator[JsonObject]:
    for line in filter(bytes.strip, output):
        try:
            value = json.loads(line)
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, dict):
            start = line[:80].decode(errors="replace").strip()
            raise JobError(f"the driver wrote a line that is no JSON object: {start}")
        yield value


def _answer_in(line: bytes) -> JsonObject | None:
    """Reads the JSON object in a line. A banner that lacks its newline may stand before it."""
    with contextlib.suppress(ValueError, RecursionError):
        value: JsonObject = json.loads(line[line.index(b"{") :])
        return value
    return None


def _only_answer(output: IO[bytes]) -> JsonObject:
    """Finds the answer in a driver's output. Any other line is its log, which may be JSON too."""
    lines = [(line, _answer_in(line)) for line in filter(bytes.strip, output)]
    objects = [value for _, value in lines if value is not None]
    answers = [value for value in objects if value.keys() & {"status", "schemes"}] or objects
    logged = [line[:200].decode(errors="replace").strip() for line, v in lines if v not in answers]
    for text in logged[:_LOGGED_LINES]:
        log.info("the driver says: %s", text)
    if len(answers) != 1:
        last = f"; its last line is no JSON object: {logged[-1]}" if logged and not answers else ""
        raise JobError(f"the driver answered one job with {len(answers)} records{last}")
    return answers[0]


def ask(
    command: Sequence[str],
    job: Job,
    settings: Settings,
    disk_bytes: int = 0,
    watch: Watch | None = None,
) -> JsonObject:
    """Runs a job, and returns the driver's one answer."""
    with launch(command, job, settings, disk_bytes, watch) as output:
        return _only_answer(output)
