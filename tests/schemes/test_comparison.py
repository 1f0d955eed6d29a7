"""The comparison between the papers' schemes, through a real smoke run."""

import pytest
from support import smoke_run

pytestmark = pytest.mark.full

run = smoke_run("comparison")


def test_each_scheme_has_times_and_bytes_at_128_bits(run):
    cells = [cell for cell in run.cells("abe") if cell["status"] == "measured"]
    on_pairings = {"waters", "bsw", "fame", "fame-kp", "fabeo", "fabeo-kp", "rw13"}
    assert {cell["scheme"] for cell in cells} == {*on_pairings, "lattice-cpabe", "kpabe"}
    assert len(cells) == 9 * 2 * 8
    assert all(float(c["security_bits"]) >= 128 and not c["security_caveat"] for c in cells)
    assert {cell["scope"] for cell in cells if cell["scheme"] == "kpabe"} == {"whole"}


def test_ntru_is_labelled_as_short_of_the_level(run):
    for cell in run.cells("pre"):
        short = cell["scheme"] == "ntru-pre"
        assert (
            ("not at 128" in cell["label"]) == ("overstretched" in cell["security_caveat"]) == short
        )


def test_safety_has_each_notion_and_its_ratio(run):
    cells = [cell for cell in run.cells("safety") if cell["status"] == "measured"]
    rows = {(cell["scheme"], cell["security_notion"]) for cell in cells}
    assert rows >= {("fabeo", "cpa"), ("fabeo", "cca"), ("ibe", "cca"), ("bv-pre", "hra")}
    assert all(float(c["security_bits"]) >= 128 and not c["security_caveat"] for c in cells)
    assert {c["scheme"] for c in cells if c["metric"] == "ratio.decrypt"} == {"fabeo", "ibe"}
