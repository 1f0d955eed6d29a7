"""The parameters that describe a ring, and the search for its modulus."""

import functools
import math
import re

import gmpy2

from abebench.formats.record import Params
from abebench.util.errors import InputError
from abebench.util.notation import parse_integer, to_json_integer
from abebench.util.parsers import Parser, choice, integer

DEGREES = tuple(2**i for i in range(4, 16))
MAX_BITS = {"prime": 140, "composite": 300}
MAX_FACTOR_BITS = 62
FAST_FACTOR_BITS = 50

Primes = tuple[int, ...]


def power_of_two(low: int, high: int) -> Parser:
    def parse(text: str) -> int:
        value = integer(low, high)(text)
        if value.bit_count() != 1:
            below = 1 << (value.bit_length() - 1)
            message = f"{value} is not a power of two; the nearest are {below} and {2 * below}"
            raise InputError(message)
        return value

    return parse


def _factors(text: str) -> Primes:
    parts = text.split("*") if re.fullmatch(r"[\d ]+(\*[\d ]+)+", text) else [text]
    return tuple(parse_integer(part) for part in parts)


RING_PARAMETERS: dict[str, Parser] = {
    "n": power_of_two(DEGREES[0], DEGREES[-1]),
    "k": integer(2, MAX_BITS["composite"]),
    "q": _factors,
    "modulus": choice(*MAX_BITS),
    "primes": _factors,
}

# The parameters of lattice schemes that only clutter the name of a point.
UNNAMED = ("q", "primes", "sigma", "sigma_k", "sigma_s", "solver")
SPOKEN = {
    "solver=paper": "parameters by the published bounds",
    "solver=printed": "parameters by the published bounds as printed",
}


def _next_prime(n: int, above: int, taken: Primes = ()) -> int:
    """Finds the least prime = 1 mod 2n above `above` that is not taken."""
    q = above + 1 + (-above) % (2 * n)
    while not gmpy2.is_prime(q) or q in taken:
        q += 2 * n
    return q


@functools.cache
def find_primes(n: int, k: int, kind: str = "prime") -> Primes | None:
    """Finds the factors of a k-bit modulus just above 2^(k-1), or None if the search finds none."""
    count = 1 if kind == "prime" else max(2, math.ceil(k / FAST_FACTOR_BITS))
    primes: Primes = ()
    for left in range(count, 0, -1):
        rest = 2 ** (k - 1) // math.prod(primes)
        primes += (_next_prime(n, int(gmpy2.iroot(rest, left)[0]), primes),)
    return primes if math.prod(primes).bit_length() == k else None


def spaced_primes(n: int, k: int) -> list[int]:
    """Lists primes of k bits in rising order: the first past each sixteenth of their range."""
    found = (_next_prime(n, 2 ** (k - 1) * step // 16) for step in range(16, 32))
    return [prime for prime in found if prime.bit_length() == k]


def next_bits(n: int, k: int, kind: str) -> int:
    """Finds the least bit length from k up that has a modulus."""
    while find_primes(n, k, kind) is None:
        k += 1
    return k


def modulus_kind(given: Params) -> str:
    """Also refuses a k past the limit of that kind."""
    factors = given.get("primes") or given.get("q")
    kind: str = given.get("modulus", "prime")
    if factors:
        kind = "composite" if len(factors) > 1 else "prime"
        if given.get("modulus", kind) != kind:
            raise InputError(f"q is given as a {kind} modulus; write a product as P1*P2", "modulus")
    k = math.prod(factors).bit_length() if factors else given.get("k", 0)
    if k > MAX_BITS[kind]:
        way_out = "; modulus=composite reaches 300" if kind == "prime" else ""
        message = f"a {kind} q has at most {MAX_BITS[kind]} bits, not {k}{way_out}"
        raise InputError(message, "q" if factors else "k")
    return kind


def given_bits(given: Params) -> int | None:
    factors = given.get("primes") or given.get("q")
    return math.prod(factors).bit_length() if factors else given.get("k")


def given_primes(given: Params, n: int) -> Primes | None:
    """Checks and returns the modulus that `primes`, `q` or `k` ask for, if any is given."""
    kind = modulus_kind(given)
    primes: Primes | None = given.get("primes") or given.get("q")
    if primes is None:
        if "k" not in given:
            return None
        k = given["k"]
        if found := find_primes(n, k, kind):
            return found
        what = "prime" if kind == "prime" else "product of primes"
        raise InputError(
            f"no {k}-bit {what} is = 1 mod {2 * n}, as n={n} needs; "
            f"the next that exists has k={next_bits(n, k, kind)}",
            "k",
        )
    for prime in primes:
        if prime < 2 or prime % (2 * n) != 1 or not gmpy2.is_prime(prime):
            raise InputError(
                f"q: {prime} is not a prime = 1 mod {2 * n}, as n={n} needs; the next is "
                f"{_next_prime(n, max(prime, 1))}, and a product is written q=P1*P2",
                "q",
            )
    if len(primes) > 1 and (len(set(primes)) < len(primes) or max(primes) >> MAX_FACTOR_BITS):
        raise InputError(f"q: the factors must be distinct, of {MAX_FACTOR_BITS} bits at most", "q")
    q = math.prod(primes)
    if math.prod(given.get("q", primes)) != q:
        raise InputError("q is not the product of the primes", "q")
    if given.get("k", q.bit_length()) != q.bit_length():
        raise InputError(f"q={q} has {q.bit_length()} bits, not k={given['k']}", "k")
    return primes


def ring_params(n: int, primes: Primes) -> Params:
    q = math.prod(primes)
    params: Params = {"n": n, "k": q.bit_length(), "q": to_json_integer(q)}
    if len(primes) > 1:
        params |= {"modulus": "composite", "primes": "*".join(map(str, primes))}
    return params


def coefficient_bytes(params: Params) -> int:
    """Sizes a coefficient in the driver's memory: a word for each 30 bits."""
    return 4 * math.ceil(int(params["k"]) / 30)


def digit_moments(q: int, r: int) -> list[tuple[float, float]]:
    """Returns the mean and the variance of each base-2^r digit of a uniform value below q."""

    def power_sums(count: int) -> tuple[int, int]:
        return count * (count - 1) // 2, count * (count - 1) * (2 * count - 1) // 6

    moments = []
    for shift in range(0, q.bit_length(), r):
        periods, rest = divmod(q, 1 << (shift + r))
        last, tail = divmod(rest, 1 << shift)
        mean, square = (
            (((periods * whole + part) << shift) + tail * last**power) / q
            for power, whole, part in zip((1, 2), power_sums(1 << r), power_sums(last), strict=True)
        )
        moments.append((mean, square - mean**2))
    return moments
