import contextlib
import dataclasses
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile
from scipy.signal import lfilter
from typer.testing import CliRunner

import voxspan as vs
from support.commands import voxspan
from support.pages import assert_pickles, read_page
from support.synthesis import VOWELS, vowel
from voxspan.cli import app
from voxspan.experiments import Report, Verdict, initialization
from voxspan.experiments.initialization import analysis, fitting, protocol, resolution

pytestmark = pytest.mark.usefixtures("in_a_folder_of_its_own")

NAN = np.nan


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    monkeypatch.setattr(resolution, "TRIALS", 8)


def record(path, name="man /a/"):
    x = np.pad(vowel(*VOWELS[name], seconds=0.24), (0, 2400))
    Path(path).parent.mkdir(exist_ok=True)
    soundfile.write(path, x, 16000, subtype="DOUBLE")
    return x


def test_likelihoods_and_tracks_are_those_of_the_papers_recipe(monkeypatch):
    monkeypatch.setattr(analysis, "_FRAMES_AT_A_TIME", 12)
    frames = np.lib.stride_tricks.sliding_window_view(record("a.wav"), 240)[::120][:32]
    frames = 32768 * (frames - frames.mean(axis=1, keepdims=True)) * np.hamming(240)
    steps = []

    def progress(title, total):
        return contextlib.nullcontext(lambda: steps.append((title, total)))

    results = initialization.run("a.wav", seed=3, progress=progress)
    assert steps[:3] == [("Fitting", 3)] * 3
    assert results.recordings == [("a", 16000, 32)]
    options = [
        {},
        {"init": "arma"},
        {"init": "ar1", "seed": 3},
        {"weighting": "principal"},
        {"weighting": "unweighted"},
    ]
    for k, keywords in enumerate(options):
        fits = vs.fit_frames(frames, **keywords)
        np.testing.assert_allclose(results.curves[k], fits.log_likelihoods.mean(axis=0), rtol=1e-6)
        poles = np.linalg.eigvals(fits.A[9])
        found = results.excerpt.frequencies[k, 9]
        np.testing.assert_allclose(
            found[~np.isnan(found)], np.sort(np.angle(poles[poles.imag > 0])) * 8000 / np.pi, 1e-4
        )
    assert np.nanmean(results.of("formants_found", "4SID")) > 80


def test_a_recording_below_16_khz_is_fitted_at_its_own_rate():
    x = vs.resample(record("a.wav"), 16000, 8000)[:1980]
    soundfile.write("a.wav", x, 8000, subtype="DOUBLE")
    soundfile.write("b.wav", x, 4000)
    results = initialization.run("a.wav", "b.wav")
    assert results.recordings == [("a", 8000, 32)]
    frames = np.lib.stride_tricks.sliding_window_view(x, 120)[::60]
    fits = vs.fit_frames(32768 * (frames - frames.mean(axis=1, keepdims=True)) * np.hamming(120))
    np.testing.assert_allclose(results.curves[0], fits.log_likelihoods.mean(axis=0), rtol=1e-6)
    assert np.nanmedian(results.excerpt.frequencies[0, :, 0]) == pytest.approx(VOWELS["man /a/"][1][0], rel=0.1)
    assert "b.wav: its rate is 4000 Hz" in str(results.failures[0].error)


def test_jumps_go_to_the_nearest_resonance_and_never_across_a_gap():
    frequencies = np.array([[500, 1500, NAN], [100, 520, 1440], [NAN] * 3, [700, NAN, NAN]])
    np.testing.assert_allclose(analysis.jumps(frequencies), [(20 + 60 + 400 + 20 + 60) / 5, NAN, NAN, NAN])


def test_a_pair_is_resolved_only_by_two_sharp_poles():
    frequencies = np.array([[990, 1120], [1050, 3000], [990, 1010], [990, 1120], [NAN, NAN]])
    bandwidths = np.array([[50, 50]] * 3 + [[50, 900], [NAN, NAN]])
    found = resolution.resolved(fitting.Fits(None, frequencies, bandwidths), np.array([[1000, 1100]] * 5))
    assert found.tolist() == [True, False, False, False, False]
    assert resolution.threshold(np.array([0, 10, 30, 70, 40, 90, 100, 100])) == 125
    assert resolution.threshold(np.zeros(8)) is None


def test_distant_resonances_are_found_where_they_were_put():
    frames, truth = resolution.two_resonances(600, seed=0)
    assert resolution.resolved(fitting.fit(frames, "4SID", 0), truth).mean() > 0.8


def test_intervals_cover_the_mean_of_correlated_frames():
    series = lfilter([1], [1, -0.8], np.random.default_rng(0).standard_normal((200, 2000)))
    assert 0.9 < np.mean([e.low < 0 < e.high for e in map(protocol.over_frames, series)]) < 0.99


def test_verdicts_and_failures_follow_the_numbers():
    record("a.wav")
    results = initialization.run("a.wav")
    assert initialization.report(results).claims[-1].verdict is Verdict.inconclusive
    for leads, verdict in (((5, 5), Verdict.holds), ((0, 5), Verdict.in_part), ((-5, 5), Verdict.fails)):
        last = results.measures.last[0] - np.array([0, *leads, 0, 0])[:, None]
        last[2, :3] = NAN
        report = initialization.report(dataclasses.replace(results, measures=results.measures._replace(last=last)))
        assert (report.claims[0].verdict, report.claims[-1].verdict) == (verdict, Verdict.holds)
        assert [row[-1] for row in report.tables["starts"].rows] == [0, 0, 3, 0, 0]
        assert ("worse in likelihood" in report.findings[0]) == (verdict is Verdict.fails)


def test_the_seed_alone_decides_the_tables():
    record("speech/a.wav")
    record("speech/b.wav", "woman /e/")
    first, again, other = (
        [table.flattened() for table in initialization.report(initialization.run("speech", **options)).tables.values()]
        for options in ({"threads": 1}, {"threads": 3}, {"seed": 1})
    )
    assert first == again != other


def test_bad_files_are_listed_and_names_stay_text():
    record("speech/<b>$a^$.wav")
    soundfile.write("speech/silent.wav", np.zeros(8000), 8000)
    soundfile.write("speech/short.wav", np.ones(10), 8000)
    results = initialization.run("speech", "absent.wav")
    assert [failure.path.stem for failure in results.failures] == ["absent", "short", "silent"]
    page = read_page(initialization.report(results).save("out"))
    assert "b" not in page.tags
    assert all(text in page.text for text in ("<b>$a^$", "silent.wav: it is silent"))


def test_a_failed_save_keeps_the_earlier_runs_files(monkeypatch):
    report = Report("run", "", "", [], [], [], [])
    Path("run-claims.csv").write_text("earlier")
    monkeypatch.setitem(sys.modules, "jinja2", None)
    with pytest.raises(ModuleNotFoundError):
        report.save(".")
    assert Path("run-claims.csv").read_text() == "earlier"


def test_a_recording_of_a_few_frames_decides_nothing_about_them():
    soundfile.write("blip.wav", vowel(*VOWELS["man /a/"], seconds=0.05), 16000)
    report = initialization.report(initialization.run("blip.wav"))
    assert [claim.verdict for claim in report.claims[:2]] == [Verdict.inconclusive] * 2


def test_the_command_runs_on_the_bundled_phrase_and_says_that_it_is_synthetic():
    # In this process, so that it has few trials too.
    run = CliRunner().invoke(app, ["experiment", "initialization", "-o", "out", "--format", "json"])
    assert run.exit_code == 0
    claims = json.loads(run.stdout)
    page = read_page("out/initialization-report.html")
    assert "synthetic speech" in page.text
    assert all(claim["ours"] in page.text for claim in claims)
    assert (len(claims), len(page.pictures)) == (6, 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["absent.wav"], "absent.wav: No such file"), (["-o", "file/out"], "file/out: Not a dir")],
)
def test_a_mistake_gets_one_line(arguments, message):
    Path("file").touch()
    (line,) = voxspan("experiment", "initialization", *arguments, status=1).stderr.splitlines()
    assert message in line


def test_a_missing_extra_is_named_before_any_work():
    script = "import sys; sys.modules['jinja2'] = None; from voxspan.cli import main; main()"
    run = subprocess.run(
        [sys.executable, "-c", script, "experiment", "initialization", "absent.wav"], capture_output=True, text=True
    )
    (line,) = run.stderr.splitlines()
    assert (run.returncode, "'experiments' extra" in line) == (1, True)


def test_a_run_and_its_report_survive_pickling():
    record("a.wav")
    assert_pickles(initialization.run("a.wav"), initialization.report)
