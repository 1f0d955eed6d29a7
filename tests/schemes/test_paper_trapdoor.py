"""The trapdoor paper, through a real smoke run."""

from collections import Counter

import pytest
from support import check_interval, read_csv, smoke_run

from abebench.util.paths import PUBLISHED

pytestmark = pytest.mark.full

run = smoke_run("trapdoor")


@pytest.mark.parametrize(
    ("name", "matches", "as_printed"), [("table2", 50, 37), ("table3", 10, 4), ("table7", 30, 1)]
)
def test_the_inferred_readings_give_every_cell(run, name, matches, as_printed):
    table = [cell for cell in run.cells(name) if cell["published"]]
    assert Counter(cell["status"] for cell in table) == {"match": matches}
    assert sum(cell["as_printed"] == cell["published"] for cell in table) == as_printed


def test_the_other_exact_cells_differ_only_where_documented(run):
    table = run.cells("table5", "table6", "gpv-security")
    differing = [cell for cell in table if cell["status"] == "differs"]
    assert [(cell["base"], cell["metric"], cell["published"]) for cell in differing] == [
        ("4", "formula.identity_key", "33"),
        ("512", "params.k", "37"),
        ("1024", "params.k", "37"),
        ("8", "formula.nu", "2188264"),
        ("512", "formula.forgery_delta", "1.00484"),
    ]
    assert all(cell["note"] for cell in differing)


def test_other_works_are_cited_and_ours_measured(run):
    times = [c for c in run.cells("table4", "table6", "table8") if c["metric"].startswith("time.")]
    for cell in times:
        if cell["label"] != "this work":
            assert (cell["status"], cell["reproduced"]) == ("cited", "")
        elif int(cell.get("attributes") or 0) < 16:
            check_interval(cell)
    assert len(times) == 43 + 28 + 36


def test_a_serialised_ciphertext_is_its_elements_and_a_short_frame(run):
    for base in ("2", "1024"):
        row = {c["metric"]: c for c in run.cells("table5") if c["base"] == base}
        real, counted = (float(row[f"{k}.ciphertext"]["reproduced"]) for k in ("size", "formula"))
        assert (real - counted) * 128 == pytest.approx(36, abs=0.2)


@pytest.mark.parametrize(("number", "op"), [(4, "sign"), (6, "keygen")])
def test_the_transcribed_parts_add_up_to_the_transcribed_totals(number, op):
    rows = read_csv(PUBLISHED / "trapdoor" / f"table{number}.csv")
    split = [row for row in rows if row[f"time.{op}_online"]]
    assert len(split) == 5
    for row in split:
        parts = float(row[f"time.{op}_offline"]) + float(row[f"time.{op}_online"])
        assert parts == pytest.approx(float(row[f"time.{op}"]))


def test_figures_show_time_and_size_against_base_and_attributes(run):
    for name, axis in (("ibe-base", "base"), ("cpabe-attributes", "attributes")):
        figure = (run.folder / f"results/smoke/figures/trapdoor/{name}.svg").read_text()
        assert all(f">{text}</text>" in figure for text in (axis, "ms", "KB"))


def test_every_claim_gets_a_verdict(run):
    claims = run.cells("claims")
    assert all(claim["reproduced"] or claim["note"] for claim in claims)
    (shrinks,) = (claim for claim in claims if claim["published"] == "4.1")
    assert shrinks["verdict"] == "reproduced"


def test_the_security_estimates_agree_but_for_a_misprint(run):
    published = [cell for cell in run.cells("table1") if cell["published"]]
    deltas = [cell for cell in published if cell["metric"] == "delta"]
    assert [cell["k"] for cell in deltas if cell["status"] != "match"] == ["36"]
    assert len(published) == 33
    for cell in published:
        assert float(cell["reproduced"]) == pytest.approx(float(cell["published"]), abs=0.4)
