"""One seed gives the vectors that it gave in the first release, and every scheme is checked."""

import pytest
from support import FIXTURES, SETTINGS, json_lines, point

from abebench.formats.plan import Group
from abebench.measuring.checks.verify import verify_group
from abebench.measuring.launch.process import ask
from abebench.measuring.rounds import measure_group
from abebench.schemes import SCHEMES

KNOWN = json_lines((FIXTURES / "vectors-v1.jsonl").read_text())


@pytest.mark.parametrize("known", KNOWN, ids=lambda known: known["job"]["scheme"])
def test_a_seed_gives_the_same_vectors(driver, known):
    """Some of the jobs omit all the parameters that they may."""
    assert ask(driver.command, known["job"], SETTINGS)["digest"] == known["digest"]


def test_the_driver_and_the_descriptors_have_the_same_schemes(driver):
    described = ask(driver.command, {"schema": 1, "task": "describe"}, SETTINGS)
    assert sorted(described["schemes"]) == sorted(SCHEMES)


@pytest.mark.parametrize("name", SCHEMES)
def test_a_scheme_does_what_its_descriptor_says(driver, name):
    settings = SETTINGS.model_copy(update={"model_coefficients": 10**7})
    group, drivers = Group(settings=settings, points=[point(name)]), {"abebench": driver}
    (record,) = measure_group(group, drivers, verify_group(group, drivers, print), print)
    assert record["status"] == "ok" and record["checks"]["python_model"]["passed"]
    assert record["ops"].keys() >= set(SCHEMES[name].operations)
    assert (
        record["sizes"].keys()
        == set(SCHEMES[name].figures.objects) - SCHEMES[name].wording.why_absent.keys()
    )
