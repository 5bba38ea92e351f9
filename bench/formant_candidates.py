"""What 4SID and EM would add to linear prediction, as a source of poles for close formants.

    python bench/formant_candidates.py DATA_FOLDER

The vowels are those of "heard" and "hawed". Each model has order 12 and the ceiling that suits the talker. It resolves
a frame if each of F1-F3 has a pole of its own within 10 %.
"""

import itertools
import sys
from pathlib import Path

import numpy as np
from scipy.linalg import solve_toeplitz

import voxspan as vs
from formant_accuracy import CEILINGS, Token, print_row, read_tokens, voxspan

ORDER, SECONDS = 12, 0.03


def frames_of(token: Token) -> np.ndarray:
    """Pre-emphasised and windowed, at twice the ceiling."""
    rate = 2 * CEILINGS[token.name[0]]
    x, length = np.diff(vs.resample(token.samples, token.rate, rate), prepend=0), int(SECONDS * rate)
    return np.pad(x, length)[(token.times * rate).astype(int)[:, None] + length // 2 + np.arange(length)] * np.hamming(
        length
    )


def predicted(frames: np.ndarray) -> list[np.ndarray]:
    """The poles of linear prediction."""
    lags = [np.correlate(frame, frame, "full")[len(frame) - 1 :][: ORDER + 1] for frame in frames]
    return [np.roots([1, *-solve_toeplitz(r[:-1], r[1:])]) for r in lags]


def resolves(hertz: np.ndarray, truth: np.ndarray) -> bool:
    """Whether three of these frequencies are F1-F3."""
    return any((abs(np.array(three) / truth - 1) < 0.1).all() for three in itertools.combinations(np.sort(hertz), 3))


def main(data: Path) -> None:
    """Print a Markdown table."""
    tokens = [t for t in read_tokens(data / "vowels") if t.name[3:5] in ("er", "aw") and np.isfinite(t.truth).all()]
    sources = {
        "Linear prediction": predicted,
        "4SID": lambda frames: np.linalg.eigvals(vs.fit_frames(frames, ORDER, iterations=0, threads=1).A),
        "4SID and 20 EM iterations": lambda frames: np.linalg.eigvals(
            vs.fit_frames(frames, ORDER, iterations=20, threads=1).A
        ),
    }
    tracked = np.array([resolves(*pair) for t in tokens for pair in zip(voxspan()(t), t.truth, strict=True)])
    print_row("Source", "Frames that it resolves", "Of all frames, resolved by it and not by `formants`")
    print_row(*["---"] * 3)
    for name, poles_of in sources.items():
        poles = [poles_of(frames_of(token)) for token in tokens]
        found = np.array(
            [
                resolves(np.angle(z[z.imag > 0]) / np.pi * CEILINGS[t.name[0]], truth)
                for t, part in zip(tokens, poles, strict=True)
                for z, truth in zip(part, t.truth, strict=True)
            ]
        )
        print_row(name, f"{100 * found.mean():.1f} %", f"{100 * np.mean(found & ~tracked):.1f} %")
    print_row("`formants`", f"{100 * tracked.mean():.1f} %", "")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
