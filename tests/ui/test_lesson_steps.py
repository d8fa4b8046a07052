"""Every step of every shipped lesson is done on its page, and what the page shows is checked."""

import re

import pytest
from samples import LONG
from visiting import rerun, shown, visit

from textcls_core.course.lessons import SHIPPED, read_lesson
from textcls_ui.lessons import views

NAMES = [path.name.removesuffix(".en.md") for path in sorted(SHIPPED.glob("*.en.md"))]


def number(fact):
    return float(fact.rstrip("%").replace(",", ""))


def guesses(facts, name="accuracy"):
    return number(facts[name]) < 62


def learns(facts):
    return number(facts["accuracy"]) > 90


def first_guesses(first, second):
    return guesses(first) and learns(second)


def apart(first, second, name):
    return number(first[name]) - number(second[name])


def near(*words):
    return lambda facts: bool(set(facts.values()) & set(words))


# For each step: what must be true of its views, for its marked prediction and its explanation to be right.
CLAIMS = {
    "01-tokens": [lambda words, smaller: apart(smaller, words, "count") > 0] * 3,
    "02-counting": [
        lambda terms: number(terms["word2"]) > number(terms["word1"]) > 0,
        lambda answer: (answer["label"], answer["first"]) in (("negative", "bad"), ("负面", "差")),
        lambda texts, svm: guesses(svm, "new"),
    ],
    "03-word-vectors": [
        near("terrible", "horrible", "差劲", "差", "恶劣"),
        near("father", "daughter", "sister", "北京", "广州", "深圳"),
    ],
    "04-kernels": [first_guesses, first_guesses, lambda narrow, wide: abs(apart(narrow, wide, "accuracy")) < 10],
    "05-order": [guesses, learns, lambda placed, blind: first_guesses(blind, placed)],
    "06-attention": [first_guesses, lambda answer: answer["first"] in ("wonderful", "loved", "thin", "干净", "热情")],
    "07-heads": [
        lambda heads: number(heads["heads"]) > 1,
        lambda picture: picture["source"] and picture["after"],
        lambda picture: number(picture["after"]) < number(picture["confidence"]) - 1,
    ],
    "08-dropout": [
        lambda plain: number(plain["train_loss"]) < 0.1 < 1 < number(plain["validation_loss"]),
        lambda plain, hidden: (
            apart(plain, hidden, "validation_loss") > 0.4 and abs(apart(plain, hidden, "accuracy")) < 7
        ),
        lambda texts, plain, hidden: texts["last"] != texts["other_last"] and apart(hidden, plain, "accuracy") > 10,
    ],
    "09-pretraining": [
        lambda today: min(number(today["bert"]), number(today["frozen"])) > number(today["scratch"]) + 15,
        lambda pair: 0 < number(pair["first"]) - number(pair["second"]) < 2.5,
    ],
    "10-no-labels": [lambda found: found["label"] in ("cooking", "烹饪")] * 2,
    "11-confusion": [
        lambda matrix: number(matrix["count"]) > 50,
        lambda matrix: number(matrix["accuracy"]) - number(matrix["recall"]) > 4,
    ],
    "12-differences": [
        lambda *seeds: len({one["accuracy"] for one in seeds}) > 1,
        lambda pair: pair["outcome"] == "first",
        lambda pair: pair["outcome"] == "neither",
    ],
    "13-leakage": [
        lambda found: number(found["seen"]) == number(found["test"]) / 2,
        lambda svm: guesses(svm, "new") and 68 < number(svm["all"]) < 80,
    ],
    "14-explanations": [
        lambda found: found["outcome"] == "faithful",
        lambda found: found["outcome"] == "uninformative",
        lambda looking, adding: looking["label"] == adding["label"],
        lambda picture: picture["first"] in ("wonderful", "热情") and picture["against"] and picture["source"],
    ],
    "15-bias": [
        lambda test: number(test["rate"]) > 30,
        lambda test: number(test["rate"]) > 10,
        lambda plain, distilled: apart(plain, distilled, "rate") > 10,
    ],
    "16-papers": [
        lambda study: 2 * number(study["negligible"]) > number(study["claims"]),
        lambda study: number(study["reversed"]) > 1,
        lambda study: study["reversed"] == "0",
        lambda study: number(study["reversed"]) > 1,
    ],
}
TRAINS = ("04-kernels", "05-order", "08-dropout", "12-differences")  # in Chinese, these are left to a long run


def text_of(elements):
    return " ".join(element.value for element in elements).replace("\\", "")


def press(app, key):
    next(button for button in app.button if (button.key or "").startswith(key)).click()
    return rerun(app)


@pytest.mark.parametrize(
    ("name", "language"),
    [(name, language) for name in NAMES for language in ("en", "zh") if LONG or language == "en" or name not in TRAINS],
)
def test_each_explanation_is_true_of_what_its_page_shows(name, language, home, monkeypatch):
    drawn, draw = [], views.draw
    monkeypatch.setattr(views, "draw", lambda asked: drawn.append(draw(asked)) or drawn[-1])
    *steps, summary = read_lesson(SHIPPED / f"{name}.{language}.md").steps
    app = visit("Lessons", lesson=name, lang=language)
    for step, claim in zip(steps, CLAIMS[name], strict=True):
        app.radio[0].set_value(str(step.right))
        press(rerun(app), "run:")
        assert not app.error and not app.warning and app.success, step.title
        explanation = text_of(app.markdown[-1:])
        assert claim(*drawn[-1]) and "{{" not in explanation, (step.title, drawn[-1])
        if step.views[0].page not in (
            "study",
            "today",
            "heads",
            "evidence",
        ):  # whose figures are in a chart, or counted from a table
            on_page = (shown(app) + text_of(app.metric) + " ".join(one.value.to_string() for one in app.table)).replace(
                "\\", ""
            )
            quoted = set(re.findall(r"\d+\.\d+%?", explanation)) - set(re.findall(r"\d+\.\d+%?", step.explanation))
            charts = "".join(
                str(chart.proto) for kind in ("vega_lite_chart", "bidi_component") for chart in app.get(kind)
            )
            assert all(on_page.count(figure) > explanation.count(figure) or figure in charts for figure in quoted), (
                step.title
            )
        press(app, "next:")
    assert app.main.subheader[0].value == summary.title and not summary.explanation and not app.warning


@pytest.mark.parametrize(
    ("view", "said"),
    [
        ("nothing", "no view called"),
        ("answer?task=en-reviews&model=/etc", "right value for model"),
        ("play?kernel_size=wide", "right value for kernel"),
        ("svm?task=imdb", "right value for task"),
    ],
)
def test_a_teachers_wrong_view_is_named_and_the_rest_of_the_step_shows(view, said, home):
    (home / "lessons").mkdir(parents=True)
    (home / "lessons" / "mine.md").write_text(f"## A\n![](/{view})\n![](/tokens?text=a+b)\n> It has {{{{2.count}}}}.")
    page = shown(press(visit("Lessons", lesson="mine"), "run:"))
    assert said in page and "It has 2." in page
