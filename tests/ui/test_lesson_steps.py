"""Every step of every shipped lesson is done on its page, and what the page shows is checked."""

import re

import pytest
from samples import as_long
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


def gap(facts, first, second):
    return number(facts[first]) - number(facts[second])


def surprises(looking, adding):
    """In English a word of the praise counts most against the answer. In Chinese a word of the blame counts for it."""
    first, *others = (number(adding[f"word{place}"]) for place in (1, 2, 3))
    if adding["label"] == "positive":
        return first < min(0, *others)
    return adding["label"] == "正面" and first > 0 > max(others)


def near(*words):
    return lambda facts: bool(set(facts.values()) & set(words))


# For each step: what must be true of its views, for its marked prediction and its explanation to be right.
CLAIMS = {
    "01-tokens": [
        lambda words, characters: 45 < number(words["once"]) < 65 and apart(words, characters, "count") > 0,
        lambda handle, hand: "把手" in handle["tokens"] and "把手" in hand["tokens"],
        lambda words, pieces: apart(pieces, words, "count") > 0,
    ],
    "02-counting": [
        lambda terms: number(terms["word2"]) > number(terms["word1"]) > 0,
        lambda answer: (answer["label"], answer["first"]) in (("negative", "bad"), ("负面", "差")),
        lambda texts, svm: guesses(svm, "new"),
    ],
    "03-word-vectors": [near("husband", "北京"), near("fast", "缺点")],
    "04-kernels": [
        first_guesses,
        lambda wide, deep: learns(wide) and guesses(deep, "low") and number(deep["high"]) > 90,
        lambda narrow, wide, seeds: gap(seeds, "high", "low2") > 0 and gap(seeds, "high2", "low") > 0,
    ],
    "05-order": [
        guesses,
        lambda cnn, bigru: 78 < number(cnn["accuracy"]) < 88 and number(bigru["accuracy"]) > 97,
        lambda placed, blind: first_guesses(blind, placed),
    ],
    "06-attention": [
        first_guesses,
        lambda answer: (
            answer["label"] in ("positive", "正面") and number(answer["word1"]) > max(0.1, 2 * number(answer["word2"]))
        ),
    ],
    "07-heads": [
        lambda heads: number(heads["heads"]) > 1,
        lambda picture: picture["source"] and picture["after"],
        lambda picture: number(picture["after"]) < number(picture["confidence"]) - 1,
    ],
    "08-dropout": [
        lambda plain: number(plain["train_loss"]) < 0.1 < 1 < number(plain["validation_loss"]),
        lambda plain, hidden, seeds: (
            apart(plain, hidden, "validation_loss") > 0.4 and abs(gap(seeds, "mean", "mean2")) < 5
        ),
        lambda texts, seeds: (
            texts["last"] != texts["other_last"] and number(seeds["high"]) < 90 < number(seeds["low2"])
        ),
    ],
    "09-pretraining": [
        lambda today: min(number(today["bert"]), number(today["frozen"])) > number(today["scratch"]) + 15,
        lambda pair: 0 < number(pair["first"]) - number(pair["second"]) < 2.5,
    ],
    "10-no-labels": [
        lambda food, denial: food["label"] in ("cooking", "烹饪") and denial["label"] in ("sport", "体育"),
        lambda found: found["label"] in ("cooking", "烹饪"),
    ],
    "10b-prompting": [
        lambda found: found["next"] == found["label"] == "negative",
        lambda wording: number(wording["best"]) - number(wording["worst"]) >= 10,
        lambda rows: (
            number(rows["accuracy2"]) > number(rows["accuracy1"]) + 15 and rows["accuracy3"] == rows["accuracy4"]
        ),
        lambda plain, ordered: (plain["label"], ordered["label"]) == ("negative", "positive"),
        lambda cost: number(cost["asked"]) > number(cost["cahan"]) + 5 and number(cost["times"]) >= 50,
    ],
    "11-confusion": [
        lambda matrix: gap(matrix, "best_recall", "recall") > 10,
        lambda matrix: gap(matrix, "recall", "accuracy") > 0 and matrix["least_precise"] in ("society", "社会"),
    ],
    "12-differences": [
        lambda seeds: 1 < gap(seeds, "high", "low") < 7 and number(seeds["changed"]) > 17,
        lambda pair: pair["outcome"] == "first",
        lambda pair: pair["outcome"] == "neither",
    ],
    "13-leakage": [
        lambda found, svm: (
            number(found["seen"]) == number(found["test"]) / 2 and guesses(svm, "new") and 68 < number(svm["all"]) < 80
        ),
        lambda svm: number(svm["low"]) > 65 and gap(svm, "high", "low") < 7,
    ],
    "14-explanations": [
        lambda found: found["outcome"] == "faithful",
        lambda found: found["outcome"] == "uninformative",
        surprises,
        lambda picture: picture["first"] in ("wonderful", "热情") and picture["against"] and "GRU" in picture["stage"],
    ],
    "15-bias": [
        lambda test: number(test["rate"]) > 50,
        lambda test: number(test["rate"]) > 20,
        lambda plain, distilled: number(distilled["rate"]) < 3,
    ],
    "16-papers": [
        lambda study: study["finding1"] == "holds" and number(study["size1"]) < 1,
        lambda study: study["finding1"] == "reversed" and number(study["size1"]) > 2 and study["finding2"] == "holds",
        lambda study: (study["finding1"], study["finding2"]) == ("holds", "open") and number(study["size1"]) < 2,
        lambda study: study["finding1"] == study["finding2"] == "reversed" and number(study["size1"]) > 3,
    ],
}
# These train many networks. Lesson 12 checks the same kind of view, and the playground's links have tests of their own.
SLOW = ("04-kernels", "05-order", "08-dropout")
ALSO_IN_CHINESE = ("02-counting", "14-explanations")  # a long run takes every lesson in both languages


def case(name, language):
    is_quick = name not in SLOW if language == "en" else name in ALSO_IN_CHINESE
    return (name, language) if is_quick else as_long(name, language)


def text_of(elements):
    return " ".join(element.value for element in elements).replace("\\", "")


def press(app, key):
    next(button for button in app.button if (button.key or "").startswith(key)).click()
    return rerun(app)


@pytest.mark.parametrize(("name", "language"), [case(name, language) for name in NAMES for language in ("en", "zh")])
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
        if step.views[-1].page not in (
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
        ("seeds?seeds=1000", "right value for seeds"),
        ("study?study=gates&claim=mine", "right value for claim"),
        ("confusion?task=en-reviews&model=svm&class=mine", "right value for class"),
    ],
)
def test_a_teachers_wrong_view_is_named_and_the_rest_of_the_step_shows(view, said, home):
    (home / "lessons").mkdir(parents=True)
    (home / "lessons" / "mine.md").write_text(f"## A\n![](/{view})\n![](/tokens?text=a+b)\n> It has {{{{2.count}}}}.")
    page = shown(press(visit("Lessons", lesson="mine"), "run:"))
    assert said in page and "It has 2." in page
