import csv
import json
import multiprocessing
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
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
from support.commands import PNG, voxspan
from voxspan import formant_plots, plot
from voxspan.cli import app
from voxspan.phonetics.file_tracking import TrackOptions
from voxspan.phonetics.spooling import SpooledTrack
from voxspan.phonetics.textgrid import read_textgrid
from voxspan.phonetics.vowels.labels import vowels_among

RATE = 16000
TRUTH = (500, 1500, 2500)


def write_grid(path, tiers, end=2.0, command="Save as text file", start=0.0):
    """Written by Praat, with each tier's labels evenly spaced."""
    grid = call("Create TextGrid", 0, end, " ".join("t" * len(tiers)), "")
    for n, (name, labels) in enumerate(tiers.items(), start=1):
        call(grid, "Set tier name", n, name)
        for k, label in enumerate(labels):
            if k:
                call(grid, "Insert boundary", n, k * end / len(labels))
            call(grid, "Set interval text", n, k + 1, label)
    call(grid, "Shift times by", start)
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


@pytest.mark.parametrize("threads", [1, 2])
def test_a_track_that_waits_on_disk_is_written_as_the_whole_one_is(monkeypatch, threads):
    x = np.tile(vs.load("in/a.wav")[0], 20)
    soundfile.write("long.wav", x, RATE, "DOUBLE")
    whole = vs.formants(x, RATE)
    vs.save_praat(whole, "whole.Formant", duration=40)
    vs.save_csv(whole, "whole.csv")
    monkeypatch.setattr("voxspan.io.decoders.BLOCK_SAMPLES", 50_000)
    monkeypatch.setattr("voxspan.phonetics.file_tracking._MOST_SHARED_SAMPLES", 120_000)
    monkeypatch.setattr("voxspan.phonetics.spooling._SPOOL_BYTES", 1000)
    app(f"formants long.wav -o long.csv --praat . --threads {threads}".split(), standalone_mode=False)
    assert Path("long.Formant").read_text() == Path("whole.Formant").read_text()
    lines = [Path(name).read_text("utf-8-sig").splitlines() for name in ("long.csv", "whole.csv")]
    assert [line.partition(",")[2] for line in lines[0]] == lines[1]

    parts = list(pickle.loads(pickle.dumps(SpooledTrack("long.wav", TrackOptions(), threads))))  # as from a cluster
    assert len(parts) > 3
    np.testing.assert_array_equal(vs.FormantTrack.concatenate(parts).frequencies, whole.frequencies)


def test_a_corpus_survives_a_bad_file_and_is_the_same_on_any_executor():
    Path("in/bad.wav").write_text("words")
    write_grid("in/bad.TextGrid", {"phones": ["a"]})
    assert "in/bad.wav: it is not" in voxspan("formants", "in", "-o", "a.csv", "--plot", "a.png", status=1).stderr
    with Path("a.csv").open(encoding="utf-8-sig") as file:
        assert [row["previous"] for row in csv.DictReader(file)] == ["'=", '\'+"x"', ""]
    with ThreadPoolExecutor(1) as pool:
        table = vs.measure_corpus("in", executor=pool)
    vs.save_csv(table, "b.csv")
    assert [failure.path.name for failure in table.failures] == ["bad.wav"]
    assert Path("a.csv").read_bytes() == Path("b.csv").read_bytes()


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


def measured(line, *names, status=0):
    """Columns of the command's rows. It runs in this process, which saves starting Python for each case."""
    assert app(["formants", *line.split(), "-o", "out.json"], standalone_mode=False) == status
    return [" ".join(str(row[name]) for name in names) for row in json.loads(Path("out.json").read_text())]


def copy_recording(audio, grid, labels):
    for path in (audio, grid):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy("in/a.wav", audio)
    write_grid(grid, {"phones": labels})


TWO = {"A_w": ["x"], "A_seg": ["a", ""], "B_w": ["y"], "B_seg": ["", "i"]}
TIGHT = {"A-words": ["x"], "A-phones": ["a", ""], "B-words": ["y"], "B-phones": ["", "i"]}


@pytest.mark.parametrize(
    ("tiers", "options", "expected"),
    [
        ({"ORT-MAU": ["I"], "KAN-MAU": ["aI"], "MAU": ["aI", "<p:>"]}, "", ["a I aI False"]),
        ({"phones": ["a"], "canonical-phones": ["e"], "tonic-vowel": ["o"]}, "", ["a  a False"]),
        (TIGHT, "", ["A x a False", "B y i False"]),
        (TIGHT, "--phone-tier 4", ["B y i False"]),
        (TWO, "--phone-tier *_seg --word-tier *_w", ["A x a False", "B y i False"]),
        (TWO, "--phone-tier 2 --phone-tier 4 --word-tier 1 --word-tier 3", ["A_seg x a False", "B_seg y i False"]),
        (TWO, "--phone-tier *_seg --word-tier A_w", ["A x a False", "B x i False"]),
        (TWO, "--phone-tier B_seg --word-tier 3", ["a y i False"]),
        ({"A - seg": ["a"], "B - seg": ["m"]}, "--phone-tier 1", ["A  a True"]),
        (
            {"phones": ["AH0", "ah1", "IY1", "IY0", "N"]},
            "--vowels AH,iy1",
            ["a  AH0 False", "a  ah1 False", "a  IY1 False"],
        ),
        ({"phones": ["AH0", "AH1", "AH1x", ""]}, "--vowel-pattern .*1|", ["a  AH1 False"]),
        ({"phones": ["a"]}, "--speaker-from folder", ["in  a False"]),
    ],
)
def test_tiers_speakers_and_vowels_are_found_or_chosen(tiers, options, expected):
    write_grid("in/a.TextGrid", tiers)
    assert measured(f"in {options}", "speaker", "word", "label", "overlap") == expected


def test_word_tiers_that_fit_no_speakers_are_refused():
    write_grid("in/a.TextGrid", TWO)
    with pytest.raises(ValueError, match="2 speakers but 3 word tiers"):
        vs.measure_vowels("in/a.wav", phone_tiers="*_seg", word_tiers=[1, 2, 3])


@pytest.mark.parametrize(("channel", "expected"), [(1, "ok False"), (0, "silent True")])
def test_a_speaker_is_measured_on_the_channel_given(channel, expected):
    soundfile.write("in/a.wav", np.outer(vs.load("in/a.wav")[0], [0, 1]), RATE)
    assert measured(f"in --speaker-channel A={channel} --speaker-channel B=0", "status", "overlap")[0] == expected


@pytest.mark.parametrize("sources", ["wav", "wav/s1 wav/s2", "wav/s1/a.wav wav/s2/a.wav", "wav wav/s1"])
def test_textgrids_in_a_tree_of_their_own_are_found_from_any_source(sources):
    copy_recording("wav/s1/a.wav", "aligned/s1/a.TextGrid", ["a"])
    copy_recording("wav/s2/a.wav", "aligned/s2/a.TextGrid", ["i"])
    assert measured(f"{sources} --textgrid aligned", "file", "label") == ["wav/s1/a.wav a", "wav/s2/a.wav i"]


def test_textgrids_may_lie_in_the_folder_above_the_audio():
    copy_recording("study/wav/a.wav", "study/a.TextGrid", ["a"])
    assert measured("study/wav --textgrid study", "label") == ["a"]


def test_sources_share_a_folder_of_textgrids_but_never_one_textgrid(capsys):
    copy_recording("s1/a.wav", "aligned/a.TextGrid", ["a"])
    copy_recording("s2/b.wav", "aligned/b.TextGrid", ["i"])
    assert measured("s1 s2 --textgrid aligned", "label") == ["a", "i"]
    shutil.copy("s1/a.wav", "s2/a.wav")
    assert measured("s1 s2 --textgrid aligned", "label", status=1) == ["a", "i"]
    assert "s2/a.wav: it was passed over" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("start", "length", "expected"),
    [
        (100, 2, ["100.0 ok False", "101.0 silent False"]),
        (-1, 2, ["-1.0 ok False", "0.0 silent False"]),
        (1e-5, 2, ["1e-05 ok False", "1.00001 silent False"]),
        (0.25, 1.75, ["0.25 ok False", "1.125 silent False"]),
        (0.25, 0.5, ["0.25 ok True", "0.5 ok True"]),
        (100, 1, ["100.0 outside_audio True", "100.5 outside_audio True"]),
    ],
)
def test_a_textgrid_that_starts_late_is_shifted_only_if_it_then_fits(start, length, expected):
    write_grid("in/a.TextGrid", {"phones": ["a", "i"]}, end=length, start=start)
    assert measured("in", "start", "status", "length_mismatch") == expected


@pytest.mark.parametrize("command", ["Save as text file", "Save as short text file"])
@pytest.mark.parametrize(
    "label",
    ['"', '""a"', 'a"\nb', "item [2]:", "intervals [1]:", '"IntervalTier"', "IntervalTier", "a\nxmin = -1", "a\n\nb"],
)
def test_a_label_is_read_as_praat_wrote_it(label, command):
    write_grid("in/a.TextGrid", {"notes": ["x", label, "y"], "phones": ["a"]}, command=command)
    tiers = read_textgrid(Path("in/a.TextGrid")).tiers
    assert [[entry.label for entry in tier.entries] for tier in tiers] == [["x", label, "y"], ["a"]]


@pytest.mark.parametrize("label", ['"a', 'a"', 'say "hi"'])
def test_quotes_that_a_script_did_not_double_are_kept(label):
    path = Path("in/a.TextGrid")
    path.write_text(path.read_text().replace('"up"', f'"{label}"'))
    assert [entry.label for entry in read_textgrid(path).tiers[0].entries] == [label, "oo"]


def test_a_process_pool_gives_the_same_tracks_rows_and_errors():
    Path("in/bad.wav").write_text("words")
    steps = []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        tracks = dict(vs.track_corpus(["in", "gone"], executor=pool, progress=lambda *step: steps.append(step)))
        table = vs.measure_corpus("in", executor=pool)
    np.testing.assert_array_equal(tracks[Path("in/a.wav")].frequencies, vs.formants(*vs.load("in/a.wav")).frequencies)
    assert [type(tracks[Path(name)]) for name in ("gone", "in/bad.wav")] == [FileNotFoundError, ValueError]
    assert steps == [(1, 2), (2, 2)]
    assert vs.to_pandas(table).equals(vs.to_pandas(vs.measure_vowels("in/a.wav")))


def test_track_corpus_refuses_a_bad_option_when_it_is_called():
    with pytest.raises(ValueError, match="count"):
        vs.track_corpus("in", count=9)


def test_the_plot_shows_the_span_asked_for(monkeypatch):
    figures = []
    monkeypatch.setattr("voxspan.plot.save", lambda figure, _: figures.append(figure))
    for span in ("0.5 0.8", "1.5 99", "0.5 0.501"):
        measured(f"in/a.wav --plot a.png --plot-span {span}", "time")
    np.testing.assert_allclose([f.axes[0].get_xlim() for f in figures], [(0.5, 0.8), (1.5, 2), (0.5, 0.501)])
    assert min(figures[0].axes[0].lines[0].get_xdata()) == pytest.approx(0.5, abs=0.011)


def spread_table(speakers, labels):
    hertz = np.random.default_rng(0).uniform(300, 2000, (2, len(labels)))
    text = {"speaker": np.array(speakers, dtype=object), "label": np.array(labels, dtype=object)}
    return vs.VowelTable(
        {**text, "overlap": np.zeros(len(labels), bool), "F1_50": hertz[0], "F2_50": hertz[1]}, (50,), 2
    )


def test_the_vowel_plot_shows_z_scores_of_those_who_have_them_or_else_hertz():
    table = spread_table(list("AAAAABBBBBC"), list("aeiouaeioua")).lobanov()
    (axes,) = formant_plots.vowel_figure(table).axes
    assert (axes.get_title(), axes.get_xlabel()) == ("2 speakers", "F2 at 50 % (z-score)")
    assert axes.texts[0].get_position() == pytest.approx([table[f"F{n}_50_z"][[0, 5]].mean() for n in (2, 1)])
    (axes,) = formant_plots.vowel_figure(table.select([10])).axes
    assert (axes.get_xlabel(), len(axes.texts)) == ("F2 at 50 % (Hz)", 1)


def test_a_vowel_space_is_drawn_on_the_axes_it_is_given():
    table, axes = spread_table(list("AAA"), list("aai")), plot.new_figure(4, 4).add_subplot()
    assert formant_plots.vowel_space(table, axes=axes) is axes
    places = {text.get_text(): text.get_position() for text in axes.texts}
    assert places["a"] == pytest.approx([table[f"F{n}_50"][:2].mean() for n in (2, 1)])


def test_each_vowel_has_its_own_colour_in_every_panel():
    labels = list("aeiouyæøœɐɑɒɔəɛ")
    figure = formant_plots.vowel_figure(spread_table(["A"] * 15 + ["B"], [*labels, "u"]))
    first, second = ({t.get_text(): t.get_bbox_patch().get_edgecolor() for t in axes.texts} for axes in figure.axes)
    assert (len(set(first.values())), second["u"]) == (15, first["u"])


def test_two_tracks_are_never_saved_under_one_name(monkeypatch):
    copy_recording("work/in/a.wav", "work/in/a.TextGrid", ["a"])
    monkeypatch.chdir("work")
    with pytest.raises(ValueError, match="would both be saved as"):
        measured("in ../in --praat out")


def test_a_distant_frame_does_not_speak_for_a_vowel():
    write_grid("in/a.TextGrid", {"phones": ["", "a", *[""] * 8]})
    assert measured("in --time-step 10", "status", "F1_50") == ["between_frames None"]


def test_labels_that_a_spreadsheet_would_run_or_convert_stay_text():
    kept = ["a:", "7", "10", "AH1", "a;b", "2a"]
    marked = ["=1+1", "@", "+x", "-", "3:", "007", "1e3", "1.50", "1-2", "1234567890123456"]
    labels = [*kept, *marked, "a;=1+1", 'a;"@b', "a\t=b"]
    write_grid("in/a.TextGrid", {"phones": labels})
    vs.save_csv(vs.measure_vowels("in/a.wav", vowels=labels), "a.csv")
    with Path("a.csv").open(encoding="utf-8-sig") as file:
        assert [row["label"] for row in csv.DictReader(file)] == [
            *kept,
            *(f"'{label}" for label in marked),
            "a;'=1+1",
            "a;'\"@b",
            "a\t'=b",
        ]
