"""notion=hra: its solver, and its model against the driver and against planted faults."""

import copy
import json
import math

import pytest
from support import SETTINGS, cpu_backends, expect_model_refuses, point, vectors

from abebench.formats.plan import Group
from abebench.measuring.checks.verify import vector_lines
from abebench.measuring.rounds import measure_group
from abebench.schemes import get_scheme
from abebench.schemes.levels import rate
from abebench.schemes.models.ring import ModelError, Ring
from abebench.schemes.pre import flooding
from abebench.schemes.pre.models.hra import Capsules, expect_flood
from abebench.util.errors import InputError

HRA = {"notion": "hra"}


@pytest.fixture(scope="module")
def lines(driver):
    return vectors(driver, "bv-pre", n=256, hops=2, **HRA)


def test_the_published_notion_is_no_parameter():
    assert point("bv-pre", notion="cpa").params == point("bv-pre").params
    assert not point("bv-pre").params.keys() & {"notion", "flood"}


@pytest.mark.parametrize("hops", [1, 2, 6])
def test_every_flood_hides_what_came_before_it_at_128_bits(hops):
    chosen = point("bv-pre", security=128, hops=hops, **HRA)
    n, q, r = (int(chosen.params[key]) for key in "nqr")
    assert not chosen.warnings and rate("bv-pre", chosen.params).bits >= 128
    hidden = each_hop = flooding.hidden_norm(n, q, r, 4)
    for bits in Capsules(chosen.params).floods:
        assert 2**bits >= math.sqrt(12 * 2**20) * 2**20 * hidden
        hidden += each_hop + 1.5 * math.sqrt(n) * 2**bits
    assert q > 2 * 2 * 9.5 * 2**bits


def test_the_bound_on_the_hidden_noise_holds_of_real_noise(lines):
    keys, trial = lines[:2]
    model = Capsules(keys["params"])
    ring: Ring = model.ring
    before, after = (
        model.phase(ring.read(keys["s"][user]), *map(ring.read, pair))
        for user, pair in enumerate((trial["flooded"][0], trial["c"][1]))
    )
    switching = math.hypot(*model.divided_by_p(ring.combine(after, -1, before)))
    assert switching < flooding.hidden_norm(256, ring.q, model.r, 4) < switching * 2**12


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (HRA | {"hops": 7}, "allows 6 hops"),
        (HRA | {"k": 60}, "k=60 is too small"),
        (HRA | {"sigma": 18}, "sigma of up to 17"),
        (HRA | {"solver": "paper"}, "know no flooding"),
        (HRA | {"modulus": "prime", "hops": 3}, "more than 140 bits"),
        (HRA | {"impl": "openfhe", "k": 60}, "chooses that itself"),
        (HRA | {"impl": "openfhe", "r": 20}, "at most 59 bits"),
        (HRA | {"impl": "openfhe-native"}, "no notion=hra"),
        ({"flood": 80}, "only notion=hra floods"),
    ],
)
def test_what_cannot_work_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        point("bv-pre", **given)


def test_a_narrow_flood_gets_a_warning_and_reaches_no_level():
    assert "too narrow" in point("bv-pre", flood=60, **HRA).warnings[0]
    assert rate("bv-pre", point("bv-pre", flood=60, **HRA).params).broken
    assert not rate("bv-pre", point("bv-pre", **HRA).params).broken
    with pytest.raises(InputError, match="128 bits"):
        point("bv-pre", flood=60, security=128, **HRA)


def test_openfhe_gets_its_widest_digit_that_fits_one_prime():
    params = point("bv-pre", impl="openfhe", security=128, **HRA).params
    assert [params[key] for key in "nkr"] == [4096, 60, 7]


@pytest.mark.parametrize(
    ("scheme", "given"),
    [
        ("bv-pre", {"n": 16, "r": 1}),
        ("bv-pre", {"n": 256, "hops": 3, "p": 257, "sigma": 3.19}),
        ("bv-pre", {"n": 256, "modulus": "prime", "p": 2**32}),
        ("pubsub", {"n": 64, "hops": 2, "subscribers": 5, "threads": 2, "delivers": "bytes"}),
    ],
)
def test_solved_parameters_pass_the_model_and_every_check(driver, scheme, given):
    chosen = point(scheme, **given, **HRA)
    get_scheme(scheme).model(vector_lines(chosen, driver, SETTINGS, 2))
    group = Group(settings=SETTINGS, points=[chosen])
    (record,) = measure_group(group, {"abebench": driver}, {}, lambda _: None)
    assert record["status"] == "ok", record["reason"]
    assert record["checks"]["flooding"]["passed"] and record["checks"]["noise_model"]["passed"]


def test_every_back_end_gives_the_same_vectors(driver):
    found = [vectors(driver, "bv-pre", n=256, backend=b, **HRA) for b in cpu_backends(driver)]
    assert len({json.dumps(each) for each in found}) == 1


def _flip_at(index):
    return lambda text: text[:index] + f"{int(text[index], 16) ^ 1:x}" + text[index + 1 :]


@pytest.mark.parametrize(
    ("path", "spoil", "message"),
    [
        ((1, "c", 2, 1, 5), lambda x: int(x) ^ 1, "does not decrypt after hop 2"),
        ((1, "flooded", 1, 0, 5), lambda x: int(x) ^ 1, "re-encryption of hop 2"),
        ((0, "beta", 0, 0, 5), lambda x: int(x) // 2, "no fresh encryption"),
        ((0, "capsules", "stored", 0), _flip_at(-20), "does not follow from its secret"),
        ((0, "capsules", "stored", 2), _flip_at(-20), "receipt of hop 2"),
        ((0, "capsules", "shared"), _flip_at(0), "another key"),
    ],
)
def test_the_model_notices_a_fault(lines, path, spoil, message):
    expect_model_refuses("bv-pre", lines, path, message, spoil)


def test_half_the_flood_passes_the_round_trip_and_is_caught(driver):
    honest = point("bv-pre", n=128, **HRA)
    weak = copy.deepcopy(honest)
    weak.params["flood"] -= 1
    lines = list(vector_lines(weak, driver, SETTINGS, 8))
    get_scheme("bv-pre").model(iter(lines))
    lines[0]["params"] = honest.params
    with pytest.raises(ModelError, match="the flood has a deviation of"):
        get_scheme("bv-pre").model(iter(lines))


def test_the_model_refuses_a_flood_that_was_rounded_to_doubles(lines):
    keys, trial = lines[:2]
    model = Capsules(keys["params"])
    phase = model.phase(model.ring.read(keys["s"][0]), *map(model.ring.read, trial["flooded"][0]))
    flood = [x // 2 for x in model.ring.centre(phase)]
    expect_flood(flood, model.floods[0])
    with pytest.raises(ModelError, match="bit 0 of the flood"):
        expect_flood([int(float(x)) for x in flood], model.floods[0])
