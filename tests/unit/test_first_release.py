"""Programs that were written against the first release."""

import importlib
import operator
import re
import subprocess
import sys

import pytest
from support import FIXTURES

from abebench.compat import MOVED
from abebench.paths import IMPL, PACKAGE

LINES = (FIXTURES / "imports-v1.txt").read_text().splitlines()
NAMES = {module: names.split() for module, names in (line.split(":") for line in LINES)}


def test_every_public_name_is_where_it_was():
    assert len(NAMES) > 90
    for module, names in NAMES.items():
        for name in names:
            operator.attrgetter(name)(importlib.import_module(module))


@pytest.mark.parametrize(
    "program",
    [
        "from abebench.workflow import Run; assert Run.from_config",
        "from abebench.schemes.pre import BV_PRE; assert BV_PRE.peers[0] == 'openfhe'",
        "from abebench.schemes.pairing import *; assert 'mcl' in PAIRING.cross_checks",
        "from abebench import plan, workflow; assert plan.Point is workflow.plan.Point",
        "import abebench.models.ring; assert abebench.models.ring.Ring",
        "from abebench.running.peers import RECIPES, cargo; assert 'relic' in RECIPES",
    ],
)
def test_an_old_import_works_as_a_programs_first(program):
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_name_that_never_existed_is_an_error():
    with pytest.raises(ImportError):
        importlib.import_module("abebench.models.nothing")
    with pytest.raises(AttributeError, match="nothing"):
        _ = importlib.import_module("abebench.workflow").nothing


def test_our_own_code_uses_no_old_module():
    split = ["cli.runs"]  # It keeps its name, and part of its contents.
    gone = [o for o in MOVED if o not in split and not (PACKAGE / o.replace(".", "/")).is_dir()]
    pattern = rf"(?m)^\s*from abebench\.({'|'.join(map(re.escape, gone))}) import"
    assert [path for path in PACKAGE.rglob("*.py") if re.search(pattern, path.read_text())] == []


def test_every_include_path_leads_to_a_header():
    """tests/platforms/test_package.py compiles with them."""
    for old in (FIXTURES / "includes-v1.txt").read_text().split():
        (new,) = re.findall(r'#include "(abebench/.*)"', (IMPL / "compat" / old).read_text())
        assert (IMPL / new).is_file()
