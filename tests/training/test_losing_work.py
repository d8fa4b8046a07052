"""Divergence, damaged caches and resume files: none may cost a good model or change a result."""

import copy
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from samples import flags, planted, planted_csv, tiny, tiny_options, trained

from textcls_core import TextClsError, TextClsWarning, load
from textcls_core.job import Job, train_and_save
from textcls_core.system.progress import TRAINING, Stopped

TEXTS, LABELS = planted()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def good(tmp_path):
    trained("svm").save(tmp_path / "good")
    return tmp_path / "good"


def stop_at(epochs):
    def report(progress):
        if progress.stage == TRAINING and len(progress.history) == epochs:
            raise Stopped

    return report


def zeroed(content):
    middle = len(content) * 3 // 4
    return content[:middle] + bytes(200) + content[middle + 200 :]


DAMAGE = {"zeroed": zeroed, "cut": lambda content: content[: len(content) // 2], "empty": lambda content: b""}


@pytest.mark.parametrize(("name", "decay"), [("lstm", 10), ("textcnn", 3.6), ("textcnn", 10), ("gcn", 10)])
def test_training_that_diverges_replaces_nothing(textcls, good, tmp_path, name, decay):
    before, settings = (
        contents(good),
        flags(name, learning_rate=1, weight_decay=decay, epochs=8 if name == "gcn" else 2),
    )
    refusal = textcls("train", name, planted_csv(tmp_path / "data.csv"), *settings, "--out", good)
    assert refusal.code == 2 and "diverged" in refusal.err and contents(good) == before


def test_weights_too_large_for_half_precision_are_divergence(monkeypatch):
    network = type(trained("lstm").trained_.network)
    finish = network.finish

    def with_a_huge_weight(self):
        next(self.parameters()).data[0] = 1e5  # of the unknown word, so no loss shows it
        finish(self)

    monkeypatch.setattr(network, "finish", with_a_huge_weight)
    with pytest.raises(TextClsError, match="too large to store"):
        tiny("lstm", epochs=1).fit(TEXTS, LABELS)


def test_a_model_that_would_not_load_replaces_nothing(good):
    before, broken = contents(good), copy.deepcopy(trained("lstm"))
    next(broken.trained_.network.parameters()).data[0] = float("inf")
    with pytest.raises(TextClsError, match="good is as it was"):
        broken.save(good)
    assert contents(good) == before and [path.name for path in good.parent.iterdir()] == ["good"]


def test_a_file_managers_clutter_does_not_block_saving(good):
    for name in (".DS_Store", "._model.json", "Thumbs.db", "desktop.ini"):
        (good / name).touch()
    trained("lstm").save(good)
    assert load(good).model == "lstm"
    (good / ".notes").touch()
    with pytest.raises(TextClsError, match="something other than a checkpoint"):
        trained("svm").save(good)


def test_saving_into_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    for name in ("svm", "lstm"):
        trained(name).save(".")
        assert load(Path()).model == name


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_tokens_and_word_vectors_are_made_again(home, damage):
    expected = tiny("textcnn", epochs=1).fit(TEXTS, LABELS).predict_proba(TEXTS)
    sound = contents(home / "cache")
    for name, content in sound.items():
        (home / "cache" / name).write_bytes(DAMAGE[damage](content))
    assert all(content != sound[name] for name, content in contents(home / "cache").items())
    np.testing.assert_array_equal(tiny("textcnn", epochs=1).fit(TEXTS, LABELS).predict_proba(TEXTS), expected)
    assert contents(home / "cache") == sound


@pytest.mark.parametrize("damage", [*DAMAGE, "another seed's"])
def test_a_resume_file_that_cannot_be_trusted_is_not_used(tmp_path, damage):
    file = tmp_path / "state"
    tiny("lstm", seed=int(damage not in DAMAGE)).fit(TEXTS, LABELS, report=stop_at(1), resume=file)
    file.write_bytes(DAMAGE.get(damage, bytes)(file.read_bytes()))
    with pytest.warns(TextClsWarning, match="starts from the first epoch"):
        model = tiny("lstm").fit(TEXTS, LABELS, resume=file)
    np.testing.assert_array_equal(model.predict_proba(TEXTS), trained("lstm").predict_proba(TEXTS))


def test_training_goes_on_when_its_state_cannot_be_kept(tmp_path):
    (tmp_path / "file").touch()
    with pytest.warns(TextClsWarning, match="Could not write .*state"):
        assert len(tiny("lstm", epochs=2).fit(TEXTS, LABELS, resume=tmp_path / "file" / "state").header_.history) == 2


def test_a_stopped_job_can_be_used_and_then_resumed_to_the_same_end(tmp_path):
    job = Job(model="lstm", data=str(planted_csv(tmp_path / "data.csv")), preset="quick", options=tiny_options("lstm"))
    corpus, resume, seen = job.corpus(), tmp_path / "state", []
    train_and_save(job, corpus, tmp_path / "unbroken")
    train_and_save(job, corpus, tmp_path / "model", stop_at(2), resume)
    assert load(tmp_path / "model").card_.stopped
    train_and_save(job, corpus, tmp_path / "model", seen.append, resume)
    assert min(len(one.history) for one in seen if one.stage == TRAINING) == 2 and not resume.exists()
    assert contents(tmp_path / "model")["weights.safetensors"] == contents(tmp_path / "unbroken")["weights.safetensors"]


@pytest.mark.parametrize(("name", "step"), [("bert", 4), ("bert", 13), ("cgga", 9)])
@pytest.mark.parametrize("ending", [Stopped, KeyboardInterrupt])
def test_training_resumes_within_an_epoch_to_the_same_weights(
    name, step, ending, tmp_path, monkeypatch, tiny_backbones
):
    monkeypatch.setattr("textcls_core.training.loop._SECONDS_PER_REPORT", -1)
    if ending is KeyboardInterrupt:  # it saves nothing on its way out
        monkeypatch.setattr("textcls_core.training.loop._SECONDS_PER_SAVE", -1)

    def end(progress):
        if (progress.stage, progress.done) == (TRAINING, step):
            raise ending

    with suppress(ending):
        tiny(name).fit(*planted(), report=end, resume=tmp_path / "state")
    seen = []
    resumed = tiny(name).fit(*planted(), report=seen.append, resume=tmp_path / "state")
    assert next(one.done for one in seen if one.stage == TRAINING) == step
    whole = trained(name).trained_.network.state_dict()
    assert all(weight.equal(whole[key]) for key, weight in resumed.trained_.network.state_dict().items())


@pytest.mark.parametrize("name", ["svm", "lstm"])
def test_training_needs_no_home_that_it_can_write_to(textcls, tmp_path, monkeypatch, name):
    data = planted_csv(tmp_path / "data.csv")
    monkeypatch.setenv("TEXTCLS_HOME", str(data / "home"))
    assert textcls("train", name, data, *flags(name), "--out", tmp_path / "model", "--json").json["cross_validation"]
