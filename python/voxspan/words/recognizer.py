"""Recognising spoken words from one or a few examples of each."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from .. import _core
from .._base.checks import (
    Floats,
    Label,
    as_count,
    as_label,
    as_labels,
    as_path,
    as_rate,
    as_real,
    as_signal,
    as_signals,
    as_threads,
)
from .._base.estimator import Estimator, not_fitted, sorted_labels
from .._base.sharing import ChangeLock
from .advice import Advice, explain
from .spotter import Match, Spotter


class Recognizer(Estimator):
    """Recognise words, in any language, from as little as one example of each.

    A recording holds one word or short phrase. It may be at any level, noisy, trimmed or with silence around the word,
    and from 0.05 to 600 seconds long. Labels are strings or integers.

    It is a scikit-learn classifier; `set_params(sample_rate=...)` resamples the examples that it holds.

    Args:
        sample_rate: The rate of every signal that it will be given, from 8,000 to 192,000 Hz.
        sensitivity: How readily words are accepted; see `set_sensitivity`.

    Example:
        >>> import voxspan as vs
        >>> from voxspan.demo import WORDS
        >>> recognizer = vs.Recognizer(16000)
        >>> for word in ("left", "right"):
        ...     _ = recognizer.add(vs.load(WORDS / "examples" / word / "us.flac", 16000)[0], word)
        >>> recognizer.predict([vs.load(WORDS / "takes" / "right" / "us-slow.flac", 16000)[0]])
        ['right']
    """

    def __init__(self, sample_rate: int, *, sensitivity: float = 0.5) -> None:
        self._start_with(_core.Recognizer(as_rate(sample_rate, "sample_rate")))
        self.set_sensitivity(sensitivity)

    def __getstate__(self) -> tuple[_core.Recognizer, Any]:
        return self._model, self._weights_request

    def __setstate__(self, state: tuple[_core.Recognizer, Any]) -> None:
        self._start_with(state[0])
        self._weights_request = state[1]

    def _start_with(self, model: _core.Recognizer) -> None:
        self._model = model  # never altered: a change replaces it, so readers need no lock
        self._changing = ChangeLock()

    @property
    def sample_rate(self) -> int:
        """The rate of the signals, in Hz."""
        return self._model.sample_rate()

    @property
    def words(self) -> dict[Label, int]:
        """The number of examples of each word, in the order of enrolment."""
        return dict(Counter(label for label in self._model.labels() if label is not None))

    @property
    def counterexamples(self) -> int:
        """The number of counter-examples."""
        return self._model.labels().count(None)

    @property
    def example_count(self) -> int:
        """The number of examples and counter-examples."""
        return len(self._model.labels())

    @property
    def sensitivity(self) -> float:
        """The overall sensitivity. Setting it is the same as `set_sensitivity`."""
        return self._model.sensitivities()[0]

    @sensitivity.setter
    def sensitivity(self, value: float) -> None:
        self.set_sensitivity(value)

    @property
    def word_sensitivities(self) -> dict[Label, float]:
        """The words that have a sensitivity of their own."""
        return self._model.sensitivities()[1]

    def fit(self, signals: Iterable[ArrayLike], labels: Iterable[Label], *, threads: int | None = None) -> Recognizer:
        """Enrol these examples in place of the whole vocabulary, and return the recognizer.

        Raises:
            ValueError: A signal is silent, not 1-D, not finite, too short or too long, or the labels are not one for
                each signal. The recognizer is then as it was.
        """
        arguments = as_signals(signals), as_labels(labels), as_threads(threads)
        with self._changing():
            self._model = self._model.fitted(*arguments)
        return self

    def add(self, signal: ArrayLike, label: Label) -> Recognizer:
        """Enrol one more example, of a new word or a known one, and return the recognizer. It raises as `fit` does."""
        x, label = as_signal(signal, "signal"), as_label(label, "label")
        with self._changing():
            self._model = self._model.with_example(x, label)
        return self

    def remove(self, label: Label) -> Recognizer:
        """Forget every example of a word, and return the recognizer.

        Raises:
            ValueError: The word is not enrolled.
        """
        with self._changing():
            self._model = self._model.without(as_label(label, "label"))
        return self

    def add_counterexample(self, signal: ArrayLike) -> Recognizer:
        """Enrol a sound that must not be taken for a word, such as a similar word. It raises as `fit` does.

        Whatever is nearer to it than to any word is unknown to `recognize`, and gives no event in a spotter.
        A spotter may still report a word with which the counter-example begins, if a pause follows that word.
        """
        x = as_signal(signal, "signal")
        with self._changing():
            self._model = self._model.with_example(x, None)
        return self

    def remove_counterexamples(self) -> Recognizer:
        """Forget every counter-example, and return the recognizer."""
        with self._changing():
            self._model = self._model.without(None)
        return self

    def set_sensitivity(self, value: float, label: Label | None = None) -> Recognizer:
        """Trade missed words against false ones, for one word or for all that have no setting of their own.

        A word is accepted when its confidence exceeds 1 - `value`, so 0 accepts nothing and higher values accept more.

        Raises:
            ValueError: The value is not from 0 to 1, or the word is not enrolled.
        """
        arguments = as_real(value, "sensitivity"), None if label is None else as_label(label, "label")
        with self._changing():
            self._model = self._model.with_sensitivity(*arguments)
        return self

    def advice(self, *, first: int = 0, threads: int | None = None) -> list[Advice]:
        """Which examples are worth recording again, and which words are too alike; in the order of enrolment.

        Each example is compared with all the others. `first` passes over those that were enrolled before that place.
        """
        notes = self._model.advice(as_count(first, "first", least=0), as_threads(threads))
        return [explain(*fields) for fields in notes]

    def recognize(self, x: ArrayLike) -> Match:
        """The word that a recording says. Its label is None for silence, noise and words that are not enrolled.

        Raises:
            ValueError: No word is enrolled, or the signal is not 1-D, not finite, too short or too long.
        """
        return Match(*self._fitted().recognize(as_signal(x, "x")))

    def spotter(self, sample_rate: int | None = None) -> Spotter:
        """A listener for the words as they are enrolled now, in a stream at this rate or the recognizer's own.

        Raises:
            ValueError: No word is enrolled, or the rate is out of range.
        """
        rate = self.sample_rate if sample_rate is None else as_rate(sample_rate, "sample_rate")
        return Spotter(_core.Spotter(self._fitted(), rate))

    def predict(self, signals: Iterable[ArrayLike], *, threads: int | None = None) -> list[Label]:
        """The nearest word for each signal. It always names an enrolled word, even for silence or another word.

        Raises:
            ValueError: Nothing is enrolled, or a signal is not 1-D, not finite, too short or too long.
        """
        return self._fitted().predict(as_signals(signals), as_threads(threads))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the vocabulary, with the enrolled audio, to a .vox file. An old file stays whole until the new one is.

        Raises:
            OSError: The file cannot be written, or is a recording.
        """
        from ..io.replacing import check_not_a_recording

        check_not_a_recording(Path(name := as_path(path)))
        self._model.save(name)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Recognizer:
        """Read a vocabulary that `save` or `voxspan enroll` wrote.

        Raises:
            OSError: The file cannot be read.
            ValueError: It is not a vocabulary, is damaged, or comes from a later version of voxspan.
        """
        recognizer = cls.__new__(cls)
        try:
            recognizer._start_with(_core.Recognizer.load(as_path(path)))
        except ValueError as error:
            raise ValueError(f"{os.fspath(path)}: {error}") from None
        return recognizer

    def _fitted(self) -> _core.Recognizer:
        if not (model := self._model).has_words():
            raise not_fitted("this Recognizer is not fitted: it has no examples of a word; call fit or add first")
        return model

    def _scores(self, signals: Iterable[ArrayLike], threads: int | None) -> Floats:
        return self._fitted().scores(as_signals(signals), as_threads(threads))

    def _classes(self) -> list[Label]:
        return sorted_labels(self.words)

    def _change(self, params: dict[str, Any]) -> None:
        with self._changing():
            new = self.get_params() | params
            model = self._model.with_sensitivity(as_real(new["sensitivity"], "sensitivity"), None)
            self._model = model.resampled(as_rate(new["sample_rate"], "sample_rate"))

    def __repr__(self) -> str:
        words = self.words
        return f"<Recognizer at {self.sample_rate} Hz: {len(words)} words, {sum(words.values())} examples>"
