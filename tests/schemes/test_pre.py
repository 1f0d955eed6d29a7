"""The Python models against the driver, and against planted faults."""

import copy
import itertools
import json

import gmpy2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import SETTINGS, cpu_backends, expect_model_refuses, point, vectors

from abebench.formats.plan import Group, Point
from abebench.measuring.checks.verify import vector_lines
from abebench.measuring.launch.process import ask
from abebench.measuring.merging import merge, read_answer
from abebench.measuring.rounds import measure_group
from abebench.schemes import get_scheme
from abebench.schemes.lattice import noise
from abebench.schemes.models.ring import ModelError, Ring
from abebench.schemes.pre import noise as pre_noise

SHORTFALL = {"bv-pre": 3, "ntru-pre": 12}


@given(st.integers(2, 2**140), st.randoms(use_true_random=False))
def test_the_models_product_is_the_schoolbook_one(q, rng):
    a, b = ([rng.randrange(q) for _ in range(8)] for _ in range(2))
    expected = [
        sum(a[j] * b[i - j] * (1 if j <= i else -1) for j in range(8)) % q for i in range(8)
    ]
    assert Ring(8, q).multiply(a, b) == expected


@settings(max_examples=60)
@given(
    scheme=st.sampled_from(["bv-pre", "ntru-pre"]),
    n=st.sampled_from([16, 32, 64, 256]),
    r=st.integers(1, 33),
    p=st.integers(2, 40) | st.just(2**16),
    hops=st.integers(1, 6),
    modulus=st.sampled_from(["prime", "composite"]),
)
def test_solved_parameters_pass_the_model_and_every_check(driver, scheme, n, r, p, hops, modulus):
    if scheme == "ntru-pre":
        hops = 1 + hops % 2 if p < 8 else 1
    chosen = point(scheme, n=n, r=r, p=p, hops=hops, modulus=modulus)
    get_scheme(scheme).model(vector_lines(chosen, driver, SETTINGS, 2))
    group = Group(settings=SETTINGS, points=[chosen])
    (record,) = measure_group(group, {"abebench": driver}, {}, lambda _: None)
    assert record["status"] == "ok", record["reason"]
    assert record["checks"]["noise_model"]["passed"]
    assert abs(record["noise_margin_bits"] - record["predicted_margin_bits"]) < 2


@pytest.mark.parametrize("given", [{"k": 30}, {"k": 132}, {"k": 300, "modulus": "composite"}])
def test_every_back_end_gives_the_same_vectors(driver, given):
    backends = cpu_backends(driver)
    for scheme, extra in (("ntt", {}), ("bv-pre", {"r": 9})):
        first, *others = (
            vectors(driver, scheme, n=256, backend=b, **given, **extra) for b in backends
        )
        get_scheme(scheme).model(iter(first))
        assert all(json.dumps(other) == json.dumps(first) for other in others)


@pytest.mark.parametrize(
    ("scheme", "path", "message"),
    [
        ("bv-pre", (1, "m"), "does not decrypt after hop 0"),
        ("bv-pre", (1, "c", 2, 0), "re-encryption of hop 2"),
        ("bv-pre", (0, "b", 1), "error of a public key"),
        ("bv-pre", (0, "gamma", 1, 3), "error of a re-encryption key"),
        ("ntru-pre", (2, "m"), "does not decrypt after hop 0"),
        ("ntru-pre", (0, "gamma", 0, 0), "re-encryption of hop 1"),
        ("ntru-pre", (0, "h", 0), "g has a deviation"),
        ("ntt", (1, "product"), "product is wrong"),
    ],
)
def test_the_model_notices_one_flipped_bit(driver, scheme, path, message):
    extra = {} if scheme == "ntt" else {"r": 4, "hops": 2 if scheme == "bv-pre" else 1}
    lines = vectors(driver, scheme, n=64, **extra)
    expect_model_refuses(scheme, lines, (*path, 5), message)


def test_too_little_noise_passes_the_round_trip_and_is_caught_twice(driver):
    honest = point("bv-pre", n=512, k=20)
    weak = copy.deepcopy(honest)
    weak.params["sigma"] = 3.0

    lines = list(vector_lines(weak, driver, SETTINGS, 1))
    lines[0]["params"]["sigma"] = 4.0
    with pytest.raises(ModelError, match="has a deviation of"):
        get_scheme("bv-pre").model(iter(lines))

    answer = ask(driver.command, weak.job("measure", 1, budget_s=0), SETTINGS)
    assert answer["status"] == "ok"
    record = merge(honest, 1, [read_answer(answer | {"params": honest.params}, honest)], {})
    assert record["reason"].startswith("check noise_model failed")
    assert (record["status"], record["ops"]) == ("failed", {})


def test_a_point_that_the_model_refuses_gets_no_times(driver):
    chosen = point("ntt", n=64)
    verdicts = {chosen.key: {"checks": {"python_model": {"passed": False, "detail": "planted"}}}}
    group = Group(settings=SETTINGS.model_copy(update={"rounds": 3}), points=[chosen])
    (record,) = measure_group(group, {"abebench": driver}, verdicts, lambda _: None)
    assert (record["status"], record["ops"], record["rounds"]) == ("failed", {}, 1)


@pytest.mark.parametrize(
    ("scheme", "r", "hops"),
    [("bv-pre", 1, 1), ("bv-pre", 8, 3), ("ntru-pre", 8, 1), ("ntru-pre", 4, 2)],
)
@pytest.mark.full
def test_the_failure_bound_holds_where_failures_can_be_counted(
    driver, monkeypatch, scheme, r, hops
):
    """At n = 16 the tails are heaviest. The bound must also not be far too cautious."""
    monkeypatch.setattr(noise, "FAILURE_BITS", 10)
    setting = pre_noise.Setting(scheme == "ntru-pre", 16, r, 2, hops, 4.0, sigma_k=20.0)
    q = 2**20
    for _ in range(5):
        q = int(pre_noise.needed_modulus(setting, q))

    def failures(modulus):
        prime = next(x for x in itertools.count(modulus // 32 * 32 + 33, 32) if gmpy2.is_prime(x))
        params = {"n": 16, "q": str(prime), "r": r, "hops": hops, "sigma_k": 20}
        params |= {"p": setting.p, "sigma": setting.sigma}
        job = Point(scheme=scheme, params=params).job("measure", 1, budget_s=0, trials=20_000)
        return ask(driver.command, job, SETTINGS)["failures"]["count"]

    assert failures(q) <= 20_000 / 2**10 < failures(q // SHORTFALL[scheme])
