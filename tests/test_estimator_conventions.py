"""scikit-learn's conventions hold for every model, however it was made."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
from backbones import build_classifier
from samples import planted, tiny
from sklearn.metrics import get_scorer

from textcls_core import TextClsWarning, load, zero_shot
from textcls_core.explain.stages import Trace

TEXTS, LABELS = planted(40)
pytestmark = pytest.mark.filterwarnings("ignore::textcls_core.TextClsWarning")


@pytest.fixture(scope="module")
def models(tmp_path_factory, backbone_folders):
    """The first label of each that was not trained here sorts last."""
    folder, backbone = tmp_path_factory.mktemp("models"), str(backbone_folders["en"])
    made = {
        "hub": load(build_classifier(folder / "hub", labels=("positive", "negative"))),
        "other hub": load(build_classifier(folder / "other", "gpt2", ("positive", "negative"))),
        "zero-shot": zero_shot({"positive": TEXTS[0], "negative": TEXTS[1]}, backbone=backbone),
        "svm": tiny("svm").fit(TEXTS, LABELS),
    }
    for name in list(made):
        made[name].save(folder / f"saved {name}")
        made[f"saved {name}"] = load(folder / f"saved {name}")
    return made


def test_classes_and_columns_are_sorted(models):
    for name, model in models.items():
        classes = model.classes_.tolist()
        assert classes == sorted(classes), name
        expected = [[answer.probabilities[label] for label in classes] for answer in model.classify(TEXTS)]
        assert model.predict_proba(TEXTS).tolist() == expected, name
        assert model.predict(TEXTS).tolist() == [answer.label for answer in model.classify(TEXTS)], name


def test_a_model_that_is_always_right_has_a_perfect_area_under_the_curve(models):
    model = models["zero-shot"]
    assert get_scorer("roc_auc")(model, TEXTS[:2], ["positive", "negative"]) == 1


def test_each_threshold_stays_with_its_label(tmp_path):
    model = load(build_classifier(tmp_path, labels=("c", "a", "b"), problem_type="multi_label_classification"))
    model.trained_.thresholds = [0.0, 1.0, 1.0]
    assert model.predict(TEXTS[:1]) == [["c"]]


def test_an_empty_text_gets_even_probabilities_and_a_warning(models):
    for model in models.values():
        with pytest.warns(TextClsWarning, match="Text 1: its label is a guess, since it is empty"):
            probabilities = model.predict_proba([TEXTS[0], "", " "])
        assert probabilities[1:].tolist() == [[0.5, 0.5]] * 2


def test_a_model_that_has_been_used_is_copied_and_sent_to_another_process(models):
    expected = []
    for model in models.values():
        model.explain(TEXTS[0])
        if model.trained_.spec.can("stages"):
            Trace(model.trained_, TEXTS[0])
        expected.append(model.predict_proba(TEXTS))
        np.testing.assert_array_equal(copy.deepcopy(model).predict_proba(TEXTS), expected[-1])
    script = """
import pickle, sys
texts, pickles = pickle.load(sys.stdin.buffer)
pickle.dump([pickle.loads(one).predict_proba(texts) for one in reversed(pickles)][::-1], sys.stdout.buffer)
"""  # the last come first, since opening a hub model would prepare the process for a zero-shot one
    sent = pickle.dumps((TEXTS, [pickle.dumps(model) for model in models.values()]))
    ended = subprocess.run([sys.executable, "-c", script], input=sent, capture_output=True, check=True)
    np.testing.assert_allclose(pickle.loads(ended.stdout), expected, atol=1e-5)


def test_only_a_model_that_was_trained_here_claims_a_fitted_temperature(models):
    for name, model in models.items():
        if model.trained_.spec.can("stages"):
            purpose = Trace(model.trained_, TEXTS[0]).stages["output"].purpose
            assert ("was fitted" in purpose) == name.endswith("svm"), name
