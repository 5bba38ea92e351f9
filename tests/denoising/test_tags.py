"""A denoised copy has its source's tags and speakers, as other programs read them, or names what it lacks."""

import re
import struct
from pathlib import Path

import av
import mutagen
import numpy as np
import parselmouth
import pytest
import soundfile
from mutagen import flac, id3

import voxspan as vs
from support.commands import voxspan
from support.media import Track, noise, write

pytestmark = pytest.mark.usefixtures("in_a_folder_of_its_own")

X = noise(16000)[:8000]
TITLE = "Entrevue à Québec, 左 and more than the thirty letters of ID3v1"


def copy(source, target):
    vs.denoise_file(source, target, strength=0)
    return target


def tags_of(name):
    with av.open(name) as file:
        found = {**file.streams.audio[0].metadata, **file.metadata}
    return {key.lower(): text for key, text in found.items()}


@pytest.mark.parametrize("suffix", ["mp3", "wav", "aiff"])
def test_id3_tags_are_kept_with_their_pictures(suffix):
    soundfile.write(name := f"in.{suffix}", X, 16000)
    file = mutagen.File(name)
    file.add_tags()
    for frame in (id3.TIT2(3, TITLE), id3.TXXX(1, "speaker", "Zoë"), id3.APIC(3, "image/png", 3, "", bytes(70_000))):
        file.tags.add(frame)
    file.save()
    assert dict(mutagen.File(copy(name, f"out.{suffix}")).tags) == dict(mutagen.File(name).tags)
    assert len(vs.load(f"out.{suffix}")[0]) == len(X)


@pytest.mark.parametrize("source", ["in.flac", "in.ogg", "in.opus"])
@pytest.mark.parametrize("target", ["out.flac", "out.ogg", "out.opus"])
def test_any_vorbis_comment_is_kept(source, target):
    soundfile.write(source, X, 16000, **({"format": "OGG", "subtype": "OPUS"} if source == "in.opus" else {}))
    wanted = {"title": [TITLE], "speaker": ["Zoë", "Åke"], "transcript": ["word " * 30_000]}
    file = mutagen.File(source)
    file.update(wanted)
    file.save()
    assert wanted.items() <= dict(mutagen.File(copy(source, target))).items()
    assert len(soundfile.read(target)[0]) == len(X)


def test_a_flac_picture_is_kept_or_named():
    soundfile.write("in.flac", X, 16000)
    file, picture = flac.FLAC("in.flac"), flac.Picture()
    picture.mime, picture.data = "image/png", b"\x89PNG\r\n\x1a\n" + bytes(100)
    file.add_picture(picture)
    file.save()
    assert flac.FLAC(copy("in.flac", "out.flac")).pictures == [picture]
    with pytest.warns(UserWarning, match=r"out\.wav could not be given these tags of in\.flac: the cover picture"):
        copy("in.flac", "out.wav")


BROADCAST = {"description": "Scene 4", "originator": "Tést", "time_reference": str(2**32 + 48000)}


@pytest.mark.parametrize("target", ["out.wav", "out.bwf", "out.rf64"])
def test_broadcast_wav_keeps_its_time_code_and_its_other_chunks(target):
    write("in.wav", Track("pcm_s24le", 16000, samples=X[None]), tags=BROADCAST, options={"write_bext": "1"})
    data = bytearray(Path("in.wav").read_bytes() + b"iXML\x09\0\0\0<BWFXML/>\0")
    struct.pack_into("<I", data, 4, len(data) - 8)
    Path("in.wav").write_bytes(data)
    written = Path(copy("in.wav", target)).read_bytes()
    assert re.search(rb"(?s)iXML....<BWFXML/>", written)
    assert data[data.index(b"bext") :][:610] in written
    assert tags_of(target)["time_reference"] == BROADCAST["time_reference"]
    np.testing.assert_array_equal(soundfile.read(target)[0], soundfile.read("in.wav")[0])
    with pytest.warns(UserWarning, match=r"tags of in\.wav: the 'iXML' block$"):
        copy("in.wav", "out.flac")
    assert set(BROADCAST.values()) <= set(tags_of("out.flac").values())


@pytest.mark.parametrize(("source", "codec"), [("in.m4a", "aac"), ("in.mp3", "libmp3lame"), ("in.flac", "flac")])
@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "mp3", "aiff", "caf"])
def test_common_tags_pass_between_formats(source, codec, suffix):
    wanted = {"title": TITLE, "artist": "Zoë", "date": "1998"}
    write(source, Track(codec, 16000, samples=X[None]), tags=wanted)
    assert wanted.items() <= tags_of(copy(source, f"out.{suffix}")).items()


@pytest.mark.parametrize(("target", "lacking"), [("out.wav", "'speaker'"), ("out.sph", "'speaker', 'title'")])
def test_the_command_names_what_a_format_cannot_hold(target, lacking):
    write("in.flac", Track("flac", 16000, samples=X[None]), tags={"speaker": "Zoë", "title": TITLE})
    first, _ = voxspan("denoise", "in.flac", target).stderr.splitlines()
    assert first == f"voxspan: warning: {target} could not be given these tags of in.flac: {lacking}"


def test_a_tag_is_named_even_if_another_has_its_text():
    write("in.flac", Track("flac", 16000, samples=X[None]), tags={"recordist": "Zoë", "artist": "Zoë"})
    with pytest.warns(UserWarning, match=r"tags of in\.flac: 'recordist'$"):
        copy("in.flac", "out.wav")


@pytest.mark.parametrize("encoding", [1, 3])
def test_id3_frames_that_cannot_be_translated_are_named(encoding):
    soundfile.write("in.mp3", X, 16000)
    tags = id3.ID3()
    for frame in (id3.TPE1(encoding, ["Zoë", "Åke"]), id3.TXXX(encoding, "a", "b"), id3.GEOB(3, "a", "b", "c", b"d")):
        tags.add(frame)
    tags.save("in.mp3")
    with pytest.warns(UserWarning, match=r"tags of in\.mp3: the further values of 'TPE1', 'GEOB'$"):
        copy("in.mp3", "out.flac")


def tones_by_speaker(name):
    """As FFmpeg places them."""
    with av.open(name) as file:
        frames = [part for frame in file.decode(audio=0) for part in av.AudioResampler("flt").resample(frame)]
    x = np.concatenate([frame.to_ndarray().reshape(frame.samples, -1) for frame in frames]).T
    pitches = np.abs(np.fft.rfft(x)).argmax(axis=1) * frames[0].sample_rate / x.shape[1]
    return {channel.name: round(pitch, -1) for channel, pitch in zip(frames[0].layout.channels, pitches, strict=True)}


@pytest.mark.parametrize("layout", ["3.0", "quad", "5.0", "5.1", "7.1"])
@pytest.mark.parametrize("suffix", ["ogg", "opus"])
def test_each_speaker_keeps_its_sound_from_wav_to_ogg_and_back(layout, suffix):
    pitches = 50 + 20 * np.arange(len(av.AudioLayout(layout).channels))
    x = 0.3 * np.sin(2 * np.pi * np.outer(pitches, np.arange(48000)) / 48000)
    wanted = tones_by_speaker(write("in.wav", Track("pcm_s16le", layout=layout, samples=x)))
    assert sorted(wanted.values()) == list(pitches)
    assert tones_by_speaker(copy("in.wav", f"out.{suffix}")) == wanted
    assert tones_by_speaker(copy(f"out.{suffix}", "back.wav")) == wanted


@pytest.mark.parametrize(("source", "subtype"), [("in.wav", "PCM_U8"), ("in.aiff", "PCM_S8"), ("in.aiff", "PCM_U8")])
def test_praat_opens_8_bit_aiff(source, subtype):
    soundfile.write(source, X, 16000, subtype)
    np.testing.assert_array_equal(parselmouth.Sound(copy(source, "out.aiff")).values[0], soundfile.read(source)[0])
