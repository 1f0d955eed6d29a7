"""A bundle's way to another machine and back."""

import json
import platform
import shutil
import subprocess

import pytest
from support import FIXTURES, abebench, json_lines, needs, read_csv, write

from abebench.impls.native import cuda_options
from abebench.util.paths import ROOT, build_dir

CONFIG = """
    settings: {rounds: 2, budget_s: 0.001}
    tables:
      - name: t
        sweep:
          - {scheme: bv-pre, n: 64, r: 4}
          - {scheme: waters, attributes: 1, backend: [portable, neon]}
          - {scheme: waters, attributes: 1, curve: bls12-381, impl: relic}
        columns: [time.encrypt, size.ciphertext]
      - {name: shared, sweep: {scheme: bv-pre, n: 64, r: 4}, columns: time.encrypt}
"""


def bundle(folder, target, **environment):
    config, made = write(folder / "mine.yaml", CONFIG), folder / "the bundle"
    abebench("bundle", "--target", target, "--config", config, "-o", made)
    assert sum(file.stat().st_size for file in made.rglob("*")) < 50 * 2**20
    subprocess.run(
        ["sh", made / "run.sh"], env={"PATH": "/usr/bin:/bin", **environment}, check=True
    )
    return made


def imported(source, folder, status=0):
    abebench("import", source, "--run", "board", "--dir", folder, status=status)
    return read_csv(folder / "paper-tables/board/mine/t.csv")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return bundle(tmp_path_factory.mktemp("bundle"), platform.machine())


@pytest.fixture
def returned(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "returned")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_tables_fill_in(returned, tmp_path):
    assert subprocess.run(["ldd", returned / "abebench-driver"], capture_output=True).returncode
    cells = imported(returned, tmp_path)
    assert [cell["status"] for cell in cells[:4]] == ["measured"] * 4
    assert (cells[-1]["status"], cells[-1]["note"]) == ("not measured", "a bundle has no relic")
    (file,) = tmp_path.glob("results/board/imported/*/mine/t.jsonl")
    record = json_lines(file.read_text())[0]
    assert record["rounds"] == 2 and {"python_model", "same_vectors"} < record["checks"].keys()
    assert record["ops"]["encrypt"]["probe"] == "driver"
    (shared,) = read_csv(tmp_path / "paper-tables/board/mine/shared.csv")
    assert shared["reproduced"] == cells[0]["reproduced"]


def test_no_file_of_it_names_a_folder_of_this_machine(finished):
    files = [file for file in finished.rglob("*") if file.is_file()]
    for folder in (finished.parent, ROOT, build_dir()):
        assert [file for file in files if bytes(folder) + b"/" in file.read_bytes()] == []


def test_the_script_goes_on_where_it_stopped(returned):
    *kept, last = sorted(returned.glob("records/*"))
    before = [file.read_bytes() for file in kept]
    last.unlink()
    subprocess.run(["sh", returned / "run.sh"], check=True)
    assert last.exists() and [file.read_bytes() for file in kept] == before


def test_other_vectors_fail_their_point(returned, tmp_path):
    edit(returned / "records/mine.t.digests.jsonl", '"digest":"', '"digest":"0')
    cell = imported(returned, tmp_path, status=1)[0]
    assert cell["status"] == "failed" and "same_vectors" in cell["note"]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("records/mine.t.round-0001.jsonl", '"round":1', '"round":0', "another job"),
        ("records/mine.t.round-0001.jsonl", '"n":64', '"n":32', "another job"),
        ("records/mine.t.round-0000.jsonl", "}\n", "\n", "no JSON object"),
        ("records/mine.t.round-0000.jsonl", "}\n", "}\n{}\n", "6 records for 3 jobs"),
        ("bundle.json", '"schema_version":1', '"schema_version":2', "newer"),
    ],
)
def test_damaged_records_are_refused(returned, tmp_path, name, old, new, message):
    edit(returned / name, old, new)
    assert message in abebench("import", returned, "--dir", tmp_path, status=2).stderr
    assert not list(tmp_path.glob("results/*/imported"))


@pytest.mark.full
def test_a_table_that_mixes_processors_says_so(returned, tmp_path):
    """The first import lacks one point, which the second has from another processor."""
    other = shutil.copytree(returned, tmp_path / "other")
    edit(other / "bundle.json", '","target"', 'b","target"')
    for name in ("round-0000", "round-0001"):
        edit(other / f"records/mine.t.{name}.jsonl", '"cpu":"', '"cpu":"Another ')
    path = returned / "records/mine.t.round-0000.jsonl"
    first, *rest = json_lines(path.read_text())
    path.write_text("\n".join(map(json.dumps, [first | {"status": "skipped"}, *rest])))
    assert imported(returned, tmp_path)[0]["status"] == "not measured"
    cells = imported(other, tmp_path)
    assert "on Another" in cells[0]["note"] and "on Another" not in cells[2]["note"]
    assert "mixes processors" in (tmp_path / "paper-tables/board/mine/t.md").read_text()


def test_a_gpus_times_stand_under_its_name(returned, tmp_path):
    for path in returned.glob("records/mine.t.round-*"):
        records = json_lines(path.read_text())
        (record,) = [each for each in records if each["scheme"] == "bv-pre"]
        record["backend"] = "cuda"
        record["provenance"] |= {"gpu": "Some GPU", "gpu_driver": "580.65"}
        path.write_text("\n".join(map(json.dumps, records)))
    imported(returned, tmp_path)
    tables = tmp_path / "paper-tables/board/mine"
    assert "Timed on Some GPU." in (tables / "shared.md").read_text()
    assert "The GPU's times are from Some GPU, and the CPU's" in (tables / "t.md").read_text()
    assert "580.65" in (tmp_path / "results/board/report/index.html").read_text()


@pytest.mark.skipif(platform.machine() != "x86_64", reason="emulates from x86-64")
@needs("qemu-arm", "arm-linux-gnueabihf-g++", "qemu-aarch64", "aarch64-linux-gnu-g++")
@pytest.mark.parametrize(("target", "qemu"), [("armv7", "qemu-arm"), ("aarch64", "qemu-aarch64")])
@pytest.mark.full
def test_emulated_records_stay_marked_and_have_no_times(tmp_path, target, qemu):
    made = bundle(tmp_path, target, EMULATOR=qemu)
    time, size = imported(made, tmp_path)[4:6]
    assert (time["status"], time["note"]) == ("not measured", "an emulated run gives no times")
    assert (size["status"], size["backend"]) == ("measured", "neon") and "emulated" in size["note"]
    unasked = subprocess.check_output([qemu, made / "abebench-driver"], input=b"{}")
    assert json.loads(unasked)["emulated"]


@pytest.mark.skipif(not cuda_options(), reason="needs nvcc: make test CUDA=1")
@pytest.mark.full
def test_a_cuda_bundle_needs_only_glibc(tmp_path):
    libraries = subprocess.check_output(["ldd", bundle(tmp_path, "cuda") / "abebench-driver"])
    assert not any(name in libraries for name in (b"cudart", b"crypto", b"stdc++"))


def test_a_folder_is_never_overwritten(returned):
    arguments = ["--target", platform.machine(), "--paper", "bsw", "-o", returned]
    assert "may hold records" in abebench("bundle", *arguments, status=2).stderr


def test_a_bundle_of_version_1_still_opens(tmp_path):
    assert imported(FIXTURES / "bundle-v1", tmp_path)[0]["status"] == "measured"
