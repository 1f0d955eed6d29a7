"""What the system says about the cores on which a run is timed."""

import re
from collections.abc import Collection
from pathlib import Path
from statistics import fmean

import psutil

from abebench.formats.record import Conditions


def read_setting(name: str) -> str | None:
    """Reads one of Linux's files about processors, which a virtual machine may lack."""
    try:
        return Path("/sys/devices/system/cpu", name).read_text().strip()
    except OSError:
        return None


def describe_cores(cores: Collection[int]) -> Conditions:
    """Describes the cores as this system sees them. A virtual machine's host may hide siblings."""
    governors = {read_setting(f"cpu{core}/cpufreq/scaling_governor") for core in cores}
    return {
        "smt": {"1": True, "0": False}.get(read_setting("smt/active") or ""),
        "governor": ", ".join(sorted(filter(None, governors))) or None,
        "virtual": bool(re.search(r"\bhypervisor\b", Path("/proc/cpuinfo").read_text())),
    }


class LoadMeter:
    """The load on the whole machine, from its making until it is read."""

    def __init__(self) -> None:
        self._start = psutil.cpu_times()
        self._loads = [psutil.getloadavg()[0]]

    def note(self) -> None:
        self._loads.append(psutil.getloadavg()[0])

    def read(self) -> Conditions:
        """Returns the load, and the share of working time that a hypervisor gave to others."""
        now, start = psutil.cpu_times(), self._start
        stolen = now.steal - start.steal
        worked = now.user + now.nice + now.system - start.user - start.nice - start.system
        return {
            "load": round(fmean(self._loads), 2),
            "steal": round(stolen / (stolen + worked), 4) if stolen > 0 else 0,
        }
