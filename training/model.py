"""The network in PyTorch: a residual U-Net. `reading/network.py` is the same in NumPy.

It has no normalisation layers, so it computes the same in training and in use, on a batch of
any size. Tensors are `(batch, row, col, channel)`.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.convolution import convolve

WIDTHS = 16, 32, 64, 96, 96, 96  # channels at 1/2, 1/4, ... 1/64 of the picture's size
GLOBAL_WIDTH = 96  # blocks this wide also see the mean of the whole picture
RARE = -5.0  # the first logit of a place, since nearly every pixel has none


class Dense(nn.Linear):
    """A 1 x 1 convolution."""

    def __init__(self, inputs: int, outputs: int, gain: float = 1.0) -> None:
        super().__init__(inputs, outputs)
        nn.init.normal_(self.weight, std=gain / inputs**0.5)
        nn.init.zeros_(self.bias)

    def forward(self, x: Tensor) -> Tensor:
        return functional.linear(x, self.weight.to(x.dtype), self.bias.to(x.dtype))


class Conv(nn.Module):
    def __init__(self, width: int, gain: float = 2**0.5) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(width, 3, 3, width) * gain / (9 * width) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(width))

    def forward(self, x: Tensor) -> Tensor:
        return convolve(x, self.weight, self.bias)


class Block(nn.Module):
    """Two convolutions and a shortcut, with squeeze-and-excitation (Hu and others, 2018)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = Conv(width), Conv(width, gain=0.3)
        self.gate = Dense(width, width) if width >= GLOBAL_WIDTH else None

    def forward(self, x: Tensor) -> Tensor:
        change = self.second(self.first(x).relu())
        if self.gate is not None:
            change = change * self.gate(x.mean((1, 2), keepdim=True)).sigmoid()
        return (x + change).relu()


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem, self.last = Conv(WIDTHS[0]), Conv(WIDTHS[0])
        self.shrink = nn.ModuleList(Dense(4 * fine, coarse) for fine, coarse in pairwise(WIDTHS))
        self.down = nn.ModuleList(map(Block, WIDTHS[1:]))
        self.grow = nn.ModuleList(Dense(coarse, 4 * fine, 0.5) for fine, coarse in pairwise(WIDTHS))
        self.up = nn.ModuleList(map(Block, WIDTHS[1:-1]))
        self.labels, self.places = Dense(WIDTHS[0], 4 * 2, 0.3), Dense(WIDTHS[1], 5, 0.1)
        self.places.bias.data[:-1] = RARE

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        """Return the labels and the places of four planes: three colours, and which are visible.

        The labels are the logits of wall and of inside, folded. The places are at a quarter of
        the size: the logits of a gap, a mark, a hub and a bridge, and log2 of the pitch over 16.
        """
        x, skips = self.stem(fold(planes)).relu(), []
        for shrink, down in zip(self.shrink, self.down, strict=True):
            skips.append(x)
            x = down(shrink(fold(x)))
        for level in range(len(self.up), 0, -1):
            x = self.up[level - 1](skips[level] + unfold(self.grow[level](x)))
        fine = self.last(skips[0] + unfold(self.grow[0](x))).relu()
        return self.labels(fine), self.places(x)


def fold(x: Tensor) -> Tensor:
    """Halve the size, by moving each 2 x 2 pixels into the channels."""
    batch, rows, cols, _ = x.shape
    x = x.reshape(batch, rows // 2, 2, cols // 2, -1)
    return x.transpose(2, 3).reshape(batch, rows // 2, cols // 2, -1)


def unfold(x: Tensor) -> Tensor:
    batch, rows, cols, _ = x.shape
    return (
        x.reshape(batch, rows, cols, 2, -1).transpose(2, 3).reshape(batch, 2 * rows, 2 * cols, -1)
    )
