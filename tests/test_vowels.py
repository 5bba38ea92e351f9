import csv
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import parselmouth
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from parselmouth.praat import call
from scipy.signal import lfilter
from scipy.stats import zscore

import voxspan as vs
from test_cli import PNG, voxspan
from voxspan.vowels.labels import vowels_among
from voxspan.vowels.textgrid import read_textgrid

RATE = 16000
TRUTH = (500, 1500, 2500)


def write_grid(path, tiers, end=2.0, command="Save as text file"):
    """Written by Praat, with each tier's labels evenly spaced."""
    grid = call("Create TextGrid", 0, end, " ".join("t" * len(tiers)), "")
    for n, (name, labels) in enumerate(tiers.items(), start=1):
        call(grid, "Set tier name", n, name)
        for k, label in enumerate(labels):
            if k:
                call(grid, "Insert boundary", n, k * end / len(labels))
            call(grid, "Set interval text", n, k + 1, label)
    call(grid, command, str(Path(path).absolute()))


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    """A second of a uniform tube's vowel, then a second of silence."""
    monkeypatch.chdir(tmp_path)
    x = lfilter([1], [1, -0.95], np.arange(RATE) % 160 == 0)
    for pole in np.exp(np.pi * (2j * np.arange(500, 8000, 1000) - 90) / RATE):
        x = lfilter([1], np.poly([pole, pole.conj()]), x)
    Path("in").mkdir()
    soundfile.write("in/a.wav", np.pad(0.5 * (x - x.mean()) / np.abs(x).max(), (0, RATE)), RATE)
    phones = ["=", "AH1", '+"x"', "IY0", "", "", "UW1", ""]
    write_grid("in/a.TextGrid", {"A - words": ["up", "oo"], "A - phones": phones, "B - phones": ["M", "sp", "", ""]})


def test_each_vowel_has_its_context_its_flags_and_the_tubes_formants():
    table = vs.measure_vowels("in/a.wav", carry="words")
    assert list(zip(*(table[name] for name in ("word", "previous", "label", "status", "overlap")), strict=True)) == [
        ("up", "=", "AH1", "ok", True),
        ("up", '+"x"', "IY0", "ok", False),
        ("oo", "", "UW1", "silent", False),
    ]
    np.testing.assert_allclose([table[f"F{n}_50"][0] for n in (1, 2, 3)], TRUTH, rtol=0.08)
    assert vs.to_pandas(table)["tier_words"].tolist() == ["up", "up", "oo"]


def test_speakers_on_their_own_channels_do_not_overlap():
    soundfile.write("in/a.wav", np.outer(vs.load("in/a.wav")[0], [0, 1]), RATE)
    table = vs.measure_vowels("in/a.wav", speaker_channels={"A": 1, "B": 0})
    assert (table["status"][0], table["overlap"].any()) == ("ok", False)


def test_a_textgrid_that_outlasts_its_audio_is_flagged_and_keeps_its_tokens():
    write_grid("in/a.TextGrid", {"phones": ["a", "", "", "i"]}, end=4)
    table = vs.measure_vowels("in/a.wav")
    assert (table["status"].tolist(), table["length_mismatch"].all()) == (["ok", "outside_audio"], True)


@pytest.mark.parametrize(
    ("vowels", "others"), [("AA1 uw ER0", "Y V y sp"), ("y aj ɚ ɛ̃ː ˈa", "j tʲ n̩ i̯ spn"), ("eI @ V a: {", "D t_s ?")]
)
def test_vowels_are_found_in_each_alphabet(vowels, others):
    assert vowels_among(f"{vowels} {others}".split()) == set(vowels.split())


@pytest.mark.parametrize("command", ["Save as text file", "Save as short text file"])
def test_a_textgrid_cut_anywhere_is_read_whole_or_refused(command):
    path = Path("cut.TextGrid")
    write_grid(path, {"words": ["a", "b"], "phones": ["a", "t", "i"]}, command=command)
    data = path.read_bytes().rstrip()
    path.write_bytes(data)
    assert [entry.label for entry in read_textgrid(path).tiers[1].entries] == ["a", "t", "i"]
    for length in range(len(data)):
        path.write_bytes(data[:length])
        with pytest.raises(ValueError, match=r"empty|cut short|does not start"):
            read_textgrid(path)


@given(st.integers(0, 1000))
def test_lobanov_scores_are_each_speakers_standard_scores(seed):
    random = np.random.default_rng(seed)
    speakers, hertz = random.permutation(["a", "b"] * 6).astype(object), random.uniform(200, 900, (12, 2))
    columns = {"label": speakers, "speaker": speakers, "F1_20": hertz[:, 0], "F1_80": hertz[:, 1]}
    own = vs.VowelTable(columns, (20, 80), 1).lobanov().select(speakers == "b")
    np.testing.assert_allclose(own["F1_80_z"], zscore(hertz[speakers == "b"], axis=None, ddof=1)[:, 1])


def test_praat_loads_a_saved_track():
    voxspan("formants", "in/a.wav", "-o", "a.Formant", "--plot", "a.png")
    loaded, track = parselmouth.read("a.Formant"), vs.formants(*vs.load("in/a.wav"))
    np.testing.assert_allclose(loaded.xs(), track.times)
    np.testing.assert_allclose([loaded.get_value_at_time(2, t) for t in loaded.xs()], track.frequencies[:, 1], atol=0.1)
    assert Path("a.png").read_bytes().startswith(PNG)


def test_a_corpus_survives_a_bad_file_and_is_the_same_on_any_executor():
    from distributed import LocalCluster

    Path("in/bad.wav").write_text("words")
    write_grid("in/bad.TextGrid", {"phones": ["a"]})
    assert "in/bad.wav: it is not" in voxspan("formants", "in", "-o", "a.csv", "--plot", "a.png", status=1).stderr
    with Path("a.csv").open(encoding="utf-8-sig") as file:
        assert [row["previous"] for row in csv.DictReader(file)] == ["'=", '\'+"x"', ""]
    with ThreadPoolExecutor(1) as pool:
        table = vs.measure_corpus("in", executor=pool)
    vs.save_csv(table, "b.csv")
    assert [failure.path.name for failure in table.failures] == ["bad.wav"]
    quiet = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "processes": False}
    with LocalCluster(n_workers=1, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, **quiet) as cluster:
        voxspan("formants", "in", "-o", "c.csv", "--scheduler", cluster.scheduler_address, status=1)
    assert Path("a.csv").read_bytes() == Path("b.csv").read_bytes() == Path("c.csv").read_bytes()


def test_without_textgrids_there_is_a_row_a_frame():
    Path("in/a.TextGrid").unlink()
    rows = json.loads(voxspan("formants", "in", "--format", "json").stdout)
    assert (rows[50]["F2"], rows[-1]["F2"]) == (pytest.approx(TRUTH[1], rel=0.08), None)


def test_an_input_is_never_overwritten():
    Path("link.csv").symlink_to("in/a.TextGrid")
    assert "is one of the inputs" in voxspan("formants", "in", "-o", "link.csv", status=1).stderr
    assert "must end in" in voxspan("formants", "in", "-o", "in/a.wav", status=2).stderr


def test_a_long_file_is_never_held_whole():
    soundfile.write("long.wav", np.zeros(48000 * 300, np.int16), 48000)  # 115 MB as float64
    script = "import tracemalloc as t, voxspan as vs; t.start(); "
    script += "vs.track_file('long.wav'); print(t.get_traced_memory()[1])"
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 50e6
