"""Microphones, through PortAudio, and `voxspan microphones`."""

import queue
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from .._base.checks import Floats
from .._base.errors import counted
from .._base.extras import import_extra
from .messages import tell
from .output import Format, FormatOption, print_rows
from .sources import Source

# All in seconds.
_BLOCK = 0.02
_BACKLOG = 30.0  # the audio that may wait while the reader is busy
_PATIENCE = 5.0  # a device that sends nothing for this long has gone
_MUTED = 3.0  # a live microphone never gives this much of exact zeros


@dataclass(frozen=True)
class Microphone:
    """An input device, with the rate in Hz that it prefers."""

    number: int
    name: str
    system: str
    rate: int
    channels: int
    default: bool


def microphones(style: FormatOption = Format.table) -> None:
    """List the microphones that --device can choose."""
    rows = [(m.number, m.name, m.system, m.rate, m.channels, "yes" if m.default else "no") for m in _connected()]
    print_rows(("number", "name", "system", "rate", "channels", "default"), rows, style)


def choose(device: str | None) -> Microphone:
    """The microphone with this number, this name or this in its name; by default the system's."""
    found = _connected()
    if device is None:
        return next((m for m in found if m.default), found[0])
    if device.isdecimal():
        matches = [m for m in found if m.number == int(device)]
    else:
        matches = [m for m in found if device.casefold() in m.name.casefold()]
        matches = [m for m in matches if len(m.name) == len(device)] or matches
    if not matches:
        raise ValueError(f"there is no microphone '{device}'; list them with: voxspan microphones")
    if len(matches) > 1:
        choices = ", ".join(f"{m.number} ({m.name})" for m in matches)
        raise ValueError(f"several microphones match '{device}'; give one of these numbers: {choices}")
    return matches[0]


@contextmanager
def recording(microphone: Microphone, channel: int | None) -> Iterator[Source]:
    """Record one channel, by default the first, at the microphone's own rate. The blocks never end."""
    channel = channel or 0
    if channel >= microphone.channels:
        raise ValueError(f"{microphone.name} has {counted(microphone.channels, 'channel')}, so no --channel {channel}")
    sounddevice, backlog = _sounddevice(), _Backlog(channel)
    try:
        stream = sounddevice.InputStream(
            device=microphone.number,
            samplerate=microphone.rate,
            channels=max(channel + 1, min(2, microphone.channels)),  # asked for one, ALSA would mix two
            dtype="float32",
            blocksize=round(_BLOCK * microphone.rate),
            callback=backlog.receive,
        )
        try:
            stream.start()
            yield Source(microphone.name, microphone.rate, backlog.blocks(microphone.name))
        finally:
            backlog.close()
            stream.stop()
            stream.close()
    except sounddevice.PortAudioError as error:
        raise OSError(f"cannot record from {microphone.name}: {error.args[0]}") from None


class _Backlog:
    """Carries blocks from PortAudio's thread to the reader, so that a slow disk or pipe loses no audio."""

    def __init__(self, channel: int) -> None:
        self._channel = channel
        self._waiting: queue.Queue[tuple[Floats, bool]] = queue.Queue(round(_BACKLOG / _BLOCK))
        self._closed = threading.Event()

    def receive(self, frames: Any, count: int, times: Any, status: Any) -> None:
        """PortAudio's callback. It waits only when the backlog is full, and the device then reports an overflow."""
        item = frames[:, self._channel].astype(np.float64), bool(status.input_overflow)
        while not self._closed.is_set():
            with suppress(queue.Full):
                return self._waiting.put(item, timeout=_BLOCK)

    def blocks(self, name: str) -> Iterator[Floats]:
        """The audio, with a warning when some was lost or when it begins with nothing but zeros."""
        count, heard, losing = 0, False, False
        while True:
            try:
                block, lost = self._waiting.get(timeout=_PATIENCE)
            except queue.Empty:
                raise OSError(f"{name} has stopped sending audio; is it still connected?") from None
            if lost and not losing:
                tell(f"Some audio from {name} was lost, because it was not read in time.")
            count, heard, losing = count + 1, heard or bool(block.any()), lost
            if count == round(_MUTED / _BLOCK) and not heard:
                tell(f"{name} gives only silence. It may be muted, or this terminal may lack permission to use it.")
            yield block

    def close(self) -> None:
        """Release a waiting callback, without which the stream could not stop."""
        self._closed.set()


def _connected() -> list[Microphone]:
    sounddevice = _sounddevice()
    found = [
        Microphone(
            number,
            device["name"],
            sounddevice.query_hostapis(device["hostapi"])["name"],
            round(device["default_samplerate"]),
            device["max_input_channels"],
            number == sounddevice.default.device[0],
        )
        for number, device in enumerate(sounddevice.query_devices())
        if device["max_input_channels"] > 0
    ]
    if not found:
        raise OSError("no microphone was found")
    return found


def _sounddevice() -> ModuleType:
    try:
        return import_extra("sounddevice", "microphone", "a microphone")
    except OSError as error:  # its wheels for Linux do not carry the library
        raise OSError(f"a microphone needs PortAudio, which Debian and Ubuntu call libportaudio2 ({error})") from None
    except Exception as error:  # importing it starts PortAudio, and a failed import leaves no class to catch
        if type(error).__name__ != "PortAudioError":
            raise
        raise OSError(error.args[0]) from None
