"""What this site's Slurm offers."""

import re
import shutil
import subprocess
from dataclasses import dataclass

from abebench.util.errors import InputError


def _ask(*command: str) -> str:
    if not shutil.which(command[0]):
        raise InputError(f"there is no Slurm here: {command[0]} is not on the PATH")
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        raise InputError(f"Slurm does not answer: {result.stderr.strip()}")
    return result.stdout


def has_job_database() -> bool:
    return bool(
        re.search(r"AccountingStorageType\s*=.*slurmdbd", _ask("scontrol", "show", "config"))
    )


def _offered(partition: str, field: str) -> list[str]:
    """A field of sinfo's, for each kind of node. Without a name, in the default partition."""
    listing = _ask("sinfo", "--noheader", "--all", "--exact", f"--format=%P {field}")
    return [
        value
        for name, value in (line.split(maxsplit=1) for line in listing.splitlines())
        if name.rstrip("*") in partition.split(",") or (not partition and name.endswith("*"))
    ]


def default_gres(partition: str) -> str:
    """One GPU, if the partition has any."""
    return "gpu:1" if any("gpu" in gres for gres in _offered(partition, "%G")) else "none"


@dataclass(frozen=True)
class Limits:
    """The most that a job may ask for. None is no limit."""

    minutes: int | None = None
    memory_mb: int | None = None


def _minutes(text: str) -> int | None:
    found = re.fullmatch(r"(?:(?:(\d+)-)?(\d+):)?(\d+):\d+", text)
    if not found:
        return None
    days, hours, minutes = (int(part or 0) for part in found.groups())
    return (24 * days + hours) * 60 + minutes


def limits_of(partition: str, minutes: int | None = None) -> Limits:
    """Of several partitions, the shortest time holds: a site may refuse a job that misses one.

    A QOS can raise or lower that time, so `minutes` stands in for it.
    """
    times = filter(None, map(_minutes, _offered(partition, "%l")))
    memory = [int(size) for size in _offered(partition, "%m") if size.isdigit()]
    return Limits(minutes or min(times, default=None), max(memory, default=None))
