"""Train the recognizer's network, and write its weights into the core's sources.

python tools/training/embedding.py DATA WORK

WORK is a folder for 11 GB of prepared sound, which a second run finds there.
"""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity, normalize, smooth_l1_loss

import bank
import material
import teacher
from batches import LOUDNESS, PITCH, STEPS, VOICING, Batch, Batches
from student import Student
from voxspan.reference import embedding as shape
from voxspan.reference.embedding import DIMENSIONS, LOOKAHEAD, PITCH_GAIN

SEED, BATCH, UPDATES = 0, 48, 64_000
RIVALS, SHARPNESS = 512, 3.0


def prepared(data: Path, work: Path) -> dict[str, Tensor]:
    """The tensors of the bank, each stage from a seed of its own."""
    share, found = material.unpack_packages(work / "packages"), dict[str, Tensor]()
    stages: dict[str, Callable[[np.random.Generator], dict[str, Tensor]]] = {
        "pieces": lambda random: bank.pieces(data, share, random),
        "versions": lambda random: bank.versions(found["pieces"], random),
        "noises": lambda random: bank.noises(found["pieces"], data, share, random),
        "targets": lambda _: {"targets": teacher.targets(found["pieces"])},
    }
    for k, (name, make) in enumerate(stages.items()):
        if not (path := work / f"{name}.pt").exists():
            torch.manual_seed(SEED)
            torch.save(make(np.random.default_rng([SEED, k])), path)
        found |= torch.load(path, mmap=True)
    return found


def loss_of(student: Student, batch: Batch) -> tuple[Tensor, Tensor]:
    """The loss, and the mean cosine with the teacher.

    A step must be nearer to its own target than to those of other steps. That score is not normalised, so the
    output's length comes to say how sure it is.
    """
    with torch.autocast("cpu", torch.bfloat16):  # as the weights are stored
        y = student(batch.inputs).float()[:, LOOKAHEAD:].flatten(0, 1)
    targets, weights = (field[:, : STEPS - LOOKAHEAD].flatten(0, 1) for field in batch[1:])
    direction, wanted = y[:, :DIMENSIONS], normalize(targets[:, :DIMENSIONS])
    own = SHARPNESS * (direction * wanted).sum(1)
    with torch.autocast("cpu", torch.bfloat16):
        rivals = direction @ wanted[torch.multinomial(weights, RIVALS)].T
    contrast = torch.logaddexp((SHARPNESS * rivals.float()).logsumexp(1), own) - own
    cosine = cosine_similarity(direction, wanted)
    pitch = smooth_l1_loss(y[:, PITCH] / PITCH_GAIN, targets[:, PITCH], beta=0.03, reduction="none")
    errors = (y - targets).square()
    voice = 0.6 * pitch * (targets[:, VOICING] > 0.99) + 0.15 * errors[:, VOICING] + 0.5 * errors[:, LOUDNESS]
    weights = weights / weights.sum()
    return weights @ (0.1 * contrast + 0.5 * (1 - cosine) + voice), weights @ cosine.detach()


def train(batches: Batches, updates: int, snapshot: Path) -> Student:
    """Muon for the inner matrices, and AdamW for the rest. The weights so far are kept in `snapshot`."""
    student = Student(shape.PATCHES, shape.INPUTS, shape.FEATURES, shape.WIDTH, DIMENSIONS + 3, shape.BLOCKS)
    inner = [layer.weight for layer in student.layers[1:-1]]
    rest = [weights for weights in student.parameters() if all(weights is not matrix for matrix in inner)]
    optimisers = [
        torch.optim.Muon(inner, 0.012, weight_decay=0.02, ns_steps=4),
        torch.optim.AdamW(rest, 2e-3, (0.9, 0.99)),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda k: min((k + 1) / 100, 1.005 - k / updates))
        for each in optimisers
    ]
    compiled, cosines, start = torch.compile(loss_of), [], time.monotonic()
    for update in range(1, updates + 1):
        loss, cosine = compiled(student, batches.draw(BATCH))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(student.parameters(), 1.0)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        cosines.append(cosine.item())
        if update % 1000 == 0:
            print(f"{update}: cosine {np.mean(cosines[-1000:]):.4f} after {time.monotonic() - start:.0f} s", flush=True)
            snapshot.write_bytes(student.to_bytes())
    return student


if __name__ == "__main__":
    data, work = material.folders(__doc__)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    tensors = prepared(data, work)
    torch.manual_seed(SEED)
    trained = train(Batches(tensors), UPDATES, work / "embedding.bin")
    material.fitted("words", "embedding.bin").write_bytes(trained.to_bytes())
