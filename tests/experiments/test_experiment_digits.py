import csv
import dataclasses
import shutil
import unicodedata
from pathlib import Path

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from scipy import fft, linalg, stats

import voxspan as vs
from support.commands import voxspan
from support.pages import assert_pickles, read_page
from support.signals import gliding_resonances, spoken
from voxspan import _core, reference
from voxspan.experiments import Estimate, Verdict, claims, digits
from voxspan.experiments.digits import ablation, cepstra, paper, protocol, verdicts, warping

pytestmark = pytest.mark.usefixtures("in_a_folder_of_its_own")

WORDS = ("left", "stop", "back")
STYLES = (None, "slow", "fast")
SPEECH = spoken("forward", rate=10000)


def textbook_dtw(costs):
    totals = np.full(np.add(costs.shape, 1), np.inf)
    totals[0, 0] = 0
    for (s, t), cost in np.ndenumerate(costs):
        totals[s + 1, t + 1] = min(totals[s, t + 1] + cost, totals[s, t] + 2 * cost, totals[s + 1, t] + cost)
    return totals[-1, -1] / sum(costs.shape)


def floored_spectrum(frame):
    power = abs(fft.rfft(frame * np.hamming(240), 512)) ** 2
    return power + 1e-3 * power.mean()


def lifter():
    return [1 + 6 * np.sin(np.pi * k / 12) for k in range(1, 13)]


def test_lpcc_is_the_cepstrum_of_the_all_pole_spectrum():
    for t in (3, 20, 35):
        frame = SPEECH[80 * t : 80 * t + 240]
        windowed = frame * np.hamming(240)
        lags = np.correlate(windowed, windowed, "full")[239:252]
        lags[0] += 1e-3 * floored_spectrum(frame).mean() / 1.001
        predictor = linalg.solve_toeplitz(lags[:12], lags[1:])
        expected = fft.irfft(-2 * np.log(abs(fft.rfft([1, *-predictor], 2**16))))[1:13]
        np.testing.assert_allclose(cepstra.lpcc(SPEECH)[t], expected * lifter(), atol=1e-7)


def test_mfcc_is_the_cosine_transform_of_the_log_mel_spectrum():
    corners = 700 * (10 ** (np.linspace(0, 2595 * np.log10(1 + 5000 / 700), 26) / 2595) - 1)
    hertz, power = np.arange(257) * 10000 / 512, floored_spectrum(SPEECH[1600:1840])
    bands = [
        power @ np.clip(np.minimum((hertz - a) / (b - a), (c - hertz) / (c - b)), 0, None) * 2 / (c - a)
        for a, b, c in zip(corners, corners[1:], corners[2:], strict=False)
    ]
    np.testing.assert_allclose(cepstra.mfcc(SPEECH)[20], fft.dct(np.log(bands), norm="ortho")[1:13] * lifter())


@pytest.mark.parametrize("features", [cepstra.lpcc, cepstra.mfcc])
def test_cepstra_ignore_level_and_survive_digital_silence(features):
    x = np.pad(SPEECH, 800)
    assert np.isfinite(features(x)).all()
    np.testing.assert_allclose(features(1e-4 * x), features(x), atol=1e-7)


@given(st.lists(st.integers(1, 9), min_size=1, max_size=4), st.integers(1, 9))
def test_warping_is_the_textbooks_for_both_measures(lengths, query_length):
    random = np.random.default_rng(0)
    examples, query = [random.standard_normal((n, 5)) for n in lengths], random.standard_normal((query_length, 5))
    measures = {
        warping.euclidean: lambda r, t: linalg.norm(r - t),
        warping.projection: lambda r, t: linalg.norm(t) * (1 - r @ t / linalg.norm(r) / linalg.norm(t)),
    }
    for measure, formula in measures.items():
        expected = [textbook_dtw(np.array([[formula(r, t) for t in query] for r in example])) for example in examples]
        np.testing.assert_allclose(warping.warped_distances(examples, [query], measure)[0], expected, atol=1e-5)


def test_examples_in_several_batches_keep_their_places():
    examples = [np.full((700, 1), float(k)) for k in range(5)]
    distances = warping.warped_distances(examples, [np.zeros((3, 1))], warping.euclidean)
    np.testing.assert_allclose(distances, [range(5)], atol=1e-4)


def test_a_shared_decomposition_gives_each_settings_own_classifier():
    signals = [gliding_resonances(900 + 100 * k, k) for k in range(4)]
    selections = [(15.0, 0.9), (25.0, 0.75), (25.0, 0.99), (15.0, 0.8)]
    swept = _core.sweep_classifiers(signals[:3], _core.SubspaceOptions(160, 40, 12, _core.Solver.kernel), selections, 2)
    for selection, (classifier, counts) in zip(selections, swept, strict=True):
        alone = vs.TrajectoryClassifier(160, 40, 12, *selection).fit(signals[:3], range(3))
        np.testing.assert_allclose(classifier.distances(signals, 1), alone.distances(signals), atol=1e-12)
        assert counts == [len(reference.trajectories(x, 160, 40, 12, *selection)) for x in signals[:3]]


def test_the_ablations_alignments_are_equation_14_on_unit_frames():
    def unit_matrices(x):
        matrices = reference.measurement_matrices(x)
        return matrices / linalg.norm(matrices, axis=(1, 2), keepdims=True)

    examples, query = [gliding_resonances(n, n) for n in (700, 1250)], gliding_resonances(1000)
    frames = unit_matrices(query)[::2]
    for example, found in zip(examples, ablation.aligned_distances(examples, [query])[:, 0].T, strict=True):
        matrices = unit_matrices(example)
        costs, weight = np.zeros((len(matrices[::2]), len(frames) + 1)), 0
        for psi in reference.select(reference.link(*reference.decompose(matrices))):
            for t, vector in enumerate(psi.vectors, psi.start):
                if t % 2 == 0:
                    w = linalg.norm(vector)
                    costs[t // 2] += w * abs(w - np.append(linalg.norm(frames @ vector, axis=1), 0) / w)
                    weight += w
        rows = np.arange(len(costs))
        in_step = costs[rows, np.minimum(rows, len(frames))].sum()
        stretched = costs[rows, (2 * rows + 1) * len(frames) // (2 * len(rows))].sum()
        expected = np.array([in_step, stretched, len(rows) * textbook_dtw(costs[:, :-1])]) / weight
        np.testing.assert_allclose(found, expected, rtol=1e-3)


def test_log_grams_are_as_far_apart_as_matrix_logarithms():
    x = gliding_resonances(400)
    grams = [X.T @ X for X in reference.measurement_matrices(x)[[0, 4]]]
    first, second = (linalg.logm(20 * G / np.trace(G) + 1e-3 * np.eye(20)) for G in grams)
    packed = ablation.log_grams(x)
    assert linalg.norm(packed[0] - packed[2]) == pytest.approx(linalg.norm(first - second))


def speaker(voice="us"):
    return digits.Speaker(voice, {word: [spoken(word, s, voice, 10000) for s in STYLES] for word in WORDS})


@pytest.fixture(scope="module")
def results():
    return digits.run(digits.Takes([speaker(), speaker("gb")]), draws=3, seed=4, threads=2)


def test_rates_are_those_of_fitting_each_draw_afresh(results):
    trial = protocol.Trial(speaker("gb"), results.takes.words, 3, 4)
    makers = {
        paper.SUB2: lambda: vs.TrajectoryClassifier(160, 40, 28, 35, 0.925),
        "Recognizer": lambda: vs.Recognizer(1e4),
    }
    for method, make in makers.items():
        for snr in (None, 4):
            for drawn, rate in zip(trial.drawn, results.rates[method, snr][1], strict=True):
                tests = [k for k in range(9) if k not in drawn]
                model = make().fit([trial.signals[k] for k in drawn], drawn // 3)
                heard = model.predict([trial.queries(snr)[k] for k in tests])
                assert rate == pytest.approx(100 * np.mean(np.equal(heard, np.array(tests) // 3)))
    for method, matrix in results.confusions.items():
        assert matrix.sum() == 2 * 3 * 6
        assert 100 * np.trace(matrix) / matrix.sum() == pytest.approx(results.rate(method).mean)


def test_every_take_is_drawn_once_and_noise_has_its_level():
    trial = protocol.Trial(speaker(), sorted(WORDS), 3, 0)
    assert sorted(trial.drawn.ravel()) == list(range(9))
    assert not np.array_equal(trial.drawn, protocol.Trial(speaker(), sorted(WORDS), 3, 1).drawn)
    for clean, noisy in zip(trial.signals, trial.queries(8), strict=True):
        assert 10 * np.log10(clean.var() / (noisy - clean).var()) == pytest.approx(8)


def test_a_speakers_results_depend_on_neither_threads_nor_other_speakers(results):
    alone = digits.run(digits.Takes([speaker("gb")]), draws=3, seed=4, threads=1)
    assert all(np.array_equal(alone.rates[key][0], rates[1]) for key, rates in results.rates.items())


@pytest.mark.parametrize(
    ("shift", "verdict", "words"), [(0, "holds", "reaches"), (-30, "does not hold", "falls short")]
)
def test_the_papers_own_rates_would_be_judged_to_hold(results, shift, verdict, words):
    published = {**{s: row.rate + shift for s, row in paper.TABLE_1.items()}, **paper.BASELINE_RATES}
    rates = results.rates | {(m, None): np.array([[-0.1, 0, 0.1]] * 2) + rate for m, rate in published.items()}
    many = digits.Takes([digits.Speaker(name, dict.fromkeys(WORDS, [SPEECH] * 100)) for name in "ab"])
    report = digits.report(dataclasses.replace(results, takes=many, rates=rates))
    assert words in report.findings[0]
    assert [claim.verdict.value for claim in report.claims[:2]] == [verdict] * 2
    assert {claim.verdict for claim in (*report.claims[3:7], *report.claims[10:12])} == {Verdict.holds}
    assert report.claims[-2].verdict is Verdict.untested


def test_a_few_tests_settle_no_rate_however_well_the_draws_agree(results):
    judged = verdicts.judge(dataclasses.replace(results, rates={key: np.full((2, 3), 100.0) for key in results.rates}))
    assert {judged[k].verdict for k in (0, 1, 3, 4, 5, 6, 11, 12, 13)} == {Verdict.inconclusive}


@pytest.mark.parametrize(("as_nine", "as_one"), [(1, 0), (3, 0), (4, 0), (12, 8), (30, 10), (10, 30)])
def test_a_confusion_is_judged_by_wilsons_interval_for_one_draw(results, as_nine, as_one):
    takes = digits.Takes([digits.Speaker("ann", {word: [SPEECH] * 2 for word in "159"})])
    matrix = results.draws * np.array([[9, 0, 0], [as_one, 9, as_nine], [0, 0, 9]])
    changed = dataclasses.replace(results, takes=takes, confusions=dict.fromkeys(results.confusions, matrix))
    low, high = stats.binomtest(as_nine, as_nine + as_one).proportion_ci(method="wilson")
    expected = Verdict.holds if low > 0.5 else Verdict.fails if high < 0.5 else Verdict.inconclusive
    assert verdicts.judge(changed)[14].verdict is expected


def test_the_interval_of_a_percentage_ends_at_100(results):
    rate = dataclasses.replace(results, rates={("MFCC", None): np.array([[100, 100, 97.0]])}).rate("MFCC")
    assert (rate.low, rate.high) == pytest.approx((99 - stats.t.ppf(0.975, 2), 100))


def test_intervals_are_students_and_decide_verdicts():
    samples = [3.0, 5.5, 4.0, 8.0]
    estimate = Estimate.of([*samples, np.nan])
    assert (estimate.low, estimate.high) == pytest.approx(stats.ttest_1samp(samples, 0).confidence_interval())
    judged = [claims.gains(Estimate(*e), 10) for e in ((8, 1), (2, 1), (0, 1), (3, 4), (3, np.nan))]
    assert judged == [Verdict.holds, Verdict.in_part, Verdict.fails, Verdict.inconclusive, Verdict.inconclusive]


def record(path, word, style=None, rate=8000, gains=(1,)):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.outer(spoken(word, style, rate=rate), gains), rate)


def shape(takes):
    return {s.name: {word: len(signals) for word, signals in s.words.items()} for s in takes.speakers}


@pytest.mark.parametrize(
    "pattern",
    [
        "{w}_ann_lee_{t}.wav",
        "clone/recordings/{w}_ann_lee_{t}.WAV",
        "ann_lee/{w}_ann_lee_{t}.flac",
        "{w}/{w}_ann_lee_{t}.wav",
        "ann_lee/{w}/take {t}.wav",
        "ann_lee/{w}/REC{t}_20240131_0912.wav",
    ],
)
def test_layouts_give_the_first_takes_in_numerical_order(pattern):
    for digit, word in enumerate(WORDS):
        for take, style in zip((1, 2, 10), STYLES, strict=True):
            record("data/" + pattern.format(w=digit, t=take), word, style)
    takes = digits.load_takes("data", 2)
    assert shape(takes) == {"ann_lee": {"0": 2, "1": 2, "2": 2}}
    np.testing.assert_allclose(
        takes.speakers[0].words["1"][1], vs.resample(spoken("stop", "slow"), 8000, 1e4), atol=1e-4
    )


def test_renaming_one_speakers_folder_keeps_the_draws():
    for word in WORDS:
        for style in STYLES:
            record(f"before/{word}/{style}.wav", word, style)
    shutil.copytree("before", "after")
    trials = [protocol.Trial(digits.load_takes(name).speakers[0], list(WORDS), 3, 0) for name in ("before", "after")]
    np.testing.assert_array_equal(trials[0].drawn, trials[1].drawn)


def test_an_untidy_folder_loses_only_what_cannot_be_used():
    record("data/ann/café/1.WAV", "left", rate=44100, gains=(1, 0.5))
    record(unicodedata.normalize("NFD", "data/ann/café/2.wav"), "left", "slow")
    record("data/ann/café/2.ogg", "left", "fast")
    shutil.copy("data/ann/café/1.WAV", "data/ann/café/1 copy.wav")
    for path in ("ann/stop/only.wav", "ann/stray.wav", "bob/left/1.wav", "ann/stop/._only.wav", ".trash/x/1.wav"):
        record(f"data/{path}", "stop")
    Path("data/ann/stop/notes.txt").write_text("hello")
    Path("data/ann/stop/bad.wav").write_text("hello")
    for name, x in {"silent": np.zeros(4000), "short": SPEECH[:100], "long": np.resize(SPEECH, 50000)}.items():
        soundfile.write(f"data/ann/stop/{name}.wav", x, 8000)
    takes = digits.load_takes("data")
    assert shape(takes) == {"ann": {"café": 3, "stop": 1}}
    assert [failure.path.stem for failure in takes.failures] == ["bad", "long", "short", "silent"]
    assert all(str(failure.path) in str(failure.error) for failure in takes.failures)
    for note, words in zip(takes.notes, ("stray.wav", "copy of", "one take of “stop”", "“bob”"), strict=True):
        assert words in note


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([], "no audio files"),
        (["a.wav"], "cannot be told"),
        (["left/1.wav", "stop/1.wav"], "no speaker with two words"),
    ],
)
def test_a_folder_with_nothing_to_test_is_refused(files, message):
    Path("data").mkdir()
    for name in files:
        record(f"data/{name}", "left")
    with pytest.raises(ValueError, match=message):
        digits.load_takes("data")


def test_the_command_keeps_odd_labels_as_text_and_goes_on_after_a_bad_file():
    labels = ("<script>alert(1)&", "=1+1", r"$\frac{$ 左")
    for label, word in zip(labels, WORDS, strict=True):
        for style in STYLES[:2]:
            record(f'<b>data/@"ann"<i>/{label}/{style}.wav', word, style)
    Path('<b>data/@"ann"<i>/=1+1/<u>.wav').write_text("not audio")
    run = voxspan("experiment", "digits", "--data", "<b>data", "-o", "out/here", "--draws", "2", status=1)
    assert "<u>.wav" in run.stderr
    assert "Warning" not in run.stderr
    page = read_page("out/here/digits-report.html")
    assert not page.tags & {"script", "b", "i", "u"}
    assert all(text in page.text for text in (*labels, '@"ann"<i>', "<u>.wav", "<b>data"))
    assert page.pictures == {path.read_bytes() for path in Path("out/here").glob("*.png")}
    assert len(page.pictures) == 7

    def table(name):
        return list(csv.DictReader(Path(f"out/here/digits-{name}.csv").read_text("utf-8-sig").splitlines()))

    assert {row["said"] for row in table("confusions")} == {labels[0], "'=1+1", labels[2]}
    assert table("speakers")[0]["speaker"] == '\'@"ann"<i>'
    assert [float(row["paper_rate"]) for row in table("table1")] == [85.2, 75.1, 85.2, 85.2, 83.8, 81.2, 88.9, 89.6]
    assert all(float(row["rate_low"]) <= float(row["rate"]) <= float(row["rate_high"]) for row in table("table1"))


def test_a_run_and_its_report_survive_pickling(results):
    assert_pickles(results, digits.report)
