"""The KP-ABE's policies, solver and noise model, and its Python model against the driver."""

import itertools
import json
import re

import gmpy2
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import SETTINGS, abebench, cpu_backends, expect_model_refuses, point, vectors

from abebench import policy
from abebench.formats.plan import Group, Point
from abebench.measuring.checks.verify import vector_lines
from abebench.measuring.launch.process import ask
from abebench.measuring.merging import merge, read_answer
from abebench.measuring.rounds import measure_group
from abebench.planning.points import require_fits
from abebench.schemes.kpabe.descriptor import SCHEME as KPABE
from abebench.schemes.kpabe.solver import Solver
from abebench.schemes.lattice import noise
from abebench.util.errors import InputError

policies = st.recursive(
    st.sampled_from(["a", "b", "c", "d", '"e e"']),
    lambda inner: (
        inner.map("not {}".format)
        | st.builds(
            lambda word, parts: f"({word.join(parts)})",
            st.sampled_from([" and ", " or ", " xor "]),
            st.lists(inner, min_size=2, max_size=4),
        )
    ),
    max_leaves=10,
)


def formula(name, chosen):
    return KPABE.figures.formulas[name].compute(chosen.params)


def check_and_measure(driver, chosen):
    KPABE.model(vector_lines(chosen, driver, SETTINGS, 1))
    group = Group(settings=SETTINGS.model_copy(update={"trials": 2}), points=[chosen])
    (record,) = measure_group(group, {"abebench": driver}, {}, lambda _: None)
    assert record["status"] == "ok", record["reason"]
    assert len(record["noise_levels_bits"]) == formula("depth", chosen) + 1
    return record


@settings(max_examples=40)
@given(policies, st.sampled_from([4, 64, 2**13]), st.sampled_from(["naf", "binary"]))
def test_any_policy_passes_the_model_and_every_check(driver, text, base, decomposition):
    assume(not policy.parse(text).is_contradiction())
    chosen = point("kpabe", policy=text, n=32, base=base, decomposition=decomposition)
    assert check_and_measure(driver, chosen)["checks"]["every_x"]["passed"]


@pytest.mark.parametrize(
    "given",
    [
        {"attributes": 1, "base": 2},
        {"attributes": 5, "base": 2, "noise": "paper", "threads": 3},
        {"attributes": 4, "base": 2, "decomposition": "binary", "modulus": "composite"},
        {"attributes": 32, "base": 2**30, "storage": "disk"},
        {"policy": " and ".join(f"x{i}" for i in range(100)), "base": 256},
    ],
)
def test_solved_parameters_pass_the_model_and_every_check(driver, given):
    record = check_and_measure(driver, point("kpabe", n=64, **given))
    assert ("encrypt_io" in record["ops"]) == ("storage" in given)
    assert record["threads"] == given.get("threads", 1)


@pytest.mark.parametrize("given", [{"k": 61}, {"k": 140}, {"k": 300, "modulus": "composite"}])
def test_back_ends_threads_and_storage_do_not_change_the_vectors(driver, given):
    ways = [{"backend": name} for name in cpu_backends(driver)] + [
        {"threads": 3, "storage": "disk"}
    ]
    first, *others = (
        vectors(driver, "kpabe", n=128, attributes=3, base=512, **given, **w) for w in ways
    )
    KPABE.model(iter(first))
    for other in others:
        other[0]["params"]["storage"] = "memory"
        assert json.dumps(other) == json.dumps(first)


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ((0, "alpha", 9), "alpha is not beta"),
        ((0, "circuit", 0, "factors"), "circuit is not the policy's"),
        ((0, "B", 1, 0), "not what EvalPK gives"),
        ((0, "B", 2, -1), "do not come from the seed"),
        ((1, "C", 2, 0), "not what EvalCT gives"),
        ((1, "x"), "does not satisfy the policy"),
        ((2, "mu"), "does not decrypt"),
    ],
)
def test_the_model_notices_one_flipped_bit(driver, path, message):
    lines = vectors(driver, "kpabe", n=32, base=64, policy="a and not b")
    expect_model_refuses("kpabe", lines, (*path, 1), message)


def test_too_little_noise_is_caught_at_the_first_level(driver):
    honest = point("kpabe", n=512, base=64, sigma=4)
    weak = honest.model_copy(update={"params": honest.params | {"sigma": 2.0}})
    answer = ask(driver.command, weak.job("measure", 1, budget_s=0), SETTINGS)
    record = merge(honest, 1, [read_answer(answer | {"params": honest.params}, honest)], {})
    assert record["reason"].startswith("check noise_model failed: the noise at level 0")


@pytest.mark.parametrize(("decomposition", "shortfall"), [("naf", 4), ("binary", 8)])
@pytest.mark.full
def test_the_failure_bound_holds_where_failures_can_be_counted(
    driver, monkeypatch, decomposition, shortfall
):
    monkeypatch.setattr(noise, "FAILURE_BITS", 8)
    given = {"n": 16, "attributes": 4, "base": 1024, "decomposition": decomposition}
    params = point("kpabe", **given, sigma_s=2e6).params
    q = int(4 * Solver.of(params).model().decryption().bound())

    def failures(modulus):
        prime = next(x for x in itertools.count(modulus // 32 * 32 + 33, 32) if gmpy2.is_prime(x))
        asked = given | {key: params[key] for key in ("sigma", "sigma_s", "noise", "storage")}
        asked |= {"q": str(prime), "if_short": "count"}
        job = Point(scheme="kpabe", params=asked).job("measure", 1, trials=5000)
        return ask(driver.command, job, SETTINGS)["failures"]["count"]

    assert failures(q) <= 5000 / 2**8 < failures(q // shortfall)


@pytest.mark.parametrize("attributes", [2, 16, 128, 1024])
def test_the_solvers_own_base_is_wide_and_no_less_secure(attributes):
    own, narrow = (point("kpabe", attributes=attributes, base=base) for base in ("auto", 2))
    assert own.params["base"] > 2 and formula("delta", own) <= formula("delta", narrow) <= 1.006
    assert not own.warnings and point("kpabe", **own.params) == own
    assert formula("least_k", own) == own.params["k"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"policy": "2 of (a, b, c)"}, "no 'K of' gates"),
        ({"policy": "a and not a"}, "no attributes satisfy"),
        ({"policy": "a or b", "attributes": 3}, "names 2 attributes"),
        ({"policy": "|".join(f"x{i}" for i in range(1025))}, "the limit is 1024"),
        ({"attributes": 1024, "base": 2**20}, "no modulus of up to 300 bits"),
        ({"solver": "paper", "base": 4}, "for base 2"),
        ({"sigma": 18}, "outside the limits"),
    ],
)
def test_bad_parameters_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        point("kpabe", **given)


def test_a_point_too_large_for_memory_is_refused_with_the_estimate():
    require_fits(point("kpabe", attributes=1024, base=2), SETTINGS)
    error = abebench("measure", "kpabe", "attributes=1024", "base=2", "storage=memory", status=2)
    assert re.search(r"needs about \d{5} MB", error.stderr)


def test_the_papers_noise_is_labelled_and_its_first_row_fails():
    row = ["attributes=2", "n=1024", "k=36", "base=2", "noise=paper"]
    result = abebench("measure", "kpabe", *row, status=1)
    assert "noise=paper (insecure)" in result.stdout
    assert "is insecure" in result.stderr and "asks for k=40" in result.stderr


def test_a_named_circuit_is_a_policy_and_excludes_another():
    assert point("kpabe", circuit="and", attributes=3).params["policy"] == "a1 and a2 and a3"
    with pytest.raises(InputError, match="not both"):
        point("kpabe", circuit="and", policy="a")
