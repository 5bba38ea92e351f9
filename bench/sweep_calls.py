"""The library's calls for `sweep.py`: each on the input that it was tuned to, and then on others."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.signal
import soundfile
import soxr
from praatio import textgrid

import voxspan as vs
from speech import commands, digits, sentences

RATE = 16000


class Row(NamedTuple):
    """A piece of work. It is compared, for each unit, with the first row of its group."""

    group: str
    case: str
    units: float
    work: Callable[[], object]


def audio_calls(data: Path | None, longest: int) -> Iterator[Row]:
    """Calls on one signal, at each length, rate and type."""
    task = commands(data)[0]
    words = vs.Recognizer(RATE).fit(task.examples, range(len(task.examples)))
    calls = {
        "formants": partial(vs.formants, threads=1),
        "features": vs.features,
        "denoise": partial(vs.denoise, threads=1),
        "Spotter": lambda x, rate: words.spotter(rate).push(x),
        "resample to 10 kHz": lambda x, rate: vs.resample(x, rate, 10000),
        "trajectories": lambda x, rate: vs.trajectories(x, hop_length=rate // 100, threads=1),
    }
    x = sentences(data, 10)
    others = {"float32": x.astype("f4"), "int16": (x * 32767).astype("i2"), "strided": np.repeat(x, 2)[::2]}
    for name, call in calls.items():
        group = f"{name}, a second"
        yield Row(group, "10 s, 16 kHz", 10, partial(call, x, RATE))
        yield Row(group, "0.2 s", 0.2, partial(call, x[8000:11200], RATE))
        yield Row(group, f"{longest} s", longest, partial(call, np.resize(x, longest * RATE), RATE))
        for rate in (8000, 44100, 48000):
            yield Row(group, f"{rate} Hz", 10, partial(call, vs.resample(x, RATE, rate), rate))
        for kind, signal in others.items():
            yield Row(group, kind, 10, partial(call, signal, RATE))
        yield Row(group, "silence", 10, partial(call, 0 * x, RATE))


def streams(data: Path | None) -> Iterator[Row]:
    """Streams, by the size of a chunk."""
    task, x = commands(data)[0], sentences(data, 10)
    makers = {
        "FormantStream": partial(vs.FormantStream, RATE),
        "Denoiser": partial(vs.Denoiser, RATE),
        "SubspaceStream": vs.SubspaceStream,
        "Spotter": vs.Recognizer(RATE).fit(task.examples, range(len(task.examples))).spotter,
        "KalmanFilter": _model(8, 1).stream,
    }

    def feed(make: Callable[[], Any], size: int) -> None:
        stream = make()
        for at in range(0, len(x), size):
            stream.push(x[at : at + size])

    for name, make in makers.items():
        for size in (16000, 1600, 160):
            yield Row(f"{name}.push, a second", f"chunks of {size}", 10, partial(feed, make, size))


def subspaces(data: Path | None) -> Iterator[Row]:
    """Dimensions that are no multiple of a vector's width. The work grows as m^2 (m + 20)."""
    x = sentences(data, 2)
    for m in (20, 3, 7, 13, 21, 33, 64, 101):
        work = partial(vs.trajectories, x, 8 * m, 40, m, threads=1)
        yield Row("trajectories, a frame and 1000 m²(m + 20)", f"m = {m}", 0.8 * m * m * (m + 20), work)


def vocabularies(data: Path | None, folder: Path) -> Iterator[Row]:
    """One example and 500."""
    tasks, x = digits(data), sentences(data, 5, 8000)
    takes = [take for task in tasks for take in (*task.examples, *task.queries)]
    queries = tasks[0].queries[:10]

    def add_each(examples: list[np.ndarray], labels: list[int]) -> None:
        words = vs.Recognizer(8000)
        for example, label in zip(examples, labels, strict=True):
            words.add(example, label)

    for count in (20, 1, 500):
        examples = [vs.resample(takes[k % len(takes)], 8000, 8000 + 100 * (k // len(takes))) for k in range(count)]
        labels = [k // 2 for k in range(count)]
        words = vs.Recognizer(8000).fit(examples, labels)
        paper = vs.TrajectoryClassifier().fit(examples, labels)
        words.save(path := folder / f"{count}.vox")
        for name, work in {
            "Recognizer.fit": partial(vs.Recognizer(8000).fit, examples, labels, threads=1),
            "Recognizer.add": partial(add_each, examples, labels),
            "Recognizer.predict of 10": partial(words.predict, queries, threads=1),
            "Recognizer.recognize": partial(words.recognize, queries[0]),
            "Recognizer.advice": partial(words.advice, threads=1),
            "Recognizer.save": partial(words.save, path),
            "Recognizer.load": partial(vs.Recognizer.load, path),
            "Spotter on 5 s": lambda words=words: words.spotter().push(x),
            "TrajectoryClassifier.fit": partial(vs.TrajectoryClassifier().fit, examples, labels, threads=1),
            "TrajectoryClassifier.predict of 10": partial(paper.predict, queries, threads=1),
        }.items():
            yield Row(f"{name}, an example", f"{count} examples", count, work)
    for seconds in (2, 0.2, 60, 600):
        query = np.resize(sentences(data, 60, 8000)[4000:], int(8000 * seconds))
        yield Row("recognize among 500, a second", f"{seconds} s", seconds, partial(words.recognize, query))


def state_spaces(data: Path | None) -> Iterator[Row]:
    """Odd orders and lengths. Settled gains cost (p + 4)^2 a step, and others (p + 4)^3."""
    for p, m, steps in (
        (8, 1, 20000), (8, 1, 200), (8, 1, 1000000), (1, 1, 20000), (3, 1, 20000), (9, 1, 20000), (13, 1, 20000),
        (33, 1, 20000), (7, 3, 20000),
    ):  # fmt: skip
        model, case, size = _model(p, m), f"p = {p}, m = {m}, {steps} steps", (p + m + 3) / 12
        y = model.sample(steps, seed=0).outputs
        gappy = np.where(np.random.default_rng(0).random(y.shape) < 0.1, np.nan, y)
        for name, power, work in (
            ("filter", 2, partial(model.filter, y)),
            ("smooth", 2, partial(model.smooth, y)),
            ("smooth with gaps", 3, partial(model.smooth, gappy)),
            ("log_likelihood", 2, partial(model.log_likelihood, y)),
            ("sample", 2, partial(model.sample, steps, seed=0)),
            ("forecast", 3, partial(model.forecast, y[:10], steps)),
            ("identify", 2, partial(vs.identify, y, p)),
            ("fit_model, 5 iterations", 2, partial(vs.fit_model, y, p, iterations=5, tolerance=0, threads=1)),
        ):
            yield Row(f"{name}, 1000 steps scaled to order 8", case, steps / 1000 * size**power, work)
    x = sentences(data, 10)[8000:]
    for p, count, length in (
        (8, 32, 240),
        (8, 1, 240),
        (8, 33, 241),
        (8, 8, 2400),
        *((p, 32, 240) for p in (3, 9, 13, 21)),
    ):
        work = partial(vs.fit_frames, x[: count * length].reshape(count, length), p, threads=1)
        units = count * length / 240 * ((p + 4) / 12) ** 3
        yield Row("fit_frames, 240 samples scaled to order 8", f"p = {p}, {count} × {length}", units, work)


def files(data: Path | None, folder: Path) -> Iterator[Row]:
    """Reading, resampling and writing, after a peer that does the same."""
    for seconds, rate, channels, kind in (
        (60, 16000, 1, "wav"), (0.2, 16000, 1, "wav"), (60, 48000, 2, "wav"), (60, 44100, 1, "flac"),
    ):  # fmt: skip
        x = sentences(data, 60, rate)[: int(seconds * rate)]
        soundfile.write(path := folder / f"{seconds}-{rate}.{kind}", np.column_stack([x] * channels), rate)
        group = f"load {seconds} s of {kind}, {channels} × {rate} Hz"
        yield Row(group, "soundfile.read", 1, partial(soundfile.read, path))
        yield Row(group, "load", 1, partial(vs.load, path))
    for seconds, old, new in (
        (10, 48000, 16000), (10, 44100, 16000), (0.2, 44100, 16000), (10, 16000, 44100), (10, 44100, 16001),
    ):  # fmt: skip
        x, group = sentences(data, 10, old)[: int(seconds * old)], f"resample {seconds} s from {old} to {new} Hz"
        yield Row(group, "soxr", 1, partial(soxr.resample, x, old, new))
        yield Row(group, "scipy", 1, partial(scipy.signal.resample_poly, x, new, old))
        yield Row(group, "resample", 1, partial(vs.resample, x, old, new))
    soundfile.write(path := folder / "minute.wav", x := sentences(data, 60), RATE)
    track = vs.formants(x, RATE)
    for name, work in {
        "formants": partial(vs.formants, x, RATE, threads=1),
        "track_file": partial(vs.track_file, path, threads=1),
        "save_csv": partial(vs.save_csv, track, folder / "track.csv"),
        "save_praat": partial(vs.save_praat, track, folder / "track.Formant"),
        "to_pandas": partial(vs.to_pandas, track),
    }.items():
        yield Row("a track, a second", name, 60, work)
    yield Row("denoising, a second", "denoise", 60, partial(vs.denoise, x, RATE, threads=1))
    yield Row("denoising, a second", "denoise_file", 60, partial(vs.denoise_file, path, folder / "out.wav", threads=1))


def vowels(data: Path | None, folder: Path, longest: int) -> Iterator[Row]:
    """TextGrids of ten phones a second, over silence so that tracking hides little. Then the tracker's options."""
    for seconds in (longest // 10, longest, 1):
        soundfile.write(path := folder / f"vowels-{seconds}.flac", np.zeros(seconds * 8000, "i2"), 8000)
        grid = textgrid.Textgrid()
        for name, labels, rate in (("words", ["at"], 2), ("phones", ["AE1", "T"], 10)):
            entries = [(k / rate, (k + 1) / rate, labels[k % len(labels)]) for k in range(seconds * rate)]
            grid.addTier(textgrid.IntervalTier(name, entries, 0, seconds))
        grid.save(str(path.with_suffix(".TextGrid")), "long_textgrid", includeBlankSpaces=True)
        yield Row("measure_vowels, a second", f"{seconds} s", seconds, partial(vs.measure_vowels, path, threads=1))
    x = sentences(data, 10)
    for options in ({}, {"count": 4}, {"time_step": 0.001}, {"time_step": 0.0137}):
        yield Row("formants with options, a second", str(options), 10, partial(vs.formants, x, RATE, **options))
    for seconds, rate in ((5, RATE), (0.2, RATE), (5, 44100)):
        work = partial(vs.formants, vs.resample(x[8000:], RATE, rate)[: int(seconds * rate)], rate, method="paper")
        yield Row("formants by the paper, a second", f"{seconds} s, {rate} Hz", seconds, work)


def aids(data: Path | None, folder: Path, longest: int) -> Iterator[Row]:
    """What helps to look at signals and models."""
    x = sentences(data, 10)
    for length, dimension in ((160, 20), (161, 13), (16000, 101)):
        work = partial(vs.toeplitz, x[:length], dimension)
        yield Row("toeplitz, an entry", f"{length} by {dimension}", (length - dimension + 1) * dimension, work)
    for order in (8, 13, 33):
        yield Row("modes, a cubed order", f"order {order}", order**3, _model(order, 1).modes)

    def draw(signal: np.ndarray) -> None:
        figure = vs.plot.new_figure(8, 3)
        vs.plot.spectrogram(signal, RATE, axes=figure.add_subplot())
        vs.plot.save(figure, folder / "picture.png")

    for seconds in (10, 0.2, longest):
        yield Row("spectrogram, a picture", f"{seconds} s", 1, partial(draw, np.resize(x, int(seconds * RATE))))


def batches(data: Path | None) -> dict[str, Callable[..., object]]:
    """The calls that take `threads`."""
    task, x = commands(data)[0], sentences(data, 160)
    labels = list(range(len(task.examples)))
    words = vs.Recognizer(RATE).fit(task.examples * 5, labels * 5)
    paper = vs.TrajectoryClassifier().fit(task.examples, labels)
    trials = np.split(_model(8, 1).sample(320000, seed=0).outputs, 16)
    return {
        "trajectories": partial(vs.trajectories, x[: 120 * RATE]),
        "SubspaceStream.push": partial(vs.SubspaceStream().push, x[: 60 * RATE]),
        "TrajectoryClassifier.predict": partial(paper.predict, task.queries * 3),
        "Recognizer.fit": partial(vs.Recognizer(RATE).fit, task.examples * 40, labels * 40),
        "Recognizer.predict": partial(words.predict, task.queries * 20),
        "Recognizer.advice": words.advice,
        "formants": partial(vs.formants, x, RATE),
        "formants, 48 kHz": partial(vs.formants, sentences(data, 400, 48000), 48000),
        "denoise": partial(vs.denoise, x, RATE),
        "fit_frames": partial(vs.fit_frames, x[:192000].reshape(-1, 240)),
        "fit_model, 16 trials": partial(vs.fit_model, trials, 8, iterations=20, tolerance=0),
    }


def _model(order: int, outputs: int) -> vs.StateSpaceModel:
    random = np.random.default_rng(order)
    rotation = np.linalg.qr(random.standard_normal((order, order)))[0]
    return vs.StateSpaceModel(0.95 * rotation, random.standard_normal((outputs, order)), 0.1, 1)
