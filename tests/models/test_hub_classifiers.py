"""Classifiers that transformers saved."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from backbones import build_classifier
from safetensors.torch import load_file, save_file
from samples import PLANTED, planted, planted_csv, tiny

from textcls_core import TextClassifier, TextClsError, compare, load
from textcls_core.explain.details import Heads
from textcls_core.explain.instance import Instance
from textcls_core.models.backbones.hub_classifier import HubClassifier
from textcls_core.runs.importing import keep_untrained
from textcls_core.system.progress import silent

SST2 = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
TEXTS = [
    "the room was lovely.",
    "  Don't (go)\\n there!!! ",
    "ＦＵＬＬ café\u00adx 好 😀",
    "a [SEP] b<br />c",
    "so bad " * 400,
]
FIRST, SECOND = sorted(PLANTED["en"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return build_classifier(tmp_path_factory.mktemp("classifier"), labels=("LABEL_0", "LABEL_1"))


def assert_as_pipeline(model, place):
    from transformers import pipeline

    theirs = pipeline("text-classification", str(place), top_k=None, truncation=True, device="cpu")
    for text, ours in zip(TEXTS, model.classify(TEXTS), strict=True):
        expected = {one["label"]: one["score"] for one in theirs([text])[0]}
        assert ours.probabilities == pytest.approx(expected, abs=1e-4), text


@pytest.mark.parametrize(
    ("kind", "settings", "model"),
    [
        ("bert", {"shard": "10KB"}, "hub-encoder"),
        ("roberta", {"problem_type": "multi_label_classification"}, "hub-encoder"),
        ("electra", {"embedding_size": 12}, "hub-encoder"),
        ("deberta-v2", {"pooler_hidden_size": 24}, "hub-classifier"),
        ("gpt2", {}, "hub-classifier"),
    ],
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_it_answers_as_the_pipeline_does_and_is_explained_by_deletion(kind, settings, model, tmp_path):
    opened = load(build_classifier(tmp_path, kind, ("A", "B", "C"), **settings))
    assert (opened.model, opened.classes_.tolist()) == (model, ["A", "B", "C"])
    assert_as_pipeline(opened, tmp_path)
    assert "cut short" in opened.classify(TEXTS[-1:])[0].warnings[0]
    assert opened.without("the (room) was lovely", [1, 3]) == pytest.approx(
        opened.classify(["the room was lovely"])[0].probabilities, abs=1e-5
    )
    for method in opened.methods:
        assert len({token.score for token in opened.explain("the room was lovely", method).tokens}) == 4


def test_the_well_known_classifier_answers_as_the_pipeline_does(users_backbones):
    if not HubClassifier(SST2).is_here:
        pytest.skip(f"needs `textcls download hf:{SST2}`")
    model = load(f"hf:{SST2}")
    assert_as_pipeline(model, HubClassifier(SST2).folder())
    assert model.evaluate(["A wonderful film.", "An awful film."], ["positive", "negative"]).scores.accuracy == 1


def test_a_head_can_be_switched_off(folder):
    heads = Heads.of(Instance(load(folder).trained_, "the room was lovely"), off=[(0, 1)])
    assert heads.weights_LATT.shape == (2, 3, 6, 6) and heads.change != 0


def test_labels_that_differ_are_asked_about_and_never_scored(folder, textcls, tmp_path, home):
    data = planted_csv(tmp_path / "data.csv")
    assert f"#LABEL_0={FIRST}" in textcls("evaluate", folder, data).refusal
    with pytest.raises(TextClsError, match="does not have"):
        load(folder).score(*planted(10))
    one, other = (f"hf:{folder}#label_0={a.upper()},LABEL_1={b}" for a, b in ((FIRST, SECOND), (SECOND, FIRST)))
    scores = [textcls("evaluate", name, data, "--json").json["accuracy"] for name in (one, other)]
    assert sum(scores) == pytest.approx(1)
    table = compare(["svm", one], data)
    assert table.difference[1] == pytest.approx(table.accuracy[1] - table.accuracy[0]) and table.texts.nunique() == 1
    for ending, cause in (("#LABEL_0", "OLD=NEW"), ("#x=y", "no label 'x'"), ("#LABEL_0=LABEL_1", "one name")):
        assert cause in textcls("predict", f"hf:{folder}{ending}", "a").refusal


def test_it_teaches_and_is_saved_as_a_pointer_but_is_never_trained(folder, tmp_path, home):
    teacher = load(f"hf:{folder}#LABEL_0={FIRST.upper()},LABEL_1={SECOND.upper()}")
    student = tiny("cgga", epochs=1).fit(*planted(60), teacher=teacher, unlabelled=planted(30, seed=1)[0])
    assert student.card_.unlabelled_texts == 30 and folder.name in student.card_.teacher
    teacher.save(tmp_path / "saved")
    assert np.array_equal(load(tmp_path / "saved").predict_proba(TEXTS[:1]), teacher.predict_proba(TEXTS[:1]))
    with pytest.raises(TextClsError, match="used as it is"):
        TextClassifier(teacher.model).fit(*planted(20))
    with pytest.raises(TextClsError, match="not trained here"):
        teacher.similar("a room")
    with pytest.raises(TextClsError, match="something other than a checkpoint"):
        teacher.save(folder)


def _configured(folder, **changes):
    (folder / "config.json").write_text(json.dumps(json.loads((folder / "config.json").read_text()) | changes))


def _pickled(folder):
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()


def _headless(folder):
    weights = load_file(folder / "model.safetensors")
    save_file({name: one.clone() for name, one in weights.items() if "classifier" not in name}, folder / "other")
    (folder / "other").replace(folder / "model.safetensors")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (_pickled, "never read"),
        (_headless, "lacks some of its weights"),
        (
            lambda folder: (folder / "model.safetensors").rename(folder / "model-00001-of-00002.safetensors"),
            "must have",
        ),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut"), "cannot be read"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "cannot be read"),
        (lambda folder: (_headless(folder), _configured(folder, architectures=["BertModel"])), "no head"),
        (lambda folder: _configured(folder, id2label={"0": "score"}), "a number"),
        (lambda folder: _configured(folder, model_type="mine", auto_map={"AutoConfig": "mine.Config"}), "never run"),
    ],
)
def test_what_cannot_be_used_is_refused_with_its_cause(spoil, cause, folder, tmp_path):
    spoil(shutil.copytree(folder, tmp_path / "copy"))
    with pytest.raises(TextClsError, match=cause):
        load(tmp_path / "copy")


def test_a_command_downloads_the_shards_and_no_code(hub, textcls, tmp_path, home):
    served = build_classifier(tmp_path / "served", shard="10KB")
    hub.files = {file.name: file.read_bytes() for file in served.iterdir()}
    hub.files |= {"pytorch_model.bin": b"a pickle", "modeling.py": b"raise SystemExit"}
    ended = textcls("predict", "hf:tiny/bert", "a room", "--json")
    assert ended.err.startswith("Downloading tiny/bert (0 MB)")
    assert ended.json[0]["probabilities"] == pytest.approx(load(served).classify(["a room"])[0].probabilities)
    assert not [path for path in hub.asked if path.endswith((".bin", ".py"))]


def test_the_same_classifier_is_kept_once_and_another_is_kept_beside_it(home, tmp_path):
    first, other = (build_classifier(tmp_path / name) for name in ("first", "other"))

    def keep(folder, owner=""):
        return keep_untrained(load(folder), None, silent, owner).number

    with ThreadPoolExecutor(2) as threads:  # as after a double click
        assert list(threads.map(keep, [first, first])) == [1, 1]
    assert [keep(other), keep(first, "ann"), keep(first)] == [2, 3, 1]
