"""Inside."""

import pytest
from driving import (
    box,
    expect,
    open_at,
    settle,
    sources,
)
from visiting import shown, visit

from textcls_core.explain.stages import Trace


@pytest.mark.parametrize("model", ["cgga", "wca-dcnn", "cahan-sum", "han", "gcn-attention", "svm"])
def test_every_stage_shows_its_equation_and_its_code(model, shipped):
    for stage in Trace(shipped(f"zh-reviews/{model}").trained_, "好").stages.values():
        app = visit("Inside", model=model, stage=stage.name)
        assert stage.equation in app.latex[0].value and app.code[0].value == stage.code != "" and not app.error
    assert "positive <small>" in shown(app)
    assert ("through the graph" in [metric.label for metric in app.metric]) == (model == "gcn-attention")


def test_look_inside_from_the_svm_stays_with_the_svm(page):
    open_at(page, "/?model=svm")
    page.get_by_role("link", name="Look inside").click()
    expect(page.locator("h1")).to_have_text("Inside")
    settle(page)
    expect(box(page, "Model")).to_have_value("Word counter › svm")
    expect(sources(page)).to_have_text("svm, trained on zh-reviews")
