"""The bound on failures that notion=cca needs, against exact values and against simulation."""

import math
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import point

from abebench.schemes import SCHEMES
from abebench.schemes.kpabe.solver import Solver
from abebench.schemes.lattice.failure import failure_bits, moment_norm, tail_bound
from abebench.schemes.lattice.noise import Noise, Term
from abebench.util.errors import InputError, NoSolutionError

LATTICES = ["ibe", "lattice-cpabe", "kpabe"]


def failures(scheme, params):
    return SCHEMES[scheme].figures.formulas["failure_bits"].compute(params)


def exact_norm(p, factors, slots, copies):
    """Raises a slot's series of moments to the power `slots`, which is a power of two."""
    series = [
        Fraction(math.prod(range(copies, copies + j)), copies**j) ** factors / math.factorial(j)
        for j in range(p + 1)
    ]
    for _ in range(slots.bit_length() - 1):
        series = [sum(series[i] * series[j - i] for i in range(j + 1)) for j in range(p + 1)]
    moment = series[p] * math.factorial(p) / slots**p
    return math.exp((math.log(moment.numerator) - math.log(moment.denominator)) / p)


@pytest.mark.parametrize("p", [4, 23, 54])
@pytest.mark.parametrize(
    ("factors", "slots", "copies"), [(1, 1, 1), (1, 512, 5), (2, 8, 1), (3, 1024, 4), (9, 2048, 20)]
)
def test_the_moments_are_bounded_closely_from_above(p, factors, slots, copies):
    exact = exact_norm(p, factors, slots, copies)
    assert exact <= moment_norm(p, factors, slots, copies) < 3 * exact


def test_a_gaussian_gets_its_known_tail():
    noise = Noise([Term(1, 0, 512)], 1024, 15)
    exact = -math.log2(1024 * math.erfc(14 / math.sqrt(2)))
    assert exact - 6 < failure_bits(noise) <= exact
    assert failure_bits(Noise(noise.terms, 1024, tail_bound(noise) + 1)) == pytest.approx(128)


@pytest.mark.parametrize("factors", [1, 2, 3])
def test_products_of_polynomials_stay_within_the_bound_and_not_within_a_gaussian_one(factors):
    n, trials, bits = 16, 200_000, 12
    twist = np.exp(1j * np.pi * np.arange(n) / n)
    drawn = np.random.default_rng(1).normal(size=(factors + 1, trials, n))
    largest = np.abs((np.fft.ifft(np.fft.fft(drawn * twist).prod(axis=0)) / twist).real).max(axis=1)

    def past(model_factors, share=1):
        noise = Noise([Term(n**factors, model_factors, n / 2)], n, math.inf)
        return (largest > share * tail_bound(noise, bits)).sum()

    assert past(factors) <= trials / 2**bits < min(past(0), past(factors, share=1 / 3))


@given(
    st.sampled_from(LATTICES),
    st.sampled_from([64, 1024, 4096]),
    st.sampled_from([2, 16, 1024]),
    st.integers(1, 12),
    st.sampled_from(["prime", "composite"]),
)
@example("kpabe", 64, 1024, 1, "composite")
@example("kpabe", 4096, 2, 1, "composite")
def test_cca_fails_less_than_once_in_2_to_128_at_the_least_k(scheme, n, base, attributes, modulus):
    given = {"n": n, "base": base, "modulus": modulus}
    given |= {} if scheme == "ibe" else {"attributes": attributes}
    params = point(scheme, notion="cca", **given).params
    assert failures(scheme, params) >= 128
    assert params["k"] == SCHEMES[scheme].figures.formulas["least_k"].compute(params)
    try:
        shorter = point(scheme, notion="cca", k=params["k"] - 1, **given).params
    except InputError as error:
        assert re.search(r"too small.*2\^128|the next that exists", str(error))
    else:  # Small primes are scarce, so a product of them can be far above its power of two.
        assert modulus == "composite" and failures(scheme, shorter) >= 128
        assert int(shorter["q"]) > 1.1 * 2 ** (shorter["k"] - 1)


@pytest.mark.parametrize("scheme", LATTICES)
@pytest.mark.parametrize("solver", ["paper", "printed"])
def test_the_papers_solvers_also_meet_it(scheme, solver):
    assert failures(scheme, point(scheme, notion="cca", solver=solver).params) >= 128


def test_the_ibe_keeps_its_word_by_a_larger_prime_of_the_same_length():
    plain, safe = point("ibe").params, point("ibe", notion="cca").params
    assert plain["k"] == safe["k"] == 30
    assert failures("ibe", plain) < 128 <= failures("ibe", safe)
    assert point("ibe", **safe).params == safe
    with pytest.raises(NoSolutionError, match=r"2\^128"):
        point("ibe", notion="cca", q=plain["q"])


@pytest.mark.parametrize("scheme", LATTICES)
def test_cca_needs_the_table_sampler(scheme):
    assert point(scheme, notion="cca", sigma=17).params["sigma"] == 17
    with pytest.raises(InputError, match="17"):
        point(scheme, notion="cca", sigma=17.5)


def test_the_kpabes_shortfall_follows_the_notion():
    plain = point("kpabe", attributes=16, base=1024).params
    assert "policy" not in plain
    q = int(plain["q"])
    assert (
        Solver.of(plain).shortfall_bits(q)
        < 0
        < Solver.of(plain | {"notion": "cca"}).shortfall_bits(q)
    )
    given = {"attributes": 16, "base": 1024, "k": plain["k"], "notion": "cca"}
    assert failures("kpabe", point("kpabe", **given, if_short="raise").params) >= 128
    with pytest.raises(NoSolutionError):
        point("kpabe", **given, if_short="count")
