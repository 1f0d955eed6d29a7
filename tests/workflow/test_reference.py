"""The committed reference run: rebuilt from its records, and read in a browser."""

import html
import json
import re
import shutil
import subprocess

import pytest
from support import abebench, compile_latex, needs, write

from abebench import load
from abebench.config.experiment import papers
from abebench.paths import ROOT

TABLES = "paper-tables/reference"

# A window cannot be as narrow as a phone, but a frame can.
PROBE = """
    <iframe src="index.html" width="%d" height="800" onload="probe(this.contentDocument)"></iframe>
    <script>
    function probe(page) {
      const all = selector => [...page.querySelectorAll(selector)];
      all("details").forEach(details => details.open = true);
      const target = link => page.getElementById(link.getAttribute("href").slice(1));
      document.body.textContent = JSON.stringify({
        overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
        first: page.querySelector("h2").textContent,
        cards: all(".card").map(card => card.querySelectorAll(".errata li").length),
        errata: all(".errata li").map(item => target(item.querySelector("a"))?.tagName),
        dead: all("a[href^='#']").filter(link => !target(link)).map(link => link.hash),
        files: all("a:not([href^='#'])").map(link => link.getAttribute("href")),
        figures: all("img").map(image => image.width / image.naturalWidth),
      });
    }
    </script>
"""


def files(folder):
    return {path.relative_to(folder): path for path in folder.rglob("[!.]*.*")}


@pytest.fixture(scope="module")
def rebuilt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    nothing = {"PATH": "", "ABEBENCH_BUILD_DIR": str(folder / "build")}
    abebench("report", "reference", cwd=folder, env=nothing)
    assert not (folder / "build").exists()
    return folder


def test_the_committed_tables_follow_from_the_records(rebuilt):
    ours, committed = files(rebuilt / TABLES), files(ROOT / TABLES)
    assert ours.keys() == committed.keys()
    assert [name for name in ours if ours[name].read_bytes() != committed[name].read_bytes()] == []


def test_it_is_a_full_run_that_passed_and_is_small():
    folder = ROOT / "results/reference"
    plans = [json.loads(path.read_bytes()) for path in folder.glob("plans/*.json")]
    assert {plan["id"]: plan["preset"] for plan in plans} == dict.fromkeys(papers(), "full")
    kept = [ROOT / TABLES, *(folder / name for name in ("plans", "records", "figures", "report"))]
    assert sum(path.stat().st_size for each in kept for path in files(each).values()) < 10**7


def test_it_loads_and_compares_from_any_folder(tmp_path):
    assert set(load("reference", tmp_path)["status"]) >= {"match", "measured"}
    assert "within noise" in abebench("compare", "reference", "reference", cwd=tmp_path).stdout


def test_a_run_that_is_not_there_is_named(tmp_path):
    assert "no run 'mine'" in abebench("report", "mine", cwd=tmp_path, status=2).stderr


@needs("pdflatex")
@pytest.mark.parametrize("experiment", papers())
@pytest.mark.full
def test_the_latex_compiles(rebuilt, tmp_path, experiment):
    compile_latex(shutil.copytree(rebuilt / TABLES / experiment, tmp_path / "t") / "all-tables.tex")


@needs("chromium")
@pytest.mark.parametrize("width", [1280, 360])
@pytest.mark.full
def test_the_report_in_a_browser(rebuilt, tmp_path, width):
    folder = rebuilt / "results/reference/report"
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--allow-file-access-from-files"]
    options += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={tmp_path}"]
    probe = write(folder / "probe.html", PROBE % width).as_uri()
    command = ["chromium", *options, "--dump-dom", probe]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout
    seen = json.loads(html.unescape(re.search(r"<body>(.*?})\s*</body>", dom, re.DOTALL)[1]))

    assert (seen["first"], seen["overflow"], seen["dead"]) == ("Scorecard", 0, [])
    assert len(seen["cards"]) == 5 and min(seen["cards"]) > 0
    assert set(seen["errata"]) == {"TD", "PRE", "H3"}
    assert len(seen["files"]) == len(seen["figures"]) > 10
    assert all((folder / name).read_bytes().startswith(b"%PDF") for name in seen["files"])
    assert all(scale and scale > 0.65 for scale in seen["figures"])
