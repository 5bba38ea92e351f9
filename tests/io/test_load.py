import io
import os
import struct
import threading

import av
import numpy as np
import pytest
import soundfile

import voxspan as vs
from support.audio_files import Pipe, encode, tone, wav_bytes


def pitch(x, rate):
    return np.abs(np.fft.rfft(x)).argmax() * rate / len(x)


@pytest.mark.parametrize(
    ("name", "options", "error"),
    [
        ("a.wav", {"subtype": "PCM_U8"}, 1e-2),
        ("a.WAV", {"subtype": "PCM_24", "endian": "BIG"}, 1e-6),
        ("a.wav", {"subtype": "DOUBLE"}, 0),
        ("a.wav", {"subtype": "ULAW"}, 2e-2),
        ("слово 1.flac", {}, 1e-4),
        ("a.aiff", {}, 1e-4),
        ("a.caf", {}, 1e-4),
        ("a.ogg", {}, 5e-2),
        ("a.mp3", {}, 1e-1),
    ],
)
def test_formats_come_back_at_full_scale(tmp_path, name, options, error):
    soundfile.write(tmp_path / name, tone(), 16000, **options)
    x, rate = vs.load(str(tmp_path / name))
    assert (rate, x.dtype, x.flags.c_contiguous) == (16000, np.float64, True)
    np.testing.assert_allclose(x, tone(), rtol=0, atol=error)


@pytest.mark.parametrize(
    ("name", "codec"), [("a.m4a", "aac"), ("a.aac", "aac"), ("a.webm", "libopus"), ("a.MP4", "aac")]
)
def test_what_phones_and_browsers_record(tmp_path, name, codec):
    encode(str(tmp_path / name), codec, [tone(48000, 440), tone(48000, 1000)])
    for channel, frequency in enumerate([440, 1000]):
        x, rate = vs.load(tmp_path / name, channel=channel)
        assert (rate, pitch(x, rate)) == (48000, pytest.approx(frequency, abs=3))
        assert x[5000:20000].std() == pytest.approx(tone().std(), rel=0.1)


def test_a_title_that_is_not_utf_8_does_not_matter():
    encode(file := io.BytesIO(), "aac", [tone(48000)], "mp4", title="Cafe")
    assert file.getvalue().count(b"Cafe") == 1
    latin_1 = io.BytesIO(file.getvalue().replace(b"Cafe", b"Caf\xe9"))
    assert pitch(*vs.load(latin_1)) == pytest.approx(440, abs=3)


@pytest.mark.parametrize(("container", "codec"), [("mp4", "aac"), ("webm", "libopus")])
def test_a_browser_recording_is_read_from_memory_or_under_a_wrong_name(tmp_path, container, codec):
    path = tmp_path / "blob.wav"
    encode(str(path), codec, [tone(48000)], container)
    for source in (path, io.BytesIO(path.read_bytes())):
        assert pitch(*vs.load(source)) == pytest.approx(440, abs=3)


@pytest.mark.parametrize(
    ("container", "codec", "options"),
    [
        ("flac", "flac", {}),
        ("wav", "pcm_s16le", {}),
        ("mp3", "libmp3lame", {"flags": "+qscale", "global_quality": "236"}),
    ],
)
def test_a_file_that_was_streamed_and_states_no_length_is_read_to_its_end(tmp_path, container, codec, options):
    x = np.concatenate([np.random.default_rng(0).uniform(-0.5, 0.5, 24000), 0.02 * tone(48000, seconds=3)])
    encode(pipe := Pipe(), codec, [x], container, **options)
    (tmp_path / f"a.{container}").write_bytes(pipe.contents)
    assert len(x) <= len(vs.load(tmp_path / f"a.{container}")[0]) < len(x) + 4000


def test_many_channels_in_an_unusual_order(tmp_path):
    gains = np.arange(1, 9) / 8
    soundfile.write(tmp_path / "a.caf", np.outer(tone(), gains), 16000)
    contents = (tmp_path / "a.caf").read_bytes()
    # A channel chunk with the layout tag MPEG_7_1_C goes after the 52 bytes of header and description.
    chunk = b"chan" + struct.pack(">qIII", 12, 128 << 16 | 8, 0, 0)
    for channel in range(8):
        x, _ = vs.load(io.BytesIO(contents[:52] + chunk + contents[52:]), channel=channel)
        np.testing.assert_allclose(x, gains[channel] * tone(), atol=1e-4)


def test_flac_inside_ogg_is_read(tmp_path):
    encode(str(tmp_path / "a.ogg"), "flac", [tone(48000)], "ogg")
    np.testing.assert_allclose(vs.load(tmp_path / "a.ogg")[0], tone(48000), atol=1e-4)


def test_a_video_with_eight_channels_in_an_unusual_order(tmp_path):
    x = np.round(np.outer(tone(48000), np.arange(1, 9) / 8) * 32768).astype(np.int16)
    with av.open(file := io.BytesIO(), "w", format="mov") as video:
        stream = video.add_stream("pcm_s16le", rate=48000, layout="7.1(wide)")
        frame = av.AudioFrame.from_ndarray(x.reshape(1, -1), format="s16", layout="7.1(wide)")
        frame.sample_rate, frame.pts = 48000, 0
        video.mux([*stream.encode(frame), *stream.encode(None)])
    contents = bytearray(file.getvalue())
    struct.pack_into(">II", contents, contents.rindex(b"chan") + 8, 128 << 16 | 8, 0)  # MPEG_7_1_C
    for channel in range(8):
        np.testing.assert_array_equal(vs.load(io.BytesIO(contents), channel=channel)[0], x[:, channel] / 32768)


def test_a_recording_longer_than_one_block_is_whole():
    x = np.arange(2**20 + 77) % 30000 / 32768
    np.testing.assert_array_equal(vs.load(io.BytesIO(wav_bytes(x, x / 2)), channel=0)[0], x)


def test_file_objects_are_read_from_where_they_stand_and_left_open(tmp_path):
    (tmp_path / "a").write_bytes(b"skip" + wav_bytes(tone()))
    with (tmp_path / "a").open("rb") as file:
        file.read(4)
        np.testing.assert_allclose(vs.load(file)[0], tone(), atol=2e-5)
        assert not file.closed


def test_a_named_pipe_is_read(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    threading.Thread(target=path.write_bytes, args=[wav_bytes(tone())], daemon=True).start()
    np.testing.assert_allclose(vs.load(path)[0], tone(), atol=2e-5)


def test_resampling_keeps_time():
    x, rate = vs.load(io.BytesIO(wav_bytes(tone(44100), rate=44100)), sample_rate=8000)
    assert rate == 8000
    np.testing.assert_allclose(x[200:-200], tone(8000)[200:-200], atol=5e-5)


@pytest.mark.parametrize("name", ["notes.wav", "notes.au", "words.vox", "notes.raw", "notes.mp3", "notes.m4a", "notes"])
@pytest.mark.parametrize("contents", [b"", b"These are not samples.\n" * 200], ids=["empty", "text"])
def test_other_files_are_refused_by_name(tmp_path, name, contents):
    (tmp_path / name).write_bytes(contents)
    with pytest.raises(ValueError, match=rf"{name}: (the file is empty|it is not audio)"):
        vs.load(tmp_path / name)


def test_a_playlist_is_not_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.wav").write_bytes(wav_bytes(tone()))
    (tmp_path / "list.m4a").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(ValueError, match="not audio"):
        vs.load("list.m4a")


def test_files_without_usable_samples_are_refused_by_name(tmp_path):
    for samples, cause in [([], "no samples"), ([0.1, np.nan], "NaN")]:
        soundfile.write(tmp_path / "a.wav", samples, 8000, subtype="FLOAT")
        with pytest.raises(ValueError, match=rf"a\.wav: .*{cause}"):
            vs.load(tmp_path / "a.wav")


def test_an_empty_path_is_not_the_current_folder():
    with pytest.raises(ValueError, match="path must name a file, not ''"):
        vs.load("")


def test_missing_files_and_folders_raise_pythons_own_errors(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.wav"):
        vs.load(tmp_path / "absent.wav")
    with pytest.raises(IsADirectoryError):
        vs.load(tmp_path)
