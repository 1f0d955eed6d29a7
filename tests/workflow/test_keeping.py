"""No call loses a finished record, or shows one that is out of date."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ABEBENCH, FIXTURES, abebench, read_csv, write

from abebench.formats.layout import RunFiles
from abebench.formats.record_files import read_records
from abebench.impls.build import Driver
from abebench.measuring.journal import Journal
from abebench.measuring.launch import user_files
from abebench.measuring.reuse import identify
from abebench.measuring.superseded import mark_superseded
from abebench.planning.run import Run
from abebench.reporting.results.experiment import load_run
from abebench.reporting.tables.writing import to_csv
from abebench.util.errors import InputError
from abebench.util.files import digest
from abebench.workflow import run_state
from abebench.workflow.software import code_files, note_reads


class Project:
    """A user's folder, with a driver that imports a module."""

    def __init__(self, folder):
        self.folder, self.run = folder, folder / "results/r"
        self.tables = folder / "paper-tables/r/own"
        (folder / "lib").mkdir(parents=True)
        shutil.copy(FIXTURES / "importing_driver.py", folder / "driver.py")
        self.set_cost(1000)
        self.configure()

    def set_cost(self, ns):
        self.cost = ns
        write(self.folder / "lib/cost.py", f"NS = {ns}\n")

    def configure(self, sizes=(1, 2), name="t", figure=False, path="own.yaml"):
        self.sizes, self.table = sizes, name
        sweep = {"scheme": "own", "impl": "mine", "n": sizes}
        config = {
            "drivers": {"mine": [sys.executable, "-B", "driver.py"]},
            "settings": {"budget_s": 0, "rounds": 2, "spread_s": 0},
            "tables": [{"name": name, "sweep": sweep, "columns": "time.work", "figure": figure}],
        }
        write(self.folder / path, json.dumps(config))

    def arguments(self, *extra, config="own.yaml"):
        return ["run", "--config", config, "--run", "r", *extra]

    def call(self, *extra, config="own.yaml", **options):
        return abebench(*self.arguments(*extra, config=config), cwd=self.folder, **options).stderr

    def interrupt(self, how):
        stop = write(self.folder / ".stop", how)
        done = subprocess.run(
            [*ABEBENCH, *self.arguments("--again")], cwd=self.folder, capture_output=True
        )
        stop.unlink()
        assert done.returncode != 0

    def lines(self):
        return {
            line for file in self.run.rglob("*.jsonl") for line in file.read_text().splitlines()
        }

    def shows_the_present(self):
        shown = [float(cell["reproduced"]) for cell in read_csv(self.tables / f"{self.table}.csv")]
        return shown == [self.cost * n / 1000 for n in self.sizes]

    def snapshot(self):
        files = [file for top in (self.run, self.tables) for file in top.rglob("*")]
        return {
            file: (file.stat().st_mtime_ns, file.is_file() and file.read_bytes()) for file in files
        }


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "a {folder}")


@pytest.mark.full
def test_an_edited_module_is_measured_again_and_reuse_is_told(project):
    assert "reused" not in project.call()
    first = project.lines()
    assert "reused: own/t: 2 of 2 points, from 20" in project.call()
    project.configure(sizes=(1, 2, 3))
    assert "reused: own/t: 2 of 3 points" in project.call()
    project.set_cost(2000)
    assert "reused" not in project.call() and project.shows_the_present()
    assert "reused" not in project.call("--again")
    assert first < project.lines() and len(project.lines()) == 9


@pytest.mark.full
def test_a_failed_launch_is_tried_again(project):
    failing = write(project.folder / ".fail", "")
    assert "the disk is full" in project.call(status=1)
    failing.unlink()
    project.call()
    assert project.shows_the_present()


@pytest.mark.full
def test_a_call_that_only_looks_changes_nothing(project):
    project.call("--", "-n")
    assert not project.run.exists()
    project.call()
    before = project.snapshot()
    assert (
        "Nothing to be done" in abebench(*project.arguments("--", "-n"), cwd=project.folder).stdout
    )
    project.configure(sizes=(5,), name="other")
    assert (
        "Measuring own/other" in abebench(*project.arguments("--", "-n"), cwd=project.folder).stdout
    )
    project.call("--again", "--", "--summary")
    assert project.snapshot() == before


@pytest.mark.full
def test_outputs_come_back_and_the_users_files_stay(project):
    project.configure(figure=True)
    project.call()
    figure, lines = project.run / "figures/own/t.pdf", project.lines()
    figure.unlink()
    (project.run / "report/index.html").unlink()
    mine = write(project.tables / "notes.md", "mine")
    write(project.tables / "t.tex", "edited")
    (project.tables / "t.md").unlink()
    assert "t.tex; those are kept in" in project.call()
    assert figure.exists() and (project.run / "report/index.html").exists()
    assert [file.read_text() for file in project.run.glob("replaced/*/own/t.tex")] == ["edited"]
    assert project.lines() == lines

    project.configure(name="renamed")
    project.call()
    assert mine.read_text() == "mine" and not figure.exists()
    assert {file.stem for file in project.tables.glob("*.csv")} == {"renamed"}


@pytest.mark.full
def test_damage_costs_its_own_lines_and_the_next_run_makes_it_good(project):
    project.call()
    records = project.run / "records/own/t.jsonl"
    whole, cut = records.read_text().splitlines()
    records.write_text(f"\ufeff{whole}\r\n\n{cut[:50]}\n[]\n{{}}")
    (project.run / "plans/._own.json").write_bytes(b"\0\5\26\7")
    (project.run / "plans/other.json").write_text('{"id": "oth')
    shutil.copy(project.run / "plans/own.json", project.run / "plans/own copy.json")
    said = abebench("report", "r", cwd=project.folder).stderr
    assert [f"t.jsonl:{line}:" in said for line in (1, 2, 3, 4, 5)] == [False] * 2 + [True] * 3
    assert "other.json is no whole plan" in said and "under another name" in said
    assert [c["status"] for c in read_csv(project.tables / "t.csv")] == ["measured", "not measured"]

    for file in [*project.run.glob("verified/*/*"), project.run / "plans/own.json"]:
        file.write_text("{")
    assert "1 of 2 points" in project.call() and project.shows_the_present()
    assert cut[:50] in project.lines()


def test_a_damaged_journal_keeps_the_entries_before_the_damage(tmp_path):
    journal = Journal(tmp_path, "node")
    for index in range(3):
        journal.write(index, {"entry": index})
    write(tmp_path / "node-1.json", "{")
    assert journal.read() == [{"entry": 0}]
    journal.write(1, {"entry": "new"})
    assert journal.read() == [{"entry": 0}, {"entry": "new"}]


def claim(*files, papers=()):
    run_state.claim_names(RunFiles("r"), Run("smoke", papers, files).experiments)


@pytest.mark.parametrize(
    ("first", "second"), [("a/x", "b/x"), ("a/实验", "a/测试"), (None, "a/bsw")]
)
def test_two_configs_do_not_share_a_name_by_accident(tmp_path, monkeypatch, first, second):
    def config(name, more=""):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        return write(tmp_path / f"{name}.yaml", more + "tables: [{name: t, sweep: {scheme: ntt}}]")

    monkeypatch.chdir(tmp_path)
    for _ in range(2):
        claim(config(first)) if first else claim(papers=["bsw"])
    with pytest.raises(InputError, match="give one of them an 'id'"):
        claim(config(second))
    claim(config(second, "id: mine\n"))


def test_names_that_the_file_system_confuses_are_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tables = [{"name": name, "sweep": {"scheme": "ntt"}} for name in "tT"]
    config = write(tmp_path / "c.json", json.dumps({"tables": tables}))
    claim(config)
    monkeypatch.setattr(run_state, "_ignores_case", lambda _: True)
    with pytest.raises(InputError, match="cannot tell 'c/T' from 'c/t'"):
        claim(config)


def test_measuring_depends_on_all_the_code_that_it_can_import():
    script = """if True:
        import sys, abebench.workflow.steps
        ours = [module for name, module in sys.modules.items() if name.startswith("abebench")]
        print(*(module.__file__ for module in ours), sep="\\n")
    """
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    measuring = set(code_files("measure"))
    assert len(imported) > 50 and {Path(file).resolve() for file in imported} <= measuring
    assert {"report.css", "search.py"} <= {f.name for f in set(code_files("present")) - measuring}


def test_only_a_class_depends_on_the_python_api(tmp_path, monkeypatch):
    config = "tables: [{name: t, sweep: {scheme: bsw, impl: [abebench, python-api]}}]"
    (module := tmp_path / "crypto/audit/search.py").parent.mkdir(parents=True)
    monkeypatch.setattr("abebench.workflow.software.PACKAGE", tmp_path)

    def identities(comment):
        write(module, comment)
        run = Run("smoke", [], [write(tmp_path / "own.yaml", config)])
        note_reads(run, RunFiles("r"))
        (group,) = run.groups()
        harness = digest(code_files("measure"))
        return [identify(point, group, Driver(), {}, harness) for point in group.points]

    pairs = zip(identities("# One."), identities("# Another."), strict=True)
    assert [before == after for before, after in pairs] == [True, False]


def test_too_many_files_to_watch_are_never_taken_as_unchanged(project, monkeypatch):
    def states():
        return {user_files.digest_of_reads(["true"], project.folder, ()) for _ in range(2)}

    assert len(states()) == 1
    monkeypatch.setattr(user_files, "MAX_FILES", 2)
    assert len(states()) == 2


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.full
def test_any_sequence_of_calls_keeps_every_record_and_shows_what_they_say(project, seed):
    rng, finished = random.Random(seed), set()

    def delete():
        made = ["paper-tables", "results/r/checksums", "results/r/measured", ".snakemake"]
        shutil.rmtree(project.folder / rng.choice(made), ignore_errors=True)

    changes = [
        delete,
        lambda: project.set_cost(rng.choice([1000, 2000, 3000])),
        lambda: project.configure(sorted(rng.sample(range(1, 5), 2)), rng.choice("tu")),
        lambda: project.interrupt(rng.choice(["SIGTERM", "SIGKILL"])),
    ]
    calls = [["--preset", "smoke"], ["--preset", "quick"], ["--again"], [], None] * 2
    for options in [[], *rng.sample(calls, 6)]:
        for change in rng.sample(changes, 2):
            change()
        if options is None:
            abebench("report", "r", cwd=project.folder)
        else:
            project.call(*options)
            assert project.shows_the_present()
        (results,) = load_run("r", project.folder)
        for table in results.tables:
            assert (project.tables / f"{table.plan.name}.csv").read_text() == to_csv(table)
        assert finished <= project.lines()
        finished = project.lines()


def test_a_note_of_an_older_record_comes_and_goes(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES / "run-0.1", tmp_path / "copy"))
    files = RunFiles("probed")
    first, second = (Path(files.records("probed", table)) for table in ("defaults", "level"))
    record, *others = read_records(first).values()
    later = record | {"provenance": record["provenance"] | {"time": "2999"}}

    def marked(shared):
        write(second, json.dumps(shared))
        mark_superseded(files)
        return [r["point"] for r in read_records(first).values() if "older" in str(r["notes"])]

    assert marked(later | {"ops": {}}) == []  # It has only sizes, and they agree.
    assert marked(later) == [record["point"]]
    assert marked(record) == [] and list(read_records(first).values()) == [record, *others]


@pytest.mark.full
def test_a_table_that_is_left_with_an_older_record_of_a_shared_point_says_so(project):
    config = json.loads((project.folder / "own.yaml").read_text())
    (table,) = config["tables"]
    config["tables"].append(table | {"name": "u", "sweep": table["sweep"] | {"n": [2, 3]}})
    write(project.folder / "own.yaml", json.dumps(config))

    def cells(name):
        found = read_csv(project.tables / f"{name}.csv")
        return [(float(cell["reproduced"]), "older" in cell["note"]) for cell in found]

    assert "older" not in project.call()
    first = project.lines()
    project.set_cost(5000)
    assert "own/u has older records" in project.call("--table", "own/t")
    assert (cells("t"), cells("u")) == ([(5, False), (10, False)], [(2, True), (3, False)])
    project.call()
    assert cells("u") == [(10, False), (15, False)] and first < project.lines()
