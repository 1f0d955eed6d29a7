"""The command that looks for attacks on a class."""

from typing import Annotated

import typer

from abebench.schemes.pairing.models.curves import CURVES
from abebench.util.errors import InputError, JobError, unknown

_NO_PROOF = (
    "No attack was found, though the same search finds the message with a key that satisfies each "
    "policy. That is no proof of security: the audit tries only these cases, and only attacks that "
    "compute the message by group operations and pairings."
)


def audit(
    scheme: Annotated[str, typer.Argument(metavar="FILE.py:CLASS", help="Or one of our schemes.")],
    curve: Annotated[str, typer.Option(metavar="NAME")] = "bls12-381",
) -> None:
    """Look for attacks on a scheme that is written with abebench.crypto.pairing."""
    if curve not in CURVES:
        raise InputError(unknown("curve", curve, CURVES))
    try:
        from abebench.crypto.audit import examine
    except ImportError as error:
        raise JobError(str(error)) from None
    for finding in examine(scheme, curve):
        if finding.refusal:
            print(f"refused:   {finding.case} ({finding.refusal})", flush=True)
        elif not finding.attack:
            print(f"no attack: {finding.case}", flush=True)
        else:
            print(f"ATTACK:    {finding.case}\n\nNo key satisfies the policy, yet:\n")
            print("    m = (" + "\n         * ".join(finding.attack.lines()) + ")\n")
            print(f"With fresh keys on {curve}, this gave the message.")
            raise typer.Exit(1)
    print(f"\n{_NO_PROOF}")
