"""Listening for enrolled words in a stream."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from .. import _core
from .._base.checks import Label, as_signal
from .._base.results import short_repr
from .._base.sharing import independent_copy


@dataclass(frozen=True)
class Match:
    """What was heard.

    Attributes:
        label: The word, or None if it was no enrolled word.
        confidence: From 0 to 1: that the nearest word was said, and not one that was never enrolled.
        start, end: Of the sound that was matched, in seconds from the start of the recording or stream.
        runners_up: The nearest words other than `label`, nearest first, each with its confidence.
    """

    label: Label | None
    confidence: float
    start: float
    end: float
    runners_up: tuple[tuple[Label, float], ...] = ()

    __repr__ = short_repr


class Spotter:
    """Reports each enrolled word once, within 0.4 s of its end. `Recognizer.spotter` makes one.

    A word that an enrolled phrase begins with waits longer if speech follows it, since that may be the phrase.
    Any chunk sizes give the same events. It follows changes of noise and level, in constant memory.

    Example:
        >>> import numpy as np, voxspan as vs
        >>> from voxspan.demo import WORDS
        >>> spotter = vs.Recognizer(8000).add(vs.load(WORDS / "examples" / "stop" / "us.flac")[0], "stop").spotter()
        >>> said = [vs.load(WORDS / "takes" / word / "us-slow.flac")[0] for word in ("left", "stop", "right")]
        >>> [event.label for event in spotter.push(np.concatenate(said)) + spotter.flush()]
        ['stop']
    """

    def __init__(self, core: _core.Spotter) -> None:
        self._core = core

    __copy__ = independent_copy

    def push(self, chunk: ArrayLike) -> list[Match]:
        """Take more samples, and return the words that they settle.

        Raises:
            ValueError: The chunk is not 1-D or not finite. The spotter is then as it was.
        """
        return [Match(*fields) for fields in self._core.push(as_signal(chunk, "chunk"))]

    def flush(self) -> list[Match]:
        """End the stream: return a word that was still waiting, and reset."""
        return [Match(*fields) for fields in self._core.flush()]

    def reset(self) -> None:
        """Forget the stream, and count time from 0 again."""
        self._core.reset()
