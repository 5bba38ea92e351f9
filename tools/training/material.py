"""The speech and the other sounds that the embedding is trained on, at 16 kHz."""

import argparse
import subprocess
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d
from scipy.signal import find_peaks

import voxspan as vs

Sound = NDArray[np.float32]

RATE = 16000
PIECE = 4 * RATE
PACKAGES = (
    *(f"asterisk-core-sounds-{language}-g722" for language in ("en", "es", "fr", "it", "ru")),
    "gcin-voice",
    "asterisk-moh-opsound-g722",
    "hyperrogue-music",
    "singularity-music",
)
_NOT_SPEECH = ("beep", "tone", "monkeys", "silence")


def unpack_packages(folder: Path) -> Path:
    """Download Debian's packages of speech and music, without installing them. Returns their `share` folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in PACKAGES:
        if not any(folder.glob(f"{name}_*.deb")):
            subprocess.run(["apt-get", "download", name], cwd=folder, check=True)
        subprocess.run(["dpkg", "--extract", next(folder.glob(f"{name}_*.deb")), folder], check=True)
    return folder / "usr" / "share"


def folders(description: str | None) -> tuple[Path, Path]:
    """The command line's folder of data, and the one for what is prepared from it."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    options = parser.parse_args()
    return options.data, options.work


def fitted(subject: str, name: str) -> Path:
    """A file of fitted numbers among the core's sources."""
    return Path(__file__).resolve().parents[2] / "cpp" / "src" / subject / "fitted" / name


def write_fitted(subject: str, name: str, numbers: object) -> None:
    """Write nested sequences of numbers into the core's sources, as the initialiser of a struct."""

    def text(value: object) -> str:
        if not isinstance(value, list | np.ndarray):
            return f"{value:#.6g}f"
        return (
            "{"
            + (",\n" if any(isinstance(part, list | np.ndarray) for part in value) else ", ").join(map(text, value))
            + "}"
        )

    fitted(subject, f"{name}.inc").write_text(f"// Made by tools/training/{name}.py.\n{text(numbers)}\n")


def read(path: Path) -> Sound:
    """With a peak of 1."""
    x = vs.load(path, RATE)[0]
    return ((x - x.mean()) / max(np.abs(x).max(), 1e-9)).astype(np.float32)


def speech(data: Path, share: Path, random: np.random.Generator) -> list[tuple[Sound, float]]:
    """Each voice's speech, and how often it is drawn. The many readers have little each, and the prompts much."""
    voices = [(read(path), 3.0) for path in sorted((data / "training" / "read").iterdir())]
    voices += [(read(path), 1.0) for path in sorted((data / "training" / "learners").iterdir())]
    for folder in sorted((share / "asterisk" / "sounds").iterdir()):
        paths = [
            p
            for p in sorted(folder.rglob("*.g722"))
            if not any(word in str(p.relative_to(folder)) for word in _NOT_SPEECH)
        ]
        voices.append((_with_pauses((read(path) for path in paths if path.stat().st_size), random), 0.7))
    syllables = sorted((share / "gcin-voice").rglob("5.ogg"))  # the other voice is under the GPL
    voices.append((_with_pauses((read(syllables[k]) for k in random.permutation(len(syllables))), random), 1.0))
    return voices


def music(share: Path) -> list[Sound]:
    """Up to three minutes of each tune."""
    folders = ("asterisk/moh", "hyperrogue/music", "games/singularity/music")
    paths = [
        path for folder in folders for path in sorted((share / folder).rglob("*")) if path.suffix in (".ogg", ".g722")
    ]
    return [read(path)[: 180 * RATE] for path in paths]


def everyday_sounds(data: Path) -> list[Sound]:
    """A recording of each kind."""
    return [read(path) for path in sorted((data / "training" / "sounds").iterdir())]


def as_words(x: Sound, random: np.random.Generator) -> Sound:
    """Running speech cut at its dips into a few syllables each, with pauses between, as commands are said."""
    level = np.log(uniform_filter1d(x[: len(x) // 160 * 160].reshape(-1, 160).var(axis=1), 3) + 1e-7)
    cuts = [0]
    for dip in 160 * find_peaks(-level, prominence=2.5)[0]:
        if dip - cuts[-1] > random.uniform(0.25, 1.0) * RATE:
            cuts.append(dip)
    words = [word.copy() for word in np.split(x, cuts[1:]) if len(word) > 1600]
    for word in words:
        word[:160] *= np.linspace(0, 1, 160)
        word[-480:] *= np.linspace(1, 0, 480)
    return _with_pauses(words, random) if words else x


def pieces(x: Sound) -> list[Sound]:
    """Of one length, and with some sound in each."""
    parts = [
        np.pad(part, (0, PIECE - len(part))) for part in np.split(x, range(PIECE, len(x), PIECE)) if len(part) > RATE
    ]
    return [part / np.abs(part).max() for part in parts if np.abs(part).max() > 0.1]


def _with_pauses(sounds: Iterable[Sound], random: np.random.Generator) -> Sound:
    return np.concatenate([np.pad(x, (int(random.uniform(0.1, 0.7) * RATE), 0)) for x in sounds])
