"""The example in the docstring of each public name is run."""

import doctest
import inspect

import pytest
from samples import planted_csv

import textcls_core
from textcls_core import TextClassifier

METHODS = ["fit", "predict", "predict_proba", "score", "classify", "explain", "faithfulness", "flip", "without"]
PUBLIC = [getattr(textcls_core, name) for name in textcls_core.__all__]
PUBLIC += [getattr(TextClassifier, name) for name in (*METHODS, "evaluate", "check", "similar", "save")]


@pytest.mark.filterwarnings("ignore::textcls_core.TextClsWarning")
@pytest.mark.parametrize("public", PUBLIC, ids=lambda public: public.__name__)
def test_the_example_gives_what_it_shows(public, home, no_own_models, tiny_backbones, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    planted_csv(tmp_path / "reviews.csv")
    names = dict(vars(inspect.getmodule(public)))
    example = doctest.DocTestParser().get_doctest(public.__doc__, names, public.__name__, None, 0)
    result = doctest.DocTestRunner().run(example)
    assert result.attempted and not result.failed
