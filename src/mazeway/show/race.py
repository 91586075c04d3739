"""A race: several searches that are played step for step, in a terminal, a GIF or a notebook."""

from typing import NamedTuple

import numpy as np

from mazeway.errors import MazeError
from mazeway.model import Event, Route
from mazeway.search.compare import Comparison
from mazeway.show.replay import MAX_EVENTS, estimate_events
from mazeway.show.table import failure_text


class Lane(NamedTuple):
    """One algorithm in a race: its traced route, and how many `steps` its search took.

    `place` is text such as "1st" or "tied 2nd", or the reason why it found no route.
    """

    name: str
    route: Route
    steps: int
    place: str


def lanes_of(comparison: Comparison) -> list[Lane]:
    """Trace each algorithm of the race. The one that reaches the goal in the fewest steps wins."""
    if not comparison.racers:
        reasons = (f"{name} {reason}" for name, reason in comparison.skipped.items())
        raise MazeError(f"there is nothing to race: {'; '.join(reasons)}.")
    if estimate_race_events(comparison) > MAX_EVENTS:
        raise MazeError(
            f"this race is past the limit of {MAX_EVENTS:,} events. Race fewer algorithms."
        )
    routes = {name: comparison.traced(name) for name in comparison.racers}
    steps = {name: _steps_of(route) for name, route in routes.items()}
    arrivals = [steps[name] for name, route in routes.items() if route]
    lanes = []
    for name, route in routes.items():
        place = _place(steps[name], arrivals) if route else failure_text(route)
        lanes.append(Lane(name, route, steps[name], place))
    return lanes


def estimate_race_events(comparison: Comparison) -> int:
    """Return the approximate number of trace events in a race."""
    return sum(estimate_events(comparison[name].route) for name in comparison.racers)


def _steps_of(route: Route) -> int:
    return 0 if route.trace is None else int(np.count_nonzero(route.trace.event != Event.QUEUED))


def _place(steps: int, arrivals: list[int]) -> str:
    ahead = sum(other < steps for other in arrivals)
    place = ("1st", "2nd", "3rd")[ahead] if ahead < 3 else f"{ahead + 1}th"
    return f"tied {place}" if arrivals.count(steps) > 1 else place
