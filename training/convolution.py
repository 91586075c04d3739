"""A 3 x 3 convolution of tensors that are `(batch, row, col, channel)`.

On an Arm CPU, PyTorch's forward pass in bfloat16 is three times as fast as in float32, but its
backward pass is a hundred times as slow. So here both gradients are made of forward operations.
"""

import math
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

NARROW, CHUNK = 16, 512  # a product of so few channels is a third faster in chunks of pixels


def convolve(planes: Tensor, kernel: Tensor, bias: Tensor) -> Tensor:
    """Convolve with zero padding. The kernel is `(output, row, col, input)`."""
    kernel, bias = kernel.to(planes.dtype), bias.to(planes.dtype)
    return (_plain if planes.is_cuda else _ByForwardOperations.apply)(planes, kernel, bias)


def _plain(planes: Tensor, kernel: Tensor, bias: Tensor | None = None) -> Tensor:
    planes, kernel = planes.permute(0, 3, 1, 2), kernel.permute(0, 3, 1, 2)
    return functional.conv2d(planes, kernel, bias, padding=1).permute(0, 2, 3, 1)


class _ByForwardOperations(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, planes: Tensor, kernel: Tensor, bias: Tensor) -> Tensor:
        context.save_for_backward(planes, kernel)
        return _plain(planes, kernel, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor, Tensor]:
        planes, kernel = context.saved_tensors
        gradient, of_planes = gradient.contiguous(), None
        if context.needs_input_grad[0]:
            of_planes = _plain(gradient, kernel.flip(1, 2).permute(3, 1, 2, 0).contiguous())
        # Three rows of the gradient times three columns of the input give all nine taps.
        rows, cols = _shifted(gradient, axis=1), _shifted(planes, axis=2)
        chunk = math.gcd(len(rows), CHUNK) if len(kernel) <= NARROW else len(rows)
        products = rows.unflatten(0, (-1, chunk)).mT @ cols.unflatten(0, (-1, chunk))
        taps = products.sum(0).view(3, len(kernel), 3, -1)
        return of_planes, taps.flip(0).transpose(0, 1), gradient.sum((0, 1, 2))


def _shifted(planes: Tensor, axis: int) -> Tensor:
    """Return a row for each pixel: its channels, between those of its neighbours on an axis."""
    padded = functional.pad(planes, (0, 0) * (3 - axis) + (1, 1))
    return padded.unfold(axis, 3, 1).transpose(3, 4).reshape(-1, 3 * planes.shape[3])
