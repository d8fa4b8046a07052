"""Running a study, and the results that ship."""

import csv
import io
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from samples import planted_csv

from textcls_core.data.corpus import load_corpus
from textcls_core.data.writing import as_latex
from textcls_core.experiments.plan import fold_of
from textcls_core.experiments.studies.catalogue import STUDIES
from textcls_core.experiments.studies.design import SCALES, Arm, Claim, Scale
from textcls_core.experiments.studies.results import completed, measured_corpora, shipped_result
from textcls_core.experiments.studies.running import (
    SEARCH_SEED,
    after_search,
    is_current,
    models_version,
    search,
    study_plan,
)
from textcls_core.job import Job
from textcls_core.models import registry
from textcls_core.models.registry import MODELS

SHIPPED = [(name, corpus) for name in STUDIES for corpus in measured_corpora(name)]


@pytest.fixture
def data(home, tmp_path):
    return planted_csv(tmp_path / "data.csv")


def test_studies_share_their_trials(textcls, data, fits):
    claims = textcls("study", "gates", "--run", "--corpus", data, "--scale", "small", "--json").json
    assert [claim["claim"] for claim in claims] == [claim.text for claim in STUDIES["gates"].claims] and len(fits) == 8
    assert {claim["paper_figure"] for claim in claims} == {None}  # the paper has no corpus like this one
    textcls("study", "multi-head", "--run", "--corpus", data, "--scale", "small")
    assert len(fits) == 16  # its ccnn is the first study's ReLU


@pytest.mark.parametrize("folds", [0, 3])
def test_a_study_has_the_catalogues_seeds_after_a_search_on_another(textcls, data, fits, monkeypatch, tmp_path, folds):
    arms = {"A": Arm("svm"), "B": Arm("knn"), "aside": Arm("nb-svm", seeds=1)}
    claims = (Claim("A > B", ("A",), ("B",), "accuracy"),)
    scales = {"shipped": Scale("quick", {}, "", seeds=6)}
    monkeypatch.setitem(
        STUDIES, "gates", replace(STUDIES["gates"], arms=arms, claims=claims, scales=scales, folds=folds)
    )
    plan = textcls("study", "gates", "--plan", "--corpus", data, "--json").json
    assert (plan["seeds"], plan["trials"], plan["seconds"], fits) == (6, 13, None, [])

    assert textcls("study", "gates", "--run", "--corpus", data, "--out", tmp_path).code == 0
    result = json.loads((tmp_path / "gates.json").read_text(encoding="utf-8"))
    searched = result["plan"]["arms"]["B"]
    assert [job.seed for job in fits[:9]] == [SEARCH_SEED] * 9 and len(searched["tried"]) == 3 and len(fits) == 9 + 13
    assert [(job.seed, job.options) for job in fits[9:] if job.model == "knn"] == [
        (seed, searched["options"]) for seed in range(6)
    ]
    assert result["folds"] == folds and result["test_texts"] == (160 if folds else 32) and is_current(result)


def test_the_plan_shows_the_stored_times(textcls):
    seconds = sum(sum(arm["seconds"]) for arm in shipped_result("gates")["arms"].values())
    assert textcls("study", "gates", "--plan", "--json").json["seconds"] == round(seconds)
    assert "16 trials, which took" in textcls("study", "gates", "--plan").out
    assert "8 trials. No result ships" in textcls("study", "gates", "--plan", "--scale", "small").out


def test_the_search_takes_the_best_rate_and_trains_until_it_stops_improving():
    def score(job):
        return {0.1: 0.5, 0.2: 0.7, 0.3: 0.6}[job.options["learning_rate"]] + min(job.options["epochs"], 8) / 100

    def run(jobs):
        return [SimpleNamespace(validation=SimpleNamespace(accuracy=score(job)), seconds=1) for job in jobs]

    arms, rates = {"A": Job(model="ccnn", data="", options={"epochs": 4})}, (0.1, 0.2, 0.3)
    found = search(arms, rates, run, doublings=3)["A"]
    assert found["options"] == {"learning_rate": 0.2, "epochs": 8}
    assert [one["epochs"] for one in found["tried"]] == [4, 4, 4, 8, 16]
    assert [one["epochs"] for one in search(arms, rates, run, doublings=1)["A"]["tried"]] == [4, 4, 4, 8]


def test_each_round_of_folds_tests_every_text_once_and_deals_them_anew(data):
    corpus = load_corpus(data)
    rounds = [[sorted(fold_of(corpus, 3, fold, number).test.text) for fold in range(3)] for number in (0, 1)]
    assert all(sorted(text for fold in folds for text in fold) == sorted(corpus.rows.text) for folds in rounds)
    assert not any(fold in rounds[0] for fold in rounds[1])


@pytest.mark.parametrize(("name", "corpus"), SHIPPED)
def test_a_shipped_result_is_of_todays_networks(name, corpus):
    result = shipped_result(name, corpus)
    plan = after_search(study_plan(name, corpus), result["plan"]["arms"] if result["plan"] else {})
    assert is_current(result), f"run it again, with --out the folder that holds it: {plan.command()}"
    assert {arm: (found["options"], len(found["accuracy"])) for arm, found in result["arms"].items()} == {
        arm.name: (arm.job.options, arm.seeds) for arm in plan.arms
    }


def test_articles_are_read_at_a_scale_of_their_own():
    corpora = ("thucnews-titles", "sogou-news")
    assert [study_plan("gates", corpus).job.options["train_size"] for corpus in corpora] == [20_000, 3000]
    assert ["headlines" in STUDIES["gates"].scale("shipped", corpus).differs for corpus in corpora] == [True, False]


def test_a_studys_version_changes_with_a_setting_or_a_familys_version(monkeypatch):
    before, spec = models_version(study_plan("gates")), MODELS["ccnn"]
    for change in ({"version": 2}, {"as_published": spec.family.as_published | {"dropout": 0.1}}):
        monkeypatch.setitem(registry._BUILT_IN, "ccnn", replace(spec, family=replace(spec.family, **change)))
        assert models_version(study_plan("gates")) != before


def test_every_claim_ships_with_a_finding(textcls):
    claims = textcls("study", "--json").json
    assert [claim["claim"] for claim in claims] == [claim.text for study in STUDIES.values() for claim in study.claims]
    assert len(claims) == 46
    assert Counter(claim["finding"] for claim in claims) == {"holds": 16, "reversed": 10, "negligible": 15, "open": 5}
    assert all(claim["sentence"].endswith(".") and "verdict" not in claim for claim in claims)
    figures = {claim["claim"]: claim["paper_figure"] for claim in claims}
    assert (figures["GTRU > ReLU"], figures["wca-dcnn > wc-dcnn"], figures["GTRU > GLU"]) == (0.0124, 0.011, None)


def test_the_cgga_claims_ship_on_articles_too_beside_the_papers_figure_for_them(textcls):
    claims = textcls("study", "--corpus", "sogou-news", "--json").json
    cgga = [claim.text for study in STUDIES.values() if study.paper == "CGGA" for claim in study.claims]
    assert [(claim["claim"], claim["corpus"]) for claim in claims] == [(text, "sogou-news") for text in cgga]
    assert claims[cgga.index("GTRU > ReLU")]["paper_figure"] == 0.0628
    assert "textcls study gates --corpus sogou-news" in textcls("study", "gates").out


@pytest.mark.parametrize("scale", SCALES)
def test_every_arm_has_valid_options(scale):
    for name in STUDIES:
        for job in study_plan(name, scale=scale).jobs().values():
            assert MODELS[job.model].resolve(job.preset, job.options)


def test_a_result_of_format_1_opens_with_its_times_as_shares():
    stored = json.loads((Path(__file__).parents[1] / "formats/others/study-1.json").read_text(encoding="utf-8"))
    result = completed(stored)
    findings = [
        {"open": "inconclusive", "negligible": "inconclusive"}.get(one["finding"], one["finding"])
        for one in result["claims"]
    ]
    assert findings == [claim["verdict"] for claim in stored["claims"]]
    assert stored["claims"][-1]["measured"] < -50 and -5 < result["claims"][-1]["measured"] < 0
    assert completed(result) == result and not is_current(result)


def test_a_study_exports_as_csv_and_latex(textcls):
    header, *rows = csv.reader(io.StringIO(textcls("study", "gates", "--csv").out))
    assert [float(row[header.index("Ours")]) for row in rows] == [
        round(100 * claim["measured"], 2) for claim in shipped_result("gates")["claims"]
    ]
    latex = textcls("study", "gates", "--latex").out
    assert latex.startswith(r"\begin{tabular}{llrrrllll}") and latex.count(r"\\") == 5
    assert r"\textbackslash{}input\{x\} \& 5\% & 1.5 \\" in as_latex([["a", "b"], [r"\input{x} & 5%", 1.5]])
    assert r" & $-$0.11 & " in latex and r"$-$1.5 to $-$1 & K-1 & 2025-03-31" in as_latex(
        [["-1.5 to -1", "K-1", "2025-03-31"]]
    )
