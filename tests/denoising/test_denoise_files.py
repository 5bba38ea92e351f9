import os
import resource
import signal
import struct
import subprocess
import time
import wave
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile
from matplotlib.image import imread

import voxspan as vs
from support.commands import COMMAND, running, speech
from support.signals import with_noise
from voxspan import plot
from voxspan.io import encoders

pytestmark = pytest.mark.usefixtures("in_a_folder_of_its_own")

CLEAN = speech(16000)[0]
STEREO = np.column_stack([with_noise(CLEAN, 10, seed) for seed in (1, 2)])


def denoise(*arguments, **options):
    return subprocess.run([COMMAND, "denoise", *arguments], capture_output=True, text=True, check=False, **options)


def write(name, x=STEREO, rate=16000, **options):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(name, x, rate, **options)


def write_media(name, codec):
    with av.open(name, "w") as container:
        stream = container.add_stream(codec, 16000, layout="mono")
        frame = av.AudioFrame.from_ndarray(CLEAN[None].astype(np.float32), "flt", "mono")
        frame.sample_rate = 16000
        container.mux(stream.encode(frame) + stream.encode(None))


def listing(folder="."):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*") if path.is_file())


def described(name):
    info = soundfile.info(name)
    return info.format, info.subtype, info.endian, info.samplerate, info.channels, info.frames


@pytest.mark.parametrize(
    ("suffix", "options", "step"),
    [
        ("wav", {"subtype": "PCM_U8"}, 2**-7),
        ("WAV", {"subtype": "PCM_16", "format": "WAV", "endian": "BIG"}, 2**-15),
        ("wav", {"subtype": "PCM_24", "format": "WAVEX"}, 2**-23),
        ("wav", {"subtype": "PCM_32", "format": "RF64"}, 2**-31),
        ("wav", {"subtype": "FLOAT"}, 2**-23),
        ("wav", {"subtype": "ULAW"}, 2**-4),
        ("flac", {"subtype": "PCM_24"}, 2**-23),
        ("aiff", {"subtype": "PCM_16"}, 2**-15),
        ("caf", {"subtype": "DOUBLE"}, 0),
    ],
)
def test_a_copy_keeps_its_encoding_and_holds_the_nearest_samples(suffix, options, step):
    write(f"in.{suffix}", **options)
    x = soundfile.read(f"in.{suffix}")[0]
    assert vs.denoise_file(f"in.{suffix}", f"out.{suffix}") == 0
    assert described(f"out.{suffix}") == described(f"in.{suffix}")
    assert np.abs(soundfile.read(f"out.{suffix}")[0] - vs.denoise(x, 16000)).max() <= step / 2
    vs.denoise_file(f"in.{suffix}", f"out.{suffix}", strength=0, overwrite=True)
    assert np.array_equal(soundfile.read(f"out.{suffix}")[0], x)


@pytest.mark.parametrize(
    ("subtype", "name", "expected"),
    [
        ("FLOAT", "out.flac", "PCM_24"),
        ("PCM_U8", "out.flac", "PCM_S8"),
        ("IMA_ADPCM", "out.wav", "PCM_16"),
        ("PCM_16", "out.ogg", "VORBIS"),
        ("PCM_16", "out.opus", "OPUS"),
        ("PCM_16", "out.mp3", "MPEG_LAYER_III"),
    ],
)
def test_the_suffix_chooses_the_format_and_the_depth_follows_as_far_as_it_can(subtype, name, expected):
    write("in.wav", subtype=subtype)
    vs.denoise_file("in.wav", name)
    wanted, written = vs.denoise(soundfile.read("in.wav")[0], 16000), soundfile.read(name)[0]
    assert soundfile.info(name).subtype == expected
    assert written.shape == wanted.shape
    assert np.corrcoef(written.ravel(), wanted.ravel())[0, 1] > 0.95


@pytest.mark.parametrize(("subtype", "expected"), [("ALAC_16", "PCM_16"), ("ALAC_24", "PCM_24")])
def test_apple_lossless_keeps_its_depth(subtype, expected):
    write("in.caf", subtype=subtype)
    vs.denoise_file("in.caf", "out.caf", strength=0)
    assert soundfile.info("out.caf").subtype == expected
    assert np.array_equal(soundfile.read("out.caf")[0], soundfile.read("in.caf")[0])


def test_a_byte_order_that_can_only_be_read_is_changed():
    samples = np.arange(-500, 500) << 20
    pcm = struct.pack(">IHH", 1, 0, 16) + bytes.fromhex("800000aa00389b71")
    layout = struct.pack(">HHIIHHHHI", 0xFFFE, 1, 8000, 32000, 4, 32, 22, 32, 4) + pcm
    chunks = {b"fmt ": layout, b"data": samples.astype(">i4").tobytes()}
    body = b"WAVE" + b"".join(name + struct.pack(">I", len(data)) + data for name, data in chunks.items())
    Path("in.wav").write_bytes(b"RIFX" + struct.pack(">I", len(body)) + body)
    vs.denoise_file("in.wav", "out.wav", strength=0)
    assert np.array_equal(soundfile.read("out.wav", dtype="int32")[0], samples)


@pytest.mark.parametrize(
    ("codec", "expected"), [("pcm_s16le", "PCM_16"), ("pcm_s24le", "PCM_24"), ("pcm_f32le", "FLOAT"), ("aac", "PCM_16")]
)
def test_the_sound_of_a_video_keeps_its_depth(codec, expected):
    write_media("in.mov", codec)
    vs.denoise_file("in.mov", "out.wav", strength=0)
    assert soundfile.info("out.wav").subtype == expected
    assert np.abs(vs.load("out.wav")[0] - vs.load("in.mov")[0]).max() <= (2**-16 if codec == "aac" else 0)


@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_32", "ULAW", "ALAW"])
def test_overload_is_clipped_and_counted_and_never_wraps(subtype):
    write("in.wav", (8 * STEREO).clip(-0.9999, 0.9999), subtype=subtype)
    wanted = vs.denoise(soundfile.read("in.wav")[0], 16000)
    assert vs.denoise_file("in.wav", "out.wav") >= np.count_nonzero(np.abs(wanted) > 1.01) > 0
    assert np.abs(soundfile.read("out.wav")[0] - wanted.clip(-1, 1)).max() < 0.04


def test_a_long_ogg_file_is_written():
    write("in.wav", np.resize(STEREO[:, 0], 3_000_000), 48000)
    assert denoise("in.wav", "out.ogg").returncode == 0
    assert soundfile.info("out.ogg").frames == 3_000_000


def test_a_wav_file_that_outgrows_its_header_becomes_rf64(monkeypatch):
    write("in.wav", np.resize(STEREO, (1_200_000, 2)), subtype="PCM_24")
    vs.denoise_file("in.wav", "small.wav")
    monkeypatch.setattr(encoders, "_SMALL_BYTES", 4_000_000)
    vs.denoise_file("in.wav", "large.wav")
    assert (soundfile.info("small.wav").format, soundfile.info("large.wav").format) == ("WAV", "RF64")
    assert np.array_equal(soundfile.read("large.wav")[0], soundfile.read("small.wav")[0])
    with pytest.raises(ValueError, match="AIFF cannot hold more than 4 GiB"):
        vs.denoise_file("in.wav", "large.aiff")
    assert listing() == ["in.wav", "large.wav", "small.wav"]


def test_the_command_takes_a_noise_file_at_another_rate_and_draws():
    write("in.wav")
    write("room.flac", vs.resample((STEREO[:, 0] - CLEAN)[:8000], 16000, 44100), 44100)
    run = denoise("in.wav", "out.wav", "--noise", "room.flac", "--strength", "0.5", "--plot", "out.png")
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "Wrote out.wav.\n")
    wanted = vs.denoise(soundfile.read("in.wav")[0], 16000, noise=vs.load("room.flac", 16000)[0], strength=0.5)
    with wave.open("out.wav") as file:
        assert np.array_equal(np.frombuffer(file.readframes(10**6), "<i2"), np.rint(wanted * 32768).ravel())
    assert imread("out.png").std() > 0.1


def test_both_spectrograms_share_the_scale_of_the_input():
    before, after = (axes.images[0] for axes in plot.denoising(CLEAN, CLEAN / 10, 16000, figure=plot.new_figure(4, 3)))
    assert before.get_clim() == after.get_clim()
    assert (before.get_array().max(), after.get_array().max()) == pytest.approx((0, -20))


def test_a_folder_is_mirrored_and_a_bad_file_does_not_stop_it():
    write("in/take.wav")
    write("in/день 1/b.FLAC", format="FLAC")
    write_media("in/take.m4a", "aac")
    for name in ("in/bad.wav", "in/._take.wav", "in/notes.txt"):
        Path(name).write_text("not audio")
    run = denoise("in", "out", "--plot", "pictures")
    assert run.returncode == 1
    assert "in/bad.wav: it is not audio" in run.stderr
    assert listing("out") == ["take.m4a.wav", "take.wav", "день 1/b.FLAC"]
    assert listing("pictures") == [f"{name}.png" for name in listing("out")]


def test_a_picture_that_cannot_be_saved_does_not_stop_a_folder():
    for name in ("a", "b"):
        write(f"in/{name}.wav", STEREO[:4000])
    Path("pictures/a.wav.png").mkdir(parents=True)
    run = denoise("in", "out", "--plot", "pictures")
    assert (run.returncode, run.stderr) == (1, "voxspan: pictures/a.wav.png: Is a directory\nWrote 2 files in out.\n")
    assert listing("pictures") == ["b.wav.png"]


def test_two_recordings_never_share_one_output():
    for name in ("a.m4a", "a.wav", "a.m4a.wav"):
        write(f"in/{name}", format="WAV")
    run = denoise("in", "out")
    assert run.returncode == 1
    assert "out/a.m4a.wav: two recordings would be written there" in run.stderr
    assert not Path("out").exists()


def test_a_file_goes_into_a_folder():
    write("in.flac")
    assert denoise("in.flac", "new/").returncode == 0
    assert listing("new") == ["in.flac"]


@pytest.mark.parametrize(
    "arguments",
    [
        ("in/a.wav", "in/a.wav"),
        ("in/a.wav", "in"),
        ("in/a.wav", "soft.wav"),
        ("in/a.wav", "hard.wav"),
        ("in", "in/../in"),
        ("in", "in/sub"),
        ("in/a.wav", "in/sub/a.wav", "--noise", "in/sub/a.wav"),
    ],
)
def test_no_input_is_overwritten_under_any_name(arguments):
    write("in/a.wav")
    write("in/sub/a.wav")
    Path("soft.wav").symlink_to("in/a.wav")
    os.link("in/a.wav", "hard.wav")
    before = {name: Path(name).read_bytes() for name in listing()}
    run = denoise(*arguments, "--force")
    assert run.returncode == 1
    assert "never overwritten" in run.stderr
    assert {name: Path(name).read_bytes() for name in listing()} == before


def test_the_function_does_not_overwrite_its_input_either():
    write("in.wav")
    with pytest.raises(ValueError, match="is one of the inputs"):
        vs.denoise_file("in.wav", "./in.wav", overwrite=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("missing.wav", "out.wav"), "missing.wav: No such file"),
        (("in.wav", "out.m4a"), "out.m4a: the name of an audio file to write must end in"),
        (("in.wav", "nowhere/out.wav"), "nowhere/out.wav: No such file"),
        (("in.wav", "out.opus"), "OPUS cannot hold 2 channel(s) at 44100 Hz"),
        (("nan.wav", "out.wav"), "nan.wav: it holds NaN"),
        (("in.wav", "out.wav", "--strength", "-1"), "strength must be from 0 to 10"),
        (("in.wav", "out.wav", "--noise", "short.wav"), "short.wav: noise must last at least"),
        (("in.wav", "out.wav", "--plot", "out.doc"), "out.doc: a picture's name must end in"),
        ((".", "in.wav"), "in.wav: it must be a folder"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(arguments, message):
    write("in.wav", rate=44100)
    write("nan.wav", [0, np.nan], subtype="FLOAT")
    write("short.wav", STEREO[:100])
    run = denoise(*arguments)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1)
    assert message in run.stderr
    assert listing() == ["in.wav", "nan.wav", "short.wav"]


@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "mp3"])
@pytest.mark.parametrize("share", [0.5, 0.999])
def test_a_write_that_fails_is_reported_and_keeps_the_old_output(suffix, share):
    write("in.wav")
    target = Path(f"out.{suffix}")
    vs.denoise_file("in.wav", target)
    limit = int(share * target.stat().st_size)
    target.write_text("old")
    run = denoise(
        "in.wav", target, "--force", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert (run.returncode, run.stderr) == (1, f"voxspan: {target}: File too large\n")
    assert (listing(), target.read_text()) == (["in.wav", target.name], "old")


def test_a_named_pipe_gets_the_sound_and_nothing_more():
    write("in.wav")
    os.mkfifo("pipe.au")
    with running("cat", "pipe.au") as reader, ThreadPoolExecutor(1) as pool:
        received = pool.submit(reader.stdout.read)
        vs.denoise_file("in.wav", "pipe.au", strength=0)
        samples = np.frombuffer(received.result(30), ">i2", offset=24)
    assert np.array_equal(samples, soundfile.read("in.wav", dtype="int16")[0].ravel())


def test_ctrl_c_leaves_no_part_file():
    write("in.wav", np.resize(STEREO[:, 0], 12_000_000))
    with running(COMMAND, "denoise", "in.wav", "out.ogg") as run:
        while len(listing()) == 1 and run.poll() is None:
            time.sleep(0.01)
        run.send_signal(signal.SIGINT)
        assert run.wait(30) == 130
    assert listing() == ["in.wav"]
