"""The Snakefile behaves as any workflow does, under plain Snakemake."""

import json
import os
import shutil

import pytest
from support import FIXTURES, abebench, read_csv, snakemake, write

from abebench.util.errors import InputError, JobError
from abebench.util.paths import ROOT
from abebench.workflow.choices import implied_by
from abebench.workflow.software import Software

TABLE = "paper-tables/smoke/pre/table7.csv"


def test_the_linter_has_no_complaint(tmp_path):
    assert "in a good condition" in snakemake(tmp_path, "--lint", "--config", "paper=bsw")


def test_parsing_writes_nothing_and_the_executor_decides_the_jobs(tmp_path):
    config = write(tmp_path / "site.yaml", "preset: smoke\npaper: bsw\nsamples: samples.tsv")
    local = snakemake(tmp_path, "--dry-run", "--configfile", config)
    cluster = snakemake(tmp_path, "--dry-run", "--configfile", config, "--workflow-profile=slurm")
    assert local.count("Measuring bsw/") == 1 < cluster.count("Measuring bsw/")
    assert "warning" not in local
    assert {path.name for path in tmp_path.iterdir()} == {"site.yaml", ".snakemake"}


@pytest.mark.full
def test_a_table_is_asked_for_by_its_path(driver, tmp_path):
    snakemake(tmp_path, TABLE)
    assert {cell["status"] for cell in read_csv(tmp_path / TABLE)} >= {"measured"}
    (records,) = tmp_path.glob("results/smoke/records/*/*")
    assert records.name == "table7.jsonl" and "Nothing to be done" in snakemake(tmp_path, TABLE)

    lines = records.read_text()
    snakemake(tmp_path, TABLE, "--delete-all-output")
    assert not (tmp_path / TABLE).exists() and records.read_text() == lines


@pytest.mark.parametrize(
    ("targets", "config", "implied"),
    [
        (["all"], {}, {}),
        (["results/full/report/index.html"], {}, {"run": "full", "preset": "full"}),
        ([TABLE, "all"], {}, {"run": "smoke", "preset": "smoke"}),
        ([f"./{TABLE}"], {"paper": "pre"}, {"run": "smoke", "preset": "smoke"}),
        (
            ["results/r/figures/pre/table6.svg", "paper-tables/r/bsw/claims.csv"],
            {"preset": "quick"},
            {"run": "r", "paper": ["bsw"], "table": ["pre/table6"]},
        ),
    ],
)
def test_a_path_says_what_it_can(targets, config, implied):
    assert implied_by(targets, config) == implied


def test_a_path_that_cannot_say_its_preset_is_refused():
    with pytest.raises(InputError, match="add --config preset="):
        implied_by(["paper-tables/mine/pre/table7.csv"], {})


@pytest.mark.full
def test_another_workflow_uses_ours_as_a_module(tmp_path):
    shutil.copy(FIXTURES / "mock_driver.py", tmp_path)
    write(
        tmp_path / "own.yaml",
        """
        settings: {rounds: 1, budget_s: 0}
        drivers: {mock: python3 mock_driver.py ok}
        tables: [{name: t, sweep: {scheme: own, impl: mock}, columns: time.forward}]
        """,
    )
    outer = f"""
        module bench:
            snakefile: {json.dumps(str(ROOT / "Snakefile"))}
            config: {{"preset": "smoke", "file": "own.yaml"}}
            prefix: "inner"

        use rule * from bench as bench_*

        rule paper:
            input: "inner/paper-tables/smoke/own/t.csv"
            output: "paper.csv"
            shell: "cp {{input}} {{output}}"
    """
    snakefile = write(tmp_path / "outer.smk", outer)
    snakemake(tmp_path, "paper", "--cores=2", "--force-use-threads", snakefile=snakefile)
    assert [cell["status"] for cell in read_csv(tmp_path / "paper.csv")] == ["measured"]
    assert (tmp_path / "inner/results/smoke/records/own/t.jsonl").exists()
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--sdm=apptainer", "--config", "paper=bsw"], "there is no image abebench-cpu.sif"),
        (["--config", "paper=bsw", "container=a.sif"], "no effect without --sdm apptainer"),
    ],
)
def test_a_container_is_never_ignored(tmp_path, options, message):
    assert message in snakemake(tmp_path, *options, status=2)
    assert not (tmp_path / "results").exists()


def test_an_image_of_another_version_is_refused(tmp_path):
    software = Software.of_stages(write(tmp_path / "image.sif", "any"))["measure"]
    software.require_one_version()
    with pytest.raises(JobError, match="another version of abebench"):
        software.model_copy(update={"package": "0" * 16}).require_one_version()


@pytest.mark.full
def test_a_profile_in_the_environment_does_not_move_a_local_run(tmp_path):
    (tmp_path / "site").mkdir()
    write(tmp_path / "site/config.yaml", "executor: slurm\njobs: 10")
    write(tmp_path / "site/sbatch", f"#!/bin/sh\ntouch {tmp_path}/submitted\nexit 1").chmod(0o755)
    write(tmp_path / "own.yaml", "tables: [{name: t, sweep: {scheme: ntt}, figure: false}]")
    site = {
        "SNAKEMAKE_PROFILE": f"{tmp_path}/site",
        "PATH": f"{tmp_path}/site:{os.environ['PATH']}",
    }
    options = ["--preset=smoke", "--config=own.yaml", "--executor=local"]
    abebench("run", *options, cwd=tmp_path, env=os.environ | site)
    assert not (tmp_path / "submitted").exists()
    assert (tmp_path / "results/smoke/measured/_all/tables.txt").exists()
