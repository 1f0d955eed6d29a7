"""Mends three cases in which Snakemake's Slurm executor would wait for ever, or lose its way."""

import hashlib
import os
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

from abebench.planning.slurm import has_job_database
from abebench.util.files import write_if_changed

_COMMANDS = ("sbatch", "srun", "squeue", "sinfo", "scancel", "scontrol", "sacct", "sacctmgr")


def keep_configuration(folder: Path) -> None:
    """Puts SLURM_CONF back, which the executor drops, by commands of the same names."""
    if chosen := os.environ.get("SLURM_CONF"):
        path = os.environ["PATH"]
        # The PATH that is passed on stays ours, because a job needs it for its srun.
        script = os.fsencode(
            f"#!/bin/sh\nexport SLURM_CONF={shlex.quote(str(Path(chosen).absolute()))}\n"
            f'exec "$(PATH={shlex.quote(path)}; command -v "${{0##*/}}")" "$@"\n'
        )
        home = folder / ".snakemake/slurm" / hashlib.sha256(script).hexdigest()[:16]
        for command in filter(shutil.which, _COMMANDS):
            write_if_changed(home / command, script)
            (home / command).chmod(0o755)
        os.environ["PATH"] = f"{home}:{path}"


def fail_preempted_jobs() -> None:
    """Makes a job that ends as PREEMPTED a failure, which the executor takes to be running."""
    import snakemake_executor_plugin_slurm as executor

    query = executor.query_job_status

    async def query_job_status(*arguments: Any) -> tuple[dict[str, str] | None, float | None]:
        states, seconds = await query(*arguments)
        for job in [job for job, state in (states or {}).items() if state == "PREEMPTED"]:
            # Slurm must not requeue it beside Snakemake's next attempt.
            subprocess.run(["scancel", job], capture_output=True)
            states[job] = "CANCELLED"
        return states, seconds

    executor.query_job_status = query_job_status


def adapt_executor(settings: Any) -> None:
    keep_configuration(Path.cwd())
    fail_preempted_jobs()
    if not has_job_database():
        settings.status_command, settings.no_account = "squeue", True
