"""What the commands print for people."""

import math
import sys
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table

from abebench.formats.record import Record
from abebench.impls.peers import PEERS
from abebench.impls.registry import impls_of
from abebench.planning.config.experiment import papers
from abebench.planning.config.presets import PRESETS
from abebench.planning.estimate import RunEstimate
from abebench.reporting.compare.amounts import Shift
from abebench.reporting.compare.sentences import conclusions, tally_of_shifts
from abebench.reporting.compare.times import Difference, Times, distinct
from abebench.reporting.results.experiment import Results, describe, outcome
from abebench.reporting.results.noise import DOCTOR, assess_noise
from abebench.reporting.results.summary import missing_hardware
from abebench.schemes import SCHEMES, get_scheme
from abebench.security.estimator import COST_MODELS
from abebench.util.files import JsonObject
from abebench.util.notation import number


def print_rows(rows: Iterable[Sequence[object]], headers: Sequence[str] = ()) -> None:
    table = Table(box=None, show_header=bool(headers), pad_edge=False)
    texts = [[str(cell) for cell in row] for row in rows]
    for header in headers or [""] * len(texts[0]):
        table.add_column(header, overflow="fold")
    for row in texts:
        table.add_row(*row)
    Console(markup=False, highlight=False, emoji=False).print(table)


def _print_times(record: Record) -> None:
    scheme, rows = get_scheme(record["scheme"]), []
    for op in filter(record["ops"].get, scheme.operations + scheme.figures.extra_operations):
        times = record["ops"][op]
        shown = (times["median_ns"], times.get("low_ns"), times.get("high_ns"))
        value, low, high, unfiltered = (
            number(ns / 1e3) if ns else "" for ns in (*shown, times.get("unfiltered_median_ns"))
        )
        disturbed = f"{1 - times['quiet_share']:.0%}" if unfiltered else ""
        flag = "unstable" if times["unstable"] else ""
        rows.append([op, value, f"{low} to {high}" if low else "", disturbed, unfiltered, flag])
    print_rows(rows, ["operation", "median (µs)", "95% interval", "left out", "with them", ""])
    if any(times.get("disturbed") for times in record["ops"].values()):
        print(f"warning: some times had no launch on a quiet core. {DOCTOR}", file=sys.stderr)


def print_record(record: Record) -> None:
    backend = f" on {record['backend']}" if record["backend"] else ""
    print(f"{describe(record)}{backend}: {outcome(record)}")
    if record["ops"]:
        _print_times(record)
    if counts := record.get("instructions"):
        print_rows(counts.items(), ["operation", "instructions, emulated"])
    checks = record["checks"].items()
    facts = {
        "passed": ", ".join(name for name, check in checks if check["passed"]),
        "failed": ", ".join(name for name, check in checks if not check["passed"]),
        "bytes": ", ".join(f"{name} {size}" for name, size in record["sizes"].items()),
        "notes": "; ".join(record["notes"]),
    }
    if "predicted_margin_bits" in record:
        measured, predicted = record["noise_margin_bits"], record["predicted_margin_bits"]
        facts["noise margin"] = f"{measured:.1f} bits (predicted {predicted:.1f})"
    if "predicted_levels_bits" in record:
        levels = zip(record["noise_levels_bits"], record["predicted_levels_bits"], strict=True)
        facts["noise by level"] = (
            ", ".join(f"{a:.1f} ({b:.1f})" for a, b in levels) + " bits (model)"
        )
    if tally := record.get("failures"):
        facts["failures"] = (
            f"{tally['count']} of {tally['trials']} trials; the rate is below "
            f"{number(tally['upper_bound'])} with 95% confidence"
        )
    print()
    print_rows([(name, text) for name, text in facts.items() if text] + [("seed", record["seed"])])


def print_scorecard(experiments: Sequence[Results]) -> None:
    for results in experiments:
        print(results.summary())
        if missing := missing_hardware(results):
            print(f"{results.plan.id}: {missing}")
    sys.stdout.flush()
    for line in assess_noise(experiments).lines():
        print(line, file=sys.stderr if line.startswith("warning") else sys.stdout, flush=True)


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.1f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def print_costs(estimate: RunEstimate) -> None:
    rows = [
        [
            name,
            _duration(cost.seconds),
            f"{cost.memory_mb} MB",
            f"{math.ceil(cost.disk_bytes / 2**20)} MB",
        ]
        for name, cost in {**estimate.parts, "total": estimate.total}.items()
    ]
    print_rows(rows, ["", "time", "memory", "disk"])
    print("A point that tables share counts once, and one that the run has already does not count.")


def print_estimate(found: JsonObject) -> None:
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


def print_catalogue() -> None:
    for scheme in SCHEMES.values():
        print(f"{scheme.name}: {scheme.title}")
        print(f"  parameters  {', '.join(scheme.parameters)}")
        if defaults := [f"{key}={value}" for key, value in scheme.defaults.items()]:
            print(f"  defaults    {', '.join(defaults)}")
        if (rated := scheme.security) and rated.notion:
            notions = dict.fromkeys(filter(None, (rated.notion, rated.safe_notion)))
            print(f"  notions     {', '.join(notions)}")
        print(f"  operations  {', '.join(scheme.operations + scheme.figures.extra_operations)}")
        for title, names in (
            ("objects", scheme.figures.objects),
            ("formulas", scheme.figures.formulas),
        ):
            if names:
                print(f"  {title:<12}{', '.join(names)}")
        print(f"  --impl      {', '.join(impls_of(scheme.name))}")
    print("\npeers:", *(f"{peer.name:<12}{peer.title}" for peer in PEERS.values()), sep="\n  ")
    print(f"\npapers: {', '.join(papers())}\npresets: {', '.join(PRESETS)}")


def print_differences(
    before: Times, after: Times, found: Sequence[Difference], every: bool
) -> None:
    print(f"{after.name} ({'; '.join(after.cpus)}) over {before.name} ({'; '.join(before.cpus)})")
    rows = [
        [
            d.place.table,
            d.place.point,
            d.place.operation,
            f"{number(d.before_ns / 1e3)} to {number(d.after_ns / 1e3)}",
            f"{d.ratio.value:.2f}",
            f"{d.ratio.low:.2f} to {d.ratio.high:.2f}" if d.ratio.low and d.ratio.high else "",
            d.verdict + (f" ({d.cause})" if d.cause else ""),
        ]
        for d in distinct(found)
        if every or d.flagged
    ]
    if rows:
        print_rows(rows, ["table", "point", "operation", "µs", "ratio", "interval", ""])
    print(*conclusions(before, after, found), sep="\n")


def print_shifts(found: Sequence[Shift]) -> None:
    rows = [
        [
            s.table,
            s.point,
            s.metric,
            "" if s.after is None else f"{s.before} to {s.after}",
            s.verdict,
        ]
        for s in found
        if s.verdict != "same"
    ]
    if rows:
        print_rows(rows, ["table", "point", "what", "change", ""])
    for line in tally_of_shifts(found):
        print(line)
