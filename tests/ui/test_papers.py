"""The ways to the four papers' models, and to texts that show them."""

import pytest
from visiting import click, labelled, rerun, shown, visit

from textcls_core import load_corpus
from textcls_core.experiments.studies.catalogue import STUDIES
from textcls_core.text.showing import as_read
from textcls_ui.parts.examples import EXAMPLES
from textcls_ui.parts.papers import PAPERS
from textcls_ui.shell import demo


def press_on_card(app, label, model):
    [button for button in app.button if button.label == label][list(PAPERS).index(model)].click()
    return rerun(app)


@pytest.mark.parametrize("task", ["zh-reviews", "en-reviews"])
@pytest.mark.parametrize("model", PAPERS)
def test_a_card_opens_its_model_on_its_example_and_keeps_the_typed_text(model, task):
    app = visit("Classify", task=task)
    app.text_area[0].set_value("mine")
    press_on_card(rerun(app), "See it work", model)
    assert app.title[0].value == "Inside" and not app.warning
    assert app.text_area[0].value == EXAMPLES[task][PAPERS[model].example]
    assert f'data-id="{model}"' in shown(app) and f'data-id="{task}"' in shown(app)
    assert app.session_state["choices"].choices["text"] == ["mine"]


def test_a_card_leads_to_its_training_its_claims_and_its_code():
    assert labelled(press_on_card(visit("Classify"), "Train it", "wca-dcnn").selectbox, "Model").value == "wca-dcnn"
    study = labelled(press_on_card(visit("Classify"), "Its claims", "cahan-sum").selectbox, "Study").value
    assert STUDIES[study].paper == "CAHAN"
    assert "nn.Conv1d" in press_on_card(visit("Classify"), "Its code", "cgga").code[0].value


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
