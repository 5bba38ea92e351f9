"""The network of `voxspan.reference.embedding` in PyTorch, and its weights as the core reads them."""

import torch
from torch import Tensor, nn
from torch.nn.functional import max_pool1d, pad, relu, rms_norm

from voxspan.reference import embedding as shape


class Student(nn.Module):
    """From `inputs` to outputs (pieces, steps, 64), which lag by the look-ahead."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in shape.SHAPES)
        for layer in self.layers[3:-1:2]:
            layer.weight.data *= 0.3

    def forward(self, x: Tensor) -> Tensor:
        """In bfloat16, as the weights are stored."""
        stem, first, *inner, last = self.layers
        with torch.autocast("cpu", torch.bfloat16):
            h = first(relu(stem(x)).flatten(2))
            for (dilation, ahead), taps, second in zip(shape.BLOCKS, inner[::2], inner[1::2], strict=True):
                n = _normalised(h)
                h = _delayed(h, ahead) + second(relu(taps(torch.cat([_delayed(n, k * dilation) for k in range(3)], 2))))
            return last(_normalised(h)).float()

    def to_bytes(self) -> bytes:
        """In the layout that kernels/network/network.hpp gives."""
        parts = []
        for layer in self.layers:
            rows = torch.cat([layer.weight.T, layer.bias[None]]).detach().bfloat16().view(torch.int16)
            parts.append(
                rows.view(len(rows), -1, 2, shape.PANEL // 2)
                .permute(1, 0, 3, 2)
                .flip(3)
                .numpy()
                .astype("<i2")
                .tobytes()
            )
        return b"".join(parts)


def inputs(powers: Tensor) -> Tensor:
    """From band powers (pieces, frames, bands)."""
    steps = powers.unflatten(1, (-1, shape.STEP_FRAMES))
    levels = steps[..., shape.RUMBLE_BANDS :].sum(3).amax(2) + 1e-30
    level = max_pool1d(pad(levels, (shape.LEVEL_STEPS - 1, 0)), shape.LEVEL_STEPS, 1)
    change = level.log().diff(prepend=level[:, :1].log()).clamp(-8, 8)
    logs = (steps / level[..., None, None]).add_(1e-7).log_().div_(4).add_(2).bfloat16()
    patches = logs.unfold(3, shape.PATCH_BANDS, shape.PATCH_STRIDE).transpose(2, 3).flatten(3)
    return torch.cat([patches, (change / 2).bfloat16()[..., None, None].expand(-1, -1, shape.PATCHES, 1)], 3)


def _normalised(h: Tensor) -> Tensor:
    return rms_norm(h, h.shape[-1:], eps=shape.SOFTNESS)


def _delayed(h: Tensor, steps: int) -> Tensor:
    return pad(h, (0, 0, steps, 0))[:, : h.shape[1]] if steps else h
