"""Every family's work on a pretend GPU, and on a real one if there is one. See also pretend_cuda.py."""

from contextlib import nullcontext

import numpy as np
import pytest
import torch
from backbones import build_classifier
from language_models import build_language_model
from pretend_cuda import PretendCuda
from samples import as_long, planted, tiny
from torch import nn

from textcls_core import Embedding, device_check, load, register_model, zero_shot
from textcls_core.explain.picture import Picture
from textcls_core.explain.snapshots import SnapshotTaker
from textcls_core.explain.timeline import Timeline
from textcls_core.job import Job
from textcls_core.models import trained
from textcls_core.models.backbones import loading
from textcls_core.models.base.batch import Batch
from textcls_core.models.families.hub import loading as hub_loading
from textcls_core.models.families.prompted import loading as prompted_loading
from textcls_core.models.text_features import Features
from textcls_core.zero_shot_classifier.prompting import reading_of

TEXTS, LABELS = planted(60)
FAMILIES = [
    "svm",
    "knn",
    "cgga",
    "wca-dcnn",
    "cahan-sum",
    "att-bilstm",
    "gcn-attention",
    "transformer",
    "frozen-encoder",
    "bert",
]


REAL = pytest.param(
    "real", marks=[pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")]
)


def pretend(monkeypatch):
    monkeypatch.setattr("textcls_core.system.devices.cuda_problem", lambda: "")
    pretended = {
        "device_count": lambda: 1,
        "is_bf16_supported": lambda **_: False,
        "get_device_name": lambda *_: "Pretend",
        "get_rng_state": lambda *_: torch.zeros(1, dtype=torch.uint8),
        "set_rng_state": lambda *_: None,
    }
    for name, function in pretended.items():
        monkeypatch.setattr(torch.cuda, name, function)
    return PretendCuda()


@pytest.fixture(autouse=True, params=["pretend", REAL])
def gpu(request, monkeypatch, tiny_backbones, home):
    with pretend(monkeypatch) if request.param == "pretend" else nullcontext():
        yield
    loading._model.cache_clear()
    hub_loading._model.cache_clear()
    prompted_loading._model.cache_clear()


class Packed(nn.Module):
    """As the advice of `register_model` says."""

    def __init__(self, vocabulary_size, classes):
        super().__init__()
        self.embedding, self.gru, self.output = Embedding(vocabulary_size, 8), nn.GRU(8, 8), nn.Linear(8, classes)

    def forward(self, ids, mask):
        packed = nn.utils.rnn.pack_padded_sequence(self.embedding(ids), mask.sum(1).cpu(), True, False)
        return self.output(self.gru(packed)[1][0])


def use_every_way(model, folder):
    assert model.trained_.device.type == "cuda"
    model.save(folder)
    np.testing.assert_allclose(load(folder, "cpu").predict_proba(TEXTS), load(folder).predict_proba(TEXTS), atol=1e-3)
    for method in model.methods:
        assert model.explain(TEXTS[0][:40], method).tokens
    if "contribution" in model.methods:
        on_gpu, on_cpu = (one.explain(TEXTS[0], "contribution") for one in (model, load(folder, "cpu")))
        scores = [[token.score for token in one.tokens] for one in (on_gpu, on_cpu)]
        np.testing.assert_allclose(*scores, atol=0.03)
    if model.trained_.spec.can("stages"):
        assert Picture(model.trained_, TEXTS[0]).as_json()["columns"]


class Killed(Exception):
    pass


@pytest.mark.parametrize("name", [*FAMILIES, "packed"])
def test_a_model_trains_resumes_learns_from_a_teacher_and_is_explained(name, tmp_path, no_own_models):
    register_model("packed", Packed)
    teacher = tiny("frozen-encoder", device="auto").fit(TEXTS, LABELS)
    model = tiny(name, device="auto", **({} if name in ("svm", "knn", "frozen-encoder") else {"epochs": 2}))
    asked = {"teacher": teacher, "unlabelled": planted(10, seed=1)[0], "resume": tmp_path / "state"}
    timeline = Timeline(sentence=TEXTS[0])

    def kill(progress):
        if progress.history:
            raise Killed

    if "epochs" in model.options:
        with pytest.raises(Killed):
            model.fit(TEXTS, LABELS, report=kill, **asked)
        assert asked["resume"].exists()
    watcher = SnapshotTaker(timeline, lambda timeline: None)
    use_every_way(model.fit(TEXTS, LABELS, **asked, watcher=watcher), tmp_path / "model")
    assert timeline.snapshots[-1].reading.scores


@pytest.mark.parametrize("kind", ["bert", as_long("gpt2")])
def test_a_hub_classifier(kind, tmp_path):
    use_every_way(load(build_classifier(tmp_path / "hub", kind)), tmp_path / "model")


@pytest.mark.parametrize("kind", ["t5", "llama"])
def test_a_prompted_language_model(kind, tmp_path):
    folder = build_language_model(tmp_path / kind, kind)
    model = zero_shot(["very good", "quite bad"], model=folder, examples=[("lovely", "very good")])
    model.save(tmp_path / "model")
    assert model.trained_.device.type == model.trained_.network.scorer.model.device.type == "cuda"
    on_cpu = load(tmp_path / "model", "cpu").predict_proba(TEXTS[:4])
    np.testing.assert_allclose(model.predict_proba(TEXTS[:4]), on_cpu, atol=1e-3)
    assert model.explain("a lovely room").tokens and reading_of(model, "lovely").next_words


def test_the_work_that_needs_no_labels(tmp_path):
    assert Features.of(TEXTS, "en").encoder.network.centre.is_cuda
    use_every_way(zero_shot(["好", "坏"], ["很好"] * 10), tmp_path / "model")


def test_a_planted_mistake_is_caught(monkeypatch):
    model = tiny("cgga", device="auto", epochs=1).fit(TEXTS, LABELS)
    with pytest.raises(TypeError, match="to numpy"):
        next(model.trained_.network.parameters()).detach().numpy()
    monkeypatch.setattr(Batch, "tensor", lambda batch, array: torch.as_tensor(array))
    with pytest.raises(RuntimeError, match="same device"):
        model.predict(TEXTS)


def test_a_trial_on_a_gpu_is_not_taken_for_one_on_the_cpu(corpus):
    assert (
        len(
            {
                Job(model="cgga", data="toy-order", device=name).key(corpus("toy-order"))
                for name in ("auto", "cuda", "cpu")
            }
        )
        == 2
    )


@pytest.mark.parametrize("families", [2, as_long(7)])
def test_the_doctor_checks_each_family(textcls, monkeypatch, families):
    checked = list(device_check._ONE_OF_EACH_FAMILY.items())[:families]
    monkeypatch.setattr(device_check, "_ONE_OF_EACH_FAMILY", dict(checked))
    found = textcls("doctor", "--json").json
    assert found["device"] == "cuda" and len(found["models"]) == families
    assert all(one["agrees"] and one["learns"] for one in found["models"])


def plant_on_the_gpu(monkeypatch, fault):
    sound = trained.logits_of

    def logits_of(network, *arguments):
        logits = sound(network, *arguments)
        return fault(logits) if trained.device_of(network).type == "cuda" else logits

    monkeypatch.setattr(trained, "logits_of", logits_of)


@pytest.mark.long
def test_the_doctor_fails_each_family_where_a_text_gets_its_neighbours_answer(textcls, monkeypatch):
    plant_on_the_gpu(monkeypatch, lambda logits: logits.roll(1, dims=0))
    ended = textcls("doctor")
    assert ended.code == 1 and ended.out.count("NO, by") == 7


@pytest.mark.parametrize(
    ("fault", "agrees"),
    [
        (lambda logits: logits * 0.9, False),
        (lambda logits: torch.cat([logits[:-1], logits[-1:] * 0]), False),
        (lambda logits: logits * float("nan"), False),
        (lambda logits: logits.half().float(), True),  # as many digits as TF32 keeps
    ],
    ids=["too small", "the last text is lost", "not a number", "rounded"],
)
def test_the_doctor_tells_a_fault_from_rounding(fault, agrees, monkeypatch):
    plant_on_the_gpu(monkeypatch, fault)
    assert device_check.check_model("svm", "cuda").agrees == agrees


def test_the_doctor_fails_a_device_on_which_nothing_is_learned(monkeypatch):
    monkeypatch.setattr(torch.optim.AdamW, "step", lambda *_: None)
    assert not device_check.check_model("cgga", "cuda").learns
