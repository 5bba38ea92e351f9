import io
import os
import signal
import struct
import subprocess
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import soundfile

import voxspan as vs
from support.commands import COMMAND, SAID, assert_heard, events_in, running, speech
from support.signals import spoken
from voxspan.cli.clips import Clips
from voxspan.cli.sources import read_pipe
from voxspan.io.pipes import Encoding, Layout

pytestmark = pytest.mark.usefixtures("vocabulary")

STEREO = np.random.default_rng(0).uniform(-0.9, 0.9, (101, 2))
SUBTYPES = {"u8": "PCM_U8", "s16": "PCM_16", "s24": "PCM_24", "s32": "PCM_32", "f32": "FLOAT", "f64": "DOUBLE"}


def encoded(x, rate=8000, subtype="PCM_16", container="WAV"):
    file = io.BytesIO()
    soundfile.write(file, x, rate, subtype, format=container)
    return file.getvalue()


def recorder_header(length=2**31, rate=8000, bits=8, width=1, channels=1):
    """By default, the bytes with which bare `arecord` begins."""
    layout = struct.pack("<IHHIIHH", 16, 1, channels, rate, rate * width * channels, width * channels, bits)
    return (
        b"RIFF" + struct.pack("<I", (length + 36) % 2**32) + b"WAVEfmt " + layout + b"data" + struct.pack("<I", length)
    )


class Trickle(io.RawIOBase):
    """A pipe that splits headers, frames and samples."""

    def __init__(self, data):
        self._data = io.BytesIO(data)

    def readable(self):
        return True

    def readinto(self, buffer):
        return self._data.readinto(memoryview(buffer)[:7])


def decoded(data, encoding="s16", channels=1, channel=None):
    bare = Layout(16000, Encoding(encoding), channels)
    source = read_pipe(io.BufferedReader(Trickle(data)), "the pipe", bare, False, channel)
    return np.concatenate(list(source.blocks)), source.rate


def listen(*arguments, data=b"", status=0):
    result = subprocess.run([COMMAND, "listen", "words.vox", *arguments], input=data, capture_output=True)
    assert result.returncode == status, result.stderr
    return events_in(result.stdout), result.stderr.decode()


@pytest.mark.parametrize("encoding", SUBTYPES)
def test_streams_decode_as_libsndfile_decodes_the_file(encoding):
    expected, _ = soundfile.read(io.BytesIO(encoded(STEREO, 22050, SUBTYPES[encoding])))
    for container in ("WAV", "WAVEX", "RF64"):
        x, rate = decoded(encoded(STEREO, 22050, SUBTYPES[encoding], container))
        assert (x.tolist(), rate) == (expected.mean(axis=1).tolist(), 22050)
    x, rate = decoded(encoded(STEREO, 22050, SUBTYPES[encoding], "RAW"), encoding, channels=2, channel=1)
    assert (x.tolist(), rate) == (expected[:, 1].tolist(), 16000)


def test_24_bits_in_four_bytes_are_the_low_ones():
    data = recorder_header(bits=24, width=4) + struct.pack("<3i", 2**22, -(2**22), 0xC00000)
    assert decoded(data)[0].tolist() == [0.5, -0.5, -0.5]


@pytest.mark.parametrize("length", [0, 0x7FFFF000, 2**31, 2**32 - 1])
def test_a_made_up_length_is_ignored(length):
    assert decoded(recorder_header(length) + bytes([0, 128, 192]))[0].tolist() == [-1, 0, 0.5]


def test_wav_files_may_follow_each_other_and_their_tags_are_not_audio():
    file = recorder_header(3) + bytes([0, 128, 192, 0]) + b"LIST\5\0\0\0hello\0"
    assert decoded(2 * file)[0].tolist() == [-1, 0, 0.5] * 2


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (b"", {}, "is empty"),
        (recorder_header()[:30], {}, "cut short"),
        (recorder_header(channels=0), {}, "damaged"),
        (encoded(STEREO, container="FLAC"), {}, "must be WAV or bare PCM"),
        (encoded(STEREO, subtype="ULAW"), {}, "not integer or floating-point"),
        (encoded(STEREO) + encoded(STEREO, 16000), {}, "changes from 8000 Hz"),
        (encoded(STEREO), {"channel": 2}, "--channel must be below 2"),
        (b"\xff" * 40, {"encoding": "f32"}, "NaN"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_stream_that_cannot_be_read_says_why(data, options, message):
    with pytest.raises(ValueError, match=message):
        decoded(data, **options)


def test_a_file_gives_its_words_and_their_audio_even_if_it_ends_on_one():
    x, middles = speech(44100, tail=0)
    soundfile.write("talk.flac", x, 44100)
    events, messages = listen("talk.flac", "--save", "heard/today")
    assert_heard(events, middles)
    assert messages == ""
    for event in events:
        clip, rate = soundfile.read(event["audio"])
        first = round((event["start"] - 0.25) * 44100)
        assert rate == 44100
        assert len(clip) / rate >= event["end"] - event["start"] + 0.24
        assert min(np.abs(x[k : k + 9000] - clip[:9000]).max() for k in range(first - 23, first + 24)) < 1e-4
    assert listen("talk.flac", "--sensitivity", "0")[0] == []


def test_bare_pcm_is_read_as_the_options_say():
    x, middles = speech(48000)
    data = np.column_stack([-x, x]).astype("<f4").tobytes()
    events, messages = listen("-", "--rate=48000", "--encoding=f32", "--channels=2", "--channel=1", data=data)
    assert_heard(events, middles)
    assert "48000 Hz, f32, 2 channels" in messages


def test_a_rate_that_is_too_low_gets_one_line():
    (line,) = listen("-", data=recorder_header(rate=4000), status=1)[1].splitlines()
    assert line.startswith("voxspan: standard input: ")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_events_come_while_the_pipe_is_open_and_a_signal_ends_it_cleanly(number):
    x, middles = speech(8000, tail=0.35)
    with running(COMMAND, "listen", "words.vox", "-") as run:
        run.stdin.write(recorder_header() + encoded(x, subtype="PCM_U8", container="RAW"))
        run.stdin.flush()
        assert_heard(events_in(b"".join(run.stdout.readline() for _ in SAID)), middles)
        run.send_signal(number)
        assert run.wait(10) == 128 + number
        assert run.stderr.read() == b""


def test_a_closed_pipe_ends_it_without_another_word():
    with running(COMMAND, "listen", "words.vox", "-") as run:
        run.stdout.close()
        run.stdin.write(recorder_header() + b"\x80" * 800)
        run.stdin.flush()
        assert run.wait(10) == -signal.SIGPIPE
        assert run.stderr.read() == b""


def test_a_named_pipe_is_a_stream_and_a_lost_folder_loses_no_event():
    os.mkfifo("pipe")
    data = encoded(speech(8000, ["left"])[0], container="RAW")
    with running(COMMAND, "listen", "words.vox", "pipe", "--save", "heard") as run, Path("pipe").open("wb", 0) as pipe:
        pipe.write(data)
        Path(events_in(run.stdout.readline())[0]["audio"]).unlink()
        Path("heard").rmdir()
        pipe.write(data)
        pipe.close()
        assert [(event["word"], event["audio"]) for event in events_in(run.stdout.read())] == [("left", None)]
        assert run.wait(10) == 1
        assert b"No such file" in run.stderr.read()


def test_labels_are_exact_in_events_and_harmless_in_file_names():
    label = "../../नमस्ते\n" + "左" * 200
    vs.Recognizer(8000).add(spoken("left"), label).save("words.vox")
    (event,) = listen("-", "--save", "heard", data=encoded(speech(8000, ["left"])[0]))[0]
    assert event["word"] == label
    assert list(Path("heard").iterdir()) == [Path(event["audio"])]
    assert "-______नमस्ते_左" in event["audio"]


def test_clips_overwrite_nothing_and_follow_no_link():
    clips = Clips(Path("heard"), 8000)
    clips.hear(np.zeros(8000))
    Path("heard/000000.50-7.wav").write_text("mine")
    Path("heard/000000.50-7-2.wav").symlink_to("../elsewhere")
    assert clips.save(7, 0.5, 0.6).name == "000000.50-7-3.wav"
    assert Path("heard/000000.50-7.wav").read_text() == "mine"
    assert not Path("elsewhere").exists()


def test_clips_hold_the_longest_word_after_an_hour_in_constant_memory():
    clips = Clips(Path("heard"), 8000)
    tracemalloc.start()
    for k in range(7200):
        clips.hear(np.full(4000, k / 2**15))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15 * 8000 * 8
    clip, _ = soundfile.read(clips.save("long", 3589.25, 3599.25), dtype="int16")
    assert clip.tolist() == np.repeat(np.arange(7178, 7199), 4000).tolist()
