"""TextGrids of MP3 files, on Praat's clock or on a player's."""

import av
import numpy as np
import parselmouth
import pytest
from parselmouth.praat import call
from scipy.signal import correlate

import voxspan as vs
from support.media import Track, write
from support.synthesis import vowel

pytestmark = pytest.mark.usefixtures("in_a_folder_of_its_own")

LENGTH = 0.25  # F2 moves by about 3 % in 10 ms


def recording(rate, **options):
    """A glide between pauses, and its F2 at the middle."""
    x = np.pad(vowel(120, [700, 1100, 2700, 3600], rate, LENGTH, [400, 2200, 2800, 3600]), rate // 2)
    write("a.mp3", Track("libmp3lame", rate, samples=x[None]), tags={"title": "a"}, options=options)
    track = vs.formants(x, rate)
    return np.interp(0.5 + LENGTH / 2, track.times, track.frequencies[:, 1]), x


def annotate(heard, x, rate, end):
    """A TextGrid that a user of the program which decoded `x` as `heard` would make. Returns the vowel's start."""
    start = 0.5 + (correlate(heard, x).argmax() - len(x) + 1) / rate
    grid = call("Create TextGrid", 0, end, "phones", "")
    for time in (start, start + LENGTH):
        call(grid, "Insert boundary", 1, time)
    call(grid, "Set interval text", 1, 2, "a")
    grid.save("a.TextGrid")
    return start


def assert_measured(f2, start):
    table = vs.measure_vowels("a.mp3")
    assert table["F2_50"] == pytest.approx([f2], rel=0.015)
    assert (table["start"][0], table["length_mismatch"][0]) == (pytest.approx(start, abs=1e-4), False)


@pytest.mark.parametrize("rate", [16000, 22050, 44100, 48000])
@pytest.mark.parametrize(
    "options", [{}, {"write_xing": "0"}, {"write_id3v1": "1"}], ids=["length tag", "none", "id3v1"]
)
@pytest.mark.parametrize("program", ["praat", "player"])
def test_a_textgrids_length_tells_whose_clock_it_is_on(rate, options, program):
    f2, x = recording(rate, **options)
    heard = parselmouth.Sound("a.mp3").values[0] if program == "praat" else vs.load("a.mp3")[0]
    assert_measured(f2, annotate(heard, x, rate, len(heard) / rate))


def test_a_length_that_fits_neither_clock_gets_a_warning():
    f2, x = recording(16000)
    heard = vs.load("a.mp3")[0]
    start = annotate(heard, x, 16000, len(heard) / 16000 - 0.03)
    with pytest.warns(UserWarning, match=r"a\.mp3: its TextGrid's length does not show .* Praat, .* \d\d ms later"):
        assert_measured(f2, start)


def test_praats_times_in_a_part_of_a_longer_file_are_said_to_be_unsure():
    recording(44100)
    with av.open("a.mp3") as whole:
        packets = [packet for packet in whole.demux() if packet.size][10:]
        with av.open("part.mp3", "w") as part:
            stream = part.add_stream_from_template(whole.streams.audio[0])
            for packet in packets:
                packet.stream = stream
                part.mux(packet)
    call(parselmouth.Sound("part.mp3"), "To TextGrid", "phones", "").save("part.TextGrid")
    with pytest.warns(UserWarning, match="was cut from a longer MP3 file"):
        vs.measure_vowels("part.mp3", vowels=[""])
