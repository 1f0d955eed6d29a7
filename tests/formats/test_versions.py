"""Each format has a version of its own, and newer data is refused as such, whatever its form."""

import json

import pytest

from abebench.bundles.reading import Bundle
from abebench.formats.layout import RunFiles
from abebench.formats.plan import Point
from abebench.formats.record_files import read_records
from abebench.formats.versions import BUNDLE, GPU_ARCHIVE, PLAN, RECORD
from abebench.measuring.merging import merge, read_answer
from abebench.reporting.results.experiment import load_results
from abebench.util.errors import InputError, JobError

POINT = Point(scheme="mine", params={}, impl="mine")


def read_plan(path):
    return load_results(RunFiles("run", str(path.parents[2])), "e")


@pytest.mark.parametrize(
    ("format_", "name", "read"),
    [
        (RECORD, "t.jsonl", read_records),
        (PLAN, "run/plans/e.json", read_plan),
        (BUNDLE, "bundle.json", lambda path: Bundle(path.parent)),
        (GPU_ARCHIVE, "bundle.json", lambda path: Bundle(path.parent)),
    ],
)
def test_a_newer_file_is_not_taken_for_a_damaged_one(tmp_path, format_, name, read):
    path = tmp_path / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({format_.key: format_.version + 1}))
    with pytest.raises(InputError, match=f"this {format_.noun} comes from a newer abebench"):
        read(path)


def test_a_newer_answer_fails_only_its_own_job():
    with pytest.raises(JobError, match="it has version 2, and this abebench reads up to 1"):
        read_answer({"schema": 2}, POINT)


def test_a_drivers_own_fields_survive_in_any_form(tmp_path):
    check = {"passed": True, "tries": 3}
    own = {"joules": [1, None], "work": "a word that our KP-ABE uses for something else"}
    answer = {"schema": 1, "status": "ok", "checks": {"c": check}, "reason": None, **own}
    record = merge(POINT, 1, [read_answer(answer, POINT)], {"time": "2000-01-01"})
    (tmp_path / "t.jsonl").write_text(json.dumps(record))
    stored = read_records(tmp_path / "t.jsonl")[POINT.key]
    assert own.items() <= stored.items() and stored["checks"] == {"c": check}
