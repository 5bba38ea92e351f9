"""The classifiers in scikit-learn's hands, against the same work done in plain loops."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
import sklearn
from sklearn.base import clone, is_classifier
from sklearn.ensemble import StackingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut, StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.validation import check_is_fitted

import voxspan as vs
from support.signals import spoken, with_noise

# Sorted by word, so folds that are not stratified would test each word without an example of it.
WORDS = [word for word in ("left", "right", "stop") for _ in range(3)]
SIGNALS = [spoken(word, style) for word in WORDS[::3] for style in (None, "slow", "fast")]
ROWS = np.array([np.pad(x, (0, max(map(len, SIGNALS)) - len(x))) for x in SIGNALS])
NUMBERS = [1000, 1000, 1000, -2, -2, -2, 7, 7, 7]


@pytest.fixture(params=["classifier", "recognizer"])
def model(request):
    return vs.Recognizer(8000) if request.param == "recognizer" else vs.TrajectoryClassifier(dimension=8)


def held_out_answers(model, signals, labels):
    """Fold k holds the k-th take of each word."""
    answers = [None] * 9
    for fold in range(3):
        train = [k for k in range(9) if k % 3 != fold]
        model.fit([signals[k] for k in train], [labels[k] for k in train])
        answers[fold::3] = model.predict(signals[fold::3])
    return answers


@pytest.mark.parametrize(
    ("given", "signals"),
    [(SIGNALS, SIGNALS), (np.array(SIGNALS, dtype=object), SIGNALS), (ROWS, ROWS), (ROWS.astype(object), ROWS)],
    ids=["list", "objects", "rows", "rows of objects"],
)
@pytest.mark.parametrize(
    "labels",
    [WORDS, NUMBERS, np.array(WORDS), np.array(WORDS, dtype=object), np.array(NUMBERS, np.int16)],
    ids=["str", "int", "numpy str", "object str", "numpy int"],
)
def test_cross_validation_is_stratified_and_agrees_with_a_loop(model, given, signals, labels):
    expected = held_out_answers(model, signals, labels)
    assert cross_val_predict(model, given, labels, cv=3).tolist() == expected
    right = (np.array(expected) == np.array(labels)).reshape(3, 3)
    assert cross_val_score(model, given, labels, cv=3).tolist() == right.mean(axis=0).tolist()
    assert right.any()


@pytest.mark.parametrize(("scoring", "average", "count"), [("f1_macro", "macro", 9), ("f1", "binary", 6)])
def test_named_scorers(model, scoring, average, count):
    signals, labels = SIGNALS[:count], np.arange(count) // 3
    expected = []
    for train, test in StratifiedKFold(3).split(signals, labels):
        answers = model.fit([signals[k] for k in train], labels[train]).predict([signals[k] for k in test])
        expected.append(f1_score(labels[test], answers, average=average))
    assert cross_val_score(model, signals, labels, cv=3, scoring=scoring, error_score="raise").tolist() == expected


def test_a_grid_search_in_two_processes_tries_each_setting():
    dimensions = [1, 4, 20]
    search = GridSearchCV(vs.TrajectoryClassifier(), {"dimension": dimensions}, cv=3, scoring="accuracy", n_jobs=2)
    search.fit(SIGNALS, WORDS)
    answers = [held_out_answers(vs.TrajectoryClassifier(dimension=m), SIGNALS, WORDS) for m in dimensions]
    expected = (np.array(answers) == np.array(WORDS)).mean(axis=1)
    assert np.ptp(expected) > 0
    np.testing.assert_allclose(search.cv_results_["mean_test_score"], expected)
    assert search.best_estimator_.dimension == dimensions[expected.argmax()]
    assert search.predict(SIGNALS) == WORDS


def add_noise(signals, snr=30):
    return [with_noise(x, snr, pad=800) for x in signals]


def test_a_grid_search_over_a_pipeline():
    pipeline = make_pipeline(FunctionTransformer(add_noise), vs.Recognizer(8000))
    grid = {"functiontransformer__kw_args": [{"snr": -40}, {"snr": 30}], "recognizer__sensitivity": [0.25]}
    search = GridSearchCV(pipeline, grid, cv=3).fit(SIGNALS, WORDS)
    assert (search.best_index_, search.best_score_, search.best_estimator_[-1].sensitivity) == (1, 1, 0.25)
    assert search.classes_.tolist() == ["left", "right", "stop"]


def test_a_clone_has_the_parameters_and_no_examples(model):
    twin = clone(model.fit(SIGNALS, WORDS))
    check_is_fitted(model)
    with pytest.raises(NotFittedError):
        check_is_fitted(twin)
    assert is_classifier(twin)
    assert twin.get_params() == model.get_params()
    assert not hasattr(twin, "classes_")


@pytest.mark.parametrize("method", ["predict", "decision_function"])
def test_a_model_that_is_not_fitted_raises_scikit_learns_error(model, method):
    with pytest.raises(NotFittedError, match="not fitted"):
        getattr(model, method)(SIGNALS)


def test_without_scikit_learn_that_is_a_value_error(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.exceptions", None)
    with pytest.raises(ValueError, match="not fitted") as caught:
        model.predict(SIGNALS)
    assert caught.type is ValueError


@pytest.mark.parametrize("labels", [WORDS[::-1], NUMBERS, NUMBERS[:6]])
def test_the_decision_function_is_greatest_for_the_predicted_class(model, labels):
    scores = model.fit(SIGNALS[: len(labels) : 3], labels[::3]).decision_function(SIGNALS)
    best = scores.argmax(axis=1) if len(labels) == 9 else (scores > 0).astype(int)
    assert model.classes_[best].tolist() == model.predict(SIGNALS)


@pytest.mark.parametrize("signals", [SIGNALS, ROWS], ids=["list", "rows"])
@pytest.mark.parametrize("count", [6, 9])
@pytest.mark.parametrize("routing", [False, True])
def test_the_classifiers_can_be_stacked(signals, count, routing):
    models = [("words", vs.Recognizer(8000)), ("paper", vs.TrajectoryClassifier(dimension=8))]
    with sklearn.config_context(enable_metadata_routing=routing):
        stack = StackingClassifier(models, cv=3).fit(signals[:count], WORDS[:count])
        assert stack.predict(signals[:count]).tolist() == WORDS[:count]


def test_metadata_is_routed_past_the_models_to_the_splitter(model):
    expected = np.array(held_out_answers(model, SIGNALS, WORDS)) == WORDS
    with sklearn.config_context(enable_metadata_routing=True):
        search = GridSearchCV(make_pipeline(model), {}, cv=LeaveOneGroupOut(), error_score="raise")
        assert search.fit(SIGNALS, WORDS, groups=[0, 1, 2] * 3).best_score_ == pytest.approx(expected.mean())


def test_weights_are_routed_to_the_score(model):
    labels, weights = WORDS[1:] + WORDS[:1], np.arange(9.0)  # a third of them are wrong
    folds = [(np.flatnonzero(np.arange(9) % 3 != k), np.arange(k, 9, 3)) for k in range(3)]
    right = np.array(held_out_answers(model, SIGNALS, labels)) == labels
    with sklearn.config_context(enable_metadata_routing=True):
        found = cross_val_score(model, SIGNALS, labels, cv=folds, params={"sample_weight": weights})
    assert found == pytest.approx([weights[test] @ right[test] / weights[test].sum() for _, test in folds])
    renamed = pickle.loads(pickle.dumps(clone(model.set_score_request(sample_weight="w"))))
    with sklearn.config_context(enable_metadata_routing=True):
        assert list(cross_val_score(renamed, SIGNALS, labels, cv=folds, params={"w": weights})) == list(found)
    with pytest.raises(ValueError, match="sample_weight must hold"):
        model.score(SIGNALS, WORDS, sample_weight=weights - 1)


def test_classes_name_the_columns_of_the_distances():
    classifier = vs.TrajectoryClassifier().fit(SIGNALS, NUMBERS)
    assert classifier.classes_[classifier.distances(SIGNALS).argmin(axis=1)].tolist() == NUMBERS


def test_new_parameters_reach_a_fitted_classifier():
    changed = vs.TrajectoryClassifier().fit(SIGNALS, WORDS).set_params(dimension=100, frame_length=200, energy=0.5)
    fresh = vs.TrajectoryClassifier(200, dimension=100, energy=0.5).fit(SIGNALS, WORDS)
    np.testing.assert_array_equal(changed.distances(ROWS), fresh.distances(ROWS))


def test_new_parameters_reach_a_fitted_recognizer():
    recognizer = vs.Recognizer(8000).fit(SIGNALS[::3], WORDS[::3]).add_counterexample(spoken("back"))
    recognizer.set_sensitivity(0.9, "stop").set_params(sample_rate=22050)
    heard = [recognizer.recognize(spoken(word, "slow", rate=22050)).label for word in ("left", "stop", "back")]
    assert heard == ["left", "stop", None]
    assert recognizer.word_sensitivities == {"stop": 0.9}
    assert recognizer.set_params(sensitivity=0).recognize(spoken("left", rate=22050)).label is None


@pytest.mark.parametrize("fitted", [False, True])
@pytest.mark.parametrize(
    ("make", "good", "name", "bad"),
    [
        (vs.TrajectoryClassifier, {"hop_length": 80}, "energy", 2),
        (vs.TrajectoryClassifier, {"hop_length": 80}, "max_angle", 45),
        (vs.TrajectoryClassifier, {"hop_length": 80}, "frame_length", 10**15),
        (vs.TrajectoryClassifier, {"hop_length": 80}, "dimension", "20"),
        (vs.TrajectoryClassifier, {"hop_length": 80}, "angle", 20),
        (lambda: vs.Recognizer(8000), {"sample_rate": 16000}, "sensitivity", 2),
        (lambda: vs.Recognizer(8000), {"sensitivity": 0.1}, "sample_rate", 4000),
    ],
)
def test_a_bad_parameter_changes_nothing(make, good, name, bad, fitted):
    model = make().fit(SIGNALS, WORDS) if fitted else make()
    with pytest.raises((ValueError, TypeError), match=name):
        model.set_params(**good, **{name: bad})
    assert model.get_params() == make().get_params()
    if fitted:
        assert model.score(SIGNALS, WORDS) == 1


def test_a_score_needs_a_label_for_each_signal(model):
    with pytest.raises(ValueError, match="9 signals and 8 labels"):
        model.fit(SIGNALS, WORDS).score(SIGNALS, WORDS[1:])


def test_the_rows_of_a_data_frame_are_signals(model):
    import pandas

    assert model.fit(pandas.DataFrame(ROWS), pandas.Series(WORDS)).predict(ROWS) == WORDS


def test_only_scikit_learn_itself_imports_scikit_learn():
    script = """
import sys, numpy as np, voxspan as vs
x = [np.sin(np.arange(4000) ** 2 / 4000)]
for model in vs.Recognizer(8000), vs.TrajectoryClassifier():
    model.set_params(**model.get_params()).fit(x, [0]).score(x, model.classes_)
sys.exit("sklearn" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
