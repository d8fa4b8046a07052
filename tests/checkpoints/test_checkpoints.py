"""The checkpoint format: what ships, what is refused, and what earlier versions stored."""

import io
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
from samples import as_long, planted, trained

from textcls_core import TextClsError, load, load_corpus
from textcls_core.checkpoints import header, listing
from textcls_core.checkpoints.archive import as_zip
from textcls_core.checkpoints.run_folder import FORMAT as RUN_FORMAT
from textcls_core.data.corpus import is_available
from textcls_core.data.library import FORMAT as CORPUS_FORMAT
from textcls_core.data.splits import text_hash
from textcls_core.evaluation.evaluation import Evaluation
from textcls_core.models.registry import MODELS
from textcls_core.runs import run as runs
from textcls_core.runs.importing import import_zip
from textcls_core.runs.summary import RunSummary
from textcls_core.system import paths
from tools.recipes import job_of

FORMATS = Path(__file__).parents[1] / "formats"
FLOORS = {
    "zh-reviews": {
        "han": 85,
        "cahan-sum": 85,
        "cgga": 83,
        "wca-dcnn": 83,
        "svm": 83.5,
        "gcn-attention": 83,
        "cahan-taught": 85.5,
        "bert": 86,
    },
    "en-reviews": {
        "han": 89.5,
        "cahan-sum": 89.5,
        "cgga": 88.5,
        "wca-dcnn": 87.5,
        "svm": 89,
        "gcn-attention": 86,
        "cahan-taught": 90,
        "bert": 91,
    },
    "bilingual-reviews": {"han": 87},
    "hotel-reviews": {"wca-dcnn": 88, "svm": 88},
    "thucnews-titles": {"cgga": 91, "bert": 93},
    "sogou-news": {"cgga": 86},
    "20newsgroups": {"gcn-attention": 83},
}


SHIPPED = [f"{corpus}/{model}" for corpus, models in FLOORS.items() for model in models]
CHINESE_BERTS = ("zh-reviews/bert", "thucnews-titles/bert")  # they are slow to load, and the English one has their code


def floor_of(name):
    corpus, model = name.split("/")
    return FLOORS[corpus][model] / 100


def test_a_card_says_how_a_model_departs_from_its_paper():
    listed = {one.name: MODELS[one.header.model].departures(one.header.options) for one in listing.shipped()}
    assert listed["sogou-news/cgga"] == {} == listed["zh-reviews/svm"]
    assert listed["thucnews-titles/cgga"]["kernel_size"] == {"here": 2, "paper": 6}
    assert listed["20newsgroups/gcn-attention"]["layers"] == {"here": 1, "paper": 3}


def test_what_ships_has_its_floor_and_fits_in_75_mb():
    assert {one.name for one in listing.shipped()} == set(SHIPPED)
    assert sum(one.bytes for one in listing.shipped()) < 75e6


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_checkpoint_is_what_its_recipe_and_card_say(name):
    found = listing.find(name)
    job = job_of(found)
    spec = MODELS[job.model]
    recipe = job.resolved()
    assert set(found.header.digests) == set(header.LEARNED) and not found.may_score_seen_texts
    assert (found.folder / header.SEEN).is_file()
    assert found.backbone == recipe.backbone_for(found.header.language)
    stored, recipe = spec.stored_options(found.header.options), recipe.on_backbone(found.backbone)
    assert stored.model_dump(include=set(spec.settable)) == recipe.model_dump(include=set(spec.settable))
    assert Evaluation.stored(found).scores.accuracy == found.card.test.accuracy >= floor_of(name)


@pytest.mark.parametrize("name", [as_long(name) if name in CHINESE_BERTS else name for name in SHIPPED])
@pytest.mark.parametrize("most", [200, as_long(100_000)], ids=["a sample", "every test text"])
def test_a_shipped_checkpoint_earns_its_floor_again_with_its_stored_answers(name, most, shipped, corpus, request):
    if not is_available(name.split("/")[0]):
        request.getfixturevalue("mirror")
    test = corpus(name.split("/")[0]).test
    stored = Evaluation.stored(listing.find(name)).rows
    assert sorted(zip(stored.text_hash, stored.label, strict=True)) == sorted(
        zip(map(text_hash, test.text), test.label, strict=True)
    )
    if backbone := listing.find(name).backbone:
        request.getfixturevalue("users_backbones")
        if not backbone.is_here:
            pytest.skip(f"run: textcls download {name}")
        most //= 20  # a backbone is that much slower

    sample = test.sample(min(most, len(test)), random_state=0)
    evaluation = shipped(name).evaluate(sample.text, sample.label)
    both = evaluation.rows.merge(stored.drop_duplicates("text_hash"), on="text_hash", suffixes=("", "_stored"))
    np.testing.assert_allclose(both.confidence, both.confidence_stored, atol=1e-3)
    assert (both.predicted == both.predicted_stored).mean() >= 0.999  # a near tie may fall the other way
    floor = floor_of(name)
    standard_error = np.sqrt(floor * (1 - floor) * (1 / len(sample) - 1 / len(test)))  # 0 for the whole split
    assert evaluation.scores.accuracy >= floor - 3 * standard_error


@pytest.fixture
def saved(tmp_path):
    trained("cgga").save(tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.long
def test_a_new_process_gives_the_same_answer(saved):
    printed = subprocess.check_output(
        [sys.executable, "-m", "textcls_core", "predict", saved, "Lovely room.", "--json"]
    )
    assert json.loads(printed)[0]["probabilities"] == pytest.approx(
        trained("cgga").classify(["Lovely room."])[0].probabilities, abs=1e-3
    )


@pytest.mark.parametrize("file", [header.MODEL, header.CARD, header.WEIGHTS, header.WORDS, header.PAIRS])
@pytest.mark.parametrize("content", [None, "half", b"[]"])
def test_a_missing_cut_or_foreign_file_is_one_line(saved, textcls, file, content):
    whole = (saved / file).read_bytes()
    (saved / file).unlink()
    if content:
        (saved / file).write_bytes(whole[: len(whole) // 2] if content == "half" else content)
    assert "checkpoint" in textcls("predict", saved, "text").refusal


@pytest.mark.parametrize("name", ["en-reviews/svm", "zh-reviews/han", None])
def test_weights_with_a_zeroed_block_are_refused(name, saved, textcls):
    if name:
        shutil.copytree(paths.SHIPPED / name, saved, dirs_exist_ok=True)
    whole = (saved / header.WEIGHTS).read_bytes()
    (saved / header.WEIGHTS).write_bytes(whole[:-512] + bytes(512))
    assert "weights.safetensors cannot be read" in textcls("predict", saved, "text").refusal


def test_a_checkpoint_that_was_deleted_gives_no_zip(saved):
    found = listing.find(saved)
    shutil.rmtree(saved)
    with pytest.raises(TextClsError, match="was deleted"):
        as_zip(found)


def change(folder, **fields):
    (folder / header.MODEL).write_text(
        json.dumps(json.loads((folder / header.MODEL).read_bytes()) | fields), encoding="utf-8"
    )


def test_a_newer_or_broken_checkpoint_is_explained_and_leaves_the_list_standing(saved, home):
    good, bad = (runs.create("model", {}, model=shutil.copytree(saved, saved.with_name(name))) for name in "ab")
    change(bad.model_folder, format=99)
    assert [one.name for one in listing.checkpoints()][len(SHIPPED) :] == [f"imported/cgga-run{good.number}"]
    assert "Update TextCls Lab" in RunSummary.of(bad).status.error


def test_saving_replaces_only_a_checkpoint_and_a_full_disk_loses_nothing(saved, tmp_path, monkeypatch):
    trained("svm").save(saved)
    (tmp_path / "notes.txt").write_text("mine", encoding="utf-8")
    with pytest.raises(TextClsError, match="something other than a checkpoint"):
        trained("svm").save(tmp_path)

    def full(*arguments, **settings):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(TextClsError, match="No space left"):
        trained("cgga").save(saved)
    assert load(saved).model == "svm" and sorted(path.name for path in tmp_path.iterdir()) == ["model", "notes.txt"]


def test_a_zip_goes_out_and_comes_in_and_decides_no_path(saved, home, tmp_path):
    packed = io.BytesIO(as_zip(listing.find(saved)))
    with zipfile.ZipFile(packed, "a") as archive:
        archive.writestr("../../outside.txt", "x")
        archive.writestr("code.py", "x")
    (tmp_path / "Li Wei.zip").write_bytes(packed.getvalue())
    found = listing.of_run(import_zip(tmp_path / "Li Wei.zip"))
    assert found.title == "Li Wei" and {file.name for file in found.folder.iterdir()} <= set(header.FILES)
    assert not list(tmp_path.rglob("outside.txt"))
    np.testing.assert_allclose(load(found.name).predict_proba(["lovely"]), load(saved).predict_proba(["lovely"]))


@pytest.mark.parametrize("fault", ["index", "nan", "huge", "none"])
def test_a_bad_zip_is_refused_before_use(home, tmp_path, fault):
    folder = tmp_path / "model"
    trained("knn" if fault == "index" else "cgga").save(folder)
    weights = safetensors.torch.load((folder / header.WEIGHTS).read_bytes())
    if fault in ("index", "nan"):
        name, value = {"index": ("texts", 10**9), "nan": ("output.bias", float("nan"))}[fault]
        weights[name][0] = value
        safetensors.torch.save_file(weights, folder / header.WEIGHTS)
        change(folder, digests={})  # as a forger would
    elif fault == "huge":
        change(folder, options=load(folder).header_.options | {"hidden_size": 1024, "layers": 6, "kernel_size": 15})
    else:
        (folder / header.MODEL).unlink()
    with pytest.raises(TextClsError, match={"huge": "limit", "none": "exactly one"}.get(fault, "damaged")):
        import_zip(Path(shutil.make_archive(str(tmp_path / "a"), "zip", tmp_path, "model")))
    assert runs.runs() == []


@pytest.mark.parametrize("version", range(1, 1 + max(header.FORMAT, RUN_FORMAT, CORPUS_FORMAT)))
def test_what_each_format_version_stored_still_opens(version, home, monkeypatch):
    shutil.copytree(FORMATS / str(version), paths.home())
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(home / "hub"))
    expected = json.loads((home / "expected.json").read_bytes())
    corpus = load_corpus("planted")
    assert sorted(corpus.rows.text) == sorted(planted(40)[0])
    records = [RunSummary.of(run) for run in runs.runs()]
    assert [record.job.model for record in records] == list(expected)
    for record in records:
        assert record.status.state == "finished" and len(Evaluation.stored(record.checkpoint).rows) == len(corpus.test)
        found = load(record.checkpoint.name, "cpu").predict_proba(corpus.test.text)
        np.testing.assert_allclose(found, expected[record.job.model], atol=1e-4)
