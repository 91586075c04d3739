"""The two places that are a maze's ends, if two clearly outweigh the rest."""

from dataclasses import dataclass

import numpy as np

import mazeway
from training.reading.floor import Floor
from training.reading.looks import Sight

GAP, MARK, HUB = range(3)  # the network's maps of places
MARK_WEIGHT, HUB_WEIGHT = 2.2, 0.6  # of sure ones, where a sure gap weighs 1
BARE_GAP = 0.35  # the weight of a gap that only the labels show
FAINT = 0.15  # a lower probability is no place at all
MOST_PLACES = 8  # of each kind
REACH = 1.7  # pitches: two signs that are this near to each other are of one end
LEAST_WEIGHT = 0.45  # of an end
RIVAL = 0.7  # a third place with this share of the second's weight makes the ends unclear


@dataclass
class Place:
    kind: str
    point: np.ndarray  # on the sight's grid
    weight: float


def find_places(sight: Sight, floor: Floor) -> list[Place]:
    """Return the places that may be ends, the heaviest first."""
    heat, reach = sight.places.mean(axis=0), REACH * sight.pitch
    marks = [
        Place("mark", point, MARK_WEIGHT * height**2)
        for point, height in _peaks(heat[..., MARK], sight.pitch)
    ]
    hubs = [
        Place("hub", point, HUB_WEIGHT * height)
        for point, height in _peaks(heat[..., HUB], sight.pitch)
    ]
    places = list(marks)
    for place in _gaps(heat[..., GAP], floor.boundary(), sight.pitch) + hubs:
        distances = [np.hypot(*(mark.point - place.point)) for mark in marks]
        if marks and min(distances) < reach:
            mark = marks.pop(int(np.argmin(distances)))
            if mark.weight < place.weight:
                mark.kind, mark.point = place.kind, place.point
            mark.weight += place.weight * (1 - mark.weight / MARK_WEIGHT)
        else:
            places.append(place)
    return sorted(places, key=lambda place: -place.weight)


def clear_ends(places: list[Place]) -> list[Place] | None:
    second, third = [*(place.weight for place in places), 0, 0, 0][1:3]
    return places[:2] if second >= LEAST_WEIGHT and third < RIVAL * second else None


def _gaps(heat: np.ndarray, boundary: np.ndarray, pitch: float) -> list[Place]:
    """Return each stretch where the floor meets the outside, weighed by the heat near it."""
    gaps, peaks = [], _peaks(heat, pitch)
    for stretch in _clusters(boundary, pitch / 2):
        near = [peak for peak in peaks if np.hypot(*(stretch - peak[0]).T).min() < REACH * pitch]
        if near or len(stretch) > pitch / 5:
            point, height = near[0] if near else (stretch.mean(axis=0), 0)
            gaps.append(Place("gap", point, BARE_GAP + (1 - BARE_GAP) * height))
            peaks = [peak for peak in peaks if peak[0] is not point]
    return gaps + [Place("gap", point, height**2) for point, height in peaks]


def _clusters(cells: np.ndarray, step: float) -> list[np.ndarray]:
    """Group the cells that short steps link."""
    squares = (cells // step).astype(int)
    is_empty = np.ones(squares.max(axis=0, initial=0) + 1, bool)
    is_empty[*squares.T] = False
    regions = mazeway.Maze(is_empty, moves=8, cut_corners="always").regions()[*squares.T]
    return [cells[regions == region] for region in np.unique(regions)]


def _peaks(heat: np.ndarray, pitch: float) -> list[tuple[np.ndarray, float]]:
    """Return the centres and heights of the highest discs in a map of a quarter of the size."""
    points, heights = np.argwhere(heat > FAINT) * 4 + 1.5, heat[heat > FAINT]
    peaks = []
    while len(points) and len(peaks) < MOST_PLACES:
        is_near = np.hypot(*(points - points[heights.argmax()]).T) < max(12, pitch)
        centre = np.average(points[is_near], axis=0, weights=heights[is_near] ** 4)
        peaks.append((centre, float(heights.max())))
        points, heights = points[~is_near], heights[~is_near]
    return peaks
