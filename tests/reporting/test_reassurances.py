"""Each check before and around a launch gets an input that must turn it red."""

import json
import sys

import pytest
import typer
from support import FIXTURES, SETTINGS, point, vectors, write

from abebench.cli import doctor
from abebench.formats.names import OWN_IMPL
from abebench.formats.plan import Group
from abebench.impls import build
from abebench.impls.build import Driver
from abebench.measuring.checks.conformance import examine
from abebench.measuring.checks.verify import verify_group
from abebench.measuring.rounds import measure_group

TIMED = SETTINGS.model_copy(update={"budget_s": 0.001, "spread_s": 0, "patience_s": 0})


def mock(mode):
    return Driver(command=[sys.executable, "-S", str(FIXTURES / "mock_driver.py"), mode])


def saying(path, *lines):
    """A driver that answers every job with these lines."""
    write(path, "".join(json.dumps(line) + "\n" for line in lines))
    return Driver(command=["cat", str(path)])


def record_of(driver, verdict=None, settings=TIMED):
    chosen = point("ntt", n=16)
    group, verdicts = Group(settings=settings, points=[chosen]), {chosen.key: verdict or {}}
    return measure_group(group, {OWN_IMPL: driver}, verdicts, str)[0]


@pytest.mark.parametrize(
    ("mode", "verdict", "status", "reason"),
    [
        ("sound", None, "ok", ""),
        ("wrong", None, "failed", "check mock failed"),
        ("unchecked", None, "error", "without any check"),
        ("untimed", None, "error", "no samples"),
        ("sound", {"checks": {"python_model": {"passed": False}}}, "failed", "python_model"),
        ("sound", {"checks": {}, "error": "no vectors"}, "error", "no vectors"),
        # The driver reports that a check of this name has passed.
        ("sound", {"checks": {"mock": {"passed": False}}}, "failed", "check mock failed"),
    ],
)
def test_only_a_checked_launch_with_samples_is_ok(mode, verdict, status, reason):
    record = record_of(mock(mode), verdict)
    assert (record["status"], bool(record["ops"])) == (status, status == "ok")
    assert reason in record["reason"]


def test_a_launch_that_is_not_timed_needs_no_samples():
    assert record_of(mock("untimed"), settings=SETTINGS)["status"] == "ok"


def verdict_of(chosen, drivers, settings=SETTINGS):
    return verify_group(Group(settings=settings, points=[chosen]), drivers, str)[chosen.key]


def test_the_model_passes_only_whole_and_right_vectors_of_its_point(driver, tmp_path):
    lines, chosen = vectors(driver, "ntt", n=16), point("ntt", n=16)

    def outcome(*given, of=chosen):
        verdict = verdict_of(of, {OWN_IMPL: saying(tmp_path / "lines", *given)})
        return verdict.get("error") or verdict["checks"]["python_model"]["passed"]

    assert outcome(*lines) is True
    assert outcome(*lines[:2], lines[2] | {"a": lines[1]["a"]}) is False
    assert outcome(*lines, of=point("ntt", n=32)) is False
    assert "gave 1 lines" in outcome(lines[0]) and "gave 0 lines" in outcome()


def test_a_model_that_was_skipped_is_no_check_and_the_record_says_so():
    settings = SETTINGS.model_copy(update={"model_coefficients": 1})
    verdict = verdict_of(point("ntt", n=16), {OWN_IMPL: mock("crash")}, settings)
    record = record_of(mock("sound"), verdict)
    assert "python_model" not in record["checks"] and "too large for the Py" in record["notes"][0]


def test_an_emulated_back_end_must_give_our_very_vectors(driver, tmp_path):
    lines, chosen = vectors(driver, "ntt", n=16), point("ntt", n=16, impl="qemu-armv7")

    def outcome(*given):
        drivers = {OWN_IMPL: driver, chosen.impl: saying(tmp_path / "lines", *given)}
        verdict = verdict_of(chosen, drivers)
        return verdict.get("error") or verdict["checks"]["same_vectors"]["passed"]

    assert outcome(*lines) is True and outcome(lines[0], lines[2], lines[1]) is False
    assert "no vectors to compare" in outcome(*lines[:2])


@pytest.mark.parametrize(
    ("mode", "fault"),
    [("wrong", "checks failed"), ("unchecked", "without any check"), ("untimed", "no ops")],
)
def test_check_driver_faults_a_driver_that_says_ok_to_everything(mode, fault):
    faults = dict(examine(mock(mode).command, "ntt", {}, SETTINGS))
    assert fault in faults["measures ntt"]
    assert faults["describes itself"] and faults["refuses an unknown scheme"]


@pytest.mark.parametrize("answers", [[], [{"status": "error", "reason": "no kernels"}]])
def test_doctor_fails_a_built_driver_that_does_not_work(tmp_path, monkeypatch, capsys, answers):
    monkeypatch.setattr(build, "built", lambda _: saying(tmp_path / "answers", *answers))
    monkeypatch.setattr(doctor, "_programs_of_schemes", list)
    monkeypatch.setattr(doctor, "_noise", lambda: doctor.Finding("noise", True, "low"))
    with pytest.raises(typer.Exit) as end:
        doctor.doctor()
    assert end.value.exit_code == 1 and "broken: " in capsys.readouterr().out
