import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial import KDTree

from mazeway.model.grid.proximity import closest, nearest_true


@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("counts", [(1, 50_000), (3000, 3000), (50_000, 2), (5, 0)])
@pytest.mark.parametrize("spread", [3, 1000])
def test_the_closest_points_are_as_near_as_scipys(axes, counts, spread):
    rng = np.random.default_rng(1)
    points, targets = (rng.integers(spread, size=(count, axes)) * 1.5 for count in counts)
    distances, indices = closest(points, targets)
    assert distances == pytest.approx(KDTree(points).query(targets)[0])
    assert distances == pytest.approx(np.linalg.norm(points[indices] - targets, axis=1))


@pytest.mark.parametrize("shape", [(1, 40), (30, 50), (7, 9, 11)])
def test_the_nearest_true_cell_is_as_near_as_scipys(shape):
    mask = np.random.default_rng(1).random(shape) < 0.04
    found = nearest_true(mask)
    steps = abs(np.unravel_index(found, shape) - np.indices(shape)).sum(axis=0)
    assert mask.ravel()[found].all()
    assert np.array_equal(steps, ndimage.distance_transform_cdt(~mask, "taxicab"))
