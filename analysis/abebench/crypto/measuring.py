"""Checks, counts, sizes and times a class, as our driver does a scheme on pairings."""

import json
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from abebench.crypto._native import Bench, settle
from abebench.crypto.audit import Inconclusive, collusion, find_attack
from abebench.crypto.classes import System, elements, is_message
from abebench.crypto.pairing import G1, G2, GT, ZR, PairingGroup, Policy, expand_attributes

_OPERATIONS = 5


def _spelled(names: set[str]) -> list[str]:
    """Lists names for a class, with quotes around any that it would read as something else."""
    return [name if expand_attributes([name]) == [name] else f'"{name}"' for name in sorted(names)]


def _check(bench: Bench, group: PairingGroup, system: System) -> None:
    held, policy = _spelled(bench.held), bench.policy
    for _ in range(max(bench.trials, 2)):
        opened = system.round_trip(group, held, policy)
        bench.check("round_trip", opened, "a satisfying key must decrypt")
        too_few, missing = bench.almost_satisfying()
        few, m = _spelled(too_few) or [f"not {missing}"], group.random(GT)
        refused = system.refuses(system.keygen(few, policy), system.encrypt(m, few, policy), m)
        bench.check("policy_test", refused, "a key that fails the policy must be refused")


def _check_algebra(bench: Bench, scheme_class: Any, curve: str) -> None:
    """Runs the audit's first case, since decrypt() may refuse a key that would nonetheless open."""
    try:
        attack = find_attack(scheme_class, curve, collusion(scheme_class))
    except Inconclusive as doubt:
        note = f"unsatisfied_policy and pooled_keys could not be checked: {doubt}"
        bench.add("notes", json.dumps([note]))
        return
    advice = "`abebench audit` prints any attack"
    pooled = attack is not None and len(attack.case.keys) > 1
    bench.check(
        "unsatisfied_policy",
        pooled or not attack,
        f"a key that fails the policy must not open it; {advice}",
    )
    bench.check(
        "pooled_keys",
        not attack,
        f"keys that each fail the policy must not open it together; {advice}",
    )


def _report_objects(bench: Bench, group: PairingGroup, system: System) -> None:
    held, m = _spelled(bench.held), group.random(GT)
    objects = {
        "public_key": system.pk,
        "master_key": system.msk,
        "secret_key": system.keygen(held, bench.policy),
        "ciphertext": system.encrypt(m, held, bench.policy),
    }
    stored = {name: group.serialize(value) for name, value in objects.items()}
    pk, msk, sk, ciphertext = map(group.deserialize, stored.values())
    elsewhere = System(type(system.instance)(group))  # Nothing may be hidden in the instance.
    elsewhere.pk, elsewhere.msk = pk, msk
    bench.check(
        "serialisation",
        elsewhere.opens(elsewhere.keygen(held, bench.policy), ciphertext, m)
        and elsewhere.opens(sk, elsewhere.encrypt(m, held, bench.policy), m),
        "keys and ciphertexts must work in another instance, once they are stored and read",
    )
    bench.add("sizes", json.dumps({name: len(data) for name, data in stored.items()}))
    found = {}
    for name, value in objects.items():
        kinds = Counter(type(element).__name__.lower() for _, element in elements(value))
        found[name] = {kind: kinds[kind] for kind in ("g1", "g2", "gt")}
    bench.add("elements", json.dumps(found))


def _report_counts(bench: Bench, scheme_class: Any) -> None:
    engine = bench.counting_engine()
    group, counts = PairingGroup(engine), {}

    def counted(op: str, run: Callable[[], Any]) -> Any:
        engine.take_counts()
        result = run()
        written, _ = engine.take_counts()
        counts[op] = json.loads(written)
        return result

    held, m, instance = _spelled(bench.held), group.random(GT), scheme_class(group)
    system = counted("setup", lambda: System(instance))
    sk = counted("keygen", lambda: system.keygen(held, bench.policy))
    ciphertext = counted("encrypt", lambda: system.encrypt(m, held, bench.policy))
    stored = group.serialize(sk), group.serialize(ciphertext)
    opened = counted("decrypt", lambda: system.opens(sk, ciphertext, m)) and counted(
        "decrypt_cold",
        lambda: system.opens(*map(group.deserialize, stored), m=m),
    )
    bench.check("round_trip", opened, "a satisfying key must decrypt")
    bench.add("counts", json.dumps(counts))


def _members(value: object) -> list[G1 | G2 | GT]:
    return list({id(x): x for _, x in elements(value) if not isinstance(x, ZR)}.values())


class _Precomputation:
    """Makes a class's instance and authority, and later the tables that their elements call for.

    Their elements are noted before the class has seen an attribute or a ciphertext. A bench keeps
    nothing else from one operation to the next.
    """

    def __init__(self, scheme_class: Any, group: PairingGroup) -> None:
        started = time.perf_counter_ns()
        instance = scheme_class(group)
        settle()
        self._ns = time.perf_counter_ns() - started
        self.system = System(instance)
        self._lasting = _members([getattr(instance, "__dict__", {}), self.system.pk])

    def report(self, bench: Bench, key: list[G1 | G2 | GT]) -> None:
        """Gives a table to each base that has been raised, and lines to what has been paired."""
        lasting = _members([self._lasting, key])
        settle()
        started = time.perf_counter_ns()
        for element in lasting:
            element._precompute()
        self._ns += time.perf_counter_ns() - started
        size = sum(element.table_bytes for element in lasting)
        bench.add("precomputed", json.dumps({"ns": self._ns, "bytes": size}))


def _time(bench: Bench, group: PairingGroup, precomputation: _Precomputation) -> None:
    system = precomputation.system
    held, policy, instance = _spelled(bench.held), bench.policy, system.instance
    messages = group.random(GT, 2)
    sk = system.keygen(held, policy)
    key_members = _members(sk)
    ciphertexts = [system.encrypt(m, held, policy) for m in messages]
    stored_key, stored = group.serialize(sk), [group.serialize(c) for c in ciphertexts]
    system.opens(sk, ciphertexts[0], messages[0])  # It shows how the key is used.
    precomputation.report(bench, key_members)

    def timed(op: str, run: Callable[[int], Any], is_right: Callable[[int, Any], bool]) -> None:
        bench.time(
            op, bench.budget_s / _OPERATIONS, lambda i: i % 2, run, lambda i, x: is_right(i % 2, x)
        )

    def decrypt_cold(i: int) -> Any:
        return instance.decrypt(
            system.pk, group.deserialize(stored_key), group.deserialize(stored[i])
        )

    timed("setup", lambda _: System(instance), lambda _, new: new.round_trip(group, ["a"], "a"))
    timed(
        "keygen",
        lambda _: system.keygen(held, policy),
        lambda i, key: system.opens(key, ciphertexts[i], messages[i]),
    )
    timed(
        "encrypt",
        lambda i: system.encrypt(messages[i], held, policy),
        lambda i, c: system.opens(sk, c, messages[i]),
    )
    timed(
        "decrypt",
        lambda i: instance.decrypt(system.pk, sk, ciphertexts[i]),
        lambda i, m: is_message(m, messages[i]),
    )
    timed("decrypt_cold", decrypt_cold, lambda i, m: is_message(m, messages[i]))


def measure(bench: Bench, scheme_class: Any) -> None:
    """Checks a class, and times it if it passes."""
    group = PairingGroup(bench.engine())
    precomputation = _Precomputation(scheme_class, group)
    precomputation.report(bench, [])
    system = precomputation.system
    rows = Policy(group, bench.policy).open(_spelled(bench.held)) or {}
    bench.add("opening", json.dumps({"rows": len(rows), "delta": 1}))

    _check(bench, group, system)
    if bench.passed:
        _report_objects(bench, group, system)
    if bench.passed and bench.round == 0:
        _report_counts(bench, scheme_class)
        _check_algebra(bench, scheme_class, group.curve)
    if bench.passed:
        _time(bench, group, precomputation)
