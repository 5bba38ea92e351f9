"""Putting decoded frames where a player plays them.

A frame is `late` by its time stamp less the sound that came before it. Stamps jitter, and one may be damaged, so a
change in that counts only if the frames of the next half second agree.
"""

import itertools
import math
from collections import deque
from collections.abc import Iterator
from typing import Any

from .damage import Damage
from .packets import Decoded

# All in seconds.
MOST_SILENCE = 3600.0
_LOOK_AHEAD = 0.5
_LEAST_GAP = 0.015
_LEAST_UNCONFIRMED_GAP = 0.1  # at the end, where too few frames follow
_LEAST_STEP_BACK = 0.1  # the clock has started again, as where files were joined
_LONGEST_LOST_START = 60.0  # a damaged file that starts later than this is a part of a longer one
_LONGEST_BROADCAST_GAP = 60.0  # in MPEG streams, a longer step forward is that too


def place(
    frames: Iterator[Decoded], own_start: float | None, other_starts: list[float], broadcast: bool, damage: Damage
) -> Iterator[tuple[float, Any]]:
    """Each frame, after the seconds of silence that come before it; for the first, those may be negative.

    Args:
        frames: In order.
        own_start, other_starts: When their stream begins, if that is known, and when the container's others do.
        broadcast: Whether the format's clock may jump.
        damage: Is told of what is lost.

    Raises:
        ValueError: The silences add up to more than MOST_SILENCE.
    """
    waiting: deque[tuple[Decoded, float, float]] = deque()  # each with the sound before it, and how late it is
    heard = silent = late = 0.0
    usual: float | None = None  # how late a frame is that follows without a gap
    for new in itertools.chain(frames, [None]):
        if new is not None:
            late = late if (time := new.frame.time) is None else time - heard
            waiting.append((new, heard, late))
            heard += new.frame.samples / new.frame.sample_rate
        while waiting:
            decoded, before, gap = waiting[0]
            if usual is None:
                gap -= _origin(decoded, own_start, other_starts, broadcast)
                usual = waiting[0][2]
            elif -_LEAST_STEP_BACK < gap - usual < _LEAST_GAP:
                gap = 0.0
            elif new is not None and heard - before < _LOOK_AHEAD:
                break
            else:
                step = _agreed([lateness - usual for _, _, lateness in waiting])
                usual += step
                gap = max(step, 0.0)
                if broadcast and gap > _LONGEST_BROADCAST_GAP:
                    gap, decoded.follows_damage = 0.0, True
            if decoded.follows_damage or (gap and before and decoded.gap_is_damage):
                damage.at(before + silent, max(gap, 0.0))
            if (silent := silent + gap) > MOST_SILENCE:
                raise ValueError(
                    f"its time stamps leave {silent:.0f} s without sound, and the limit is {MOST_SILENCE:g} s"
                )
            yield gap, waiting.popleft()[0].frame


def _origin(first: Decoded, own_start: float | None, other_starts: list[float], broadcast: bool) -> float:
    """The time stamp at which a player shows 0: where the first stream begins, once its codec's delay is over."""
    time = first.frame.time or 0.0
    own = time if own_start is None else max(own_start, time)
    if first.follows_damage and time < _LONGEST_LOST_START:
        own = own_start if broadcast and own_start is not None else 0.0
    return max(min([own, *other_starts]), -math.inf if broadcast else 0.0)  # what lies before 0 is that delay


def _agreed(steps: list[float]) -> float:
    """The step that all of these frames have taken at least, or 0."""
    if min(steps) > (_LEAST_GAP if len(steps) > 2 else _LEAST_UNCONFIRMED_GAP):
        return min(steps)
    return max(steps) if max(steps) < -_LEAST_STEP_BACK else 0.0
