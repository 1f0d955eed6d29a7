"""The programs in errata/, which the report quotes."""

import subprocess
import sys

import pytest

from abebench.planning.config.experiment import load_experiment, papers
from abebench.util.paths import ROOT

PROGRAMS = sorted((ROOT / "errata").glob("*_*.*"))
IN_PYTHON = [path for path in PROGRAMS if path.suffix == ".py"]


@pytest.mark.parametrize("program", IN_PYTHON, ids=lambda path: path.stem)
def test_a_program_confirms_its_erratum(driver, program):
    result = subprocess.run([sys.executable, program], capture_output=True, text=True)
    assert result.returncode == 0 and result.stdout, result.stderr


def test_a_finding_that_is_false_fails_its_program():
    text = (ROOT / "errata/waters_squaring.py").read_text().replace("c0 - c1", "c0")
    result = subprocess.run(
        [sys.executable, "-c", text], cwd=ROOT / "errata", capture_output=True, text=True
    )
    assert result.returncode == 1 and "not confirmed: After it" in result.stderr


def test_each_program_is_quoted_whole_by_an_erratum():
    plans = [load_experiment(path, "smoke").plan for path in papers().values()]
    quoted = {ROOT / e.test: e.source for plan in plans for e in plan.errata if e.test}
    assert quoted == {path: path.read_text().strip() for path in PROGRAMS}
