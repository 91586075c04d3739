"""Train the network on random scenes: python -m training.train FOLDER [options]

The folder gets `weights.npz` and a checkpoint, from which the same command resumes.
"""

import argparse
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from training.batches import Batch, steps, varied
from training.loss import SHARES, losses
from training.model import Network
from training.muon import Muon
from training.scenes.dice import Dice

WARM_UP = 100  # steps
DECAY = 0.5  # the last share of the steps, in which the learning rate falls to nothing
ADAM_SHARE = 0.2  # of Muon's rate, for the biases and the last layers
AVERAGED = 100  # the saved weights are a moving average over about this many steps
SAVE_EVERY = 250  # steps


class Trainer:
    def __init__(self, start: Path | None) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.dtype = _fastest_dtype(self.device)
        self.network = Network().to(self.device)
        if start:
            with np.load(start) as stored:
                self.network.load_state_dict({name: torch.tensor(stored[name]) for name in stored})
        self.weights = dict(self.network.named_parameters())
        self.average = {name: weight.detach().clone() for name, weight in self.weights.items()}
        kernels, others = [], []
        for name, weight in self.weights.items():
            is_kernel = weight.ndim > 1 and not name.startswith(("labels", "places"))
            (kernels if is_kernel else others).append(weight)
        self.muon = Muon(kernels)
        self.adam = torch.optim.Adam(others, betas=(0.9, 0.98), foreach=True)
        self.step = 0
        # On a CPU, a thread for each batch is faster than threads within each small operation.
        self._map = ThreadPoolExecutor().map if self.device.type == "cpu" else map

    def learn(self, batches: list[Batch], rate: float) -> Tensor:
        """Take one step, and return the parts of the loss."""
        parts, gradients = zip(*self._map(self._gradients, batches), strict=True)
        for weight, *each in zip(self.weights.values(), *gradients, strict=True):
            weight.grad = torch.stack(each).mean(0)
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0)
        for optimizer, share in (self.muon, 1), (self.adam, ADAM_SHARE):
            for group in optimizer.param_groups:
                group["lr"] = rate * share
            optimizer.step()
        for name, weight in self.weights.items():
            self.average[name].lerp_(weight.detach(), 1 / AVERAGED)
        self.step += 1
        return torch.stack(parts).mean(0)

    def _gradients(self, batch: Batch) -> tuple[Tensor, tuple[Tensor, ...]]:
        parts = losses(self.network, batch, self.dtype)
        return parts.detach(), torch.autograd.grad(parts.sum(), list(self.weights.values()))

    def save(self, folder: Path) -> None:
        """Replace each file whole, so that an interruption loses only the latest steps."""
        states = [part.state_dict() for part in (self.network, self.muon, self.adam)]
        torch.save([self.step, self.average, states], folder / "partial.pt")
        (folder / "partial.pt").replace(folder / "checkpoint.pt")
        halves = {name: weight.half().cpu().numpy() for name, weight in self.average.items()}
        np.savez(folder / "partial.npz", **halves)
        (folder / "partial.npz").replace(folder / "weights.npz")

    def resume(self, folder: Path) -> None:
        if (checkpoint := folder / "checkpoint.pt").exists():
            self.step, average, states = torch.load(checkpoint, "cpu")
            self.average = {name: weight.to(self.device) for name, weight in average.items()}
            for part, state in zip((self.network, self.muon, self.adam), states, strict=True):
                part.load_state_dict(state)


def _fastest_dtype(device: torch.device) -> torch.dtype:
    """A CPU without instructions for bfloat16 emulates it, far more slowly than float32."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported() else torch.float32
    about = Path("/proc/cpuinfo")
    return torch.bfloat16 if about.exists() and "bf16" in about.read_text() else torch.float32


def train(options: argparse.Namespace) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(options.seed)
    options.folder.mkdir(parents=True, exist_ok=True)
    trainer = Trainer(options.start)
    trainer.resume(options.folder)
    began, recent = time.monotonic(), []
    supply = {"scale": options.scale, "uses": options.uses, "workers": options.workers}
    for batches in steps(options.seed, trainer.step, options.steps, **supply):
        dice, left = Dice(options.seed, trainer.step, 2), 1 - trainer.step / options.steps
        batches = [Batch(*(tensor.to(trainer.device) for tensor in batch)) for batch in batches]
        rate = options.rate * min((trainer.step + 1) / WARM_UP, 1, left / DECAY)
        recent.append(trainer.learn([varied(dice, batch) for batch in batches], rate))
        if trainer.step % SAVE_EVERY == 0 or trainer.step == options.steps:
            means, recent = torch.stack(recent).mean(0), []
            if not means.isfinite().all():
                raise SystemExit("the loss is not finite: resume with a lower --rate.")
            trainer.save(options.folder)
            parts = (f"{name} {mean:.4f}" for name, mean in zip(SHARES, means, strict=True))
            seconds = time.monotonic() - began
            print(f"step {trainer.step}", f"{seconds:.0f} s", *parts, sep=", ", flush=True)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add, spare_cores = parser.add_argument, max(1, (os.cpu_count() or 1) - 1)
    add("folder", type=Path)
    add("--steps", type=int, required=True)
    add("--seed", type=int, default=0)
    add("--start", type=Path, help="weights to begin with, in place of random ones")
    add("--rate", type=float, default=0.008, help="Muon's highest learning rate")
    add("--scale", type=int, default=1, help="multiplies the scenes in a step, about 7")
    add("--uses", type=int, default=3, help="how often a scene is used, on average")
    add("--workers", type=int, default=spare_cores, help="processes that draw scenes")
    return parser.parse_args()


if __name__ == "__main__":
    train(_options())
