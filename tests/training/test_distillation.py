"""Learning from a teacher, and saying "unsure"."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import FILLER, PLANTED, flags, planted, planted_csv, tiny, trained, write_csv

from benchmarks import everyday
from benchmarks.everyday import answered
from textcls_core import TextClassifier, TextClsError, load, load_corpus
from textcls_core.job import Job
from textcls_core.system.progress import silent
from textcls_core.training.teacher import Teacher
from tools.everyday import sentences

TEXTS, LABELS = planted(200, seed=3)
_ROWS = pd.DataFrame({"text": TEXTS, "label": LABELS})
# The student's own texts have only the first word of each label, and the teacher knows both.
_IS_OWN = _ROWS.text.str.contains("|".join(words[0] for words in PLANTED["en"].values()))
OWN, OTHERS = ((rows.text.tolist(), rows.label.tolist()) for rows in (_ROWS[_IS_OWN], _ROWS[~_IS_OWN]))
UNLABELLED = planted(160, seed=4)[0]


@pytest.mark.parametrize("name", ["cahan-sum", "cgga", "gcn", "svm"])
def test_a_student_learns_what_only_its_teacher_knew(name):
    assert tiny(name).fit(*OWN).score(*OTHERS) < 0.7
    student = tiny(name).fit(*OWN, teacher=trained("svm"), unlabelled=[*UNLABELLED, " ", OWN[0][0].upper()])
    assert student.score(*OTHERS) > 0.9
    assert (student.card_.teacher, student.card_.unlabelled_texts) == ("svm", len(UNLABELLED))


@pytest.mark.parametrize(("weight", "follows_teacher"), [(0, False), (0.9, True)])
def test_teacher_weight_sets_the_teacher_against_the_labels(weight, follows_teacher):
    wrong = [{"good": "bad", "bad": "good"}[label] for label in LABELS]
    student = tiny("lstm", teacher_weight=weight, epochs=3).fit(
        TEXTS, wrong, (TEXTS, LABELS if weight else wrong), teacher=trained("svm")
    )
    assert abs(student.score(TEXTS, LABELS) - follows_teacher) < 0.1


def test_a_label_that_the_student_lacks_becomes_even_odds():
    plain = [" ".join(FILLER["en"][first : first + 6]) + " ordinary" for first in range(12)] * 3
    teacher = Teacher(TextClassifier("svm").fit([*TEXTS, *plain], [*LABELS, *["neutral"] * len(plain)]).trained_)
    neutral, good, unread = teacher.probabilities(["ordinary", "lovely", ""], ["good", "bad"], silent)
    np.testing.assert_allclose(neutral, [0.5, 0.5], atol=0.05)
    assert good[0] > 0.9 and good.sum() == pytest.approx(1) and not unread.any()


def test_word_vectors_start_from_a_pretrained_teachers(tiny_backbones):
    """With almost no learning, the first half of each vector is still what the teacher gave."""
    teacher = tiny("frozen-encoder").fit(TEXTS, LABELS)
    student = tiny("han", epochs=1, learning_rate=1e-6, label_start=0).fit(TEXTS, LABELS, teacher=teacher).trained_
    given = Teacher(teacher.trained_).word_vectors(student.featuriser.vocabulary.words, 8, silent)
    np.testing.assert_allclose(student.network.embedding.weight.detach()[1:, :8], given, atol=0.01)
    assert given.std() == pytest.approx(0.5, abs=0.01)


def test_what_cannot_be_taught_is_refused():
    with pytest.raises(TextClsError, match="The teacher has no label '好评'"):
        tiny("han").fit(*planted(40, "zh"), teacher=trained("svm"))
    with pytest.raises(TextClsError, match="Give some unlabelled texts"):
        tiny("svm").fit(TEXTS, LABELS, teacher=trained("svm"))
    with pytest.raises(TextClsError, match="transductive"):
        tiny("gcn", transductive=True).fit(TEXTS, LABELS, teacher=trained("svm"))
    with pytest.raises(TextClsError, match="need a teacher"):
        Job(model="han", data="zh-reviews", unlabelled="more.csv").check()


def test_teaching_from_the_command_line_keeps_held_out_texts_out(tmp_path, textcls, home):
    data, teacher = planted_csv(tmp_path / "data.csv"), tmp_path / "teacher"
    trained("svm").save(teacher)  # which was trained on all of the data
    held_out = load_corpus(data).test.text[:3]
    more = write_csv(tmp_path / "more.csv", [["text"], *([text] for text in [*UNLABELLED, *held_out])])
    command = ["train", "han", data, "--out", tmp_path / "student", *flags("han"), "--teacher", teacher]
    done = textcls(*command, "--unlabelled", more)
    assert "Skipped 3 unlabelled texts" in done.err and "The teacher saw" in done.err
    card = load(tmp_path / "student").card_
    assert card.unlabelled_texts == len(UNLABELLED) and f"--unlabelled {more}" in card.command
    assert "cannot be cross-validated" in textcls(*command, "--folds", 2).refusal


def test_unsure_is_a_warning_and_a_row_to_review_but_predict_gives_a_label(tmp_path, textcls):
    texts = ["The room was near the station.", "The room was splendid and lovely."]
    assert not any(one.unsure for one in trained("svm").classify(texts))
    model = tiny("svm", unsure_below=0.9).fit(TEXTS, LABELS)
    neutral, opinion = model.classify(texts)
    assert "unsure" in neutral.warnings[0] and neutral.unsure and not neutral.unfamiliar and opinion.warnings == ()
    assert model.predict(texts)[0] == neutral.label

    model.save(tmp_path / "model")
    file = write_csv(tmp_path / "in.csv", [["text"], *([text] for text in texts)])
    textcls("predict", tmp_path / "model", "--file", file, "--out", tmp_path / "out.csv", "--threshold", 0)
    _, first, second = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()
    assert ",yes," in first and "unsure" in first and second.endswith(",no,")


@pytest.mark.parametrize("language", ["zh", "en"])
def test_the_shipped_taught_models_on_everyday_sentences(language, shipped):
    model = shipped(f"{language}-reviews/cahan-taught")
    opinions, neutral = answered(model, language, "validation")
    assert opinions.right.mean() >= 0.88 and opinions.unsure.mean() <= 0.15 and neutral.unsure.mean() >= 0.7
    assert model.card_.teacher.startswith("bert;")


@pytest.mark.parametrize("language", ["zh", "en"])
def test_no_benchmark_sentence_is_among_the_teachers(language):
    benchmark = pd.read_csv(Path(everyday.__file__).with_name(f"{language}.csv")).text
    assert not set(map(bare, benchmark)) & set(map(bare, sentences.labelled(language).text))


def bare(text):
    return "".join(filter(str.isalnum, text)).lower()
