"""Attacks on re-encryption, on the product's own objects. Each must break the published form."""

import bisect
import hashlib
import math
from dataclasses import replace

import gmpy2
import pytest
from flint import nmod_poly

from abebench.crypto import DecryptionError, scheme
from abebench.schemes.models.ring import Ring
from abebench.schemes.pre.models.hra import Capsules, expect_flood, shake

pytestmark = pytest.mark.filterwarnings("ignore:.*(as published|bits of security)")
MESSAGE = b"news"


def contents(item):
    """What the inner frame holds."""
    return item.native[14 + item.native[5] : -8]


def with_contents(item, data):
    framed = item.native[: 14 + item.native[5]] + data
    return replace(item, native=framed + shake("checksum", framed)[:8])


class World:
    """Alice publishes, and a broker re-encrypts for Bob."""

    def __init__(self, name, **given):
        self.pre = pre = scheme(name, **given)
        params = pre.params
        self.ring, self.k, self.r = Ring(params["n"], int(params["q"])), params["k"], params["r"]
        self.size = params["n"] * params["k"] // 8
        self.primes = [int(prime) for prime in str(params.get("primes", params["q"])).split("*")]
        self.model = Capsules(params) if params.get("notion") == "hra" else None
        (self.alice_pk, self.alice), (bob_pk, self.bob) = pre.keygen(), pre.keygen()
        self.delegation = pre.preprocess(self.bob) if name == "bv-pre" else bob_pk
        self.rk = pre.rekeygen(self.alice, self.delegation)

    def elements(self, item, count, start=0):
        packed = int.from_bytes(contents(item)[start : start + count * self.size], "little")
        n, values = self.ring.n, list(map(int, gmpy2.unpack(gmpy2.mpz(packed), self.k)))
        values += [0] * (count * n - len(values))
        return [values[i * n : (i + 1) * n] for i in range(count)]

    def key_of(self, sk, delegation=None):
        """The ring element that opens fresh ciphertexts, or those that came by a delegation."""
        if not self.model:
            return self.elements(sk, 1)[0]
        if delegation is None:
            return self.model.key_pair(contents(sk), 0, b"").s
        return self.model.key_pair(contents(sk), 1, contents(delegation)[32:64]).s

    def plus(self, ciphertext, part, j, amount):
        """With that much more in coefficient j of c0 or c1."""
        data, at = contents(ciphertext), (part * self.ring.n + j) * self.k
        first, end = at // 8, (at + self.k + 7) // 8
        window = int.from_bytes(data[first:end], "little")
        old = window >> at % 8 & (1 << self.k) - 1
        window += (old + amount) % self.ring.q - old << at % 8
        changed = window.to_bytes(end - first, "little")
        return with_contents(ciphertext, data[:first] + changed + data[end:])

    def traffic(self):
        """A ciphertext and its re-encryption."""
        fresh = self.pre.encrypt(self.alice_pk, MESSAGE)
        return fresh, self.pre.reencrypt(self.rk, fresh)

    def opens(self, sk, ciphertext):
        try:
            return self.pre.decrypt(sk, ciphertext) == MESSAGE
        except DecryptionError:
            return False

    def solve(self, rows):
        """The x with sum(row[i] x[i]) = row[-1] in the ring, from as many rows as it takes."""
        q, unknowns = self.ring.q, [[0] * self.ring.n for _ in rows[0][:-1]]
        for prime in self.primes:
            weight = q // prime * pow(q // prime, -1, prime)
            for i, x in enumerate(_solve_modulo(prime, self.ring.n, rows)):
                unknowns[i] = self.ring.combine(unknowns[i], weight, x)
        return unknowns

    def from_gadget(self, noisy):
        """The x of which noisy[i] is 2^(r i) x plus a little."""
        q, found = self.ring.q, []
        for values in zip(*noisy, strict=True):
            lift = values[0]
            for value in values[1:]:
                lift = (lift << self.r) + (value - (lift << self.r) + q // 2) % q - q // 2
            shift = self.r * (len(values) - 1)
            found.append((2 * lift + (1 << shift) >> shift + 1) % q)
        return found


def _solve_modulo(prime, n, rows):
    modulus = nmod_poly([1] + [0] * (n - 1) + [1], prime)
    left, done = [[nmod_poly(a, prime) for a in row] for row in rows], []
    for i in range(len(rows[0]) - 1):
        pivot = left.pop(next(j for j, row in enumerate(left) if row[i].gcd(modulus) == 1))
        inverse = pivot[i].xgcd(modulus)[1]
        pivot = [a * inverse % modulus for a in pivot]
        for row in left + done:
            row[i:] = [(a - row[i] * b) % modulus for a, b in zip(row[i:], pivot[i:], strict=True)]
        done.append(pivot)
    return [[int(row[-1][j]) for j in range(n)] for row in done]


@pytest.fixture(scope="module", params=[True, False], ids=["published", "default"])
def published(request):
    return request.param


@pytest.fixture(scope="module")
def bv(published):
    return World("bv-pre", as_published=published)


@pytest.fixture(scope="module")
def safe():
    return World("bv-pre")


def used_digits(world, pairs):
    """The digits of each c1, without a top one that is always zero as q is just past 2^(k-1)."""
    rows = [world.ring.digits(c1, world.r) for c1 in pairs]
    return rows if any(any(row[-1]) for row in rows) else [row[:-1] for row in rows]


def test_a_subscriber_with_his_preprocess_output(bv, published):
    ring, s, digits = bv.ring, bv.key_of(bv.alice), math.ceil(bv.k / bv.r)
    if published:
        theta = bv.elements(bv.delegation, 2 * digits)[digits:]
    else:  # His delegation has no such thing. Give him what plays its part in the broker's key.
        gamma = bv.elements(bv.rk, 2 * digits, 5 * 32 + bv.size)[digits:]
        theta = [ring.combine(g, 1 << bv.r * i, s) for i, g in enumerate(gamma)]
    rows = []
    for _ in range(4):  # One is enough, unless its c1 is no unit.
        (c0, c1), (moved, _) = (bv.elements(c, 2) for c in bv.traffic())
        added = ring.dot(ring.digits(c1, bv.r), theta)
        rows.append([c1, ring.combine(ring.combine(c0, -1, moved), 1, added)])
    assert (bv.solve(rows) == [s]) == published


def test_a_subscriber_with_only_his_secret_key(bv, published):
    ring, own = bv.ring, bv.key_of(bv.bob, bv.delegation)
    traffic = [[bv.elements(c, 2) for c in bv.traffic()] for _ in range(bv.k // bv.r + 4)]
    rows = used_digits(bv, [c1 for (_, c1), _ in traffic])
    for row, ((c0, _), (d0, d1)) in zip(rows, traffic, strict=True):
        row.append(ring.combine(ring.combine(c0, -1, d0), 1, ring.multiply(own, d1)))
    assert (bv.from_gadget(bv.solve(rows)) == bv.key_of(bv.alice)) == published


def test_a_subscriber_of_ntru_which_has_no_safe_form():
    ntru = World("ntru-pre", as_published=True)
    ring, own = ntru.ring, ntru.key_of(ntru.bob)
    traffic = [[ntru.elements(c, 1)[0] for c in ntru.traffic()] for _ in range(ntru.k + 3)]
    rows = used_digits(ntru, [c for c, _ in traffic])
    for row, (_, moved) in zip(rows, traffic, strict=True):
        row.append(ring.multiply(own, moved))
    assert ntru.solve([[own, ntru.from_gadget(ntru.solve(rows))]]) == [ntru.key_of(ntru.alice)]
    with pytest.warns(match="no safe form"), pytest.raises(ValueError, match="as_published"):
        scheme("ntru-pre").keygen()


def search_failures(world, ciphertext, opens, count):
    """Finds where c0[j] tips over, with and without a shift of c1. That moves it by s[j] shifts."""
    q = world.ring.q
    step, unit = q >> 8, max(q >> 17, 1)

    def edge(j, shift):
        shifted = world.plus(ciphertext, 1, 0, 2 * shift)
        amounts = range(unit, 3 * q // 8, unit)
        index = bisect.bisect(
            amounts, False, key=lambda x: not opens(world.plus(shifted, 0, j, 2 * x))
        )
        return index * unit

    return [round((edge(j, step) - edge(j, 0)) / step) for j in range(count)]


@pytest.mark.parametrize("route", ["direct", "through the broker"])
def test_an_outsider_who_sees_whether_decryption_fails(bv, published, route):
    verdicts = []

    def opens(ciphertext):
        if route == "direct":
            verdicts.append(bv.opens(bv.alice, ciphertext))
        else:
            verdicts.append(bv.opens(bv.bob, bv.pre.reencrypt(bv.rk, ciphertext)))
        return verdicts[-1]

    fresh, _ = bv.traffic()
    assert opens(with_contents(fresh, contents(fresh)))
    verdicts.clear()
    found = search_failures(bv, fresh, opens, 8 if published else 2)
    if published:
        assert found == bv.ring.centre(bv.key_of(bv.alice))[:8]
    else:
        assert not any(verdicts)


def test_an_outsider_who_changes_what_the_broker_has_sent(bv, published):
    _, moved = bv.traffic()
    assert bv.opens(bv.bob, bv.plus(moved, 0, 0, 2)) == published
    found = search_failures(bv, moved, lambda c: bv.opens(bv.bob, c), 6)
    assert found == (bv.ring.centre(bv.key_of(bv.bob))[:6] if published else [0] * 6)


def test_a_delegator_who_forges_tags_finds_only_the_key_of_his_own_delegation(safe):
    tag_key = contents(safe.delegation)[-32:]
    fresh, moved = safe.traffic()

    def opens(ciphertext):
        data, end = contents(ciphertext), 2 * safe.size + 4
        parts = hashlib.sha256(data[:end]).digest(), data[end : end + 32], contents(fresh)[-32:]
        tag = shake("bv-capsules tag", tag_key, *parts, data[-96:-32])
        return safe.opens(safe.bob, with_contents(ciphertext, data[:-32] + tag))

    found = search_failures(safe, moved, opens, 8)
    assert found == safe.ring.centre(safe.key_of(safe.bob, safe.delegation))[:8]
    assert found != safe.ring.centre(safe.key_of(safe.bob))[:8]


def test_outside_the_model_a_subscriber_who_may_also_submit_capsules_reads_the_key(safe):
    """The broker cannot tell a forged capsule, so docs/reencryption.md says whose it may take."""
    q, own, found = safe.ring.q, safe.key_of(safe.bob, safe.delegation), [0] * safe.ring.n
    for bit in range(6):  # With q / 2^(bit + 1) more in c1, that bit of s moves the phase by q / 2.
        step = q >> bit + 1
        moved = safe.pre.reencrypt(safe.rk, safe.plus(safe.traffic()[0], 1, 0, step))
        assert not safe.opens(safe.bob, moved)
        phase = safe.model.phase(own, *safe.elements(moved, 2))
        rest = safe.ring.centre(safe.ring.combine(phase, step, found))
        found = [s + ((4 * abs(x) > q) << bit) for s, x in zip(found, rest, strict=True)]
    assert found == [s % 64 for s in safe.ring.centre(safe.key_of(safe.alice))]


def test_a_subscriber_sees_a_fresh_flood_of_the_full_width(safe):
    own, (fresh, _) = safe.key_of(safe.bob, safe.delegation), safe.traffic()
    first, second = (
        [x // 2 for x in safe.ring.centre(safe.model.phase(own, *safe.elements(moved, 2)))]
        for moved in (safe.pre.reencrypt(safe.rk, fresh) for _ in range(2))
    )
    bits = safe.pre.params["flood"]
    expect_flood(first + second, bits)
    assert abs(sum(x * y for x, y in zip(first, second, strict=True))) < 8 * 64 * 4**bits
    # At least sqrt(12 tau) 2^(nu / 2) times the Euclidean norm of the ciphertext's own noise.
    noise = safe.ring.centre(safe.model.phase(safe.key_of(safe.alice), *safe.elements(fresh, 2)))
    assert 4**bits > 12 * 2**60 * sum(x * x for x in noise)
