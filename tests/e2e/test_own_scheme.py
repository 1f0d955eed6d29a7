"""A user's own scheme, through the examples."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import FIXTURES, abebench, json_lines, write

from abebench import load
from abebench.util.paths import ROOT

EXAMPLE = ROOT / "examples/elgamal.py"


@pytest.mark.full
def test_it_is_swept_timed_and_plotted_beside_ours(driver, tmp_path):
    abebench("run", "--preset", "smoke", "--config", ROOT / "examples/own.yaml", cwd=tmp_path)
    frame = load("smoke", tmp_path)
    assert list(frame["status"]) == ["measured"] * 9
    assert list(frame.query("scheme == 'elgamal' and unit == 'B'")["value"]) == [132, 320]
    assert "ElGamal 1279" in (tmp_path / "results/smoke/figures/own/beside.svg").read_text()
    records = json_lines((tmp_path / "results/smoke/records/own/beside.jsonl").read_text())
    assert all(2**20 < record["peak_rss_bytes"] < 2**28 for record in records)


@pytest.mark.full
def test_a_driver_of_the_first_release_is_watched_by_the_harness(tmp_path):
    command = json.dumps([sys.executable, str(FIXTURES / "driver-v1.py")])
    table = "{name: t, sweep: {scheme: elgamal, impl: old}, columns: time.encrypt, figure: false}"
    write(tmp_path / "old.yaml", f"drivers: {{old: {command}}}\ntables: [{table}]")
    abebench("run", "--preset", "smoke", "--config", "old.yaml", cwd=tmp_path)
    (record,) = json_lines((tmp_path / "results/smoke/records/old/t.jsonl").read_text())
    times = record["ops"]["encrypt"]
    assert (record["status"], times["probe"], len(times["quiet"])) == ("ok", "harness", 3)
    assert len("".join(times["quiet"])) == len(times["samples_ns"])


def test_an_unknown_scheme_needs_a_driver_and_columns(tmp_path):
    for sweep, message in [("waterz", "did you mean 'waters'"), ("x, impl: mine", "its 'columns'")]:
        text = f"drivers: {{mine: cat}}\ntables: [{{name: t, sweep: {{scheme: {sweep}}}}}]"
        config = write(tmp_path / "own.yaml", text)
        assert message in abebench("run", "--config", config, cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("", "", None),
        ('"schemes"', '"scheme"', "needs 'schemes'"),
        ("x + 1", "x", "these checks failed: wrong_key"),
        ('"decrypt": decrypting', '"decrypt": {"ns": decrypting}', "ops.decrypt.samples_ns"),
        ('{"bits": bits}', '{"bits": 1}', "other values of bits"),
        ('not in (None, "portable")', "== 0", "ran portable, not cuda"),
        ('return {"status": "error"', 'assert not {"status": "error"', "AssertionError"),
    ],
)
def test_check_driver_names_the_fault(tmp_path, old, new, fault):
    script = write(tmp_path / "my driver.py", EXAMPLE.read_text().replace(old, new))
    command = shlex.join([sys.executable, str(script)])
    output = abebench("check-driver", command, "bits=607", status=int(bool(fault))).stdout
    assert fault in output if fault else "wrong" not in output


def test_check_driver_survives_endless_output():
    command = shlex.join([sys.executable, str(FIXTURES / "mock_driver.py"), "endless"])
    assert "does not end" in abebench("check-driver", command, "ntt", status=1).stdout


@pytest.mark.full
def test_the_cpp_example_builds_on_the_installed_library(driver, tmp_path):
    prefix, folder = tmp_path / "a prefix", tmp_path / "example"
    flags = "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"
    for arguments in (
        ["--install", Path(driver.command[0]).parent, "--prefix", prefix],
        ["-S", ROOT / "examples/cpp", "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}", flags],
        ["--build", folder],
    ):
        subprocess.run(["cmake", *arguments], check=True)
    assert "measures ec-elgamal" in abebench("check-driver", folder / "elgamal").stdout
    assert (prefix / "bin/cpabe-enc").exists()
