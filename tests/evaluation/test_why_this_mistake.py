"""The texts behind a mistake."""

import pandas as pd
import pytest
from samples import planted, planted_csv, tiny, write_csv

from textcls_core import TextClassifier, TextClsError, load_corpus


@pytest.mark.parametrize("name", ["svm", "han"])
def test_a_training_text_is_most_like_itself_and_no_other_text_is_offered(name, tmp_path, home):
    corpus = load_corpus(planted_csv(tmp_path / "data.csv"))
    used = corpus.train[:60]
    model = tiny(name).fit(used.text, used.label, (corpus.validation.text, corpus.validation.label))
    found = model.similar(used.text[7], 100, corpus)
    assert found.iloc[0].tolist() == [used.text[7], used.label[7], pytest.approx(1)]
    assert set(found.text) == set(used.text) and found.similarity.is_monotonic_decreasing


def test_without_its_corpus_it_says_so():
    with pytest.raises(TextClsError, match="not on this machine"):
        TextClassifier("svm").fit(*planted()).similar("a room")


def test_mistakes_are_written_with_their_texts_which_no_checkpoint_holds(textcls, tmp_path, home):
    model, out = tmp_path / "model", tmp_path / "mistakes.csv"
    assert textcls("train", "svm", planted_csv(tmp_path / "data.csv"), "--out", model, "--folds", 0).code == 0
    assert "text" not in pd.read_parquet(model / "predictions.parquet")
    texts, labels = planted(20, seed=5)
    wrong = next(label for label in labels if label != labels[0])
    write_csv(
        tmp_path / "new.csv", [("text", "label"), (f"={texts[0]}", wrong), *zip(texts[1:], labels[1:], strict=True)]
    )
    for _ in range(2):  # it replaces its own earlier output
        assert textcls("evaluate", model, tmp_path / "new.csv", "--mistakes", out).code == 0
    assert pd.read_csv(out).iloc[:, :3].to_numpy().tolist() == [[f"'={texts[0]}", wrong, labels[0]]]
    assert "is an input" in textcls("evaluate", model, tmp_path / "new.csv", "--mistakes", tmp_path / "new.csv").refusal


def test_stored_mistakes_get_their_texts_from_the_corpus(textcls, shipped, tmp_path):
    scores = textcls("evaluate", "zh-reviews/svm", "--mistakes", tmp_path / "out.xlsx", "--json").json
    rows = pd.read_excel(tmp_path / "out.xlsx")
    assert len(rows) == round((1 - scores["accuracy"]) * scores["texts"]) and rows.confidence.is_monotonic_decreasing
    again = shipped("zh-reviews/svm").evaluate(rows.text[:20], rows.label[:20])
    assert again.scores.accuracy == 0 and again.rows.text.tolist() == rows.text[:20].tolist()
