"""The language models of the study `today`, and the example that distils one."""

import json
import runpy
from dataclasses import replace
from pathlib import Path

import pytest
from language_models import build_language_model
from samples import planted_csv, tiny

from textcls_core import load_corpus, zero_shot
from textcls_core.experiments.studies import answering
from textcls_core.experiments.studies.catalogue import STUDIES, Arm
from textcls_core.experiments.studies.results import arm_rows, asked_in, shipped_result
from textcls_core.models.backbones.language_model import FLAN_T5_BASE, FLAN_T5_SMALL, LanguageModel
from textcls_core.models.families.prompted.network import PromptedNetwork
from textcls_core.models.families.prompted.options import DEFAULT_PROMPT


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return build_language_model(tmp_path_factory.mktemp("gpt2"), "gpt2")


def test_today_asks_the_models_that_are_here_once_about_its_test_texts(folder, textcls, home, tmp_path, monkeypatch):
    data = planted_csv(tmp_path / "data.csv")
    monkeypatch.setitem(STUDIES, "today", replace(STUDIES["today"], arms={"svm, all": Arm("svm")}))
    monkeypatch.setattr(answering, "ASKED", (LanguageModel(str(folder)), FLAN_T5_BASE))
    command = ("study", "today", "--run", "--corpus", data, "--scale", "small", "--out", tmp_path)
    assert "may have been trained on our test corpora" in " ".join(textcls(*command).out.split())

    result, test = json.loads((tmp_path / "today.json").read_text(encoding="utf-8")), load_corpus(data).test
    accuracy = zero_shot(["bad", "good"], model=folder).score(test.text, test.label)
    header, svm, asked = arm_rows(result)
    assert header[-1] == "Milliseconds for a text" and 0 < svm[-1] < asked[-1]
    assert asked[:2] == [f"{folder.name}, prompted with no labels", pytest.approx(100 * accuracy, abs=0.01)]

    monkeypatch.setattr(PromptedNetwork, "forward", None)  # the answers are on disk
    assert textcls(*command, "--json").json[-1]["milliseconds"] == asked[-1]


def test_the_shipped_result_is_of_the_default_prompt():
    asked = asked_in(shipped_result("today"))[FLAN_T5_SMALL.name]
    assert (asked["prompt"], asked["revision"]) == (DEFAULT_PROMPT, FLAN_T5_SMALL.revision)


def test_the_examples_student_learns_the_teachers_answers_and_no_persons(folder, home, tmp_path):
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "distil_a_prompt.py"))
    data = planted_csv(tmp_path / "data.csv", count=500)
    student = tiny("cahan-sum", epochs=1)
    teacher = zero_shot(["good", "bad"], model=folder, prompt="{text}")
    network = teacher.trained_.network  # with random weights, it would give every text one label
    usual = network.log_probabilities(load_corpus(data).train.text.tolist()).mean(dim=0)
    network.options = network.options.model_copy(update={"leaning": tuple(usual.tolist())})
    table = example["main"](teacher, data, 300, [student])
    assert list(table.index) == ["teacher", "cahan-sum"] and (table["CPU ms for a text"] > 0).all()
    assert student.card_.unlabelled_texts == 270 and folder.name in student.card_.teacher

    corpus = load_corpus(data)
    contrary = tiny("svm").fit(corpus.train.text, corpus.train.label.map({"good": "bad", "bad": "good"}))
    student = example["distil"](contrary, corpus.train.text.tolist(), tiny("cahan-sum"))
    assert student.score(corpus.test.text, corpus.test.label) < 0.2
