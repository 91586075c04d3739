"""What the network is taught: labels, places and the pitch."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from mazeway.recognize.picture.network import LEAST_SPREAD, UNIT_PITCH
from training.batches import PLACE_SCALE, PLAIN, Batch, place_radius
from training.model import Network, fold
from training.scenes.layout import FLOOR, OUTSIDE, WALL

SHARES = {"wall": 1.0, "inside": 0.7, "places": 0.045, "pitch": 0.1}
TYPICAL = 0.25  # the median loss of the walls in a scene, early in training
LEGIBLE_PITCH = 7  # a finer maze teaches mostly its pitch, since the reader will enlarge it
NEAR_PLACES = 4  # the extra weight of labels at an end, where one error cuts every route


def losses(network: Network, batch: Batch, dtype: torch.dtype) -> Tensor:
    """Return the parts of the loss, in the order of `SHARES`."""
    colours, labels, weights = batch.planes[..., :3], batch.planes[..., 3], batch.planes[..., 4]
    logits, places = network(_standardised(colours, weights > 0).to(dtype))
    logits, places = logits.float().unflatten(3, (4, 2)), places.float()
    pitch = batch.pitch.view(-1, 1, 1, 1)
    legibility = torch.where(pitch > LEGIBLE_PITCH, 1, 0.15)
    nearness = batch.nearness / 255

    coarse = slice(None), *[slice(PLACE_SCALE // 2, None, PLACE_SCALE)] * 2, None
    is_visible, is_floor = weights[coarse] > 0, labels[coarse] == FLOOR
    emphasis = (1 + NEAR_PLACES * nearness[..., :2].amax(3, keepdim=True)) * legibility / PLAIN
    emphasis = emphasis.repeat_interleave(2, 1).repeat_interleave(2, 2)
    labels, weights = fold(labels[..., None]), fold(weights[..., None]) * emphasis
    wall = _focal(logits[..., 0], labels == WALL, weights)
    inside = _focal(logits[..., 1], labels != OUTSIDE, weights * (labels != WALL))

    # A place is a disc. The ring round it counts little, since its centre is a matter of taste.
    weights = torch.where(nearness > 0.5, 1, (1 - 2 * nearness) ** 2) * is_visible * legibility
    areas = torch.pi * (place_radius(pitch) / PLACE_SCALE) ** 2
    found = _focal(places[..., :-1], nearness > 0.5, weights / areas).sum() / len(places)
    error = ((places[..., -1:] - (pitch / UNIT_PITCH).log2()).abs() * is_floor * is_visible).mean()
    parts = _tempered(wall), _tempered(inside), found, error
    return torch.stack([part * share for part, share in zip(parts, SHARES.values(), strict=True)])


def _tempered(pixels: Tensor) -> Tensor:
    """Average over scenes by a logarithm, or the few ambiguous ones would drown out the rest."""
    return (2 * TYPICAL * (pixels.mean((1, 2, 3)) / TYPICAL).log1p()).mean()


def _standardised(colours: Tensor, is_visible: Tensor) -> Tensor:
    """Do to a batch what `reading.network` does to a picture."""
    visible = is_visible[..., None].float()
    count = (3 * visible.sum((1, 2, 3), keepdim=True)).clamp(min=1)
    colours = colours.float() * visible
    centred = colours - colours.sum((1, 2, 3), keepdim=True) / count * visible
    spread = (centred.square().sum((1, 2, 3), keepdim=True) / count).sqrt()
    return torch.cat([centred / (spread + LEAST_SPREAD), visible], 3)


def _focal(logits: Tensor, is_true: Tensor, weights: Tensor) -> Tensor:
    """Return the cross-entropy, with up to three times the weight where the answer is wrong."""
    logits, truth = logits.contiguous(), is_true.float()
    error = (logits.detach().sigmoid() - truth).abs()
    return cross_entropy(logits, truth, reduction="none") * (weights * (1 + 2 * error))
