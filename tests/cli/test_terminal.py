"""What `abebench run` shows: an estimate, one progress display, and the scorecard."""

import contextlib
import logging
import os
import pty
import re
import subprocess
import time
from types import SimpleNamespace

import pytest
from support import ABEBENCH, abebench, write

from abebench.planning.estimate import estimate_run
from abebench.planning.run import Run
from abebench.util.errors import InputError
from abebench.util.progress import Forecast, Partway
from abebench.workflow.display import Display

CONFIG = """
    settings: {rounds: 2, budget_s: 0.001}
    tables:
      - {name: first, sweep: {scheme: ntt, n: 16}, figure: false}
      - {name: second, sweep: {scheme: bv-pre, n: 64, k: 30}, figure: false}
"""


def test_an_estimate_has_each_table_and_writes_nothing(tmp_path):
    nowhere = os.environ | {"ABEBENCH_BUILD_DIR": str(tmp_path / "build"), "COLUMNS": "100"}
    output = abebench("run", "--estimate", "--paper", "bsw", cwd=tmp_path, env=nowhere).stdout
    for part in ("building abebench", "bsw/table2", "bsw/commands", "total"):
        assert re.search(rf"{part} +[\d.]+ (s|min) +\d+ MB +\d+ MB", output)
    assert not list(tmp_path.iterdir())


def test_the_estimate_grows_with_the_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    smoke, quick, full = (
        estimate_run(Run(preset, tables=["bsw/files"]), slowness=1)["bsw/files"]
        for preset in ("smoke", "quick", "full")
    )
    assert 2 * smoke.seconds < quick.seconds < full.seconds / 2
    assert 30 * 2**20 < smoke.disk_bytes < 2**30 < 6 * 2**30 < full.disk_bytes


def test_the_forecast_follows_the_pace(monkeypatch):
    forecast = Forecast({"measure": 1000}, start=0)
    monkeypatch.setattr("time.time", lambda: 0)
    assert forecast.left_s(0) == 1000
    monkeypatch.setattr("time.time", lambda: 1600)
    assert 330 < forecast.left_s(800) <= 400


@pytest.mark.parametrize(
    ("table", "message"),
    [("table7", "PAPER/TABLE"), ("pr/table7", "unknown paper 'pr'"), ("pre/tabel7", "pre/table7")],
)
def test_an_unknown_table_is_refused(table, message):
    with pytest.raises(InputError, match=message):
        Run("smoke", tables=[table])


def test_a_table_brings_its_own_claims_and_points_alone():
    run = Run("smoke", ["bsw"], tables=["pre/table7", "pre/table3"])
    plan = run.experiments["pre"].plan
    assert [table.name for table in plan.tables] == ["table3", "table7"]
    assert {claim.table for claim in plan.claims} == {"table7"}
    assert {name for name in run.batches if name.startswith("pre")} == {"pre/table7"}
    assert not run.experiments["bsw"].plan.tables_left_out


def test_tables_add_up_and_snakemake_stays_in_its_log(driver, tmp_path):
    write(tmp_path / "mine.yaml", CONFIG)
    tables, options = tmp_path / "paper-tables/quick/mine", ["--config", "mine.yaml", "--table"]
    options = ["--preset", "smoke", "--run", "quick", *options]
    first = abebench("run", *options, "mine/second", cwd=tmp_path)
    assert [path.name for path in tables.glob("*.csv")] == ["second.csv"]
    assert "rule" not in first.stderr + first.stdout and "Job" not in first.stderr
    assert "Job stats" in (tmp_path / "results/quick/logs/snakemake.log").read_text()
    assert first.stdout.startswith("mine cells: 5 measured")
    assert first.stdout.endswith(f"report: {tmp_path}/results/quick/report/index.html\n")

    ours, theirs = pty.openpty()
    command, shown = [*ABEBENCH, "run", *options, "mine/first"], b""
    terminal = {"stdout": theirs, "stderr": theirs, "env": os.environ | {"TERM": "xterm"}}
    with subprocess.Popen(command, cwd=tmp_path, **terminal) as process:
        os.close(theirs)
        with contextlib.suppress(OSError):
            while piece := os.read(ours, 4096):
                shown += piece
    assert process.returncode == 0 and re.search(rb"about \d\d:\d\d left", shown)
    assert b"mine cells: 7 measured" in shown and shown.count(b"\n") < 10
    assert sorted(path.name for path in tables.glob("*.csv")) == ["first.csv", "second.csv"]


def test_a_failure_of_snakemakes_own_is_shown(tmp_path):
    write(tmp_path / "mine.yaml", CONFIG)
    result = abebench("run", "--config", "mine.yaml", "--", "--no-such", cwd=tmp_path, status=2)
    assert "--no-such" in result.stderr and len(result.stderr.splitlines()) == 1
    result = abebench("run", "--config", "mine.yaml", "--", "no-such", cwd=tmp_path, status=1)
    assert "No rule to produce no-such" in result.stderr and "logs/snakemake.log" in result.stderr


def test_a_long_step_is_named_however_soon_it_follows_another(monkeypatch):
    shown = []
    monkeypatch.setattr(Forecast, "show", lambda self, done_s, text: shown.append(text))
    monkeypatch.setattr("time.monotonic", lambda: 100)
    update = Forecast({"measure": 1000}, start=0).measuring()
    for text, seconds in [("first", 0.1), ("brief", 0.1), ("long", 400)]:
        update(Partway(text, 0, seconds))
    assert shown == ["first", "long"]


@pytest.mark.parametrize(("build_s", "lines"), [(1, 0), (200, 1)])
def test_a_log_names_a_long_build_as_it_starts(tmp_path, capfd, build_s, lines):
    display = Display(tmp_path / "log", Forecast({"build": build_s}, time.time()))
    job = {"jobid": 1, "rule_name": "build", "rule_msg": "Building abebench"}
    display.note(SimpleNamespace(event="job_info", levelno=logging.INFO, **job), "")
    assert capfd.readouterr().err.count("Building abebench") == lines
