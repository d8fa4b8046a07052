"""Labels that are not plain cells: 0/1 vectors, lists inside JSON, and one answer for each annotator."""

import json

import numpy as np
import pandas as pd
import pytest
from samples import tiny, write_csv
from saved_files import corpus_in, write
from scipy import sparse

from textcls_core import TextClsError

NAMES = ["price", "delivery", "quality"]
VECTORS = [[int(n % 8 & bit > 0) for bit in (1, 2, 4)] for n in range(64)]
TEXTS = [
    " ".join([*(name for name, on in zip(NAMES, one, strict=True) if on), f"item{n}"]) for n, one in enumerate(VECTORS)
]


def labels_in(path, **reading):
    corpus = corpus_in(path, **reading)
    rows = pd.concat([corpus.train, corpus.validation, corpus.test])
    return dict(zip(rows.text, rows.label, strict=True))


def json_lines(path, items):
    return write(path, "\n".join(map(json.dumps, items)))


@pytest.mark.parametrize("form", ["jsonl", "parquet", "python", "numpy", "floats", "booleans"])
def test_vectors_give_a_label_for_each_place(tmp_path, form):
    spelled = {"python": list, "numpy": np.array, "floats": lambda one: np.array(one, float)}
    spelled["booleans"] = lambda one: list(map(bool, one))
    table = pd.DataFrame({"text": TEXTS, "label": VECTORS})
    if form == "jsonl":
        path = json_lines(tmp_path / "a.jsonl", table.to_dict("records"))
    elif form == "parquet":
        table.to_parquet(path := tmp_path / "a.parquet")
    else:
        table.assign(label=[str(spelled[form](one)) for one in VECTORS]).to_csv(path := tmp_path / "a.csv", index=False)
    found = labels_in(path)
    assert [found[TEXTS[n]] for n in (0, 2, 5)] == [[], ["1"], ["0", "2"]]


@pytest.mark.parametrize("shape", [list, np.array, sparse.csr_matrix, lambda rows: pd.DataFrame(rows, columns=NAMES)])
def test_fit_takes_an_indicator_matrix(shape):
    labels = shape(VECTORS)
    model = tiny("svm").fit(TEXTS, labels)
    assert list(model.predict(["delivery item"])[0]) == ["delivery" if isinstance(labels, pd.DataFrame) else 1]
    assert model.score(TEXTS, labels) == 1


@pytest.mark.parametrize(
    ("label", "cause"),
    [
        (lambda n: [0.2, 0.8] if n % 2 else [0.7, 0.3], "lists of scores"),
        (lambda n: ["good", "good", "bad"] if n % 2 else ["bad", "bad"], "each annotator or each token"),
        (lambda n: ["good", "cheap"], "Every text has the same labels"),
    ],
)
def test_lists_that_are_no_labels_are_refused_by_name(tmp_path, label, cause):
    labels = [label(n) for n in range(len(TEXTS))]
    items = [{"text": text, "label": one} for text, one in zip(TEXTS, labels, strict=True)]
    with pytest.raises(TextClsError, match=cause):
        corpus_in(json_lines(tmp_path / "a.jsonl", items))
    with pytest.raises(TextClsError, match=cause):
        tiny("svm").fit(TEXTS, labels)


def test_label_studios_csv_has_its_choices_in_a_cell(tmp_path):
    cells = ["price", json.dumps({"choices": ["price", "delivery"]})]
    rows = [["text", "sentiment", "annotator"], *([text, cells[n % 2], 1] for n, text in enumerate(TEXTS))]
    found = labels_in(write_csv(tmp_path / "a.csv", rows))
    assert (found[TEXTS[0]], sorted(found[TEXTS[1]])) == (["price"], ["delivery", "price"])


def test_argillas_responses_are_the_labels_and_its_suggestions_are_not(tmp_path):
    def record(n):
        answers = [["good"], ["bad", "bad"], ["good", "bad"], []][n % 4]
        responses = {"label": [{"value": answer, "user_id": f"u{user}"} for user, answer in enumerate(answers)]}
        return {"fields": {"text": TEXTS[n]}, "suggestions": {"label": {"value": "odd"}}, "responses": responses}

    path = write(tmp_path / "a.json", json.dumps(list(map(record, range(16)))))
    assert labels_in(path) == {TEXTS[n]: ["good", "bad"][n % 4] for n in range(16) if n % 4 < 2}
    assert {reason: len(places) for reason, places in corpus_in(path).skipped.items()} == {
        "annotators who disagree": 4,
        "no label": 4,
    }


def test_a_column_of_lists_is_offered_though_no_list_repeats(tmp_path):
    items = [{"text": text, "acts": [f"a{n % 9}", f"b{n % 8}"], "year": 2025} for n, text in enumerate(TEXTS)]
    with pytest.raises(TextClsError, match=r"from: .*acts"):
        corpus_in(json_lines(tmp_path / "a.jsonl", items))
