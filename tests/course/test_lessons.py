"""The lessons' files, and the effect that each teaches, on one seed or, in a long run, three."""

import functools
import re

import numpy as np
import pytest
from samples import LONG

from textcls_core import TextClassifier
from textcls_core.checkpoints.listing import find
from textcls_core.course import player
from textcls_core.course.lessons import SHIPPED, lesson_files, read_lesson
from textcls_core.course.playground import Setup
from textcls_core.evaluation.comparison import Comparison
from textcls_core.evaluation.evaluation import Evaluation
from textcls_core.experiments.job import Job
from textcls_core.experiments.studies.results import shipped_result
from textcls_core.explain.stages import Trace
from textcls_core.models.families.classic.stages import term_table
from textcls_ui.parts.examples import EXAMPLES

SEEDS = (0, 1, 2) if LONG else (0,)
LESSONS = {
    language: [read_lesson(path) for path in sorted(SHIPPED.glob(f"*.{language}.md"))] for language in ("en", "zh")
}
both_languages = pytest.mark.parametrize("language", LESSONS)


def links(lesson, step, language="en"):
    """What each of a step's links sets."""
    return [
        {name: one for name, (one,) in link.choices.items()}
        for link in LESSONS[language][lesson - 1].steps[step - 1].links
    ]


@functools.cache
def last_epoch(**settings):
    frames = []
    player.play(Setup(**settings), frames.append)
    return frames[-1].epoch


@pytest.fixture(autouse=True)
def no_heatmaps(monkeypatch):
    real = player._texts
    monkeypatch.setattr(player, "_texts", lambda *key: (real(*key)[0], []))


def played(lesson, step, language="en", score="validation_accuracy", seeds=SEEDS):
    """[links, seeds]. The toy tasks are the same in both languages, word for word, so English stands for both."""
    names = {"toy": "task", "network": "model", "start": "seed"}
    setups = [{names.get(name, name): value for name, value in link.items()} for link in links(lesson, step, language)]
    return np.array(
        [
            [getattr(last_epoch(**{"language": language, **one, "seed": seed}), score) for seed in seeds]
            for one in setups
        ]
    )


def guesses(accuracies):
    return max(accuracies) < 0.66


def learns(accuracies):
    return min(accuracies) > 0.9


def trained(link, seed):
    return Job(model=link["train"], data=link["task"], preset=link["preset"], seed=seed).run()


def compared(link):
    return Comparison(*(Evaluation.stored(find(f"{link['task']}/{link[one]}")) for one in ("model", "against")))


@both_languages
def test_1_counting_words(language, shipped):
    (link,), words = links(1, 2, language), {"en": ("The", "trusts"), "zh": ("很", "湖")}[language]
    model = shipped(f"{link['task']}/svm")
    assert model.predict([EXAMPLES[link["task"]][link["example"]]]) == ["negative"]
    table = term_table(Trace(model.trained_, EXAMPLES[link["task"]]["praise"]))[0].set_index("term")
    assert table.value[words[0]] < table.value[words[1]]
    assert guesses([trained(*links(1, 3, language), seed).card_.validation.accuracy for seed in SEEDS])


def test_2_what_a_kernel_sees():
    for step in (1, 2):
        narrow, wide = played(2, step)
        assert guesses(narrow) and learns(wide)
    assert guesses(*played(2, 3))


@both_languages
def test_2_on_real_reviews_the_kernel_hardly_matters(language):
    narrow, wide = played(2, 4, language)
    assert abs(narrow - wide).max() < 0.07


def test_3_order(corpus):
    assert guesses(*played(3, 1)) and learns(*played(3, 2)) and learns(*played(3, 3))
    rows = corpus("toy-order")
    blind = TextClassifier("transformer", "tiny", {"positions": False}).fit(rows.train.text, rows.train.label)
    assert guesses([blind.score(rows.test.text, rows.test.label)])


@both_languages
def test_4_dropout_calms_the_loss_and_not_the_errors(language):
    def both(score):
        return played(4, 1, language, score)[0], played(4, 2, language, score)[0]

    (fitted, held_back), (sure, calm), accuracies = map(both, ("train_loss", "validation_loss", "validation_accuracy"))
    assert max(fitted) < 0.1 < 0.35 < min(held_back) and max(calm) < 0.75 < 1.1 < min(sure)
    assert abs(np.subtract(*accuracies)).max() < 0.07


def test_4_word_dropout_defeats_a_give_away():
    without, hiding = played(4, 3)
    assert max(without) < 0.7 and learns(hiding)


def test_5_attention_decides():
    plain, attending = played(5, 1)
    assert guesses(plain) and learns(attending)


@both_languages
def test_5_attention_is_faithful_on_one_text_only(language, shipped):
    for step, outcome in ((2, "faithful"), (3, "uninformative")):
        (link,) = links(5, step, language)
        text = EXAMPLES[link["task"]][link["example"]]
        assert (
            shipped(f"{link['task']}/{link['model']}").faithfulness(text, ["attention"]).outcome("attention") == outcome
        )


@both_languages
def test_6_luck(language):
    assert [int(link["start"]) for link in links(6, 1, language)] == [0, 1, 2]
    assert np.ptp(played(6, 1, language, seeds=(0, 1, 2))[0]) > 0.004
    assert [compared(*links(6, step, language)).outcome() for step in (2, 3)] == ["first", "neither"]


@both_languages
@pytest.mark.filterwarnings("ignore:In the test split")
def test_7_leakage(language, corpus):
    (link,) = links(7, 2, language)
    test = corpus(link["task"]).test
    for model in (trained(link, seed) for seed in SEEDS):
        assert guesses([model.card_.validation.accuracy, model.card_.test.accuracy])
        assert 0.68 < model.evaluate(test.text, test.label, include_seen=True, warn=False).scores.accuracy < 0.8


@both_languages
def test_8_pretraining(language):
    few = {arm["model"]: arm["accuracy"] for name, arm in shipped_result("today")["arms"].items() if "200" in name}
    pretrained = np.max([few.pop("frozen-encoder"), few.pop("bert")], axis=0)
    assert len(pretrained) == 3 and min(pretrained - np.max([*few.values()], axis=0)) > 0.15
    comparison = compared(*links(8, 2, language))
    assert comparison.outcome() == "first" and comparison.difference < 0.03


def test_eight_lessons_in_both_languages_predict_set_up_and_explain():
    assert [len(lesson.steps) for lesson in LESSONS["en"]] == [len(lesson.steps) for lesson in LESSONS["zh"]]
    assert len(LESSONS["en"]) == 8
    for step in (step for lessons in LESSONS.values() for lesson in lessons for step in lesson.steps):
        assert step.question and len(step.predictions) >= 2 and step.links and step.explanation
    assert all(re.search("[一-鿿]", lesson.title) for lesson in LESSONS["zh"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_teacher_adds_a_lesson_by_saving_a_file(home, encoding):
    text = "# 我的第一课\n先读这里。\n## 第一步\n它能学会吗？\n```\n## 代码\n```\n"
    text += "- [ ] 能\n[试一试](/Playground?toy=toy-order)\n> 不能。"
    (home / "lessons").mkdir(parents=True)
    (home / "lessons" / "week 1.md").write_text(text, encoding, newline="\r\n")
    lesson = read_lesson(lesson_files("en")["week 1"])
    (step,) = lesson.steps
    assert (lesson.title, lesson.introduction, step.predictions, step.explanation) == (
        "我的第一课",
        "先读这里。",
        ["能"],
        "不能。",
    )
    assert (step.links[0].page, step.links[0].choices) == ("Playground", {"toy": ["toy-order"]})
