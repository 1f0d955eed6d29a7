"""`abebench compare`, on runs whose noise is drawn from a seed."""

import json
import random
import shutil

import pytest
from support import FIXTURES, LABEL, abebench, json_lines

from abebench.paths import ROOT
from abebench.reporting.compare import Place, Times, differences, fastest_samples, load_times


def launches(rng, slowdown):
    """Each run has its own drift. A neighbour slows a third of the launches, and some samples."""
    drift = slowdown * rng.gauss(1, 0.015)
    for _ in range(12):
        level = drift * rng.choice([1, 1, 1.7]) * rng.gauss(1, 0.015)
        yield from (level * (1 + rng.expovariate(20)) for _ in range(15))


def verdicts(slowdown):
    rng = random.Random(1)
    places = [Place("t", "", str(i), "op") for i in range(400)]
    a, b = (
        Times("", [], {p: fastest_samples(list(launches(rng, factor)), 12) for p in places})
        for factor in (1, slowdown)
    )
    return [d.verdict for d in differences(a, b)]


def test_noise_is_rarely_flagged_and_a_change_of_30_percent_is():
    assert verdicts(1).count("within noise") >= 0.95 * 400
    assert verdicts(1.3).count("slower") >= 0.99 * 400
    assert verdicts(1 / 1.3).count("faster") >= 0.99 * 400


@pytest.fixture
def runs(tmp_path):
    """The copy has one time doubled, and another processor."""
    for name in ("a", "b"):
        shutil.copytree(FIXTURES / "run-v1/results/stored", tmp_path / "results" / name)
    (path,) = tmp_path.glob("results/b/records/*/*")
    records = json_lines(path.read_text())
    place, *_ = load_times("b", tmp_path).fastest
    (record,) = (record for record in records if record["point"] == place.key)
    times = record["ops"][place.operation]
    times["samples_ns"] = [2 * sample for sample in times["samples_ns"]]
    record["provenance"]["cpu"] = LABEL
    path.write_text("\n".join(map(json.dumps, records)))
    return tmp_path


def test_a_regression_is_listed_and_can_fail(runs):
    assert "1 slower" in abebench("compare", "a", "b", cwd=runs).stdout
    abebench("compare", "a", "b", "--fail-on-regression", cwd=runs, status=1)
    abebench("compare", runs / "results/b", "a", "--dir", runs, "--fail-on-regression")
    found = json.loads(abebench("compare", "a", "b", "--json", cwd=runs).stdout)["b"]
    assert [d["ratio"]["value"] for d in found if d["verdict"] != "within noise"] == [2]
    assert "no run 'c'" in abebench("compare", "a", "c", cwd=runs, status=2).stderr


@pytest.mark.parametrize(
    ("impl", "cpu", "warned"),
    [("mcl", None, True), ("abebench", None, False), ("mcl", "another", False)],
)
def test_a_slower_peer_shows_that_the_machine_drifted(tmp_path, impl, cpu, warned):
    source = ROOT / "results/reference"
    for name in ("a", "b"):
        run = tmp_path / "results" / name
        shutil.copytree(source / "records/waters", run / "records/waters")
        (run / "plans").mkdir()
        shutil.copy(source / "plans/waters.json", run / "plans")
    path = tmp_path / "results/b/records/waters/mcl.jsonl"
    records = json_lines(path.read_text())
    for record in (record for record in records if record["impl"] == impl):
        record["provenance"]["cpu"] = cpu or record["provenance"]["cpu"]
        for times in record["ops"].values():
            for field in ("samples_ns", "launches_ns"):
                times[field] = [2 * time for time in times[field]]
    path.write_text("\n".join(map(json.dumps, records)))
    done = abebench("compare", "a", "b", "--fail-on-regression", cwd=tmp_path, status=1)
    assert ("the machine's own speed changed" in done.stderr) == warned


def test_only_code_that_cannot_change_serves_as_a_control(tmp_path):
    times = load_times("reference", tmp_path)
    impls = {"python-api", "openfhe-native", "mcl", "openfhe"}

    def among(places):
        return {impl for impl in impls for p in places if f"impl={impl}" in p.point.split()}

    assert among(times.fastest) == impls and among(times.peers) == {"mcl", "openfhe"}


def test_machines_stand_side_by_side(runs):
    abebench("compare", "a", "b", "a", "--report", "side.html", cwd=runs)
    page = (runs / "side.html").read_text()
    assert page.count(", slower") == 1 and "<i>" not in page and "50% &lt;i&gt;" in page
