"""Compressed files with a bad spot, or without their end."""

import re
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

import voxspan as vs
from support.commands import voxspan
from support.media import SECONDS, recording, time_of

pytestmark = pytest.mark.usefixtures("in_a_folder_of_its_own")

# These have checksums or sizes that show damage, and time stamps that show how much is lost.
STAMPED = [("a.flac", "flac"), ("a.opus", "libopus"), ("a.ogg", None), ("a.webm", "libopus"), ("a.mka", "flac")]
UNSTAMPED = [("a.mp3", "libmp3lame"), ("a.aac", "aac"), ("a.ac3", "ac3")]
OTHERS = [
    ("a.mpg", "mp2"),
    ("a.avi", "ac3"),
    ("a.wv", "wavpack"),
    ("a.wma", "wmav2"),
    ("a.ts", "mp2"),
    ("a.mts", "ac3"),
]
PLAIN = [(f"a.{suffix}", None) for suffix in ("wav", "aiff", "au", "caf", "w64", "rf64")]


def spoil(path, share, length=2500):
    data = bytearray(path.read_bytes())
    place = int(share * len(data))
    data[place : place + length] = np.random.default_rng(0).bytes(length)
    path.write_bytes(data)
    return path


def load_with_warning(path):
    """The samples, their rate, and the time that the first warning names."""
    with pytest.warns(UserWarning, match=rf"^{path} is (cut off or )?damaged") as caught:
        y, rate = vs.load(path)
    return y, rate, float(re.search(r"at (\d+\.\d+) s", str(caught[0].message))[1])


@pytest.mark.parametrize(("name", "codec"), STAMPED + UNSTAMPED + [("a.m4a", "aac"), ("a.ts", "aac"), ("a.avi", "mp2")])
@pytest.mark.parametrize("share", [0.3, 0.55])
def test_a_bad_spot_is_named_with_its_time_and_the_rest_is_read(name, codec, share):
    y, rate, named = load_with_warning(spoil(recording(name, codec), share))
    assert share * SECONDS - 1.3 < named < share * SECONDS + 0.3  # an Ogg page holds a second
    assert time_of(0.2, y, rate) == pytest.approx(0.2, abs=0.03)
    assert time_of(5.7, y, rate) == pytest.approx(5.7, abs=0.003 if (name, codec) in STAMPED else 1)


@pytest.mark.parametrize(("name", "codec"), STAMPED + UNSTAMPED + PLAIN + OTHERS)
@pytest.mark.parametrize("share", [0.47, 0.93])
def test_a_file_that_was_cut_off_gives_its_good_part(name, codec, share):
    path = recording(name, codec)
    whole = vs.load(path)[0]
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    y, rate, named = load_with_warning(path)
    assert named == pytest.approx(len(y) / rate, abs=0.01)
    assert share * SECONDS - 1.3 < named < share * SECONDS + 0.3
    np.testing.assert_allclose(y[:-2048], whole[: len(y) - 2048], atol=1e-6)  # the last frame may fade


@pytest.mark.parametrize(("name", "codec"), STAMPED)
def test_a_bad_spot_in_the_first_second_does_not_move_the_rest(name, codec):
    y, rate, named = load_with_warning(spoil(recording(name, codec), 0.16, 500))
    assert (named < 1.1, time_of(5.5, y, rate)) == (True, pytest.approx(5.5, abs=0.003))


@pytest.mark.parametrize("missing", [1, 40, 3000])
def test_a_browsers_recording_that_states_no_length_shows_that_it_was_cut_off(missing):
    path = recording("a.webm", "libopus", live="1")
    assert len(vs.load(path)[0]) == pytest.approx(48000 * SECONDS, abs=100)
    path.write_bytes(path.read_bytes()[:-missing])
    assert 5.5 < load_with_warning(path)[2] <= SECONDS


@pytest.mark.parametrize(("name", "codec"), [*STAMPED, ("a.wma", "wmav2"), ("a.mp3", "libmp3lame"), ("a.avi", "mp2")])
def test_a_download_that_left_zeros_for_its_second_half(name, codec):
    path = recording(name, codec)
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2].ljust(len(data), b"\0"))
    assert 1.7 < load_with_warning(path)[2] < 3.2


def test_a_transport_stream_is_read_on_past_a_large_hole():
    path = recording("a.mts", "ac3")
    data, place = path.read_bytes(), 192 * 200
    path.write_bytes(data[:place] + bytes(192 * 2000) + data[place + 192 * 100 :])
    y, rate, _ = load_with_warning(path)
    assert time_of(5.5, y, rate) == pytest.approx(5.5, abs=0.01)


def test_a_lost_fragment_of_an_mp4_file_is_noticed():
    path = recording("a.m4a", "aac", movflags="empty_moov", frag_duration="1000000")
    *before, after = path.read_bytes().split(b"moof", 4)
    path.write_bytes(b"moof".join(before) + bytes(4) + after)
    assert load_with_warning(path)[2] == pytest.approx(3, abs=0.1)


def test_an_mp4_file_gives_its_good_part_if_its_index_comes_first_and_else_says_why_not():
    for flags in ("+faststart", "-faststart"):
        path = recording(f"{flags}.m4a"[1:] if flags[0] == "+" else "a.m4a", "aac", movflags=flags)
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert load_with_warning("faststart.m4a")[2] == pytest.approx(SECONDS / 2, abs=0.2)
    with pytest.raises(ValueError, match="cut off before its index"):
        vs.load("a.m4a")


def test_many_bad_spots_get_a_few_warnings():
    path = recording("a.flac", "flac")
    for share in np.arange(1, 9) / 9:
        spoil(path, share, 100)
    with pytest.warns(UserWarning, match="a.flac is damaged") as caught:
        vs.load(path)
    assert len(caught) == 4
    assert "in 8 places in all" in str(caught[-1].message)


@pytest.mark.parametrize("arguments", ["formants .", "denoise a.flac b.wav", "listen words.vox a.flac"])
def test_a_command_gives_the_warning_as_one_line(vocabulary, arguments):
    spoil(recording("a.flac", "flac"), 0.5)
    recording("whole.flac", "flac")
    (line,) = [line for line in voxspan(*arguments.split()).stderr.splitlines() if "damaged" in line]
    assert re.fullmatch(r"voxspan: warning: a\.flac is damaged at [23]\.\d\d s; 0\.\d\d s of silence .*", line)


def test_a_warning_comes_back_from_another_process():
    spoil(recording("a.flac", "flac"), 0.5)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool, pytest.warns(UserWarning, match="a.flac is damaged"):
        assert len(dict(vs.track_corpus("a.flac", executor=pool))) == 1
