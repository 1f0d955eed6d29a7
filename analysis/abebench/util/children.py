"""Child processes that cannot outlive this one, however it ends."""

import contextlib
import subprocess
from collections.abc import Iterator

# The system closes the guard's input when we die, even by SIGKILL.
_GUARD = "echo; read -r line; kill -KILL 0"


@contextlib.contextmanager
def guarded_group() -> Iterator[int]:
    """Yields a group for Popen's `process_group`. All that is in it is killed at the end."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        ["/bin/sh", "-c", _GUARD], stdin=pipe, stdout=pipe, process_group=0
    ) as guard:
        assert guard.stdout
        guard.stdout.readline()  # From here on it sleeps, and takes no core from a driver.
        yield guard.pid
