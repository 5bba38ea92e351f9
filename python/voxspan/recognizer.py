"""Recognising spoken words from one or a few examples of each."""

import os
import threading
from collections import Counter
from collections.abc import Iterable

from numpy.typing import ArrayLike

from . import _core
from ._checks import Label, as_label, as_labels, as_path, as_rate, as_signal, as_signals, as_threads


class Recognizer:
    """Recognise one speaker's words, in any language, from as little as one example of each.

    A recording holds one word or short phrase. It may be at any level, noisy, trimmed or with silence around the word,
    and from 0.05 to 600 seconds long. Labels are strings or integers.

    Args:
        sample_rate: The rate of every signal that it will be given, from 8,000 to 192,000 Hz.

    Example:
        >>> import voxspan as vs
        >>> from voxspan.demo import WORDS
        >>> recognizer = vs.Recognizer(16000)
        >>> for word in ("left", "right"):
        ...     _ = recognizer.add(vs.load(WORDS / "examples" / word / "us.flac", 16000)[0], word)
        >>> recognizer.predict([vs.load(WORDS / "takes" / "right" / "us-slow.flac", 16000)[0]])
        ['right']
    """

    def __init__(self, sample_rate: int) -> None:
        self.__setstate__(_core.Recognizer(as_rate(sample_rate, "sample_rate")))

    def __getstate__(self) -> _core.Recognizer:
        return self._model

    def __setstate__(self, model: _core.Recognizer) -> None:
        self._model = model  # never altered: a change replaces it, so readers need no lock
        self._changing = threading.Lock()

    @property
    def sample_rate(self) -> int:
        """The rate of the signals, in Hz."""
        return self._model.sample_rate()

    @property
    def words(self) -> dict[Label, int]:
        """The number of examples of each word, in the order of enrolment."""
        return dict(Counter(self._model.labels()))

    def fit(self, signals: Iterable[ArrayLike], labels: Iterable[Label], *, threads: int | None = None) -> "Recognizer":
        """Enrol these examples in place of any earlier ones, and return the recognizer.

        Raises:
            ValueError: A signal is silent, not 1-D, not finite, too short or too long, or the labels are not one for
                each signal. The recognizer is then as it was.
        """
        examples = as_signals(signals)
        if not examples:
            raise ValueError("signals is empty: give at least one example")
        model = _core.Recognizer(self.sample_rate).with_examples(examples, as_labels(labels), as_threads(threads))
        with self._changing:
            self._model = model
        return self

    def add(self, signal: ArrayLike, label: Label) -> "Recognizer":
        """Enrol one more example, of a new word or a known one, and return the recognizer. It raises as `fit` does."""
        x, label = as_signal(signal, "signal"), as_label(label, "label")
        with self._changing:
            self._model = self._model.with_example(x, label)
        return self

    def remove(self, label: Label) -> "Recognizer":
        """Forget every example of a word, and return the recognizer.

        Raises:
            ValueError: The word is not enrolled.
        """
        with self._changing:
            self._model = self._model.without(as_label(label, "label"))
        return self

    def predict(self, signals: Iterable[ArrayLike], *, threads: int | None = None) -> list[Label]:
        """The nearest word for each signal. It always names an enrolled word, even for silence or another word.

        Raises:
            ValueError: Nothing is enrolled, or a signal is not 1-D, not finite, too short or too long.
        """
        return self._model.predict(as_signals(signals), as_threads(threads))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the vocabulary, with the enrolled audio, to a .vox file. An old file stays whole until the new one is.

        Raises:
            OSError: The file cannot be written.
        """
        self._model.save(as_path(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Recognizer":
        """Read a vocabulary that `save` or `voxspan enroll` wrote.

        Raises:
            OSError: The file cannot be read.
            ValueError: It is not a vocabulary, is damaged, or comes from a later version of voxspan.
        """
        recognizer = cls.__new__(cls)
        try:
            recognizer.__setstate__(_core.Recognizer.load(as_path(path)))
        except ValueError as error:
            raise ValueError(f"{os.fspath(path)}: {error}") from None
        return recognizer

    def __repr__(self) -> str:
        words = self.words
        return f"<Recognizer at {self.sample_rate} Hz: {len(words)} words, {sum(words.values())} examples>"
