"""Microphones: through PortAudio on an ALSA device that reads a file, and through a simulated `sounddevice`."""

import ctypes.util
import importlib.util
import io
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import voxspan as vs
from support.commands import COMMAND, SAID, assert_heard, events_in, running, speech
from support.signals import spoken
from voxspan.cli import app, microphone

pytestmark = pytest.mark.usefixtures("vocabulary")

needs_portaudio = pytest.mark.skipif(
    not (sys.platform == "linux" and importlib.util.find_spec("sounddevice") and ctypes.util.find_library("portaudio")),
    reason="needs sounddevice, and PortAudio on ALSA",
)


@pytest.fixture
def sound(monkeypatch):
    """The file behind ALSA's only devices. Each opening reads it from the start, in the format that is asked for."""
    path = Path("sound.raw").resolve()
    path.touch()
    Path("alsa.conf").write_text(
        f'pcm.studio {{ type file; slave.pcm {{ type null }}; file "/dev/null"; infile "{path}"; format raw }}\n'
        'pcm.default "studio"\n'
    )
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(Path("alsa.conf").resolve()))
    return path


def studio_rate():
    listed = json.loads(subprocess.check_output([COMMAND, "microphones", "--format", "json"]))
    (rate,) = [row["rate"] for row in listed if row["name"] == "studio"]
    return rate


@needs_portaudio
def test_listening_through_portaudio_until_ctrl_c(sound):
    x, middles = speech(studio_rate())
    np.column_stack([0 * x, x]).astype("<f4").tofile(sound)
    with running(COMMAND, "listen", "words.vox", "--device", "studio", "--channel", "1") as run:
        assert_heard(events_in(b"".join(run.stdout.readline() for _ in SAID)), middles)
        run.send_signal(signal.SIGINT)
        assert run.wait(10) == 130
        (line,) = run.stderr.readlines()
        assert line.startswith(b"Listening to studio")


@needs_portaudio
def test_enrolling_through_portaudio_hears_the_first_channel_and_keeps_the_takes_before_ctrl_c(sound):
    x = speech(studio_rate(), ["stop"], tail=2)[0]
    np.column_stack([x, np.random.default_rng(0).uniform(-1, 1, len(x))]).astype("<f4").tofile(sound)
    with running(COMMAND, "enroll", "new.vox", "--device", "studio", "--label", "halt", bufsize=0) as run:
        run.stdin.write(b"\n\n")
        assert any(line.startswith(b"Take 3 of 3") for line in run.stderr)
        run.send_signal(signal.SIGINT)
        assert run.wait(10) == 130
        assert b"Added 2 examples" in run.stderr.read()
    recognizer = vs.Recognizer.load("new.vox")
    assert recognizer.words == {"halt": 2}
    assert recognizer.recognize(spoken("stop", rate=16000)).label == "halt"


@pytest.mark.skipif(not shutil.which("arecord"), reason="needs arecord")
def test_bare_arecord_is_understood(sound):
    x, middles = speech(8000)
    np.round(128 + 128 * x).astype(np.uint8).tofile(sound)
    with running("arecord") as recorder, running(COMMAND, "listen", "words.vox", "-", stdin=recorder.stdout) as run:
        assert_heard(events_in(b"".join(run.stdout.readline() for _ in SAID)), middles)


class Simulated:
    """The part of `sounddevice` that is used. Each stream delivers the next of `sounds`, and then nothing."""

    PortAudioError = type("PortAudioError", (Exception,), {})
    default = SimpleNamespace(device=(2, 0))

    def __init__(self):
        self.devices = [("Speakers", 0, 48000), ("USB Mic 2", 2, 44100), ("USB Mic", 1, 48000), ("Headset", 1, 16000)]
        self.sounds, self.overflows, self.open = [], (), 0

    def query_devices(self):
        keys = ("name", "max_input_channels", "default_samplerate")
        return [dict(zip(keys, device, strict=True), hostapi=0) for device in self.devices]

    def query_hostapis(self, number):
        return {"name": "Core Audio"}

    def InputStream(self, device, samplerate, blocksize, callback, **options):
        if samplerate != self.devices[device][2] or not self.sounds:
            raise self.PortAudioError("Device unavailable", -9985)
        x = self.sounds.pop(0)

        def start():
            self.open += 1
            for k in range(len(x) // blocksize):
                status = SimpleNamespace(input_overflow=k in self.overflows)
                callback(x[k * blocksize : (k + 1) * blocksize, None], blocksize, None, status)

        def close():
            self.open -= 1

        return SimpleNamespace(start=start, stop=lambda: None, close=close)


@pytest.fixture
def simulated(monkeypatch):
    module = Simulated()
    monkeypatch.setitem(sys.modules, "sounddevice", module)
    monkeypatch.setattr(microphone, "_PATIENCE", 0.01)
    yield module
    assert module.open == 0


def call(*arguments):
    return app(arguments, standalone_mode=False)


def test_only_inputs_are_listed(simulated, capsys):
    call("microphones", "--format", "json")
    listed = [(row["number"], row["rate"], row["default"]) for row in json.loads(capsys.readouterr().out)]
    assert listed == [(1, 44100, "no"), (2, 48000, "yes"), (3, 16000, "no")]


@pytest.mark.parametrize(("device", "number"), [(None, 2), ("1", 1), ("head", 3), ("usb mic", 2)])
def test_a_microphone_is_chosen_by_number_or_name(simulated, device, number):
    assert microphone.choose(device).number == number


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--device", "0"], "there is no microphone '0'"),
        (["--device", "usb"], r"several .* 1 \(USB Mic 2\), 2 \(USB Mic\)"),
        (["--microphone", "--channel", "1"], "USB Mic has 1 channel"),
        (["--microphone"], "cannot record from USB Mic: Device unavailable$"),
    ],
)
def test_a_microphone_that_cannot_be_used_says_why(simulated, options, message):
    with pytest.raises((ValueError, OSError), match=message):
        call("listen", "words.vox", *options)


def test_a_missing_microphone_or_extra_is_named(simulated, monkeypatch):
    del simulated.devices[1:]
    with pytest.raises(OSError, match="no microphone was found"):
        call("microphones")
    monkeypatch.setitem(sys.modules, "sounddevice", None)
    with pytest.raises(ModuleNotFoundError, match="'microphone' extra"):
        call("microphones")


def test_muting_loss_and_unplugging_are_reported_and_the_last_word_is_kept(simulated, capfd):
    simulated.sounds, simulated.overflows = [np.r_[np.zeros(4 * 48000), speech(48000, tail=0.02)[0]]], (5, 6, 7)
    with pytest.raises(OSError, match="USB Mic has stopped sending audio"):
        call("listen", "words.vox", "--microphone")
    output, messages = capfd.readouterr()
    assert [event["word"] for event in events_in(output)] == SAID
    assert messages.count("was lost") == messages.count("only silence") == 1


def test_silent_and_faulty_takes_are_asked_for_again_unless_kept(simulated, monkeypatch, capsys):
    good = speech(48000, ["stop"], tail=2)[0]
    clipped = (10 * good).clip(-1, 1)
    simulated.sounds = [0 * good, clipped, good, clipped]
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n" + "\n\n" + "\n" + "\ny\n"))
    call("enroll", "new.vox", "--microphone", "--label", "halt", "--takes", "2")
    messages = capsys.readouterr().err
    assert [messages.count(text) for text in ("Take 1 of 2", "Take 2 of 2", "is silent", "clipped")] == [3, 1, 1, 2]
    assert [a.example for a in vs.Recognizer.load("new.vox").advice() if a.kind == "clipped"] == [1]


def test_a_take_of_the_room_alone_is_not_enrolled(simulated, monkeypatch, capsys):
    simulated.sounds = [0.01 * np.random.default_rng(0).standard_normal(3 * 48000)]
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n\n"))
    with pytest.raises(ValueError, match="ended before the last take"):
        call("enroll", "new.vox", "--microphone", "--label", "halt")
    assert "Nothing in this take of 'halt' stands out" in capsys.readouterr().err
    assert not Path("new.vox").exists()


def test_counter_examples_are_recorded_and_kept_when_the_input_ends(simulated, monkeypatch):
    simulated.sounds = [speech(48000, ["stop"], tail=2)[0]]
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n"))
    with pytest.raises(ValueError, match="ended before the last take"):
        call("enroll", "words.vox", "--microphone", "--counter-example")
    assert vs.Recognizer.load("words.vox").counterexamples == 1
