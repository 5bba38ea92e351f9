"""Training a network whose outputs are distributions over log frequency."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from student import Student

BATCH, STEPS = 32, 96


def places(hertz: np.ndarray, count: int, lowest: float, highest: float) -> np.ndarray:
    """Where frequencies lie among so many outputs."""
    return ((count - 1) * np.log(hertz.clip(lowest, highest) / lowest) / np.log(highest / lowest)).astype(np.float32)


def bell(place: Tensor, count: int) -> Tensor:
    """A distribution over so many outputs, wide enough that its mean is `place`. All zeros where that is NaN."""
    return torch.softmax(-(torch.arange(count) - place[..., None]).square().clamp(max=60), -1).nan_to_num()


class Muon(torch.optim.Optimizer):
    """Steps along the momentum, made nearly orthogonal. PyTorch's works in bfloat16, which many processors lack."""

    @torch.no_grad()
    def step(self) -> None:
        """With Nesterov's momentum, four Newton-Schulz iterations and a little weight decay."""
        (group,) = self.param_groups
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix)).lerp_(matrix.grad, 0.05)
            tall = len(matrix) > matrix.shape[1]
            x = matrix.grad.lerp(momentum, 0.95)
            x = (x.T if tall else x) / (x.norm() + 1e-12)
            for _ in range(4):
                gram = x @ x.T
                x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
            matrix.sub_(group["lr"] * (0.02 * matrix + (x.T if tall else x)))


def train(
    student: Student,
    inputs: Tensor,
    labels: Tensor,
    loss_of: Callable[[Tensor, Tensor], Tensor],
    updates: int,
    snapshot: Path,
) -> None:
    """On stretches of (pieces, steps, ...), which end in zeros as a block does, and are at times very short.

    The weights so far are kept in `snapshot`.
    """
    inner = [layer.weight for layer in student.layers[:-1]]
    rest = [weights for weights in student.parameters() if all(weights is not matrix for matrix in inner)]
    optimisers = [Muon(inner, {"lr": 0.012}), torch.optim.AdamW(rest, 3e-3, (0.9, 0.99))]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda k: min((k + 1) / 50, 1.005 - k / updates)) for each in optimisers
    ]
    losses, start = [], time.monotonic()
    for update in range(1, updates + 1):
        pieces = torch.randint(len(inputs), (BATCH, 1))
        steps = torch.randint(inputs.shape[1] - STEPS + 1, (BATCH, 1)) + torch.arange(STEPS)
        x, y = inputs[pieces, steps].float(), labels[pieces, steps]
        end = int(torch.randint(1, 24, ()))
        x[:3, end:], y[:3, end:] = 0, torch.nan
        loss = loss_of(student(pad(x, (0, 0, 0, student.lookahead))[:, :, None])[:, student.lookahead :], y)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(student.parameters(), 1.0)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        losses.append(loss.item())
        if update % 500 == 0:
            print(f"{update}: loss {np.mean(losses[-500:]):.4f} after {time.monotonic() - start:.0f} s", flush=True)
            snapshot.write_bytes(student.to_bytes())
