"""The two places that are a maze's ends, if two clearly outweigh the rest."""

from dataclasses import dataclass

import numpy as np

from training.reading.looks import Sight

WEIGHTS = {"gap": 1.0, "mark": 2.0, "hub": 0.6}  # two marks outweigh two gaps, and those a hub
FAINT = 0.15  # a lower probability is no place at all
MOST_PLACES = 6  # of each kind
REACH = 1.7  # pitches: a gap or a hub that is this near to a mark is the same end
LEAST_WEIGHT = 0.45  # of an end
RIVAL = 0.65  # a third place with this share of the second's weight makes the ends unclear


@dataclass
class Place:
    kind: str
    point: np.ndarray  # on the sight's grid
    weight: float


def find_places(sight: Sight) -> list[Place]:
    """Return the places that may be ends, the heaviest first."""
    heat = sight.places.mean(axis=0)
    gaps, marks, hubs = (
        _peaks(kind, heat[..., i].copy(), sight.pitch) for i, kind in enumerate(WEIGHTS)
    )
    places = list(marks)
    for place in gaps + hubs:
        distances = [np.hypot(*(mark.point - place.point)) for mark in marks]
        if marks and min(distances) < REACH * sight.pitch:
            mark = marks.pop(int(np.argmin(distances)))
            if mark.weight < place.weight:
                mark.kind, mark.point = place.kind, place.point
            mark.weight = max(mark.weight, place.weight)
        else:
            places.append(place)
    return sorted(places, key=lambda place: -place.weight)


def clear_ends(places: list[Place]) -> list[Place] | None:
    second, third = [*(place.weight for place in places), 0, 0, 0][1:3]
    return places[:2] if second >= LEAST_WEIGHT and third < RIVAL * second else None


def _peaks(kind: str, heat: np.ndarray, pitch: float) -> list[Place]:
    """Take the highest discs out of a map that has a quarter of the grid's size."""
    points = np.moveaxis(np.indices(heat.shape), 0, -1) * 4 + 1.5
    peaks: list[Place] = []
    while len(peaks) < MOST_PLACES and (highest := float(heat.max())) > FAINT:
        top = points[np.unravel_index(heat.argmax(), heat.shape)]
        is_near = np.linalg.norm(points - top, axis=-1) < max(12, 0.9 * pitch)
        centre = np.average(points[is_near], axis=0, weights=heat[is_near] ** 4)
        peaks.append(Place(kind, centre, WEIGHTS[kind] * highest))
        heat[is_near] = 0
    return peaks
