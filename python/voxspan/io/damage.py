"""Telling the user where a recording is damaged."""

from .._base.notices import warn

_MOST_PLACES = 3  # that get a warning each
_SAME_PLACE = 0.25  # seconds


class Damage:
    """The faults of one file. Each warning names the file and the time."""

    def __init__(self, name: str) -> None:
        self._name, self._cut_off, self._told = name, False, 0
        self._places: list[tuple[float, float]] = []

    def at(self, time: float, silence: float) -> None:
        """Sound is lost at this time, and so many seconds of silence stand in its place."""
        if len(self._places) > self._told and time < sum(self._places[-1]) + _SAME_PLACE:
            time, silence = self._places[-1][0], self._places.pop()[1] + silence
        self._places.append((time, silence))

    def cut_off(self) -> None:
        """There was more than can be read."""
        self._cut_off = True

    def reached(self, time: float) -> None:
        """So much has been read. Damage just before that may yet prove to be the file's broken end."""
        for start, silence in self._places[self._told : _MOST_PLACES]:
            if start < time - _SAME_PLACE:
                filled = f"; {silence:.2f} s of silence stand for what was lost" if silence else ""
                warn(f"{self._name} is damaged at {start:.2f} s{filled}")
                self._told += 1

    def end(self, time: float) -> None:
        """The recording has been read, and is this long."""
        self.reached(time)
        if self._places and self._places[-1][0] >= time - _SAME_PLACE:
            self._cut_off = True
            self._places.pop()
        if (count := len(self._places)) > _MOST_PLACES:
            warn(f"{self._name} is damaged in {count} places in all, the last at {self._places[-1][0]:.2f} s")
        if self._cut_off:
            warn(f"{self._name} is cut off or damaged at {time:.2f} s; it was read up to there")
