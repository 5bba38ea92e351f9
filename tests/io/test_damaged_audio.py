"""Files as crashed recorders, pipes, taggers and `cat` leave them."""

import io
import struct

import numpy as np
import pytest
import soundfile

import voxspan as vs
from support.audio_files import encode, tone
from voxspan.cli.sources import read_pipe
from voxspan.io.pipes import Encoding, Layout

# What to write, the chunk that holds the length, how far in, and in what form.
LENGTHS = {
    "wav": ({"format": "WAV"}, b"data", 4, "<I"),
    "8-bit": ({"format": "WAV", "subtype": "PCM_U8"}, b"data", 4, "<I"),
    "24-bit": ({"format": "WAVEX", "subtype": "PCM_24"}, b"data", 4, "<I"),
    "float": ({"format": "WAV", "subtype": "FLOAT"}, b"data", 4, "<I"),
    "adpcm": ({"format": "WAV", "subtype": "IMA_ADPCM"}, b"data", 4, "<I"),
    "rifx": ({"format": "WAV", "endian": "BIG"}, b"data", 4, ">I"),
    "rf64": ({"format": "RF64"}, b"ds64", 16, "<Q"),
    "aiff": ({"format": "AIFF"}, b"SSND", 4, ">I"),
    "au": ({"format": "AU"}, b".snd", 8, ">I"),
}
TRAILERS = [b"LIST\x0c\0\0\0INFOINAM\0\0\0\0", b"id3 \4\0\0\0ID3\4", b"TAG" + b"x" * 125, bytes(500)]


def written(x, **options):
    soundfile.write(file := io.BytesIO(), x, 16000, **options)
    return file.getvalue()


def misstated(kind, length):
    options, chunk, offset, form = LENGTHS[kind]
    contents = bytearray(clean := written(tone(), **options))
    struct.pack_into(form, contents, contents.index(chunk) + offset, length)
    if chunk == b"data":
        struct.pack_into(form, contents, 4, length)
    return bytes(contents), soundfile.read(io.BytesIO(clean))[0]


def piped(contents):
    bare = Layout(16000, Encoding.s16, 1)
    return np.concatenate(list(read_pipe(io.BytesIO(contents), "pipe", bare, False, None).blocks))


@pytest.mark.parametrize("kind", LENGTHS)
@pytest.mark.parametrize("length", [0, 1001, 1024, 0xFFFFFFFF])
def test_all_of_the_audio_is_read_whatever_length_the_header_states(tmp_path, kind, length):
    contents, expected = misstated(kind, length)
    (tmp_path / "a").write_bytes(contents)
    np.testing.assert_array_equal(vs.load(tmp_path / "a")[0], expected)
    np.testing.assert_array_equal(vs.load(io.BytesIO(contents))[0], expected)
    if kind in ("wav", "8-bit", "24-bit", "float"):
        np.testing.assert_array_equal(piped(contents), expected)


@pytest.mark.parametrize("kind", LENGTHS)
def test_a_file_with_less_than_its_header_states_is_read_with_a_warning(kind):
    contents, expected = misstated(kind, 10**6)
    with pytest.warns(UserWarning, match=r"cut off or damaged at 0\.5"):
        np.testing.assert_array_equal(vs.load(io.BytesIO(contents))[0], expected)
    if kind in ("wav", "8-bit", "24-bit", "float"):
        with pytest.warns(UserWarning, match=r"pipe is cut off or damaged at 0\.50 s"):
            np.testing.assert_array_equal(piped(contents), expected)


@pytest.mark.parametrize("container", ["WAV", "AIFF", "CAF"])
def test_a_copyright_note_after_the_audio_is_not_audio(container):
    with soundfile.SoundFile(file := io.BytesIO(), "w", 16000, 1, "PCM_16", format=container) as sound:
        sound.write(tone())
        sound.copyright = "All rights are the speaker's. " * 9
    np.testing.assert_allclose(vs.load(io.BytesIO(file.getvalue()))[0], tone(), atol=1e-4)


@pytest.mark.parametrize("trailer", TRAILERS)
@pytest.mark.parametrize("samples", [800, 801])
def test_tags_and_padding_after_the_audio_are_not_audio(trailer, samples):
    clean = written(tone()[:samples], format="WAV", subtype="PCM_U8")
    np.testing.assert_array_equal(vs.load(io.BytesIO(clean + trailer))[0], soundfile.read(io.BytesIO(clean))[0])
    if any(trailer):  # a stream cannot wait to see whether zeros are padding or a pause
        assert len(piped(clean + trailer)) == samples


def test_a_wav_that_outgrew_its_header_is_refused_by_cause(tmp_path):
    with (tmp_path / "a.wav").open("wb") as file:
        file.write(misstated("wav", 0xFFFFFFFF)[0])
        file.truncate(5 * 2**30)  # a hole, which takes no room
    with pytest.raises(ValueError, match="more than the 4 GiB"):
        vs.load(tmp_path / "a.wav")


@pytest.mark.parametrize("container", ["WAV", "AIFF", "AU"])
def test_files_joined_byte_by_byte_are_refused_by_cause(container):
    with pytest.raises(ValueError, match="several audio files joined"):
        vs.load(io.BytesIO(2 * written(tone(), format=container)))


@pytest.mark.parametrize("seconds", [1, 40])
def test_joined_mp3_files_are_read_to_the_end(seconds):
    parts = []
    for x in (0.1 * tone(48000, seconds=seconds), tone(48000, seconds=0.6)):
        encode(file := io.BytesIO(), "libmp3lame", [x], "mp3", title="Part", b="64k", compression_level="9")
        parts.append(file.getvalue())
    x, rate = vs.load(io.BytesIO(b"".join(parts)))
    assert len(x) / rate == pytest.approx(seconds + 0.6, abs=0.1)
    assert x[-15000:-5000].std() == pytest.approx(tone().std(), rel=0.1)
