"""What is no label does not become a class in silence."""

import json

import pytest
from samples import write_csv
from saved_files import ROWS, corpus_in, lines, rows_of, write

from textcls_core import TextClsError, TextClsWarning, load_corpus


def counts(corpus):
    return corpus.rows.label.value_counts().to_dict()


def skips(corpus):
    return {reason: len(places) for reason, places in corpus.skipped.items()}


def labelled_in_turn(path, labels, rows=ROWS):
    return write_csv(path, [("text", "label"), *((row[0], labels[n % len(labels)]) for n, row in enumerate(rows))])


def json_lines(path, items):
    return write(path, "\n".join(map(json.dumps, items)))


def test_a_whole_number_is_one_class_however_it_is_written(tmp_path):
    assert counts(corpus_in(labelled_in_turn(tmp_path / "a.csv", ["0.0", "1.0", "0", "1"]))) == {"0": 20, "1": 20}
    assert counts(corpus_in(labelled_in_turn(tmp_path / "a.csv", ["1.0", "1.5"]))) == {"1.0": 20, "1.5": 20}


@pytest.mark.parametrize("mark", ["-1", "?", "unknown"])
def test_a_test_split_with_secret_labels_is_skipped_and_another_made(tmp_path, mark):
    labelled_in_turn(tmp_path / "train.csv", ["0", "1"], ROWS[:30])
    labelled_in_turn(tmp_path / "test.csv", [mark], ROWS[30:])
    corpus = corpus_in(tmp_path)
    assert (counts(corpus), skips(corpus)) == ({"0": 15, "1": 15}, {"no label": 10})
    assert (len(corpus.test), corpus.given_splits) == (6, ("train",))


@pytest.mark.parametrize(
    ("labels", "doubted"),
    [
        (["good", "bad", "N/A"], "has none: 'N/A'"),
        (["0", "1", "2", "-1"], "has none: '-1'"),
        (["0", "1"] * 4 + ["-1"], "has none: '-1'"),
        (["好评", "差评", "(空)"], "has none: '(空)'"),
        (["good", "bad", "bad#delivery"], "several labels in one cell"),
        (["物流、价格", "价格、质量"], "several labels in one cell"),
        (["good", "cheap", "good cheap"], "several labels in one cell"),
        (["-1", "0", "1"], None),
        (["-1", "+1"], None),
        (["+", "-"], None),
        (["good", "very good", "Sci/Tech", "FOOD#PRICE", "FOOD#QUALITY", "C", "C++"], None),
    ],
)
def test_doubtful_classes_are_kept_and_named(tmp_path, labels, doubted):
    corpus = corpus_in(labelled_in_turn(tmp_path / "a.csv", labels))
    assert set(counts(corpus)) == set(labels)
    assert [doubted in note for note in corpus.notes()] == ([True] if doubted else [])


def test_marks_for_no_answer_are_named_and_python_is_warned(tmp_path):
    stand_ins = [("[deleted]", "好评")] * 2 + [("未填写", label) for _, label in ROWS[:4]]
    with pytest.warns(TextClsWarning, match=r"no answer: '未填写'; '\[deleted\]'"):
        load_corpus(write_csv(tmp_path / "a.csv", [("text", "label"), *ROWS, *stand_ins]))


def test_folders_that_hold_no_class(tmp_path):
    folders = ["train/pos", "train/neg", "train/unsup", "train/spare", "test/pos", "test/neg", "extra/pos"]
    for n, (text, _) in enumerate(ROWS[:28]):
        write(tmp_path / folders[n % 7] / f"{n}.txt", text)
    corpus = corpus_in(tmp_path)
    assert counts(corpus) == {"pos": 8, "neg": 8, "spare": 4}
    assert skips(corpus) == {"no label": 4, "a split other than train, dev or test": 4}
    assert "No test text has these labels: 'spare'" in corpus.notes()[-1]


def test_a_split_is_never_the_label(tmp_path):
    for split, rows in (("train", ROWS[:30]), ("test", ROWS[30:])):
        write(tmp_path / f"{split}_text.txt", lines("{text}", rows))
    with pytest.raises(TextClsError, match="no labels"):
        corpus_in(tmp_path)
    write(tmp_path / "train_labels.txt", lines("{label}", ROWS[:30]))
    with pytest.raises(TextClsError, match=r"labels in files of their own \(train_labels.txt\)"):
        corpus_in(tmp_path)


def test_lists_and_files_that_are_no_split_are_named(tmp_path):
    splits = {"spare": ROWS[:10], "train": ROWS[10:30], "test": ROWS[30:], "classes": ["好评", "差评"]}
    corpus = corpus_in(write(tmp_path / "json" / "a.json", json.dumps(splits)))
    assert (len(corpus.rows), len(corpus.test)) == (30, 10) and "10 (spare, item 1;" in corpus.notes()[0]
    for name in ("spare", "train", "test"):
        write_csv(tmp_path / f"{name}.csv", [("text", "label"), *splits[name]])
    assert corpus_in(tmp_path).notes() == ["Not read, since they are not named train, dev or test: spare.csv."]


def test_a_class_list_counts_from_one_if_the_labels_do(tmp_path):
    numbered = [(text, 1 + (label == "差评")) for text, label in ROWS]
    path = write(tmp_path / "train.csv", lines("{label},{text}", numbered))
    write(tmp_path / "classes.txt", "好评\n差评\n")
    assert rows_of(path) == sorted(ROWS)
    write(tmp_path / "classes.txt", "中评\n好评\n差评\n")
    assert rows_of(path) == sorted(ROWS) and "No text has the label 0" in corpus_in(path).notes()[0]
    write(tmp_path / "classes.txt", "好评\n")
    with pytest.raises(TextClsError, match=r"labels from 1 to 2, but classes\.txt names 1"):
        corpus_in(path)


def annotation(cancelled=False, **answers):
    results = [{"from_name": question, "value": {"choices": [label]}} for question, label in answers.items()]
    return {"result": results, "was_cancelled": cancelled}


def task(text, *annotations):
    guesses = [annotation(mood="a model's guess")]
    return {"id": 1, "data": {"said": text}, "annotations": annotations, "predictions": guesses, "project": 1}


def test_label_studio(tmp_path):
    tasks = [task(text, annotation(True, mood="x"), annotation(mood=label)) for text, label in ROWS]
    tasks += [task("not yet"), task("disputed", annotation(mood="好评"), annotation(mood="差评"))]
    path = write(tmp_path / "a.json", json.dumps(tasks))
    assert rows_of(path) == sorted(ROWS)
    assert corpus_in(path).skipped == {"no label": ["item 41"], "annotators who disagree": ["item 42"]}
    json_lines(path, [task(text, annotation(mood=label, topic="hotel")) for text, label in ROWS])
    with pytest.raises(TextClsError, match="from: mood, topic"):
        corpus_in(path)
    json_lines(path, [{"text": "one", "label": "a"}, {"text": "two", "label": {"choices": ["a", "b"]}}])
    assert corpus_in(path).multi_label


@pytest.mark.parametrize(
    "item",
    [
        lambda text, labels: {"id": 1, "text": text, "label": labels, "Comments": []},
        lambda text, labels: {"id": 1, "data": text, "label": labels},
        lambda text, labels: {"text": text, "annotations": [{"label": one, "user": 1} for one in labels * 2]},
        lambda text, labels: {"text": text, "options": [{"id": "x"}], "accept": labels, "answer": "accept"},
    ],
)
def test_doccano_and_prodigy(tmp_path, item):
    path = json_lines(tmp_path / "a.jsonl", [*(item(text, [label]) for text, label in ROWS), item("not yet", [])])
    assert rows_of(path) == sorted(ROWS) and skips(corpus_in(path)) == {"no label": 1}


def test_a_label_that_prodigy_rejected_is_no_label(tmp_path):
    answers = ["accept", "accept", "reject", "ignore"] * 10
    items = [{"text": text, "label": label, "answer": answers[n]} for n, (text, label) in enumerate(ROWS)]
    path = json_lines(tmp_path / "a.jsonl", items)
    assert skips(corpus_in(path)) == {"a label that was rejected": 10, "a text that was passed over": 10}
    assert counts(corpus_in(path, label_column="answer")) == {"accept": 20, "reject": 10, "ignore": 10}


def test_marked_spans_are_no_label(tmp_path):
    with pytest.raises(TextClsError, match="line 1: The label holds marked spans"):
        corpus_in(json_lines(tmp_path / "a.jsonl", [{"text": text, "label": [[0, 2, "PLACE"]]} for text, _ in ROWS]))
