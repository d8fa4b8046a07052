"""The ways to the four papers' models, and to texts that show them."""

import pytest
from visiting import click, enter, labelled, open_tab, rerun, shown, source_ids, turn_to, visit

from textcls_core import load_corpus
from textcls_core.checkpoints import listing
from textcls_core.experiments.studies.catalogue import STUDIES
from textcls_core.text.showing import as_read
from textcls_ui.parts import names
from textcls_ui.parts.examples import EXAMPLES
from textcls_ui.parts.papers import PAPERS
from textcls_ui.shell import demo


def press_on_card(app, label, model):
    [button for button in app.button if button.label == label][list(PAPERS).index(model)].click()
    return rerun(app)


@pytest.mark.parametrize("task", ["zh-reviews", "en-reviews"])
def test_each_card_has_its_model_its_example_and_its_study(task):
    for model, paper in PAPERS.items():
        assert listing.find(f"{task}/{model}").header.model == model and paper.example in EXAMPLES[task]
        assert STUDIES[paper.study].paper == names.MODELS[model]


def test_a_card_opens_its_model_and_leads_on():
    app = enter(visit("Classify", task="en-reviews", stage="output"), "Text", "My own text.")
    press_on_card(app, "See it work", "cahan-sum")
    assert app.title[0].value == "Inside" and source_ids(app) == {"en-reviews", "cahan-sum"}
    assert app.text_area[0].value == EXAMPLES["en-reviews"]["repeats"] and not app.latex
    assert open_tab(app, "Your text").text_area[0].value == "My own text."
    assert labelled(click(app, "Its claims").selectbox, "Study").value == "context"
    press_on_card(turn_to(app, "Classify"), "Train it", "wca-dcnn")
    assert labelled(app.selectbox, "Model").value == "wca-dcnn"


def test_a_card_shows_its_papers_code():
    assert "nn.Conv1d" in click(visit("Classify"), "Its code").code[0].value


def test_a_link_to_a_model_that_its_task_lacks_offers_the_tasks_that_have_it():
    app = visit("Classify", task="hotel-reviews", model="gcn-attention")
    assert "You can open GCN with attention in these tasks" in shown(app)
    click(app, "English film reviews")
    assert not app.warning and 'data-id="gcn-attention"' in shown(app)


def test_a_random_text_is_a_test_text_with_its_label():
    rows = load_corpus("zh-reviews").test
    labels = dict(zip(rows["text"].map(as_read), rows["label"], strict=True))
    app = visit("Classify")
    first = click(app, "Random").text_area[0].value
    assert f"Labelled {labels[first]}" in labelled(app.get("button_group"), "Examples").options
    assert click(app, "Random").text_area[0].value in labels.keys() - {first}


def test_the_articles_are_long_and_fit_in_the_demo():
    for task in ("sogou-news", "20newsgroups"):
        assert 850 < len(EXAMPLES[task]["article"]) <= demo.MOST_CHARACTERS
