"""Classes from their names."""

import numpy as np
import pytest
from samples import PLANTED, planted

from textcls_core import TextClsError, load, zero_shot
from textcls_core.models.backbones.backbone import DEFAULTS


def test_descriptions_classify_and_the_model_is_saved_like_any_other(backbone_folders, tmp_path, home):
    described = {label: " ".join(words) for label, words in PLANTED["en"].items()}
    model = zero_shot(described, planted(40)[0], backbone=str(backbone_folders["en"]))
    assert model.predict(list(described.values())).tolist() == list(described)
    model.save(tmp_path / "model")
    texts = planted(10, seed=1)[0]
    assert np.allclose(load(tmp_path / "model").predict_proba(texts), model.predict_proba(texts))
    assert any(token.score for token in model.explain(texts[0], "occlusion").tokens)


def test_names_are_enough_in_either_language(users_backbones):
    if not DEFAULTS["mixed"].is_here:
        pytest.skip("needs `textcls download`")
    found = zero_shot(["sport", "cooking", "politics"]).predict(["She scored two goals.", "先把洋葱炒香，再加盐。"])
    assert found.tolist() == ["sport", "cooking"]


@pytest.mark.parametrize(
    ("classes", "cause"),
    [
        ("a, b", "Give a list"),
        (["a"], "from 2"),
        (["a", " "], "needs a name"),
        (["a", "A"], "same name"),
        ({"a": "x", "b": "x"}, "same name"),
    ],
)
def test_wrong_classes_are_refused_before_any_download(classes, cause):
    with pytest.raises(TextClsError, match=cause):
        zero_shot(classes)
