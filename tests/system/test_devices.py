"""Where the networks run. The tests marked `gpu` are skipped without CUDA."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from samples import planted, tiny, trained

from textcls_core import TextClsError, TextClsWarning, load
from textcls_core.models.base.options import GradientOptions
from textcls_core.models.layers.recurrent import BiGRU
from textcls_core.models.registry import MODELS
from textcls_core.system.devices import cuda_problem, memory_advice, resolve_device
from textcls_core.training.loop import Optimisation
from textcls_core.training.objectives import SingleLabel

pytestmark = pytest.mark.usefixtures("tiny_backbones")
TEXTS, LABELS = planted()
NETWORKS = [name for name, spec in MODELS.items() if issubclass(spec.family.options, GradientOptions)]


def gpu(test):
    return pytest.mark.gpu(pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")(test))


@pytest.mark.parametrize(
    ("cuda", "mps", "expected"), [(True, True, "cuda"), (False, True, "cpu"), (False, False, "cpu")]
)
def test_auto_takes_cuda_or_the_cpu(monkeypatch, cuda, mps, expected):
    monkeypatch.setattr("textcls_core.system.devices.cuda_problem", lambda: "" if cuda else "none")
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert resolve_device("auto").type == expected


def test_a_card_that_pytorch_has_no_kernels_for_is_passed_over(monkeypatch):
    def fail(*arguments, **settings):
        raise RuntimeError("CUDA error: no kernel image is available\nMore lines")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", fail)
    with pytest.warns(TextClsWarning, match="so the CPU is used: CUDA error: no kernel image is available$"):
        assert cuda_problem.__wrapped__()


def test_running_out_of_memory_names_the_remedy():
    with pytest.raises(TextClsError, match="Lower batch_size"), memory_advice():
        raise torch.OutOfMemoryError


@pytest.mark.parametrize("name", [name for name in MODELS if name != "knn"])  # knn searches on the host
def test_a_pass_stays_on_its_device_and_never_waits_for_it(name):
    """The meta device holds no values, so reading one fails, as does mixing in a tensor from the host."""
    model, meta = trained(name).trained_, torch.device("meta")
    with meta:
        network = model.spec.family.network(model.options, model.network.sizes).eval()
    on_backbone = "backbone" in model.spec.offered
    if on_backbone:
        network.encoder.model.to(meta)
    batch = replace(model.featuriser.encode(model.read(TEXTS[:5])), device=meta)
    output = network(batch, explain=not on_backbone)  # word pieces are mapped to tokens on the host
    output.logits_BC.sum().backward()
    assert all(value.device == meta for value in vars(output).values() if value is not None)


@pytest.mark.parametrize("name", NETWORKS)
def test_bfloat16_gives_nearly_the_same_logits(name, monkeypatch):
    model = trained(name).trained_
    batch = model.featuriser.encode(model.read(TEXTS[:8]))
    monkeypatch.setattr(BiGRU, "forward", BiGRU.stock)  # as on a GPU
    # Not every CPU has oneDNN's bfloat16 kernels.
    with torch.no_grad(), torch.backends.mkldnn.flags(enabled=False, allow_tf32=None):
        exact = model.network(batch).logits_BC
        with torch.autocast("cpu", torch.bfloat16):
            mixed = model.network(batch).logits_BC
    torch.testing.assert_close(mixed.float(), exact, atol=0.15, rtol=0.05)


@gpu
@pytest.mark.parametrize("name", MODELS)
def test_a_checkpoint_agrees_across_devices(name, tmp_path):
    for model, other in ((tiny(name, device="cuda").fit(TEXTS, LABELS), "cpu"), (trained(name), "cuda")):
        assert model.score(*planted(60, seed=1)) > 0.8
        model.save(tmp_path / other)
        np.testing.assert_allclose(
            load(tmp_path / other, other).predict_proba(TEXTS), model.predict_proba(TEXTS), atol=1e-3
        )


@gpu
@pytest.mark.parametrize("name", MODELS)
def test_every_explanation_works_on_the_gpu(name, tmp_path):
    trained(name).save(tmp_path / "m")
    for method in trained(name).methods:
        here, there = (
            model.explain(TEXTS[0], method).tokens for model in (trained(name), load(tmp_path / "m", "cuda"))
        )
        np.testing.assert_allclose([token.score for token in there], [token.score for token in here], atol=0.03)


@gpu
@pytest.mark.parametrize("name", ["cgga", "wca-dcnn", "cahan-sum", "cahan-rnn"])
def test_a_training_step_never_waits_for_the_gpu(name):
    model = tiny(name, device="cuda", epochs=1).fit(TEXTS, LABELS).trained_
    batch, optimisation = (
        replace(model.featuriser.encode(model.read(TEXTS[:16])), device=model.device),
        Optimisation(model.network.train(), model.options, SingleLabel(2)),
    )
    optimisation.step(batch, np.arange(16) % 2, 1)
    torch.cuda.set_sync_debug_mode("error")
    try:
        loss = optimisation.step(batch, np.arange(16) % 2, 1)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert loss.is_cuda


@gpu
def test_attention_in_bfloat16_is_not_given_to_cudnn():
    model = tiny("transformer", device="cuda", epochs=1, hidden_size=64, heads=2).fit(TEXTS, LABELS).trained_
    batch = replace(model.featuriser.encode(model.read(TEXTS[:16])), device=model.device)
    optimisation = Optimisation(model.network.train(), model.options, SingleLabel(2))
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
        optimisation.step(batch, np.arange(16) % 2, 1)
    attentions = {event.name for event in profile.events() if "attention" in event.name}
    assert attentions
    assert not [name for name in attentions if "cudnn" in name]


@gpu
def test_really_running_out_of_gpu_memory():
    with pytest.raises(TextClsError, match="ran out of memory"), memory_advice():
        torch.empty(2**42, device="cuda")
