"""A run that an earlier release stopped, or that was killed under it, goes on where it was.

tests/formats/make_stopped.py made the fixtures.
"""

import shutil
import warnings
from pathlib import Path

import numpy as np
import pytest
from samples import planted, tiny

from textcls_core import TextClsWarning, load
from textcls_core.checkpoints.header import Checkpoint
from textcls_core.job import Job, train_and_save
from textcls_core.runs.run import Run
from textcls_core.system import paths
from textcls_core.system.progress import TRAINING, Stopped
from textcls_core.system.storage import read_json, write_json

STOPPED = Path(__file__).parents[1] / "formats" / "stopped"
RELEASES = ["763df09", "d6e7ecf", "d67a044"]
RUNS = [(release, int(number)) for release in RELEASES for number in read_json(STOPPED / release / "expected.json")]
TEXTS = planted(40)[0][:4]


def job_of(run):
    return Job.model_validate(run.manifest.job)


def resume(run, file=None, stop_after=None):
    """The model, and how many epochs were done when training began."""
    seen = []

    def report(progress):
        if progress.stage == TRAINING:
            seen.append(len(progress.history))
            if seen[-1] == stop_after:
                raise Stopped

    job = job_of(run)
    return train_and_save(job, job.corpus(), run.model_folder, report, file), seen[0]


def vocabulary(model):
    return model.trained_.featuriser.vocabulary.words


@pytest.mark.parametrize(("release", "number"), RUNS)
def test_it_ends_as_that_release_would_have_ended_it(home, release, number):
    shutil.copytree(STOPPED / release, home)
    run = Run(number)
    expected = read_json(home / "expected.json")[str(number)]
    assert run.status().state in ("stopped", "interrupted")
    has_state = run.resume_file.is_file()  # the first release kept only the model of a run that was stopped
    with warnings.catch_warnings(action="error", category=TextClsWarning):
        _, first = resume(run, run.resume_file, stop_after=2)
        model, second = resume(run, run.resume_file)
    assert (first, second, len(model.header_.history)) == (1, 2, 3)
    assert vocabulary(model) == expected["words"]
    if has_state and job_of(run).data == "planted":  # the other corpus has other tokens today
        np.testing.assert_allclose(model.predict_proba(TEXTS), expected["answers"], atol=0.002)


def test_a_stopped_model_with_no_state_goes_on_from_its_weights(home, monkeypatch):
    shutil.copytree(STOPPED / "763df09", home)
    run = Run(1)
    before = load(run.model_folder, "cpu").trained_.network.state_dict()
    monkeypatch.setattr("textcls_core.training.loop.one_cycle", lambda step, steps: 0)  # so that nothing is learned
    after = resume(run, run.resume_file)[0].trained_.network.state_dict()
    assert all(weight.equal(before[name]) for name, weight in after.items())


def test_a_state_is_matched_by_its_model_when_its_signature_cannot_be_made_again(home, monkeypatch):
    shutil.copytree(STOPPED / "d6e7ecf", home)
    monkeypatch.setattr("textcls_core.upgrading.state_origins", lambda *training: ["as of a user's own model"])
    assert resume(Run(3), Run(3).resume_file)[1] == 1


@pytest.mark.parametrize("release", RELEASES)
def test_a_command_finds_the_state_under_its_earlier_name(home, release):
    shutil.copytree(STOPPED / release, home)
    run = Run(7)
    place = job_of(run).resume_file(job_of(run).corpus(), run.model_folder).name.split("-")[1]
    paths.cache().mkdir()
    run.resume_file.rename(paths.cache() / f"resume-{'0' * 32}-{place}.safetensors")
    assert resume(run)[1] == 1 and not list(paths.cache().glob("resume-*"))


@pytest.mark.parametrize("release", RELEASES[1:])
@pytest.mark.parametrize("change", [{"seed": 1}, {"preset_values": {"dropout": 0.11}}])
def test_another_jobs_state_is_not_used(home, release, change):
    shutil.copytree(STOPPED / release, home)
    run = Run(1)
    job = job_of(run).model_dump(mode="json")
    job |= {name: job[name] | value if isinstance(value, dict) else value for name, value in change.items()}
    write_json(run.folder / "job.json", run.manifest.model_dump() | {"job": job})
    with pytest.warns(TextClsWarning, match="starts from the first epoch"):
        assert resume(run, run.resume_file)[1] == 0


@pytest.mark.parametrize(("release", "size"), [("d6e7ecf", 32), ("d67a044", 0)])
def test_a_run_on_a_large_corpus_keeps_the_batches_of_its_release(home, release, size):
    shutil.copytree(STOPPED / release, home)
    run = Run(1)
    for file in (run.folder / "job.json", run.model_folder / "model.json"):
        file.write_text(file.read_text("utf-8").replace('"batch_size": 16', '"batch_size": 0'), "utf-8")
    stored = read_json(run.folder / "job.json")
    del stored["job"]["options"]["batch_size"]
    write_json(run.folder / "job.json", stored)
    write_json(run.model_folder / "card.json", read_json(run.model_folder / "card.json") | {"train_texts": 12_000})
    assert job_of(run).resolved().batch_size == Checkpoint.at(run.model_folder).header.options["batch_size"] == size


def test_todays_state_outlasts_a_new_training_version_and_other_tokens(home, tmp_path, monkeypatch):
    def stop(progress):
        if progress.history:
            raise Stopped

    stopped = tiny("lstm").fit(*planted(40), report=stop, resume=tmp_path / "state")
    for module in ("models.base.spec", "text.cache"):
        monkeypatch.setattr(f"textcls_core.{module}.TRAINING_VERSION", 99)
    monkeypatch.setattr("textcls_core.text.tokens.normalise", lambda text: text.replace("our", "the"))
    resumed = tiny("lstm").fit(*planted(40), resume=tmp_path / "state")
    assert resumed.header_.history[0] == stopped.header_.history[0]
    assert vocabulary(resumed) == vocabulary(stopped) != vocabulary(tiny("lstm").fit(*planted(40)))
