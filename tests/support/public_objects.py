"""An instance of every public class, and something to do with it whose result shows its state."""

import dataclasses
import functools
import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import numpy as np

import voxspan as vs
from support.commands import speech
from support.signals import spoken
from voxspan import demo, reference
from voxspan.demo.glides import Glide
from voxspan.phonetics import textgrid
from voxspan.phonetics.clocks import Clock
from voxspan.phonetics.file_tracking import TrackOptions
from voxspan.phonetics.recordings import Failure, Recording
from voxspan.phonetics.vowels.tiers import Speaker

SPEECH = speech(8000)[0]
SPLIT = 8001  # in the middle of the first word
WORDS = ["left", "stop"]
EXAMPLES = [spoken(word) for word in WORDS]
SERIES = SPEECH[7000:7300]


def public_classes():
    """Of every module that has no underscore in its name, but for open files, and for the command line and the
    experiments, whose own tests pickle the objects of whole runs."""
    names = [module.name for module in pkgutil.walk_packages(vs.__path__, "voxspan.")]
    modules = [
        importlib.import_module(name) for name in names if not re.search(r"\._|\.(cli|experiments|io|spooling)\b", name)
    ]
    found = {getattr(vs, name) for name in vs.__all__ if inspect.isclass(getattr(vs, name))}
    for module in modules:
        classes = inspect.getmembers(module, inspect.isclass)
        found |= {kind for name, kind in classes if name[0] != "_" and kind.__module__ == module.__name__}
    return sorted(found, key=name_of)


def name_of(kind):
    return f"{kind.__module__.removeprefix('voxspan.')}.{kind.__name__}"


def under_way(stream, start=SPEECH[:SPLIT]):
    stream.push(start)
    return stream


@functools.cache
def instances():
    """By class. Those that `CHANGING` names must be copied before they are used."""
    recognizer = vs.Recognizer(8000, sensitivity=0.6).fit(EXAMPLES, WORDS).add_counterexample(spoken("back"))
    model = vs.StateSpaceModel([[0.7, -0.6], [0.6, 0.7]], [1, 0], 1, 0.1, initial_covariance="diffuse")
    plain_model = reference.sto_pos(SERIES, 2, 5)[0]
    track = vs.formants(EXAMPLES[0], 8000)
    tier = textgrid.Tier(1, "phones", False, [textgrid.Interval(0.0, 1.0, "a")])
    failure = Failure(Path("a.wav"), FileNotFoundError(2, "No such file", "a.wav"))
    objects = [
        recognizer,
        recognizer.recognize(EXAMPLES[0]),
        vs.Recognizer(8000).add(np.clip(EXAMPLES[0], -0.02, 0.02), 1).advice()[0],
        under_way(recognizer.spotter()),
        vs.features(EXAMPLES[0], 8000),
        vs.TrajectoryClassifier(dimension=6).fit(EXAMPLES, ["left", 5]),
        under_way(vs.SubspaceStream(100, 70, 4)),
        vs.SubspaceStream().push(SERIES),
        vs.trajectories(SERIES)[0],
        under_way(vs.FormantStream(8000, count=4, time_step=0.013)),
        track,
        under_way(vs.PitchStream(8000, time_step=0.013)),
        vs.pitch(EXAMPLES[0], 8000),
        under_way(vs.Denoiser(8000, noise=SPEECH[:800], strength=0.8)),
        model,
        under_way(model.stream(), SERIES),
        model.smooth(SERIES, lag_one=True),
        model.forecast(SERIES, 3),
        model.sample(5, seed=0),
        model.modes(),
        vs.identify(SERIES, 2),
        vs.fit_model(SERIES, 2, iterations=3),
        vs.fit_frames([SERIES], 2, iterations=3),
        TrackOptions(count=2),
        Clock(0.05, False),
        vs.VowelOptions(vowels=re.compile("a+"), speaker_channels={"A": 1}),
        vs.VowelTable({"label": np.array(["a"], object), "F1_50": np.array([np.nan])}, (50.0,), 1, (failure,)),
        failure,
        Recording(Path("a.wav"), None, "a.wav", "a", ""),
        tier,
        tier.entries[0],
        textgrid.TextGrid(0.0, 1.0, [tier]),
        Speaker("A", tier, None),
        plain_model,
        reference.kalman_filter(plain_model, SERIES),
        reference.trajectories(SERIES)[0],
        reference.TrajectoryClassifier(dimension=3).fit(EXAMPLES, WORDS),
        demo.Trial("left", "us", "clean", EXAMPLES[0], "left"),
        Glide("man", EXAMPLES[0], track, track.frequencies),
    ]
    return {type(item): item for item in objects}


def run_out(stream):
    return stream.push(SPEECH[SPLIT:]), stream.flush()


CHANGING = {
    vs.Spotter: run_out,
    vs.SubspaceStream: run_out,
    vs.FormantStream: run_out,
    vs.PitchStream: run_out,
    vs.Denoiser: run_out,
    vs.KalmanFilter: lambda stream: (stream.push(SERIES), stream.forecast(2)),
}
USES = {
    **CHANGING,
    vs.Recognizer: lambda model: (model.get_params(), model.predict(EXAMPLES), model.recognize(spoken("back"))),
    vs.TrajectoryClassifier: lambda model: (model.get_params(), model.predict(EXAMPLES), model.distances(EXAMPLES)),
    vs.StateSpaceModel: lambda model: (model, model.smooth(SERIES), model.modes()),
    reference.TrajectoryClassifier: lambda model: model.distances(EXAMPLES),
}


def outcome(item):
    """What using `item` gives or, if it only holds values, those; in a form that == compares bit for bit."""
    return plain(USES[type(item)](item) if type(item) in USES else item)


def plain(value):
    if dataclasses.is_dataclass(value):
        return type(value), [plain(getattr(value, field.name)) for field in dataclasses.fields(value)]
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tolist() if value.dtype == object else value.tobytes()
    if isinstance(value, dict):
        return plain(list(value.items()))
    if isinstance(value, list | tuple):
        return type(value), [plain(item) for item in value]
    return repr(value)
