"""`abebench security`: estimates the attacks on a lattice problem."""

import json
from typing import Annotated

import typer

from abebench.cli.options import AsJson, parse_assignments
from abebench.cli.terminal import print_rows
from abebench.security.estimator import COST_MODELS
from abebench.security.query import estimate
from abebench.util.files import JsonObject


def _print_estimate(found: JsonObject) -> None:
    attacks = found["attacks"].values()
    rows = [
        [key, *("cannot tell" if a["beta"] is None else a[key] for a in attacks)]
        for key in ("beta", "dimension")
    ]
    rows += [
        [f"bits, {model}", *(a.get("bits", {}).get(model, "") for a in attacks)]
        for model in COST_MODELS
    ]
    print_rows(rows, ["", *found["attacks"]])
    for note in found["notes"]:
        print(f"note: {note}")


def security(
    assignments: Annotated[
        list[str],
        typer.Argument(metavar="KEY=VALUE", help="n; q or k; sigma and secret, or bound; m."),
    ],
    as_json: AsJson = False,
) -> None:
    """Estimate the cost of attacking LWE or SIS."""
    found = estimate(parse_assignments(assignments))
    if as_json:
        print(json.dumps(found))
    else:
        _print_estimate(found)
