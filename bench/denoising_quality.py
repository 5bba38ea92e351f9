"""PESQ, STOI and SI-SDR of the denoiser and its peers, each with its default settings.

    python bench/denoising_quality.py FOLDER

docs/performance.md says what FOLDER holds.
"""

import argparse
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import noisereduce
import numpy as np
from pesq import pesq
from pystoi import stoi

import voxspan as vs

with np.errstate():  # importing it makes NumPy raise on underflow
    import logmmse

Pairs = list[tuple[np.ndarray, np.ndarray]]  # clean, noisy


def _log_mmse(x: np.ndarray, rate: int) -> np.ndarray:
    """It drops the last frames, so it gets some zeros to drop."""
    return logmmse.logmmse(np.pad(x, (0, rate // 10)).astype(np.float32), rate)[: len(x)].astype(float)


METHODS: dict[str, Callable[[np.ndarray, int], np.ndarray]] = {
    "Untouched": lambda x, rate: x,
    "noisereduce": noisereduce.reduce_noise,
    "noisereduce, `stationary=True`": lambda x, rate: noisereduce.reduce_noise(x, rate, stationary=True),
    "log-MMSE": _log_mmse,
    "voxspan": vs.denoise,
}


def noizeus(data: Path, sentences: slice) -> Pairs:
    """Four noises at 0, 5 and 10 dB."""
    folder = data / "noisy-speech"
    return [
        (vs.load(clean)[0], vs.load(noisy)[0])
        for clean in sorted((folder / "clean").iterdir())[sentences]
        for noisy in sorted(folder.glob(f"*dB/{clean.name}"))
    ]


def mixed(data: Path, noises: Iterable[Path]) -> Pairs:
    """Thirty sentences at 16 kHz, under random stretches of the noises at 0, 5 and 10 dB in turn."""
    random, pairs = np.random.default_rng(0), []
    sources = [vs.load(path, 16000, channel=0)[0] for path in sorted(noises)]
    for k, path in enumerate(random.permutation(sorted((data / "sentences").iterdir()))[:30]):
        clean, source = vs.load(path, 16000)[0], sources[random.integers(len(sources))]
        noise = np.take(source, random.integers(len(source)) + np.arange(len(clean)), mode="wrap")
        pairs.append((clean, clean + noise * clean.std() / noise.std() * 10 ** (-5 * (k % 3) / 20)))
    return pairs


def conditions(data: Path) -> Iterator[tuple[str, int, Pairs]]:
    """Each condition's name, rate and recordings."""
    yield "NOIZEUS 1-8, 8 kHz", 8000, noizeus(data, slice(8))
    yield "NOIZEUS 9-15, 8 kHz", 8000, noizeus(data, slice(8, None))
    for kind in ("steady", "babble", "clatter"):
        yield f"{kind}, 16 kHz", 16000, mixed(data, (data / "noise" / kind).iterdir())
    yield "another talker, 16 kHz", 16000, mixed(data, (data / "sentences").iterdir())


def scores(clean: np.ndarray, estimate: np.ndarray, rate: int) -> tuple[float, float, float]:
    """PESQ, which is wide-band at 16 kHz; STOI; and SI-SDR in dB."""
    target = clean * (clean @ estimate) / (clean @ clean)
    si_sdr = 10 * np.log10((target @ target) / np.sum((estimate - target) ** 2))
    return pesq(rate, clean, estimate, "nb" if rate == 8000 else "wb"), stoi(clean, estimate, rate), si_sdr


def main() -> None:
    """Print Markdown tables."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="FOLDER")
    data = parser.parse_args().data
    print(f"| PESQ / STOI / SI-SDR (dB) | {' | '.join(METHODS)} |\n|---{'|---' * len(METHODS)}|")
    for name, rate, pairs in conditions(data):
        means = [np.mean([scores(c, method(x, rate), rate) for c, x in pairs], axis=0) for method in METHODS.values()]
        print(f"| {name} | {' | '.join(f'{p:.2f} / {s:.3f} / {d:.1f}' for p, s, d in means)} |", flush=True)

    print("\n| Clean input | Mean SNR of the output (dB) | Worst | Recordings below 10 dB |\n|---|--:|--:|--:|")
    for name, pattern in (("NOIZEUS", "noisy-speech/clean/*"), ("Sentences", "sentences/*"), ("Digits", "digits/*")):
        recordings = map(vs.load, sorted(data.glob(pattern)))
        snrs = [-10 * np.log10(max(np.sum((vs.denoise(x, rate) - x) ** 2) / (x @ x), 1e-6)) for x, rate in recordings]
        harmed = sum(snr < 10 for snr in snrs)
        print(f"| {name} | {np.mean(snrs):.1f} | {min(snrs):.1f} | {harmed} of {len(snrs):,} |")


main()
