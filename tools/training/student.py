"""The core's residual network in PyTorch, and its weights as the core reads them."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, relu, rms_norm

from voxspan.reference.embedding import PANEL, SOFTNESS


class Student(nn.Module):
    """From (pieces, steps, patches, inputs) to (pieces, steps, outputs), which lag by the look-ahead."""

    def __init__(
        self, patches: int, inputs: int, features: int, width: int, outputs: int, blocks: Sequence[tuple[int, int]]
    ) -> None:
        super().__init__()
        self.blocks, self.lookahead = blocks, sum(ahead for _, ahead in blocks)
        shapes = [
            (inputs, features),
            (patches * features, width),
            *len(blocks) * [(3 * width, width), (width, width)],
            (width, outputs),
        ]
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in shapes)
        for layer in self.layers[3:-1:2]:
            layer.weight.data *= 0.3

    def forward(self, x: Tensor) -> Tensor:
        """As kernels/network/network.hpp gives it."""
        stem, first, *inner, last = self.layers
        h = first(relu(stem(x)).flatten(2))
        for (dilation, ahead), taps, second in zip(self.blocks, inner[::2], inner[1::2], strict=True):
            n = _normalised(h)
            h = _delayed(h, ahead) + second(relu(taps(torch.cat([_delayed(n, k * dilation) for k in range(3)], 2))))
        return last(_normalised(h))

    def to_bytes(self) -> bytes:
        """In the layout that kernels/network/network.hpp gives."""
        parts = []
        for layer in self.layers:
            rows = torch.cat([layer.weight.T, layer.bias[None]]).detach().bfloat16().view(torch.int16)
            parts.append(
                rows.view(len(rows), -1, 2, PANEL // 2).permute(1, 0, 3, 2).flip(3).numpy().astype("<i2").tobytes()
            )
        return b"".join(parts)


def _normalised(h: Tensor) -> Tensor:
    return rms_norm(h, h.shape[-1:], eps=SOFTNESS)


def _delayed(h: Tensor, steps: int) -> Tensor:
    return pad(h, (0, 0, steps, 0))[:, : h.shape[1]] if steps else h
