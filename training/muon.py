"""Muon (Jordan and others, 2024): momentum whose update is made nearly orthogonal."""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.92
WEIGHT_DECAY = 0.03
NEWTON_SCHULZ = 3.4445, -4.775, 2.0315  # the authors' polynomial, which is applied five times


class Muon(torch.optim.Optimizer):
    """Unlike `torch.optim.Muon`, this takes 4-D kernels, and those of one shape all at once."""

    def __init__(self, kernels: Iterable[Tensor]) -> None:
        by_shape = defaultdict(list)
        for kernel in kernels:
            by_shape[kernel.shape].append(kernel)
        super().__init__([{"params": group} for group in by_shape.values()], {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            kernels, rate = group["params"], group["lr"]
            gradients = torch.stack([kernel.grad.flatten(1) for kernel in kernels])
            momentum = self.state[kernels[0]].setdefault("momentum", torch.zeros_like(gradients))
            momentum.lerp_(gradients, 1 - MOMENTUM)
            updates = _orthogonal(gradients.lerp_(momentum, MOMENTUM))
            for kernel, update in zip(kernels, updates, strict=True):
                kernel.mul_(1 - rate * WEIGHT_DECAY).sub_(update.reshape(kernel.shape), alpha=rate)


def _orthogonal(matrices: Tensor) -> Tensor:
    """Iterate on the Gram matrices, which are far smaller, and apply the product at the end."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT
    linear, cubic, quintic = NEWTON_SCHULZ
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    gram = matrices @ matrices.mT
    product = identity = torch.eye(gram.shape[1], device=gram.device)
    for _ in range(5):
        factor = linear * identity + cubic * gram + quintic * (gram @ gram)
        gram, product = factor @ gram @ factor, factor @ product
    return product @ matrices
