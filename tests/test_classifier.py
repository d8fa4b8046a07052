"""The Python interface, and the options of training."""

import numpy as np
import pandas as pd
import pytest
from samples import FILLER, planted, tiny, trained
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

from textcls_core import TextClassifier, TextClsError, TextClsWarning, load
from textcls_core.system.errors import TextClsNote
from textcls_core.system.progress import TRAINING, Stopped

TEXTS, LABELS = planted()


def test_it_is_a_scikit_learn_estimator():
    model = tiny("svm")
    assert clone(model).get_params() == model.get_params()
    assert cross_val_score(model, TEXTS, LABELS, cv=3).min() > 0.9
    with pytest.raises(NotFittedError):
        model.predict(TEXTS)


@pytest.mark.filterwarnings("ignore::textcls_core.TextClsWarning")
@pytest.mark.parametrize("scoring", [None, "f1_macro", "neg_log_loss"])
def test_a_search_varies_one_option_and_survives_a_blank_text(scoring):
    grid = {"textclassifier__options__max_length": np.array([1, 100])}
    search = GridSearchCV(make_pipeline(tiny("svm", c=2)), grid, scoring=scoring, cv=2, error_score="raise")
    search.fit([*TEXTS, " ", None], [*LABELS, "good", "bad"])
    worse, better = search.cv_results_["mean_test_score"]
    assert worse < better and search.best_estimator_[0].header_.changes == {"c": 2, "max_length": 100}


def test_score_guesses_for_a_blank_text_where_predict_refuses_it():
    with pytest.warns(TextClsWarning, match="Text 1: its label is a guess, since it is empty"):
        assert trained("svm").score(["lovely", ""], ["good", "good"]) == 0.5
    with pytest.raises(TextClsError, match="Text 1 cannot be classified"):
        trained("svm").predict(["lovely", ""])


def test_keywords_and_tables_of_one_column():
    table, expected = pd.DataFrame({"text": TEXTS, "label": LABELS}), trained("svm").predict_proba(TEXTS)
    for model in (
        tiny("svm").fit(X=table[["text"]], y=table[["label"]]),
        tiny("svm").fit(TEXTS, table[["label"]].to_numpy()),
    ):
        np.testing.assert_array_equal(model.predict_proba(X=table[["text"]]), expected)
        assert model.score(X=TEXTS, y=table[["label"]]) == 1
    with pytest.raises(TextClsError, match="only 0 and 1"):
        tiny("svm").fit(TEXTS, table)


@pytest.mark.parametrize("pair", [(-1, 1), ("01", "1"), (False, True), (2, 10), (0.5, "x")])
def test_labels_come_back_as_they_were_given(pair, tmp_path):
    labels = [pair[label == "good"] for label in LABELS]
    tiny("svm").fit(TEXTS, labels).save(tmp_path / "m")
    answers = load(tmp_path / "m").predict(["dreadful filthy", "lovely splendid"]).tolist()
    assert answers == list(pair) and list(map(type, answers)) == list(map(type, pair))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "gpt"}, "no model 'gpt'"),
        ({"preset": "fast"}, "no preset 'fast'"),
        ({"model": "han", "options": {"kernel_size": 3}}, "no option 'kernel_size'"),
        ({"options": {"hidden_size": 50, "heads": 4}}, "hidden_size 50 must be a multiple of heads 4"),
        ({"options": {"dropout": 2}}, "dropout=2"),
        ({"options": {"hidden_size": 1024, "kernel_size": 15, "layers": 6}}, "limit is 100,000,000"),
        ({"device": "tpu"}, "device 'tpu'"),
        ({"seed": -1}, "seed is -1"),
        ({"model": "han", "options": {"user_dictionary": "nowhere.txt"}}, "not a file"),
    ],
)
def test_mistakes_are_refused_by_name(settings, message):
    with pytest.raises(TextClsError, match=message):
        TextClassifier(**settings).fit(TEXTS, LABELS)


def test_bad_data_is_refused_by_name():
    for texts, labels, message in [
        (TEXTS, LABELS[1:], "160 texts but 159"),
        (TEXTS, ["a"] * 160, "only the class 'a'"),
        ("text", LABELS, "list"),
    ]:
        with pytest.raises(TextClsError, match=message):
            tiny("svm").fit(texts, labels)


def test_a_class_of_one_text_warns_and_keeps_its_row():
    with pytest.warns(TextClsWarning, match="Only one training text has the label 'odd'"):
        model = tiny("svm").fit([*TEXTS, "the station"], [*LABELS, "odd"])
    assert model.evaluate(*planted(seed=1)).scores.confusion.shape == (3, 3)


@pytest.mark.parametrize("name", ["gcn", "wca-dcnn", "svm"])
def test_only_the_training_texts_are_learned_from(name):
    """Other texts change no word and no weight. With one epoch, validation has nothing to choose."""

    def learned(seed):
        texts, labels = planted(40, seed=seed)
        texts = [f"{text} zebra{seed}" for text in texts]
        model = tiny(name, **{} if name == "svm" else {"epochs": 1}).fit(
            TEXTS, LABELS, (texts, labels), unlabelled=texts
        )
        return model.trained_.featuriser.vocabulary.words, model.trained_.network.state_dict()

    (words, weights), (other_words, other_weights) = learned(1), learned(2)
    assert words == other_words and all(weights[key].equal(other_weights[key]) for key in weights)


def test_warnings_about_one_text():
    short = tiny("svm", max_length=3).fit(TEXTS, LABELS)
    assert "first 12 of 16 characters" in short.classify(["the room was bad"])[0].warnings[0]
    assert "limit is 1,000,000" in short.classify(["a " * 500_001])[0].reason
    assert "75% of the text's tokens" in trained("svm").classify(["lovely xx yy zz"])[0].warnings[0]


def test_balanced_class_weights_find_more_of_a_rare_class():
    texts = [text for text, label in zip(TEXTS, LABELS, strict=True) if label == "good"] + TEXTS[1:12:2]
    labels, test = ["good"] * 80 + ["bad"] * 6, planted(80, seed=2)
    plain, balanced = (tiny("tfidf-lr", class_weights=kind).fit(texts, labels) for kind in ("none", "balanced"))
    assert balanced.evaluate(*test).scores.macro_f1 > plain.evaluate(*test).scores.macro_f1


def test_early_stopping_and_train_size():
    noise = np.random.default_rng(0).permutation(LABELS)
    model = tiny("ccnn", epochs=60, patience=2, train_size=50).fit(TEXTS, noise)
    scores = [(epoch.validation_accuracy, -epoch.validation_loss) for epoch in model.header_.history]
    assert len(scores) == scores.index(max(scores)) + 3 < 60
    assert model.card_.train_texts == 50 and not model.card_.stopped


def at_epoch(number, error):
    def report(progress):
        if progress.stage == TRAINING and len(progress.history) == number:
            raise error

    return report


def test_stopping_keeps_the_best_epoch_so_far():
    model = tiny("han").fit(TEXTS, LABELS, report=at_epoch(2, Stopped))
    assert model.card_.stopped and len(model.header_.history) == 2
    assert model.card_.validation.accuracy == max(epoch.validation_accuracy for epoch in model.header_.history)


@pytest.mark.parametrize(
    ("name", "changes"), [("cgga", {}), ("wca-dcnn", {}), ("gcn-attention", {}), ("han", {"optimizer": "sgd"})]
)
def test_a_resumed_fit_gives_the_same_model(name, changes, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        tiny(name, **changes).fit(TEXTS, LABELS, report=at_epoch(2, KeyboardInterrupt), resume=tmp_path / "state")
    seen = []
    resumed = tiny(name, **changes).fit(TEXTS, LABELS, report=seen.append, resume=tmp_path / "state")
    assert min(len(one.history) for one in seen if one.stage == TRAINING) == 2
    np.testing.assert_array_equal(
        resumed.predict_proba(TEXTS), tiny(name, **changes).fit(TEXTS, LABELS).predict_proba(TEXTS)
    )


def test_a_second_run_neither_segments_nor_learns_vectors(home):
    stages = [[], []]
    for seed, seen in enumerate(stages):
        tiny("wca-dcnn", seed, kernel_size=3 + seed).fit(
            TEXTS, LABELS, report=lambda now, seen=seen: seen.append(now.stage)
        )
    assert set(stages[0]) - set(stages[1]) == {"Reading the texts", "Learning word vectors"}


def test_a_user_dictionary_is_kept_in_the_checkpoint(tmp_path):
    (tmp_path / "words.txt").write_text("房间早餐 100000 n\n前台位置\n", encoding="gb18030")
    tiny("han", user_dictionary=str(tmp_path / "words.txt")).fit(*planted(language="zh")).save(tmp_path / "m")
    (tmp_path / "words.txt").unlink()
    assert [token.text for token in load(tmp_path / "m").explain("房间早餐满意").tokens] == ["房间早餐", "满意"]


@pytest.mark.parametrize("header", ["", "4 20\n"])
def test_the_users_own_word_vectors(tmp_path, header):
    vectors = np.random.default_rng(0).normal(size=(4, 20))
    vectors[1] = vectors[0]
    rows = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(FILLER["en"], vectors, strict=False))
    (tmp_path / "v.txt").write_text(header + rows, encoding="utf-8")
    with pytest.warns(TextClsNote) as notes:
        model = (
            tiny("textcnn", word2vec_file=str(tmp_path / "v.txt"), freeze_embedding=True).fit(TEXTS, LABELS).trained_
        )
    coverage, reduction = (str(note.message) for note in notes if note.category is TextClsNote)
    assert "vectors for 4 of the model's 22 words" in coverage and "from 20 numbers to 16" in reduction
    table = dict(zip(model.featuriser.vocabulary.words, model.network.word_embedding.weight[1:].tolist(), strict=True))
    assert table["the"] == table["room"] != table["we"] and not any(table["staff"])
    with pytest.raises(TextClsError, match="Set embedding_size=20"):
        tiny("textcnn", word2vec_file=str(tmp_path / "v.txt"), embedding_size=32).fit(TEXTS, LABELS)


@pytest.mark.parametrize("line", ["room 1", "room 1 2 x", "room 1 2 3 4", "room 1,5 2 3", "room\t1\t2\t3"])
def test_a_bad_line_of_vectors_is_named(tmp_path, line):
    (tmp_path / "v.txt").write_text(f"the 1 2 3\nwe 3 2 1\n{line}\n", encoding="utf-8")
    with pytest.raises(TextClsError, match=r"Line 3 of v\.txt is not a word and 3 numbers"):
        tiny("textcnn", word2vec_file=str(tmp_path / "v.txt")).fit(TEXTS, LABELS)


def test_only_a_transductive_graph_takes_in_unlabelled_texts():
    def degrees(transductive, unlabelled):
        return (
            tiny("gcn", transductive=transductive, epochs=1)
            .fit(TEXTS, LABELS, unlabelled=unlabelled)
            .trained_.network.degree
        )

    assert degrees(False, TEXTS).equal(degrees(False, [])) and not degrees(True, TEXTS).equal(degrees(True, []))
