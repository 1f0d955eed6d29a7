"""What a run shares names neither the machine, nor the user, nor a place on the disk."""

import json
import subprocess
import sys

import pytest
from support import FIXTURES, SETTINGS, abebench, json_lines, snakemake, write

from abebench.bundles.writing import make_manifest, write_jobs
from abebench.measuring.launch import provenance
from abebench.measuring.launch.privacy import shareable_record, without_paths
from abebench.measuring.launch.process import ask
from abebench.planning.run import Run
from abebench.util.paths import IMPL, ROOT

DRIVER = """
    import json, os, platform, sys
    job = json.loads(input())
    if job["params"]["n"] == 2:
        sys.exit(f"{os.environ['LOGNAME']} cannot read '{__file__}.key' on {platform.node()}")
    origin = {"host": platform.node(), "flags": f"-O2 -I{os.path.dirname(__file__)}/include"}
    checks = {"own": {"passed": True, "detail": f"against {__file__}"}}
    record = {"schema": 1, "status": "ok", "checks": checks, "sizes": {"key": 1}}
    print(json.dumps(record | {"backend": "portable", "provenance": origin, "script": __file__}))
"""


@pytest.mark.parametrize(
    ("text", "shared"),
    [
        ("see /home/alice/work/build.log.", "see ~/work/build.log."),
        ("-I/opt/a/include -isystem /opt/b/inc", "-I.../include -isystem .../inc"),
        ("-ffile-prefix-map=/scratch/alice=.", "-ffile-prefix-map=.../USER=."),
        ("open('/srv/x/key'): (file:///srv/y/z)", "open('.../key'): (file://.../z)"),
        ("/home/alice2/x:/usr/lib", ".../x:.../lib"),
        *((text, text) for text in ["https://a.org/b/c", "a/b/c", "1 / 2 / 3", "<b>x</b><i>y</i>"]),
    ],
)
def test_a_path_is_shortened_and_nothing_else(monkeypatch, text, shared):
    monkeypatch.setenv("HOME", "/home/alice")
    monkeypatch.setenv("LOGNAME", "alice")
    assert without_paths(text) == shared


def test_an_error_loses_its_names_and_the_parameters_stay(monkeypatch):
    monkeypatch.setattr("platform.node", lambda: "gpu7.example.org")
    monkeypatch.setenv("LOGNAME", "alice")
    record = {"params": {"policy": '"/a/b"'}, "provenance": {"host": "x", "container": "/a/b.sif"}}
    assert shareable_record(record | {"reason": "alice@gpu7.example.org, gpu7, gpu77"}) == {
        "params": record["params"],
        "provenance": {"container": ".../b.sif"},
        "reason": "USER@HOST, HOST, gpu77",
    }


def test_machines_are_still_told_apart(monkeypatch):
    here = provenance.node()
    assert provenance.node() == here
    monkeypatch.setattr("platform.node", lambda: "another")
    assert provenance.node() != here and "another" not in provenance.provenance().values()


def test_a_run_of_an_own_driver_shares_no_name_and_no_path(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    write(tmp_path / "project/driver.py", DRIVER)
    table = {"name": "t", "sweep": {"scheme": "x", "impl": "mine", "n": [1, 2]}, "figure": False}
    config = {"drivers": {"mine": [sys.executable, "driver.py"]}}
    config["tables"] = [table | {"columns": "size.key"}]
    write(tmp_path / "project/own.yaml", json.dumps(config))
    monkeypatch.setenv("LOGNAME", "alice")
    options = ["--config", tmp_path / "project/own.yaml", "--dir", tmp_path / "out"]
    abebench("run", "--preset", "smoke", *options, status=1)

    run = tmp_path / "out/results/smoke"
    sound, failed = json_lines((run / "records/own/t.jsonl").read_text())
    assert "host" not in sound["provenance"] and sound["provenance"]["flags"] == "-O2 -I.../include"
    assert failed["reason"].endswith("USER cannot read '.../driver.py.key' on HOST")
    assert f"{tmp_path}/project/driver.py.key" in (run / "logs/measure/_all/tables.log").read_text()
    tops = [run / "plans", run / "records", run / "report", tmp_path / "out/paper-tables"]
    shared = [file for top in tops for file in top.rglob("*") if file.is_file()]
    for secret in (bytes(tmp_path), b"alice"):
        assert [file for file in shared if secret in file.read_bytes()] == []


def test_a_plan_and_a_bundle_hold_no_path_of_a_class_or_a_driver(tmp_path, monkeypatch):
    write(tmp_path / "mine.py", "class Mine: ...")
    rows = [{"scheme": "mine.py:Mine"}, {"scheme": "bsw", "impl": ["own", "abebench"]}]
    config = {"drivers": {"own": [sys.executable, str(FIXTURES / "mock_driver.py")]}}
    config["tables"] = [{"name": "t", "sweep": rows, "columns": "time.encrypt"}]
    run = Run("smoke", [], [write(tmp_path / "own.yaml", json.dumps(config))])
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")
    choices = ["preset=smoke", "run=r", f"file={tmp_path}/own.yaml"]
    targets = ["results/r/plans/own.json", "results/r/jobs/own/t.json"]
    snakemake(tmp_path / "out", *targets, "--config", *choices)
    write_jobs(make_manifest("x86_64", run.experiments), tmp_path / "bundle")
    for path in (tmp_path / "out/results/r/plans/own.json", tmp_path / "bundle/bundle.json"):
        assert "mine.py:Mine" in path.read_text() and '"/' not in path.read_text()
    assert f"{tmp_path}/mine.py" in (tmp_path / "out/results/r/jobs/own/t.json").read_text()


def test_our_driver_names_no_host(driver):
    """A bundle's records are its answers as they are."""
    origin = ask(driver.command, {"schema": 1, "task": "describe"}, SETTINGS)["provenance"]
    assert origin.keys() == {"cpu", "compiler", "flags", "library"}


def test_our_drivers_flags_hold_no_path(tmp_path):
    flags = "-DCMAKE_CXX_FLAGS=-isystem /home/alice/include -ffile-prefix-map=/home/alice=."
    command = ["cmake", "-S", IMPL, "-B", tmp_path, flags, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    subprocess.run(command, check=True, capture_output=True)
    commands = (tmp_path / "compile_commands.json").read_text()
    assert "-isystem .../include -ffile-prefix-map=...=. -O3" in commands


def test_the_reference_run_names_no_host_and_no_path():
    files = [*ROOT.glob("results/reference/plans/*"), *ROOT.glob("results/reference/records/*/*")]
    assert len(files) > 20
    for text in (file.read_text() for file in files):
        assert '"host":' not in text and without_paths(text) == text
