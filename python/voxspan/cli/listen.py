"""`voxspan listen`."""

import json
import select
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from types import FrameType
from typing import Annotated, BinaryIO

import typer

from .._base.checks import Floats
from .._base.errors import naming
from ..io import pipes
from ..words.recognizer import Recognizer
from ..words.spotter import Match
from .clips import Clips
from .messages import complain, describe, tell
from .microphone import choose, recording
from .options import DeviceOption, TrackOption
from .sources import Source, read_file, read_pipe
from .vocabulary import SensitivityOption, VocabularyArgument, figures, load_words

_LONGEST_PUSH = 0.5  # seconds; Ctrl-C and a closed pipe are noticed between pushes


def listen(
    vocabulary: VocabularyArgument,
    file: Annotated[
        str | None, typer.Argument(metavar="FILE | -", help="A recording, or - for WAV or PCM on standard input.")
    ] = None,
    microphone: Annotated[bool, typer.Option("--microphone", help="Listen to a microphone until Ctrl-C.")] = False,
    device: DeviceOption = None,
    sensitivity: SensitivityOption = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Save the audio of each word in this folder.")
    ] = None,
    rate: Annotated[
        int | None,
        typer.Option("--rate", "--sample-rate", min=1, help="Of bare PCM, in Hz. By default the vocabulary's."),
    ] = None,
    encoding: Annotated[pipes.Encoding | None, typer.Option(help="Of bare PCM, little-endian. By default s16.")] = None,
    channels: Annotated[int | None, typer.Option(min=1, max=1024, help="Of bare PCM. By default 1.")] = None,
    channel: Annotated[
        int | None,
        typer.Option(
            min=0, help="The channel to use, counted from 0. By default a mix of all, or a microphone's first."
        ),
    ] = None,
    track: TrackOption = None,
) -> None:
    """Print a line of JSON for each enrolled word, as soon as it has been said."""
    if (file is None) != (microphone or device is not None):
        raise typer.BadParameter("give one of FILE, - and --microphone")
    piped = file is not None and (file == "-" or Path(file).is_fifo())
    stated = any(option is not None for option in (rate, encoding, channels))
    if stated and not piped:
        raise typer.BadParameter("--rate, --encoding and --channels describe bare PCM on standard input")
    if track is not None and (piped or file is None):
        raise typer.BadParameter("--track goes with a file")
    if sys.stdout is None:
        raise ValueError("standard output is closed")
    recognizer = load_words(vocabulary, sensitivity)
    with ExitStack() as stack:
        if file is None:
            source = stack.enter_context(recording(choose(device), channel))
            tell(f"Listening to {source.name} at {source.rate} Hz. Ctrl-C stops.")
        elif piped:
            stream = _standard_input() if file == "-" else stack.enter_context(Path(file).open("rb"))
            bare = pipes.Layout(rate or recognizer.sample_rate, encoding or pipes.Encoding.s16, channels or 1)
            source = read_pipe(stream, "standard input" if file == "-" else file, bare, stated, channel)
        else:
            source = read_file(Path(file), channel, track)
        status = _spot(recognizer, source, save)
    raise typer.Exit(status)


def _standard_input() -> BinaryIO:
    if sys.stdin is None or sys.stdin.isatty():
        raise ValueError("no audio is piped in; try: arecord | voxspan listen WORDS.vox -")
    return sys.stdin.buffer


def _spot(recognizer: Recognizer, source: Source, folder: Path | None) -> int:
    """Report each word until the source ends or fails, or a signal comes. Returns the exit status."""
    with naming(source.name):
        spotter = recognizer.spotter(source.rate)
    clips = Clips(folder, source.rate) if folder else None
    saved_all = True
    with _Stop() as stop:
        try:
            for block in stop.until_signalled(_short_blocks(source)):
                _end_if_unread()
                if clips:
                    clips.hear(block)
                saved_all &= _report(spotter.push(block), clips)
        finally:
            saved_all &= _report(spotter.flush(), clips)
    return 128 + stop.signal if stop.signal else 0 if saved_all else 1


def _short_blocks(source: Source) -> Iterator[Floats]:
    size = round(_LONGEST_PUSH * source.rate)
    return (block[k : k + size] for block in source.blocks for k in range(0, len(block), size))


def _report(matches: list[Match], clips: Clips | None) -> bool:
    """Print the events, each once its audio is saved. Returns False if some audio could not be."""
    saved_all = True
    for match in matches:
        assert match.label is not None
        event: dict[str, object] = {"word": match.label, **figures(match)}
        if clips:
            try:
                event["audio"] = str(clips.save(match.label, match.start, match.end))
            except OSError as error:  # a full disk should not deafen whatever acts on the words
                complain(describe(error))
                event["audio"], saved_all = None, False
        print(json.dumps(event), flush=True)
    return saved_all


def _end_if_unread() -> None:
    """End as a write to a closed pipe would, so that `voxspan listen ... | head -1` need not wait for another word."""
    output = select.poll()
    output.register(sys.stdout, select.POLLOUT)
    if any(state & (select.POLLERR | select.POLLHUP) for _, state in output.poll(0)):
        signal.raise_signal(signal.SIGPIPE)


class _Stop:
    """Turns Ctrl-C and SIGTERM into the end of the input, so that no event, line or clip is left half done.

    A second signal does not wait, in case the output is blocked.
    """

    def __init__(self) -> None:
        self.signal = 0
        self._waiting = False

    def __enter__(self) -> _Stop:
        heeded = [number for number in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(number) != signal.SIG_IGN]
        self._handlers = {number: signal.signal(number, self._handle) for number in heeded}
        return self

    def __exit__(self, *error: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def until_signalled(self, blocks: Iterator[Floats]) -> Iterator[Floats]:
        """The blocks that come before a signal. It cuts short the wait for a block, and nothing else."""
        while True:
            try:
                try:
                    self._waiting = True
                    block = None if self.signal else next(blocks, None)
                finally:
                    self._waiting = False
            except KeyboardInterrupt:
                return
            if block is None:
                return
            yield block

    def _handle(self, number: int, frame: FrameType | None) -> None:
        self.signal = number
        signal.signal(number, signal.SIG_DFL)
        if self._waiting:
            raise KeyboardInterrupt
