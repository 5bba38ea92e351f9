"""Prompting for takes at a microphone."""

import sys
from collections.abc import Iterator

import numpy as np

from .._base.checks import Floats
from .._base.errors import about
from ..io.audio import resample
from ..words.recognizer import Recognizer
from .messages import tell
from .microphone import Microphone, recording
from .vocabulary import add_example

# The advice that saying it again can put right, whatever the other takes are like.
FAULTS = ("clipped", "cut off", "short", "steady")


def prompt_for_takes(
    microphone: Microphone, channel: int | None, word: str | None, count: int, seconds: float, rate: int
) -> Iterator[Floats]:
    """Ask until there are `count` takes that the user wants to keep, and give each at `rate` Hz.

    The microphone is open only during a take, so nothing said between takes is recorded.
    """
    wanted = "something that must not count as a word" if word is None else f"'{word}'"
    tell(f"Recording from {microphone.name} at {microphone.rate} Hz, {seconds:g} s a take. Ctrl-C stops.")
    number = 1
    while number <= count:
        _ask(f"Take {number} of {count}: press Enter, then say {wanted}.")
        x = resample(_record(microphone, channel, seconds), microphone.rate, rate)
        if _is_kept(x, word, rate):
            yield x
            number += 1


def _record(microphone: Microphone, channel: int | None, seconds: float) -> Floats:
    length = round(seconds * microphone.rate)
    with recording(microphone, channel) as source:
        blocks = [next(source.blocks)]  # a headset can take a second to wake
        tell("Speak now.")
        while sum(map(len, blocks)) < length:
            blocks.append(next(source.blocks))
    return np.concatenate(blocks)[:length]


def _is_kept(x: Floats, word: str | None, rate: int) -> bool:
    """Try the take in a vocabulary of its own, and let the user decide about a faulty one."""
    trial = Recognizer(rate)
    try:
        with about("That take"):
            add_example(trial, x, word)
    except ValueError as error:
        tell(f"{error}. Check the microphone, and try again.")
        return False
    faults = [advice.message for advice in trial.advice() if advice.kind in FAULTS]
    for fault in faults:
        tell(fault)
    return not faults or _ask("Keep it anyway? [y/N]").strip().lower() in ("y", "yes")


def _ask(prompt: str) -> str:
    """The line that is typed after the prompt."""
    if sys.stdin is not None and sys.stdin.isatty():
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)  # an Enter pressed to end a take must not start the next
    tell(prompt)
    if sys.stdin is None or not (answer := sys.stdin.readline()):
        raise ValueError("standard input ended before the last take")
    return answer
