"""Format a comparison of algorithms as a table."""

from rich.filesize import decimal

from mazeway.model import Route
from mazeway.search.compare import Comparison

HEADINGS = ("algorithm", "steps", "cost", "shortest", "explored", "time", "memory")
_LEFT_ALIGNED = ("algorithm", "shortest")


def as_text(comparison: Comparison) -> str:
    """Return the table, followed by notes on what `auto` chose and what was skipped."""
    rows = [HEADINGS, *(_row(comparison, name) for name in comparison)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    alignments = ["<" if heading in _LEFT_ALIGNED else ">" for heading in HEADINGS]
    lines = ["  ".join(map("{:{}{}}".format, row, alignments, widths)) for row in rows]
    notes = _notes(comparison)
    return "\n".join([*lines, "", *notes] if notes else lines)


def failure_text(route: Route) -> str:
    """Return why there is no route. "gave up" means that a route may still exist."""
    return "gave up" if route.outcome == "gave-up" else "no route"


def _verdict(comparison: Comparison, name: str) -> str:
    """Return the "shortest" column: "yes", "by luck" if that is not guaranteed, or "no"."""
    excess = comparison.excess(name)
    if excess is None:
        return failure_text(comparison[name].route)
    if not excess:
        return "by luck" if comparison.is_lucky(name) else "yes"
    fraction = excess / comparison.least_cost if comparison.least_cost else 0
    return f"no, +{fraction:,.{0 if fraction >= 0.1 else 1}%}" if fraction >= 0.001 else "no"


def _row(comparison: Comparison, name: str) -> tuple[str, ...]:
    trial = comparison[name]
    route = trial.route
    return (
        name,
        f"{route.steps:,}" if route else "-",
        f"{route.cost:,.8g}" if route else "-",
        _verdict(comparison, name),
        f"{route.explored:,}",
        f"{trial.seconds * 1000:,.2f} ms",
        decimal(trial.memory),
    )


def _notes(comparison: Comparison) -> list[str]:
    notes = list(dict.fromkeys(each.route.reason for each in comparison.values() if not each.route))
    if auto := comparison.get("auto"):
        notes.append(f"auto chose {auto.route.algorithm}: {auto.reason}.")
    return notes + [f"{name} {reason}." for name, reason in comparison.skipped.items()]
