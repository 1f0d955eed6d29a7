"""The steps of docs/contributing.md, followed in a copy of the checkout."""

import json
import os
import re
import shutil

import pytest
from support import abebench, read_csv, write

from abebench.util.paths import ROOT

GUIDE = (ROOT / "docs/contributing.md").read_text(encoding="utf-8")


class Checkout:
    def __init__(self, folder, example=None):
        self.folder = folder
        for name in ("analysis", "configs", "impl"):
            shutil.copytree(ROOT / name, folder / name)
        shutil.copy(ROOT / "Snakefile", folder)
        added = (ROOT / "examples" / example).rglob("*.*") if example else []
        for file in (file for file in added if "__pycache__" not in file.parts):
            target = folder / file.relative_to(ROOT / "examples" / example)
            assert not target.exists()
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, target)

    def add_line(self, name, line, after):
        assert line in GUIDE and name in GUIDE
        path = self.folder / name
        path.write_text(re.sub(f"(.*{after}.*\n)", rf"\1{line}\n", path.read_text(), count=1))

    def abebench(self, *arguments):
        own = {"PYTHONPATH": str(self.folder / "analysis"), "ABEBENCH_CUDA": "0"}
        own["ABEBENCH_BUILD_DIR"] = str(self.folder / "build")
        return abebench(*arguments, cwd=self.folder, env=os.environ | own).stdout


@pytest.mark.full
def test_a_scheme_is_its_own_files_and_two_lines(tmp_path):
    checkout = Checkout(tmp_path, "new-scheme")
    registration = 'SCHEME("g1-elgamal", g1_elgamal_tasks);'
    checkout.add_line("impl/driver/protocol/scheme_list.h", registration, after='"pairing"')
    checkout.add_line(
        "analysis/abebench/schemes/__init__.py", '"pairing.g1_elgamal",', "pairing.bsw"
    )
    record = json.loads(checkout.abebench("measure", "g1-elgamal", "--json"))
    assert record["checks"].keys() >= {"python_model", "serialisation", "wrong_key"}
    assert record["sizes"]["ciphertext"] - record["sizes"]["public_key"] == 48

    table = "{name: t, sweep: {scheme: g1-elgamal, security: [100, 128]}, figure: false}"
    write(tmp_path / "mine.yaml", f"tables: [{table}]")
    checkout.abebench("run", "--preset", "smoke", "--config", "mine.yaml")
    cells = read_csv(tmp_path / "paper-tables/smoke/mine/t.csv")
    found = [(cell["curve"], cell["security_bits"], cell["status"]) for cell in cells[::2]]
    assert found == [("bn254", "100", "measured"), ("bls12-381", "128", "measured")]


def test_a_peer_is_its_own_files(tmp_path):
    checkout = Checkout(tmp_path, "new-peer")
    assert "--impl      abebench, pyca," in checkout.abebench("list")
    output = checkout.abebench("measure", "aes-ctr", "bytes=1000", "--impl", "pyca", "--json")
    record = json.loads(output)
    assert (record["impl"], record["status"], list(record["ops"])) == ("pyca", "ok", ["encrypt"])


def test_a_paper_is_its_own_files(tmp_path):
    checkout = Checkout(tmp_path)
    config, published = re.findall(r"```(?:yaml|csv)\n(.*?)```", GUIDE, re.DOTALL)
    write(tmp_path / "configs/papers/window.yaml", config)
    (tmp_path / "paper-tables/published/window").mkdir(parents=True)
    write(tmp_path / "paper-tables/published/window/table1.csv", published)
    checkout.abebench("run", "--preset", "smoke", "--paper", "window")
    tables = tmp_path / "paper-tables/smoke/window"
    assert {cell["status"] for cell in read_csv(tables / "table1.csv")} == {"match"}
    assert [claim["verdict"] for claim in read_csv(tables / "claims.csv")] == ["reproduced"]
