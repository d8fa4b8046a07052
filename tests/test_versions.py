"""Cached results and shipped studies are known by version numbers, so a result must not change without its number.

If a change is meant, raise the family's `version` or TRAINING_VERSION, and run `python tests/test_versions.py`.
The answers of fixed weights are held by the fixtures of tests/formats.
"""

import json
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from samples import planted, tiny

from textcls_core import upgrading
from textcls_core.job import Job
from textcls_core.models import registry
from textcls_core.models.base.options import GradientOptions, SequenceOptions
from textcls_core.models.registry import MODELS
from textcls_core.runs import run as runs

RECORD = Path(__file__).with_name("versions.json")
NAMES = [name for name, spec in MODELS.items() if "backbone" not in spec.offered]
SIZES = [100, 500, 1500, 4000, 6000, 10_000, 50_000, 500_000]  # of a corpus, in texts
TOLERANCE = 0.002  # of a logit; the rounding of two processors differs by about 0.00001
PROBES = ["The staff was splendid.", "The room was FILTHY! No, not clean, never clean! Our staff was lovely. Lovely?"]


def short_run(name):
    """One epoch, in the batches that training chooses. It is so short that rounding errors cannot grow."""
    changes = {"epochs": 1, "batch_size": 0, "steps_per_epoch": 36, "learning_rate": 0.03, "pair_min_count": 1}
    if "steps_per_epoch" in MODELS[name].offered:
        changes["learning_rate"] = 0.1  # the graph's attention starts at zero, and learns ten times more slowly
    model = tiny(name, **{key: value for key, value in changes.items() if key in MODELS[name].offered})
    texts, labels = planted(36)
    texts[1::4] = [f"{text} Not again, NEVER again!" for text in texts[1::4]]  # for the features that count these
    trained = model.fit(texts, labels).trained_
    logits = trained.logits(trained.featuriser.encode(trained.read(PROBES)))
    return {"version": MODELS[name].version, "logits": np.round(logits.double().flatten().numpy(), 4).tolist()}


def rules(name):
    """What training decides from the size of a corpus. No short run is large enough to show it."""
    spec, found = MODELS[name], {}
    for passage in (0, 70):
        given = {"batch_size": 0, "passage_length": passage, "steps_per_epoch": 8}
        given |= {"word2vec_passes": 30, "word2vec_tokens": 10**7}
        options = spec.resolve("full", {key: value for key, value in given.items() if key in spec.settable})
        if hasattr(options, "texts_per_step"):
            found[f"batches, passages of {passage}"] = [options.texts_per_step(texts) for texts in SIZES]
        if hasattr(options, "passes_over"):
            found["word2vec passes"] = [options.passes_over(100 * texts) for texts in SIZES]
    return found


def measured(name):
    return short_run(name) | {"rules": rules(name)}


def is_same_result(found, recorded):
    return found["rules"] == recorded["rules"] and found["logits"] == pytest.approx(recorded["logits"], abs=TOLERANCE)


@pytest.mark.parametrize("name", NAMES)
def test_a_short_seeded_run_gives_what_its_version_gave(name):
    found, expected = measured(name), json.loads(RECORD.read_bytes())[name]
    assert found["version"] == expected["version"] and is_same_result(found, expected), __doc__


def test_the_short_run_tells_every_two_models_apart():
    """If two models gave the same logits, a change to the part in which they differ would go unseen."""
    logits = {name: np.array(record["logits"]) for name, record in json.loads(RECORD.read_bytes()).items()}
    alike = [pair for pair in combinations(logits, 2) if abs(logits[pair[0]] - logits[pair[1]]).max() < 5 * TOLERANCE]
    assert alike == []


def test_a_change_to_the_batches_of_a_large_corpus_is_seen(monkeypatch):
    monkeypatch.setattr(SequenceOptions, "texts_per_step", GradientOptions.texts_per_step)  # as in release 0.2
    assert not is_same_result(measured("cgga"), json.loads(RECORD.read_bytes())["cgga"])


@pytest.mark.parametrize("name", MODELS)
def test_every_option_has_a_value_for_files_that_do_not_name_it(name):
    assert set(upgrading.unnamed_options(name)) == set(MODELS[name].family.options.model_fields)


def change_family(monkeypatch, name, **changes):
    monkeypatch.setitem(registry._BUILT_IN, name, replace(MODELS[name], family=replace(MODELS[name].family, **changes)))


def test_a_trials_key_changes_with_its_own_familys_version_alone(monkeypatch):
    def keys():
        return [Job(model=name, data="").key(SimpleNamespace(fingerprint="")) for name in ("svm", "han")]

    before = keys()
    change_family(monkeypatch, "svm", version=2)
    assert [one == other for one, other in zip(keys(), before, strict=True)] == [False, True]


@pytest.mark.parametrize("left_out", [set(), {"preset_values"}], ids=["today's", "the last release's"])
def test_a_stored_job_stays_the_same_when_its_preset_changes(home, monkeypatch, left_out):
    job = Job(model="han", data="", options={"layers": 2})
    before = job.resolved()
    run = runs.create("model", {})
    stored = {"format": 2, "kind": "train", "job": job.model_dump(mode="json", exclude=left_out)}
    (run.folder / "job.json").write_text(json.dumps(stored), encoding="utf-8")
    change_family(monkeypatch, "han", full={"epochs": 77})
    assert Job.model_validate(run.manifest.job).resolved() == before != job.resolved()


if __name__ == "__main__":
    before, now = json.loads(RECORD.read_bytes()), {name: measured(name) for name in NAMES}
    for name in before.keys() & now.keys():
        if now[name]["version"] == before[name]["version"] and not is_same_result(now[name], before[name]):
            raise SystemExit(f"The results of {name} have changed, and its version has not. Raise that first.")
    RECORD.write_text("{\n" + ",\n".join(f' "{name}": {json.dumps(now[name])}' for name in NAMES) + "\n}\n")
