"""Publish/subscribe, and the choice of a window."""

import json

import pytest
from support import SETTINGS, abebench, point, vectors

from abebench.measuring.launch.process import ask
from abebench.schemes import SCHEMES
from abebench.util.errors import InputError


def record(driver, **given):
    return ask(driver.command, point("pubsub", **given).job("measure", 1, budget_s=0), SETTINGS)


@pytest.mark.parametrize(
    "given",
    [
        {"subscribers": 1, "threads": 2},
        {"subscribers": 37, "threads": 3, "hops": 4, "delivers": "bytes", "bytes": "1 MB"},
        {"subscribers": 5, "pre": "ntru-pre", "hops": 2},
    ],
)
def test_every_subscriber_gets_the_payload(driver, given):
    found = record(driver, **given)
    assert found["status"] == "ok", found["reason"]
    assert set(found["ops"]) == set(SCHEMES["pubsub"].operations)
    assert found["checks"].keys() >= {"deliveries", "wrong_subscriber", "timed_outputs"}
    sizes, params = found["sizes"], found["params"]
    assert sizes["sent"] == params["subscribers"] * sizes["delivery"]
    assert sizes["delivery"] > params["bytes"] + params["n"] * params["k"] / 8
    SCHEMES["pubsub"].model(iter(vectors(driver, "pubsub", **given | {"n": 64})))


def test_a_delivery_that_does_not_decrypt_is_found(driver):
    found = record(driver, n=512, k=14, r=8)
    assert not found["checks"]["deliveries"]["passed"] and not found["ops"]


@pytest.mark.parametrize("given", [{}, {"hops": 20, "p": 256}, {"n": 1024, "k": 30}, {"n": 2048}])
def test_auto_takes_the_window_with_the_fewest_transforms_that_works(given):
    def transforms(params):
        width = 1 if params["k"] <= 30 else 2
        return params["n"] * width * (-(-params["k"] // params["r"]) + 2)

    chosen, others = point("bv-pre", r="auto", **given), []
    for r in range(1, 25):
        others.append(point("bv-pre", r=r, **given))
    assert not chosen.warnings and chosen.params["r"] > 1
    assert transforms(chosen.params) <= min(transforms(p.params) for p in others if not p.warnings)


def test_auto_keeps_to_what_else_is_given():
    assert point("bv-pre", r="auto", n=512, k=14).params["r"] == 1  # None decrypts.
    secure = point("bv-pre", r="auto", security=128).params
    assert SCHEMES["bv-pre"].security.rate(secure, "gaussian").bits >= 128 and secure["r"] > 1
    assert point("bv-pre", r="auto", impl="openfhe").params["r"] > 1
    with pytest.raises(InputError, match="bv-pre has no parameter 'sigma_k'"):
        point("pubsub", sigma_k=3)


def test_both_limits_on_hops_are_shown():
    printed = abebench("params", "bv-pre", "n=512", "hops=5").stdout
    assert "the most with this modulus" in printed and "any secure modulus" in printed
    found = json.loads(abebench("params", "bv-pre", "n=512", "hops=5", "--json").stdout)
    most, ring = found["formulas"]["hops_at_q"], {"n": 512, "q": found["q"]}
    assert 5 <= most < found["formulas"]["most_hops"]
    assert not point("bv-pre", hops=most, **ring).warnings
    assert point("bv-pre", hops=most + 1, **ring).warnings
