"""The trapdoor schemes' solvers, and their Python models against the driver and planted faults."""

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
from abebench.schemes.models.ring import ModelError
from abebench.schemes.trapdoor.bounds import SIGMA, Setting
from abebench.util.errors import InputError

SCHEMES = ["gpv", "ibe", "lattice-cpabe"]


@pytest.mark.parametrize(
    ("scheme", "given", "expected"),
    [
        ("gpv", {"solver": "paper", "base": 64}, (1024, 27)),
        ("gpv", {"solver": "paper", "n": 512}, (512, 24)),
        ("ibe", {"solver": "paper", "base": 1024}, (1024, 39)),
        ("lattice-cpabe", {"solver": "paper", "base": 1024, "attributes": 32}, (1024, 42)),
        ("lattice-cpabe", {"solver": "printed", "base": 1024, "attributes": 32}, (1024, 41)),
        ("gpv", {}, (1024, 23)),
        ("ibe", {}, (1024, 30)),
        ("ibe", {"k": 50}, (2048, 50)),
        ("lattice-cpabe", {"base": 1024, "attributes": 128}, (2048, 41)),
    ],
)
def test_the_solvers(scheme, given, expected):
    solved = point(scheme, **given)
    assert (solved.params["n"], solved.params["k"], solved.warnings) == (*expected, [])


@given(st.sampled_from(SCHEMES), st.integers(1, 26))
def test_a_solved_modulus_is_the_least_and_its_parameters_resolve_to_themselves(scheme, bits):
    solved = point(scheme, base=2**bits)
    assert not solved.warnings
    assert point(scheme, **solved.params) == solved
    n, k = solved.params["n"], solved.params["k"]
    assert get_scheme(scheme).figures.formulas["least_k"].compute(solved.params) == k
    assert f"asks for k={k}" in point(scheme, base=2**bits, n=n, k=k - 1).warnings[0]


@pytest.mark.parametrize(
    ("scheme", "given", "message"),
    [
        ("gpv", {"base": 6}, "not a power of two; the nearest are 4 and 8"),
        ("gpv", {"base": 2**31}, "outside the limits"),
        ("gpv", {"base": 2**24, "k": 24}, "must be below q"),
        ("ibe", {"base": 2**30, "sigma": 100}, "past the sampler's limit"),
        ("ibe", {"n": 1024, "sigma_s": 5000}, "too small for a trapdoor"),
        ("ibe", {"attributes": 3}, "unknown parameter 'attributes'"),
        ("lattice-cpabe", {"attributes": 1025}, "outside the limits"),
        ("lattice-cpabe", {"wildcards": 7}, "only 6 attributes"),
    ],
)
def test_bad_parameters_are_refused(scheme, given, message):
    with pytest.raises(InputError, match=message):
        point(scheme, **given)


@settings(max_examples=60)
@given(
    scheme=st.sampled_from(SCHEMES),
    n=st.sampled_from([16, 32, 64, 256]),
    bits=st.integers(1, 30),
    attributes=st.integers(1, 9),
    modulus=st.sampled_from(["prime", "composite"]),
)
def test_solved_parameters_pass_the_model_and_every_check(
    driver, scheme, n, bits, attributes, modulus
):
    extra = {"attributes": attributes, "wildcards": bits % (attributes + 1)}
    chosen = point(scheme, n=n, base=2**bits, modulus=modulus, **extra if "abe" in scheme else {})
    get_scheme(scheme).model(vector_lines(chosen, driver, SETTINGS, 2))
    group = Group(settings=SETTINGS, points=[chosen])
    (record,) = measure_group(group, {"abebench": driver}, {}, lambda _: None)
    assert record["status"] == "ok", record["reason"]
    assert set(record["ops"]) == set(get_scheme(scheme).operations)
    assert set(record["sizes"]) == set(get_scheme(scheme).figures.objects)
    if scheme != "gpv":
        assert abs(record["noise_margin_bits"] - record["predicted_margin_bits"]) < 1


@pytest.mark.parametrize("given", [{"k": 45}, {"k": 140}, {"k": 300, "modulus": "composite"}])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_back_end_gives_the_same_vectors(driver, scheme, given):
    backends = cpu_backends(driver)
    first, *others = (
        vectors(driver, scheme, n=128, base=4096, backend=b, **given) for b in backends
    )
    get_scheme(scheme).model(iter(first))
    assert all(json.dumps(other) == json.dumps(first) for other in others)


@pytest.mark.parametrize(
    ("scheme", "path", "message"),
    [
        ("gpv", (0, "A", 1), "second element of A"),
        ("gpv", (0, "rho", 2), "column 2 of the trapdoor"),
        ("gpv", (1, "h"), "h is not the hash"),
        ("gpv", (2, "x", 0), "A x is not h"),
        ("ibe", (0, "beta"), "not the identity's hash"),
        ("ibe", (0, "omega", 3), "A omega is not beta"),
        ("ibe", (1, "mu"), "does not decrypt"),
        ("lattice-cpabe", (0, "Y"), "Eq. 5"),
        ("lattice-cpabe", (0, "omega", 4, 1), "Eq. 5"),
        ("lattice-cpabe", (2, "W"), "rows that its policy admits"),
        ("lattice-cpabe", (2, "mu"), "does not decrypt"),
    ],
)
def test_the_model_notices_one_flipped_bit(driver, scheme, path, message):
    lines = vectors(driver, scheme, n=64, base=16)
    expect_model_refuses(scheme, lines, (*path, 5), message)


def test_narrow_keys_pass_the_round_trip_and_are_caught_twice(driver):
    weak = point("ibe", n=512, k=40, base=16)
    honest = point("ibe", n=512, k=40, base=16, sigma_s=1.5 * weak.params["sigma_s"])

    lines = list(vector_lines(weak, driver, SETTINGS, 1))
    lines[0]["sigma_s"] = lines[0]["params"]["sigma_s"] = honest.params["sigma_s"]
    with pytest.raises(ModelError, match="of the key has a deviation of"):
        get_scheme("ibe").model(iter(lines))

    answer = ask(driver.command, weak.job("measure", 1, budget_s=0), SETTINGS)
    assert answer["status"] == "ok"
    record = merge(honest, 1, [read_answer(answer | {"params": honest.params}, honest)], {})
    assert record["reason"].startswith("check noise_model failed")


@pytest.mark.parametrize(("scheme", "attributes"), [("ibe", 0), ("lattice-cpabe", 2)])
@pytest.mark.full
def test_the_failure_bound_holds_where_failures_can_be_counted(
    driver, monkeypatch, scheme, attributes
):
    """At n = 16 the tails are heaviest. The bound must also not be far too cautious."""
    monkeypatch.setattr(noise, "FAILURE_BITS", 10)
    q = int(4 * Setting(16, 32, 4096, SIGMA, attributes).noise(2**31).bound())
    assert q.bit_length() in range(26, 37)  # So the rows have the length that was assumed.

    def failures(modulus):
        prime = next(x for x in itertools.count(modulus // 32 * 32 + 33, 32) if gmpy2.is_prime(x))
        params = {"n": 16, "q": prime, "base": 4096, "attributes": attributes, "wildcards": 0}
        job = Point(scheme=scheme, params=params).job("measure", 1, budget_s=0, trials=20_000)
        return ask(driver.command, job, SETTINGS)["failures"]["count"]

    assert failures(q) <= 20_000 / 2**10 < failures(q // 2)
