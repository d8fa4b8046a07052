"""Every link of every shipped lesson is followed, and its page must give the result that the lesson promises."""

import pytest
from samples import LONG, as_long
from visiting import labelled, rerun, shown, visit, watched

from benchmarks.live import wait_for
from textcls_core.course.lessons import SHIPPED, read_lesson
from textcls_ui.playground import board
from textcls_ui.shell.translations import gettext_of

LINKS = {
    (path.name.split(".")[0], path.suffixes[0][1:], number): link
    for path in sorted(SHIPPED.glob("*.md"))
    for number, link in enumerate(link for step in read_lesson(path).steps for link in step.links)
}


def accuracy(app):
    """The last validation accuracy of the try that the knobs have started."""
    (entries,) = board._entries_of(app.session_state["choices"].choices["tab"][0]).values()
    wait_for(lambda: entries[-1].one.ended)
    return watched(rerun(app))[0]["timeline"]["snapshots"][-1]["accuracy"]


def two_layers_learn_what_one_cannot(app, words):
    for seed in range(5 if LONG else 1):
        labelled(app.slider, words("Seed")).set_value(seed)
        assert accuracy(rerun(app)) > 0.9, seed
    labelled(app.slider, words("Layers")).set_value(1)
    assert accuracy(rerun(app)) < 0.62


def order_is_lost_without_positions(app, words):
    assert accuracy(app) > 0.9
    labelled(app.get("button_group"), words("Position vectors")).set_value("off")
    assert accuracy(rerun(app)) < 0.62


def own_classes_answer(app, words):
    assert "tc-answer" in shown(app)


def a_prompt_can_be_written(app, words):
    assert "{text}" in labelled(app.text_area, words("The prompt")).value


def a_cell_shows_its_texts(app, words):
    assert app.get("vega_lite_chart") and "tc-quote" in shown(app)


def the_text_is_tested(app, words):
    assert app.text_area and len(app.get("vega_lite_chart")) == 2


def a_test_can_be_written(app, words):
    assert "tc-quote" in shown(app) and app.text_area


def the_model_is_drawn(app, words):
    assert app.text_area and "picture" in [one.proto.component_name for one in app.get("bidi_component")]


PROMISES = {
    "04-kernels": two_layers_learn_what_one_cannot,
    "05-order": order_is_lost_without_positions,
    "10-no-labels": own_classes_answer,
    "10b-prompting": a_prompt_can_be_written,
    "11-confusion": a_cell_shows_its_texts,
    "14-explanations": the_text_is_tested,
    "15-bias": a_test_can_be_written,
    "16-papers": the_model_is_drawn,
}


@pytest.mark.parametrize(
    ("lesson", "language", "number"),
    [as_long(*key) if key[1] == "zh" or key[0] == "05-order" else key for key in LINKS],
)
def test_a_link_gives_what_its_lesson_promises(lesson, language, number, home, request):
    link = LINKS[lesson, language, number]
    if link.choices.get("input") == ["classes"]:
        request.getfixturevalue("tiny_backbones")
    app = visit(link.page or "Classify", lang=language, **{name: one for name, (one,) in link.choices.items()})
    assert not app.error and link.choices.items() <= app.session_state["choices"].shown.items()
    PROMISES[lesson](app, gettext_of(language))
