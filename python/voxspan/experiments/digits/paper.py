"""The settings and the results that the paper states in its text. Its figures' points are not among them."""

from typing import NamedTuple

CITATION = (
    "Tan, Rao and Daya Sagar, “A signal subspace approach for speech modelling and classification”, "
    "Signal Processing (2007)"
)

RATE = 10_000
FRAME_LENGTH = 160
HOP_LENGTH = 40
TAKES = 10
SNRS = (24, 20, 16, 12, 8, 4)


class Setting(NamedTuple):
    """The options of the trajectory classifier: m, the transition bound in degrees, and the energy ratio."""

    dimension: int = 20
    max_angle: float = 25.0
    energy: float = 0.9

    def __str__(self) -> str:
        return _NAMES.get(self) or f"m = {self.dimension}, θ = {self.max_angle:g}°, E = {self.energy:g}"


SUB1 = Setting()
SUB2 = Setting(28, 35.0, 0.925)
_NAMES = {SUB1: "Sub1", SUB2: "Sub2"}


class Row(NamedTuple):
    """The recognition rate in percent, and the mean number of trajectories a prototype."""

    rate: float
    trajectories: float


TABLE_1 = {
    SUB1: Row(85.2, 28.8),
    Setting(energy=0.75): Row(75.1, 8.6),
    Setting(energy=0.95): Row(85.2, 54.4),
    Setting(max_angle=15.0): Row(85.2, 67.5),
    Setting(max_angle=30.0): Row(83.8, 20.6),
    Setting(dimension=16): Row(81.2, 18.7),
    Setting(dimension=28): Row(88.9, 75.7),
    SUB2: Row(89.6, 47.0),
}

BASELINE_RATES = {"LPCC1": 89.2, "LPCC2": 92.9, "MFCC": 85.2}

# Section 5.4: a digit, what it was taken for, and that mistake's percentage of the digit's mistakes.
CONFUSIONS = (("five", "nine", 87.9), ("nine", "five", 88.5), ("zero", "four", 82.8))

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def find_digit(digit: str, words: list[str]) -> int | None:
    """The place of a digit among the words, whether it is spelt out there or not."""
    return next((k for k, word in enumerate(words) if word.casefold() in (digit, str(_DIGITS.index(digit)))), None)
