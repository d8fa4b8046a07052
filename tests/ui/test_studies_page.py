"""Studies."""

import re

import pytest
from driving import (
    box,
    download,
    expect,
    expect_source,
    open_at,
    settle,
    tab,
)
from visiting import choose, downloaded, shown, source_ids, visit

from textcls_core.experiments.studies.catalogue import STUDIES
from textcls_core.experiments.studies.results import asked_in, find_result, shipped_result
from textcls_core.experiments.studies.running import study_plan, table_of
from textcls_core.runs import run as runs
from textcls_core.runs.status import Status
from textcls_core.system.storage import write_json


@pytest.mark.parametrize("name", [name for name in STUDIES if find_result(name)])
def test_each_study_has_its_findings_and_figure(name):
    app, study = visit("Studies", study=name), STUDIES[name]
    rows = len(study.claims or study.arms) + len(asked_in(shipped_result(name)))
    assert len(app.table[0].value) == rows and app.get("vega_lite_chart")
    assert "earlier versions" not in shown(app)
    column = 1 if study.claims else 0
    chinese = visit("Studies", study=name, lang="zh").table[0].value
    assert not set(chinese.iloc[:, column]) & set(app.table[0].value.iloc[:, column])


def test_a_result_of_other_models_says_so():
    run = runs.create("experiment", study_plan("gates", scale="small").model_dump(mode="json"))
    write_json(run.result_file, table_of(shipped_result("gates") | {"models": "00000000"}).model_dump())
    run.write_status(Status(state="finished"))
    assert "earlier versions" in shown(visit("Studies", study="gates", result="small"))


@pytest.mark.long
def test_a_claim_in_the_picture_opens_its_runs(page):
    open_at(page, "/Studies")
    expect(page.get_by_text("Of 46 claims")).to_be_visible()
    page.locator("svg text", has_text="The CNN with GLU beats the CNN with ReLU.").first.click(force=True)
    expect(box(page, "The runs of a claim")).to_have_value("The CNN with GLU beats the CNN with ReLU.")


def test_a_claims_runs_and_the_study_export():
    app = choose(visit("Studies", study="gates"), "The runs of a claim", "The CNN with GLU beats the CNN with ReLU.")
    header, *rows = downloaded(app, "CSV")[1].decode("utf-8-sig").splitlines()
    assert header == "Seed,the CNN with GLU,the CNN with ReLU"
    assert len(rows) == len(shipped_result("gates")["arms"]["GLU"]["accuracy"])
    name, latex = downloaded(app, "LaTeX", nth=1)
    assert name == "gates.tex" and b"The CNN with GTRU beats" in latex


def test_a_second_small_study_leaves_the_first_in_reach(home):
    for corpus in ("zh-reviews", "en-reviews"):
        run = runs.create("experiment", study_plan("gates", corpus, "small").model_dump(mode="json"))
        write_json(run.result_file, table_of(shipped_result("gates") | {"corpus": corpus}).model_dump())
        run.write_status(Status(state="finished"))
    app = visit("Studies", study="gates", result="small")
    assert "en-reviews" in source_ids(app)
    assert "zh-reviews" in source_ids(choose(app, "Run", "Chinese shop and hotel reviews"))


@pytest.mark.long
def test_on_a_phone_the_verdict_is_on_the_screen(page):
    page.set_viewport_size({"width": 375, "height": 800})
    open_at(page, "/Studies?study=gates")
    for cell in (
        page.get_by_role("cell", name=re.compile("holds|negligible|open|reversed")).first,
        page.get_by_role("cell").nth(1),
    ):
        place = cell.bounding_box()
        assert 0 <= place["x"] < place["x"] + place["width"] <= 375


@pytest.mark.long
def test_a_claim_tested_on_articles_opens_that_corpus_and_the_address_keeps_it(page):
    open_at(page, "/Studies")
    expect(page.get_by_text("We tested 12 of them again on Chinese news articles")).to_be_visible()
    page.locator("svg text", has_text="The CNN with GLU beats the CNN with ReLU.").last.dblclick(force=True)
    expect_source(page, "sogou-news")
    expect(page).to_have_url(re.compile("corpus=sogou-news"))
    page.reload()
    settle(page)
    expect_source(page, "sogou-news")
    assert download(page, "LaTeX", nth=1)[0] == "gates-sogou-news.tex"
    tab(page, "Chinese news headlines")
    expect_source(page, "thucnews-titles")
