"""ABEBENCH_HPC_PAPERS names other papers for the run on the cluster, with spaces between."""

import hashlib
import os
import shutil
import subprocess
import sys
import time

from support import ABEBENCH, abebench, json_lines, read_csv, write

from abebench.planning.cluster import Cluster
from abebench.planning.run import Run
from abebench.util.paths import ROOT


def records(folder):
    return [
        r for file in folder.glob("results/*/records/*/*") for r in json_lines(file.read_text())
    ]


def jobs_from(cluster, folder):
    lines = subprocess.check_output([*cluster, "scontrol", "-o", "show", "jobs"], text=True)
    ours = [line for line in lines.splitlines() if f"WorkDir={folder} " in line]
    return [dict(word.split("=", 1) for word in line.split() if "=" in word) for line in ours]


def test_an_image_runs_alone_with_its_peers_and_no_network(unpacked, tmp_path):
    config = """
        tables:
          - {name: ntt, sweep: {scheme: ntt, impl: [abebench, tfhe-ntt]}}
          - {name: pre, sweep: {scheme: bv-pre, impl: openfhe}}
          - {name: pairing, sweep: {scheme: pairing, curve: bls12-381, impl: [mcl, blst, relic]}}
          - {name: abe, sweep: {scheme: bsw, attributes: 2, impl: rabe}}
          - {name: commands, sweep: {scheme: cpabe-file, via: installed}, columns: time.openssl_enc}
    """
    write(tmp_path / "peers.yaml", config)
    command = ["unshare", "--net", "apptainer", "run", "--userns", "--cleanenv", unpacked]
    subprocess.run(
        [*command, "--preset", "smoke", "--config", "peers.yaml"], cwd=tmp_path, check=True
    )
    assert [record["status"] for record in records(tmp_path)] == ["ok"] * 8
    assert all(len(record["provenance"]["container_digest"]) > 64 for record in records(tmp_path))
    assert (tmp_path / "results/smoke/report/index.html").exists()


def test_smoke_through_slurm_and_the_image_survives_a_cancelled_job(unpacked, cluster, work):
    def slurm(*command):
        return subprocess.check_output([*cluster, *command], text=True).splitlines()

    folder = work / "a run"
    names = os.environ.get("ABEBENCH_HPC_PAPERS", "bsw").split()
    papers = [f"--paper={name}" for name in names]
    command = [*cluster, *ABEBENCH, "run", "--preset", "smoke", *papers, "--dir", folder]
    command += ["--container", unpacked, "--executor", "slurm", "--partition", "timing"]
    command += ["--constraint", "steady|steady", "--"]
    command += ["--slurm-init-seconds-before-status-checks=2", "--seconds-between-status-checks=2"]
    with subprocess.Popen(command, env=os.environ | {"CUDA_VISIBLE_DEVICES": "7"}) as run:
        while not list(folder.glob("results/smoke/unfinished/*/*/*.json")):
            assert run.poll() is None
            time.sleep(0.05)
        cancelled = slurm("squeue", "--noheader", "--states=running", "--format=%i")
        slurm("scancel", *cancelled)
    assert run.returncode == 0

    batches = list(folder.glob("results/smoke/measured/*/*"))
    jobs = jobs_from(cluster, folder)
    states = sorted(job["JobState"] for job in jobs)
    assert states == ["CANCELLED"] * len(cancelled) + ["COMPLETED"] * len(batches)
    assert {job["Partition"] for job in jobs} == {"timing"}
    assert all(job["TimeLimit"] <= "01:00:00" and job["MinMemoryNode"] != "0" for job in jobs)
    assert {job["Features"] for job in jobs} == {"steady|steady"}
    whole = [job for job in jobs if job["OverSubscribe"] == "NO"]
    exclusive = {job["JobId"] for job in whole if job["ReqB:S:C:T"].endswith(":1")}
    planned = Run("smoke", names)
    least = min(Cluster().needs(planned.groups([batch]))[0] for batch in planned.batches)
    assert f"00:{least:02}:00" in {job["TimeLimit"] for job in jobs}

    digest = "contents:" + (unpacked / "opt/abebench/digest").read_text().strip()
    for record in records(folder):
        origin = record["provenance"]
        assert (origin["container_digest"], origin["cuda_visible_devices"]) == (digest, "7")
        assert origin["slurm_job_id"] in exclusive or not record["ops"] or record["rounds"] == 1
    cells = [c for file in folder.glob("paper-tables/smoke/*/table*.csv") for c in read_csv(file)]
    assert (
        "measured" in (statuses := {cell["status"] for cell in cells}) and "failed" not in statuses
    )


def test_plain_snakemake_makes_a_table_in_the_image_though_it_is_preempted(unpacked, cluster, work):
    (folder := work / "plain").mkdir()
    (folder / "site").mkdir()
    site = f"""
        default-resources: {{slurm_partition: timing}}
        software-deployment-method: apptainer
        config: [container={unpacked}]
        slurm-init-seconds-before-status-checks: 2
        seconds-between-status-checks: 2
    """
    write(folder / "site/config.yaml", site)
    table = "paper-tables/smoke/pre/table7.csv"
    command = [*cluster, sys.executable, "-m", "snakemake", table, "--directory", folder]
    command += ["--snakefile", ROOT / "Snakefile", "--profile", folder / "site"]
    with subprocess.Popen([*command, "--workflow-profile=slurm"]) as run:
        while "RUNNING" not in {job["JobState"] for job in jobs_from(cluster, folder)}:
            assert run.poll() is None
            time.sleep(0.2)
        urgent = ["sbatch", "--partition=urgent", "--exclusive", "--output=/dev/null"]
        subprocess.run([*cluster, *urgent, "--wrap=true"], check=True)
    assert run.returncode == 0

    first, second = jobs_from(cluster, folder)
    assert (first["JobState"], second["JobState"]) == ("PREEMPTED", "COMPLETED")
    assert (second["Partition"], second["OverSubscribe"]) == ("timing", "NO")
    assert "00:00:00" < first["TimeLimit"] < second["TimeLimit"] and second["MinMemoryNode"] != "0"
    digest = "contents:" + (unpacked / "opt/abebench/digest").read_text().strip()
    origins = [record["provenance"] for record in records(folder)]
    assert {(o["container_digest"], o["slurm_job_id"]) for o in origins} == {
        (digest, second["JobId"])
    }
    assert "measured" in {cell["status"] for cell in read_csv(folder / table)}


def test_an_image_of_another_version_measures_nothing(unpacked, tmp_path):
    for name in ("analysis", "configs", "impl"):
        shutil.copytree(ROOT / name, tmp_path / "checkout" / name)
    shutil.copy(ROOT / "Snakefile", tmp_path / "checkout")
    write(tmp_path / "checkout/analysis/abebench/schemes/newer.py", "")
    write(tmp_path / "one.yaml", "tables: [{name: t, sweep: {scheme: ntt}}]")
    options = ["--preset=smoke", "--config=one.yaml", "--container", unpacked]
    env = os.environ | {"PYTHONPATH": str(tmp_path / "checkout/analysis")}
    said = abebench("run", *options, cwd=tmp_path, env=env, status=1).stderr
    assert said.count("another version of abebench") == 1 and not records(tmp_path)


def test_a_table_that_is_too_long_for_the_partition_is_refused(cluster, tmp_path):
    command = [*cluster, *ABEBENCH, "run", "--preset=full", "--paper=kpabe", "--dir", tmp_path]
    command += ["--executor=slurm", "--partition=timing"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2 and "minutes, and the limit is 60" in done.stderr


def test_records_carry_the_digest_of_the_images_file(image, tmp_path):
    config = write(tmp_path / "one.yaml", "tables: [{name: t, sweep: {scheme: ntt}}]")
    command = [*ABEBENCH, "run", "--preset", "smoke", "--config", config, "--container", image]
    subprocess.run(["unshare", "--map-root-user", *command], cwd=tmp_path, check=True)
    (record,) = records(tmp_path)
    with image.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    assert record["provenance"]["container_digest"] == f"sha256:{digest}"
