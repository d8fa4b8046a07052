"""Classify."""

import pytest
from samples import planted, write_csv
from visiting import choose, click, labelled, put_file, rerun, shown, source_ids, visit

from textcls_core.checkpoints import listing


@pytest.mark.parametrize("checkpoint", [one.name for one in listing.shipped() if not one.backbone])
def test_classify_opens_on_an_example_with_its_answer(checkpoint, shipped):
    task, model = checkpoint.split("/")
    app = visit("Classify", task=task, model=model)
    answer = shipped(checkpoint).classify([app.text_area[0].value])[0]
    assert f"{answer.label} <small>{answer.confidence:.1%}" in shown(app) and "tc-token" in shown(app)
    assert "ms on" in shown(app) and not app.warning


def test_classify_warns_and_offers_the_right_language():
    app = visit("Classify")
    for text, expected in [
        (" ", "text is empty"),
        ("很好。" * 300, "cut short"),
        ("A dull and lifeless film.", "looks English"),
    ]:
        app.text_area[0].set_value(text)
        assert expected in shown(rerun(app))
    click(app, "Switch to English film reviews, which reads this language")
    assert "negative <small>" in shown(app) and not app.warning
    assert labelled(app.selectbox, "Task").value == "en-reviews"


def test_the_front_page_is_taught_and_says_when_it_is_unsure():
    app = visit("Classify", task="en-reviews")
    for text, expected in [("I feel sad today.", "negative <small>"), ("The table is made of wood.", "Unsure <small>")]:
        app.text_area[0].set_value(text)
        assert expected in shown(rerun(app)) and "its teacher" in shown(app)
    assert shown(app).count("does not clearly prefer") == 1


def test_a_row_that_was_taken_for_the_header_can_be_made_a_text(home, tmp_path):
    rows = [["text", "label"], *zip(*planted(9), strict=True)]
    app = put_file(visit("Classify", input="file"), write_csv(tmp_path / "new.csv", rows))
    assert labelled(app.selectbox, "First row").value == "yes"
    choose(app, "First row", "Is a text")
    click(app, "Classify every row with CAHAN (distilled)")
    assert app.metric[0].value == "10" and source_ids(app) == {"cahan-taught", "zh-reviews"} and "new.csv" in shown(app)
