"""The wording that several schemes share in the comparison, so that equal traits read alike."""

ESTIMATED = "yes, by our estimator"
NO_QUANTUM_ATTACK = "no efficient attack is known"
_LEVEL = "128 bits under that notion"


def abe_traits(
    name: str,
    *,
    purpose: str,
    policy_in: str,
    policies: str,
    attributes: str,
    precomputes: str,
    public_key: str,
    timed_policy: str,
    notion: str,
    quantum: str,
    level: str,
) -> dict[str, str]:
    return {
        "scheme": name,
        "choose it for": purpose,
        "the policy is in": policy_in,
        "policies": policies,
        "attributes": attributes,
        "precomputed, off the clock": precomputes,
        "the public key": public_key,
        "an AND is": timed_policy,
        "security notion": notion,
        "against a quantum computer": quantum,
        _LEVEL: level,
    }


def lattice_abe_traits(name: str, **traits: str) -> dict[str, str]:
    quantum = f"{NO_QUANTUM_ATTACK}; the next table has the estimate"
    return abe_traits(name, quantum=quantum, level=ESTIMATED, **traits)


def pre_traits(
    name: str, *, purpose: str, delegation: str, hops: str, notion: str, quantum: str, level: str
) -> dict[str, str]:
    return {
        "scheme": name,
        "choose it for": purpose,
        "to delegate": delegation,
        "hops": hops,
        "security notion": notion,
        "against a quantum computer": quantum,
        _LEVEL: level,
    }
