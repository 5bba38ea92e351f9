"""What players open, with their choice of track and on their clock."""

import io
import struct
from pathlib import Path

import av
import numpy as np
import pytest
import soundfile

import voxspan as vs
from support.audio_files import Pipe
from support.commands import rows, voxspan
from support.media import SECONDS, Track, noise, recording, time_of, write
from support.signals import spoken

pytestmark = pytest.mark.usefixtures("in_a_folder_of_its_own")

APE = b"\4\0\0\0\0\0\0\0Title\0name" + b"APETAGEX" + struct.pack("<IIII8x", 2000, 50, 1, 0)
LYRICS = b"LYRICSBEGININD0000210000021LYRICS200"


def times(name, *moments, seed=0, **options):
    y, rate = vs.load(name, **options)
    return [time_of(moment, y, rate, seed) for moment in moments]


@pytest.mark.parametrize(
    ("name", "codec", "rate"),
    [
        ("a.mp3", "libmp3lame", 44100),
        ("a.m4a", "aac", 44100),
        ("a.m4a", "alac", 16000),
        ("a.opus", "libopus", 48000),
        ("a.webm", "libopus", 48000),
        ("a.mka", "flac", 22050),
        ("a.oga", "flac", 8000),
        ("a.wv", "wavpack", 16000),
        ("a.tta", "tta", 16000),
        ("a.ogg", None, 16000),
        ("a.mp3", None, 16000),
    ],
)
def test_a_codecs_delay_and_padding_are_not_sound(name, codec, rate):
    y, found = vs.load(recording(name, codec, rate))
    assert (found, len(y) / rate) == (rate, pytest.approx(SECONDS, abs=0.025 if codec == "aac" else 0.002))
    assert times(name, 0.1, 5.5) == pytest.approx([0.1, 5.5], abs=0.002)


def test_a_vorbis_file_with_its_header_twice_is_read():
    def page(flags, granule, number, lacing, body):
        data = struct.pack("<4sxBqIIIB", b"OggS", flags, granule, 7, number, 0, len(lacing)) + lacing + body
        check = 0
        for byte in data:
            check ^= byte << 24
            for _ in range(8):
                check = check << 1 ^ (0x104C11DB7 if check >> 31 else 0)
        return data[:22] + struct.pack("<I", check) + data[26:]

    soundfile.write("a.ogg", noise(16000)[:40000], 16000)
    rest, pages = Path("a.ogg").read_bytes(), []
    while rest:
        lacing = rest[27 : 27 + rest[26]]
        end = 27 + len(lacing) + sum(lacing)
        pages.append((rest[5], int.from_bytes(rest[6:14], "little"), lacing, rest[27 + len(lacing) : end]))
        rest = rest[end:]
    pages[2:2] = [(0, 0, pages[0][2] + pages[1][2], pages[0][3] + pages[1][3])]
    Path("b.ogg").write_bytes(b"".join(page(*fields[:2], k, *fields[2:]) for k, fields in enumerate(pages)))
    np.testing.assert_allclose(vs.load("b.ogg")[0], soundfile.read("a.ogg")[0], atol=1e-6)


@pytest.mark.parametrize("length", [100, 3000, 20001])
def test_a_short_vorbis_file_has_its_own_length(length):
    soundfile.write("a.ogg", noise(16000)[:length], 16000)
    np.testing.assert_allclose(vs.load("a.ogg")[0], soundfile.read("a.ogg")[0], atol=1e-6)


@pytest.mark.parametrize(
    ("name", "codec", "rate"),
    [
        ("a.wma", "wmav2", 44100),
        ("a.avi", "libmp3lame", 44100),
        ("a.mts", "ac3", 48000),
        ("a.ts", "aac", 48000),
        ("a.mpg", "mp2", 48000),
        ("a.flv", "aac", 44100),
        ("a.ac3", "ac3", 48000),
        ("a.wav", "g722", 16000),
        ("a.g722", "g722", 16000),
        ("a.wav", "g726", 8000),
        ("a.w64", "pcm_f32le", 96000),
        ("a.w64", "pcm_f64le", 16000),
        ("a.w64", "pcm_s32le", 16000),
    ],
)
def test_what_players_open_is_read_whole(name, codec, rate):
    y, found = vs.load(recording(name, codec, rate))
    assert (found, len(y) / rate) == (rate, pytest.approx(SECONDS, abs=0.06))
    assert y.std() == pytest.approx(noise(rate).std(), rel=0.07)  # LAME itself takes off 5 %
    first, last = times(name, 0.2, 5.5)
    assert (first, last - first) == (pytest.approx(0.2, abs=0.05), pytest.approx(5.3, abs=0.002))


def test_bare_g726_is_refused_by_cause():
    with pytest.raises(ValueError, match="states neither its bit rate nor its bit order"):
        vs.load(recording("a.g726", "g726", 8000, container="g726"))


def test_amr_is_read():
    # Fifty frames of 12.2 kbit/s, each of which holds 20 ms. Any bits are some sound.
    frames = [b"\x3c" + np.random.default_rng(k).bytes(31) for k in range(50)]
    y, rate = vs.load(io.BytesIO(b"#!AMR\n" + b"".join(frames)))
    assert (len(y), rate, y.any()) == (8000, 8000, True)


@pytest.mark.parametrize(
    ("name", "codec", "change"),
    [
        ("a.mp3", "libmp3lame", lambda data: bytes(3000) + data),
        ("a.mp3", "libmp3lame", lambda data: b"ID3\4\0\0\0\0\0\x20" + bytes(900) + data),
        ("a.mp3", "libmp3lame", lambda data: data + bytes(3000)),
        ("a.mp3", "libmp3lame", lambda data: data + b"TAG" + b"name".ljust(125, b"\0")),
        ("a.mp3", "libmp3lame", lambda data: data + bytes(9000) + APE + LYRICS + b"TAG" + bytes(125)),
        ("a.ac3", "ac3", lambda data: data + b"TAG" + bytes(125)),
        ("a.wv", "wavpack", lambda data: data + b"TAG" + bytes(125)),
        ("a.aiff", "pcm_s16be", lambda data: b"ID3\4\0\0\0\0\0\x20" + bytes(32) + data + b"TAG" + bytes(125)),
        ("a.flac", "flac", lambda data: data + b"TAG" + b"name".ljust(125, b"\0")),
        ("a.flac", "flac", lambda data: b"ID3\4\0\0\0\0\0\x20" + bytes(32) + data),
    ],
    ids=[
        "zeros before mp3",
        "short id3v2",
        "zeros after mp3",
        "id3v1 after mp3",
        "all after mp3",
        "ac3",
        "wavpack",
        "aiff",
        "id3v1 after flac",
        "id3v2 before flac",
    ],
)
def test_padding_and_foreign_tags_change_nothing(name, codec, change):
    path = recording(name, codec, 44100, id3v2_version="0") if name == "a.mp3" else recording(name, codec, 44100)
    clean = vs.load(path)[0]
    path.write_bytes(change(path.read_bytes()))
    np.testing.assert_array_equal(vs.load(path)[0], clean)


@pytest.mark.parametrize("skipped", [77, 1234])
def test_an_mp3_stream_that_was_joined_in_mid_frame(skipped):
    path = recording("a.mp3", "libmp3lame", 44100, id3v2_version="0", write_xing="0")
    path.write_bytes(path.read_bytes()[skipped:])
    first, last = times(path, 1, 5.5)
    assert (first, last - first) == (pytest.approx(1 - skipped / 8000, abs=0.06), pytest.approx(4.5, abs=1e-3))


@pytest.mark.parametrize("container", ["caf", "w64", "aiff", "au", "matroska", "ogg"])
def test_what_was_written_to_a_pipe(container):
    codec = {"w64": "pcm_s16le", "matroska": "flac", "ogg": "flac"}.get(container, "pcm_s16be")
    pipe = write(Pipe(), Track(codec, 16000), container=container)
    np.testing.assert_allclose(vs.load(io.BytesIO(pipe.contents))[0], noise(16000), atol=1e-4)


@pytest.mark.parametrize(("name", "codec"), [("a.opus", "libopus"), ("a.oga", "flac"), ("a.webm", "libopus")])
def test_a_part_that_was_cut_out_without_coding_it_again_starts_at_0(name, codec):
    with av.open(recording(name, codec)) as whole, av.open(f"part-{name}", "w") as part:
        stream = part.add_stream_from_template(whole.streams.audio[0])
        for packet in whole.demux():
            if packet.size and packet.pts * packet.time_base >= 2:
                packet.stream = stream
                part.mux(packet)
    first, last = times(f"part-{name}", 2.2, 5.5)
    assert (first, last - first) == (pytest.approx(0.2, abs=0.1), pytest.approx(3.3, abs=0.002))


@pytest.mark.parametrize(("name", "codec"), [("a.ogg", None), ("a.opus", "libopus"), ("a.ts", "mp2")])
def test_streams_that_were_joined_byte_by_byte_follow_one_another(name, codec, recwarn):
    path = recording(name, codec)
    second = write(f"b{name}", Track(codec, seed=1)) if codec else soundfile.write("b.ogg", noise(48000, 1), 48000)
    path.write_bytes(path.read_bytes() + Path(second or "b.ogg").read_bytes())
    assert times(path, 1) + times(path, 1, 5, seed=1) == pytest.approx([1, SECONDS + 1, SECONDS + 5], abs=0.05)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.mov"])
@pytest.mark.parametrize("default", [0, 1, 2])
def test_the_default_track_is_read_unless_another_is_chosen(name, default):
    write(name, *(Track("aac", 16000, seed, default=seed == default) for seed in range(3)), video="mpeg4")
    assert times(name, 2, seed=default) == pytest.approx([2], abs=0.002)
    for track in range(3):
        assert times(name, 2, seed=track, track=track) == pytest.approx([2], abs=0.002)


@pytest.mark.parametrize(("name", "codec"), [("a.wav", None), ("a.m4a", "aac")])
def test_a_track_that_is_not_there_is_refused(name, codec):
    with pytest.raises(ValueError, match=f"{name}: it has 1 audio track, counted from 0, so no track 1"):
        vs.load(recording(name, codec), track=1)


def test_every_command_takes_a_track(vocabulary):
    left, stop = (np.pad(spoken(word, rate=16000), 8000)[None, :24000] for word in ("left", "stop"))
    write("a.mkv", Track("flac", 16000, samples=left, default=True), Track("flac", 16000, samples=stop))
    soundfile.write("stop.wav", vs.load("a.mkv", track=1)[0], 16000, "DOUBLE")
    assert [rows("recognize", "words.vox", "a.mkv", *k)[0]["word"] for k in ((), ("--track", "1"))] == ["left", "stop"]
    assert '"stop"' in voxspan("listen", "words.vox", "a.mkv", "--track", "1").stdout
    assert rows("trajectories", "a.mkv", "--track", "1") == rows("trajectories", "stop.wav")
    formants = [[row["F2"] for row in rows("formants", *given)] for given in (("a.mkv", "--track", "1"), ("stop.wav",))]
    assert formants[0] == formants[1]
    voxspan("enroll", "words.vox", "a.mkv", "--track", "1", "--label", "halt")
    assert vs.Recognizer.load("words.vox").predict([spoken("left")]) == ["left"]
    voxspan("denoise", "a.mkv", "out.flac", "--track", "1", "--strength", "0")
    np.testing.assert_allclose(vs.load("out.flac")[0], stop[0], atol=1e-4)


@pytest.mark.parametrize(
    ("name", "codec", "video"),
    [("a.mkv", "flac", "mpeg4"), ("a.webm", "libopus", "libvpx"), ("a.mov", "alac", "mpeg4")],
)
@pytest.mark.parametrize("start", [0.04, 1.5])
def test_sound_that_starts_after_the_picture_keeps_its_place(name, codec, video, start):
    write(name, Track(codec, start=start), video=video)
    assert times(name, 0.2, 5) == pytest.approx([0.2 + start, 5 + start], abs=0.003)


@pytest.mark.parametrize(("name", "codec"), [("a.webm", "libopus"), ("a.mka", "flac"), ("a.m4a", "alac")])
@pytest.mark.parametrize("dropout", [(1.0, 1.1), (2.0, 4.5)])
def test_a_dropout_is_silence_and_what_follows_is_on_time(name, codec, dropout):
    write(name, Track(codec, dropout=dropout))
    assert times(name, 0.5, 5) == pytest.approx([0.5, 5], abs=0.003)


def test_time_stamps_that_would_fill_the_memory_with_silence_are_refused():
    write("a.mkv", Track("flac", 8000, start=3601), video="mpeg4")
    with pytest.raises(ValueError, match="mkv: its time stamps leave 3601 s without sound, and the limit is 3600 s"):
        vs.load("a.mkv")


def test_a_folder_run_takes_every_kind_and_counts_the_rest(vocabulary):
    Path("in").mkdir()
    kinds = {"a.M4V": ("aac", "mp4"), "b.weba": ("libopus", "webm"), "c.wma": ("wmav2", "asf"), "d.mts": ("ac3", None)}
    for name, (codec, container) in kinds.items():
        recording(f"in/{name}", codec, container=container)
    for name in ("notes.txt", "more.TXT", "take.xyz"):
        Path("in", name).write_text("words")
    for arguments in (("denoise", "in", "out"), ("formants", "in"), ("recognize", "words.vox", "in")):
        run = voxspan(*arguments)
        assert "Passed over 3 files with no suffix of audio or video (.txt, .xyz)." in run.stderr
        assert arguments[0] == "denoise" or all(name in run.stdout for name in kinds)
    assert len(list(Path("out").iterdir())) == len(kinds)
