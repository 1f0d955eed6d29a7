import math

import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import point, read_csv

from abebench.schemes.lattice.moduli import DEGREES, digit_moments, find_primes
from abebench.schemes.pre.bounds import Reading, least_bits
from abebench.schemes.pre.noise import Setting
from abebench.util.errors import InputError
from abebench.util.paths import PUBLISHED


def resolve(scheme, **given):
    return point(scheme, **given)


@pytest.mark.parametrize(
    ("scheme", "given", "expected"),
    [
        ("bv-pre", {}, (512, 17)),
        ("bv-pre", {"hops": 23}, (512, 20)),
        ("bv-pre", {"hops": 24}, (1024, 21)),
        ("bv-pre", {"hops": 100, "r": 16}, (1024, 36)),
        ("ntru-pre", {}, (1024, 35)),
        ("ntru-pre", {"hops": 2}, (4096, 93)),
    ],
)
def test_the_papers_solver(scheme, given, expected):
    params = resolve(scheme, solver="paper", **given).params
    assert (params["n"], params["k"]) == expected


def test_eq_3_as_printed_leaves_every_ntru_modulus_of_table_3_short():
    shortfalls = [
        int(row[f"k n={n}"]) - least_bits(Setting(True, n, 1, 2, hops, 4), Reading(False, True))
        for hops, row in enumerate(read_csv(PUBLISHED / "pre" / "table3.csv")[:2], 1)
        for n in DEGREES[5:11]
        if row[f"k n={n}"].isdigit()
    ]
    assert len(shortfalls) == 8
    assert set(shortfalls[:5]) <= {1, 2}
    assert shortfalls[5:] == [4, 4, 4]


def test_a_published_row_without_a_prime_runs_at_the_next():
    for extra in ({}, {"k": 19}):
        resolved = resolve("bv-pre", solver="paper", n=8192, **extra)
        assert resolved.params["k"] == 20
        assert "no 19-bit modulus" in resolved.notes[0]


@given(st.sampled_from(DEGREES), st.integers(20, 140))
def test_q_is_the_least_prime_of_its_form(n, k):
    (q,) = find_primes(n, k)
    assert q.bit_length() == k and q % (2 * n) == 1 and gmpy2.is_prime(q)
    assert not any(map(gmpy2.is_prime, range(2 ** (k - 1) + 1, q, 2 * n)))


@given(st.sampled_from(DEGREES), st.integers(50, 300))
def test_a_composite_q_has_k_bits_in_distinct_word_sized_primes(n, k):
    primes = find_primes(n, k, "composite")
    assert math.prod(primes).bit_length() == k and len(set(primes)) == len(primes) > 1
    assert all(q % (2 * n) == 1 and gmpy2.is_prime(q) and q < 2**50 for q in primes)


@given(st.booleans(), st.integers(1, 24), st.integers(2, 2**16), st.integers(1, 200))
def test_the_default_solver_is_minimal_and_its_answer_can_be_given_back(ntru, r, p, hops):
    scheme, fixed = (
        ("ntru-pre" if ntru else "bv-pre"),
        {"r": r, "p": p, "hops": 1 if ntru else hops},
    )
    solved = resolve(scheme, **fixed)
    n, k = solved.params["n"], solved.params["k"]
    assert not solved.warnings
    assert resolve(scheme, **solved.params) == solved
    if find_primes(n, k - 1) and find_primes(n, k - 1)[0] > p:
        assert "too small" in resolve(scheme, n=n, k=k - 1, **fixed).warnings[0]
    assert "root Hermite" in resolve(scheme, n=n // 2, **fixed).warnings[0]


@given(st.integers(17, 3000), st.integers(1, 13))
def test_digit_moments_equal_a_count_over_all_values(q, r):
    digits = [[x >> s & (2**r - 1) for x in range(q)] for s in range(0, q.bit_length(), r)]
    moments = digit_moments(q, r)
    variance, squared_mean = sum(v for _, v in moments), sum(mean**2 for mean, _ in moments)
    assert squared_mean == pytest.approx(sum((sum(d) / q) ** 2 for d in digits))
    assert variance + squared_mean == pytest.approx(sum(x * x for d in digits for x in d) / q)


@pytest.mark.parametrize(
    ("scheme", "given", "message"),
    [
        ("ntt", {"n": 1000}, "1000 is not a power of two; the nearest are 512 and 1024"),
        ("ntt", {"n": "2^40"}, "outside the limits, 16 to 32768"),
        ("ntt", {"n": 8192, "k": 19}, "no 19-bit prime .* k=20"),
        ("ntt", {"k": 141}, "at most 140 bits"),
        ("ntt", {"q": 12288}, "not a prime = 1 mod 2048.* the next is 12289"),
        ("ntt", {"q": -5}, "not a prime"),
        ("ntt", {"q": 12289, "k": 20}, "has 14 bits"),
        ("ntt", {"q": "12289*12289"}, "distinct"),
        ("bv-pre", {"hop": 2}, "did you mean 'hops'"),
        ("bv-pre", {"k": 14, "p": 65536}, "must be below q"),
        ("bv-pre", {"r": 200}, "needs more than 140 bits"),
        ("ntru-pre", {"hops": 3}, "third hop"),
        ("ntru-pre", {"n": 512, "solver": "paper"}, "breaks Eq. 4"),
    ],
)
def test_bad_parameters_name_the_cause(scheme, given, message):
    with pytest.raises(InputError, match=message):
        resolve(scheme, **given)
