"""The KP-ABE paper, through a real smoke run."""

from collections import Counter
from pathlib import Path

import pytest
from support import smoke_run

pytestmark = pytest.mark.full

run = smoke_run("kpabe")


def test_the_estimates_match_but_for_one_row(run):
    assert Counter(cell["status"] for cell in run.cells("table8")) == {"match": 20}
    estimates = [c for c in run.cells("table9") if c["metric"].startswith(("binary", "naf"))]
    assert Counter(cell["status"] for cell in estimates) == {"match": 38, "differs": 2}
    assert {cell["attributes"] for cell in estimates if cell["status"] == "differs"} == {"32"}
    assert sum(cell["as_printed"] == cell["published"] for cell in estimates) == 18
    assert Counter(cell["status"] for cell in run.cells("table4")) == {"match": 32, "differs": 8}


def test_a_row_that_does_not_decrypt_is_a_finding(run):
    differing = [cell for cell in run.cells("table7") if cell["status"] == "differs"]
    assert {(c["attributes"], c["published"], c["reproduced"]) for c in differing} == {
        ("2", "36", "40")
    }
    decrypts, failures, trials, *_ = run.cells("first-row")
    assert decrypts["reproduced"] == "0" and failures["reproduced"] == trials["reproduced"]


def test_the_cpu_stands_apart_from_the_gpu_and_the_noise_is_labelled(run):
    row = {c["metric"]: c for c in run.cells("table7") if c["attributes"] == "4"}
    cpu, gpu = row["cpu.eval_changing"], row["time.eval_changing"]
    assert (cpu["status"], cpu["published"]) == ("measured", "") and "insecure" in cpu["note"]
    if not Path("/dev/nvidiactl").exists():
        assert (gpu["status"], gpu["note"]) == ("not measured", "no CUDA device")
    largest = [c for c in run.cells("table7") if c["attributes"] == "1024" and "cpu" in c["metric"]]
    assert {cell["note"] for cell in largest} == {"left to the full preset"}
