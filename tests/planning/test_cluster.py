"""What jobs ask of Slurm. tests/hpc submits them."""

import asyncio
import logging
import os
import subprocess

import pytest
from support import abebench, write

from abebench.planning import slurm
from abebench.planning.cluster import Cluster
from abebench.planning.config.experiment import load_experiment, papers
from abebench.workflow.slurm import fail_preempted_jobs, keep_configuration

CLUSTER = Cluster(partition="cpu", account="lab", gres="gpu:h100:1", gpu_partition="gpu")


def test_a_full_run_is_tens_of_jobs_that_ask_for_what_they_need():
    groups = {
        f"{name}/{table}": group
        for name, path in papers().items()
        for table, group in load_experiment(path, "full").groups.items()
    }
    assert len(groups) < 100
    asked = {name: CLUSTER.resources([group], 1) for name, group in groups.items()}
    small, gpu = asked["waters/table4"], asked["bsw/table2"]
    assert (small["slurm_partition"], small["gres"], small["slurm_extra"]) == (
        "cpu",
        "",
        "--exclusive --hint=nomultithread",
    )
    assert (gpu["slurm_partition"], gpu["gres"]) == ("gpu", "gpu:h100:1")
    assert gpu["mem_mb"] > 4096 > small["mem_mb"] and asked["waters/table1"]["slurm_extra"] == ""
    assert max(each["runtime"] for each in asked.values()) > 60 > small["runtime"]
    assert CLUSTER.resources([groups["bsw/table2"]], 2)["runtime"] == 2 * gpu["runtime"]
    assert Cluster().resources([groups["bsw/table2"]], 1)["gres"] == ""


def test_a_site_chooses_whole_nodes_a_qos_and_a_constraint():
    groups = load_experiment(papers()["bsw"], "quick").groups

    def whole(**choice):
        asked = (CLUSTER.model_copy(update=choice).resources([groups[t]], 1) for t in tables)
        return ["--exclusive" in each["slurm_extra"] for each in asked]

    tables = ("commands", "table2")  # The second has GPU points.
    assert (whole(), whole(exclusive=True)) == ([True, False], [True, True])
    assert whole(exclusive=False) == [False, False]
    asked = Cluster(qos="long", constraint="a&b").resources([groups["table2"]], 1)
    assert (asked["qos"], asked["constraint"]) == ("long", "a&b")


def test_a_retry_asks_for_no_more_than_there_is():
    group = load_experiment(papers()["waters"], "quick").groups["table4"]
    first = CLUSTER.resources([group], 1)
    limits = slurm.Limits(first["runtime"] + 1, first["mem_mb"] + 1)
    third = Cluster(limits=limits).resources([group], 3)
    assert slurm.Limits(third["runtime"], third["mem_mb"]) == limits


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Slurm's commands, as far as they are needed before a job is submitted."""
    sinfo = """
        #!/bin/sh
        case "$*" in
          *%l*) printf 'short* 30:00\\nnight 02:00:00\\nweek 7-01:00:00\\nopen infinite\\n' ;;
          *%m*) printf 'short* 512\\nshort* 900\\nnight 512000\\n' ;;
          *) echo 'short* (null)' ;;
        esac
    """
    (tmp_path / "bin").mkdir()
    write(tmp_path / "bin/sinfo", sinfo).chmod(0o755)
    for command in ("sbatch", "squeue", "sacct", "sacctmgr", "scancel"):  # Never the real ones.
        write(tmp_path / "bin" / command, "#!/bin/sh\nexit 1").chmod(0o755)
    write(tmp_path / "bin/scontrol", '#!/bin/sh\necho "$SLURM_CONF $*"').chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")


@pytest.mark.parametrize(
    ("partition", "limits"),
    [
        ("", (30, 900)),
        ("night,week", (120, 512000)),
        ("week", (7 * 1440 + 60, None)),
        ("open", (None, None)),
    ],
)
def test_a_partitions_limits_are_read(site, partition, limits):
    assert slurm.limits_of(partition) == slurm.Limits(*limits)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--partition=night"], "minutes, and the limit is 120"),
        (["--partition=open", "--time-limit=100"], "minutes, and the limit is 100"),
        (["--time-limit=99999"], "MB, and the limit is 900"),
    ],
)
@pytest.mark.full
def test_a_job_that_cannot_fit_is_refused_before_any_is_submitted(site, tmp_path, options, message):
    command = ["run", "--preset=full", "--paper=kpabe", "--executor=slurm", *options]
    said = abebench(*command, "--dir", tmp_path / "work", status=2).stderr
    assert message in said and "kpabe/table7 may need" in said
    assert not (tmp_path / "work").exists()


def test_slurms_commands_get_its_configuration_back(site, tmp_path, monkeypatch):
    write(tmp_path / "bin/sbatch", '#!/bin/sh\nenv -u SLURM_CONF scontrol "$@"').chmod(0o755)
    monkeypatch.setenv("SLURM_CONF", "/a site's/slurm.conf")
    keep_configuration(tmp_path / "a folder")
    monkeypatch.delenv("SLURM_CONF")
    assert subprocess.check_output(["sbatch", "a b"], text=True) == "/a site's/slurm.conf a b\n"


def test_a_preempted_job_is_cancelled_and_counts_as_failed(site, tmp_path, monkeypatch):
    import snakemake_executor_plugin_slurm as executor

    write(tmp_path / "bin/squeue", "#!/bin/sh\necho '7|PREEMPTED'; echo '8|RUNNING'").chmod(0o755)
    write(tmp_path / "bin/scancel", f'#!/bin/sh\necho "$@" >{tmp_path}/cancelled').chmod(0o755)
    monkeypatch.setattr(executor, "query_job_status", executor.query_job_status)  # To restore it.
    fail_preempted_jobs()
    states, _ = asyncio.run(executor.query_job_status("squeue", logging.getLogger()))
    assert states == {"7": "CANCELLED", "8": "RUNNING"}
    assert (tmp_path / "cancelled").read_text() == "7\n"


def test_arguments_for_a_container_that_is_not_there_are_refused(tmp_path):
    options = ["--paper=bsw", "--container-args=--nv"]
    assert "no effect without" in abebench("run", *options, cwd=tmp_path, status=2).stderr


def test_bad_choices_are_refused_before_anything_is_written(tmp_path):
    for options, message in [
        (["--executor", "slrum"], "did you mean 'slurm'"),
        (["--executor", "slurm"], "no Slurm here"),
        (["--partition", "gpu"], "needs --executor slurm"),
        (["--qos", "long"], "needs --executor slurm"),
        (["--container", "none.sif"], "no image"),
    ]:
        result = abebench("run", "--paper=bsw", *options, cwd=tmp_path, env={"PATH": ""}, status=2)
        assert message in result.stderr and not any(tmp_path.iterdir())
