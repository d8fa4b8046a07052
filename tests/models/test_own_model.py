"""A model of the user's own, from `register_model` or a plugin. test_contract.py holds one to every model's rules."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal

import numpy as np
import pytest
import torch
from samples import planted, planted_csv, tiny
from torch import nn

from textcls_core import Embedding, TextClassifier, TextClsError, load, register_model
from textcls_core.evaluation.mistakes import document_vectors
from textcls_core.experiments import table
from textcls_core.experiments.plan import sweep
from textcls_core.explain.stages import Trace
from textcls_core.job import Job
from textcls_core.models.plugins import use_plugins
from textcls_core.models.registry import MODELS

pytestmark = pytest.mark.usefixtures("no_own_models")
ROOT = Path(__file__).parents[2]
PLUGIN = (ROOT / "examples" / "mine.py").read_text(encoding="utf-8")
TEXT = "The room was lovely today"


class Mean(nn.Module):
    def __init__(self, vocabulary_size, classes, width=8):
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, width, padding_idx=0)
        self.output = nn.Linear(width, classes)

    def forward(self, ids, mask):
        return self.output(self.embedding(ids).sum(1) / mask.sum(1, keepdim=True))


def with_forward(forward):
    return type("Changed", (Mean,), {"forward": forward})


def run_cell(source):
    """As a notebook does: no file holds the source."""
    exec(compile(source, "<cell>", "exec"), {"__name__": "__main__"})


def fitted(name="mine", **changes):
    return tiny(name, **changes).fit(*planted(60))


class OnOurEmbedding(Mean):
    def __init__(self, vocabulary_size, classes, width=8):
        super().__init__(vocabulary_size, classes, width)
        self.embedding = Embedding(vocabulary_size, width)


def test_our_embedding_brings_word_vectors_and_integrated_gradients():
    register_model("plain", Mean)
    register_model("mine", OnOurEmbedding)
    assert "word2vec_file" not in MODELS["plain"].offered and "integrated-gradients" not in fitted("plain").methods
    short, long = (fitted(freeze_embedding=True, epochs=epochs) for epochs in (1, 3))
    assert torch.equal(*(model.trained_.network.module.embedding.weight for model in (short, long)))
    tokens = tiny("mine").fit(*planted(400)).explain(TEXT, "integrated-gradients", "good").tokens
    assert max(tokens, key=lambda token: token.score).text == "lovely"


def test_gradients_are_not_offered_if_the_ids_are_rearranged():
    def forward(self, ids, mask):
        return self.output(self.embedding(ids.T).sum(0) / mask.sum(1, keepdim=True))

    register_model("mine", type("Turned", (OnOurEmbedding,), {"forward": forward}))
    assert "integrated-gradients" not in fitted().methods


def test_keyword_defaults_become_options():
    class Rich(Mean):
        def __init__(
            self,
            words,
            classes,
            width=8,
            scale: float = 1,
            pool: Literal["mean", "max"] = "mean",
            dropout=0.1,
            epochs=2,
            kernels=(2, 3),
        ):
            super().__init__(words, classes, width)
            self.given = (width, scale, pool, dropout, epochs, kernels)

    register_model("rich", Rich)
    model = TextClassifier("rich", "quick", {"width": "5", "scale": 0.5, "dropout": 0.2}).fit(*planted(40))
    assert model.trained_.network.module.given == (5, 0.5, "mean", 0.2, 2, (2, 3))
    assert len(model.header_.history) == 2
    assert {"kernels", "embedding_dropout"} & set(MODELS["rich"].offered) == set()
    with pytest.raises(TextClsError, match="pool='sum': input should be 'mean' or 'max'"):
        MODELS["rich"].resolve("quick", {"pool": "sum"})
    with pytest.raises(TextClsError, match=r"rich cannot be built\. Line \d+: RuntimeError: .*negative"):
        fitted("rich", width=-1)


def test_registering_again_replaces_the_model_but_not_one_that_is_trained():
    register_model("mine", Mean)
    earlier = fitted()
    answer = earlier.predict_proba([TEXT])
    run_cell(PLUGIN)
    assert list(MODELS).count("mine") == 1 and "attention" in fitted().methods
    np.testing.assert_array_equal(earlier.predict_proba([TEXT]), answer)


@pytest.mark.parametrize(
    ("name", "module", "problem"),
    [
        ("cgga", Mean, "cgga is a built-in model"),
        ("my model/../x", Mean, "cannot name a model"),
        ("mine", Mean(5, 2), "give the class, not an instance"),
        ("mine", nn.Conv1d, r"needs __init__\(self, vocabulary_size, classes\)"),
    ],
)
def test_what_cannot_be_registered(name, module, problem):
    with pytest.raises(TextClsError, match=problem):
        register_model(name, module)
    assert "mine" not in MODELS and MODELS["cgga"].can("gradients")


class Unsaved(Mean):
    def __init__(self, vocabulary_size, classes):
        super().__init__(vocabulary_size, classes)
        self.layers = [nn.Linear(classes, classes)]

    def forward(self, ids, mask):
        return self.layers[0](super().forward(ids, mask))


class StartsAtZero(Mean):
    def __init__(self, vocabulary_size, classes):
        super().__init__(vocabulary_size, classes)
        nn.init.zeros_(self.output.weight)

    def forward(self, ids, mask):
        return self.output(self.embedding(ids).mean(1))


class LastState(Mean):
    def __init__(self, vocabulary_size, classes, batch_first=True):
        super().__init__(vocabulary_size, classes)
        self.gru = nn.GRU(8, 8, batch_first=batch_first)

    def forward(self, ids, mask):
        states = self.gru(self.embedding(ids))[0]
        return self.output(states[torch.arange(len(ids)), mask.sum(1) - 1])


_MISTAKES = {
    r"logits of shape \[5, 12, 3\].* here \[5, 3\]": lambda self, ids, mask: self.output(self.embedding(ids)),
    r"logits of shape \[3\].* here \[1, 3\]": lambda self, ids, mask: Mean.forward(self, ids, mask).squeeze(),
    "It returned dict": lambda self, ids, mask: {"logits": Mean.forward(self, ids, mask)},
    r"weights of shape \[5, 12, 1\]": lambda self, ids, mask: (Mean.forward(self, ids, mask), mask[..., None]),
    "negative weights": lambda self, ids, mask: (Mean.forward(self, ids, mask), self.embedding(ids).sum(2)),
    "Padding changes the answer of mine.*mask": lambda self, ids, mask: self.output(self.embedding(ids).amax(1)),
    "the id 0 is also an unknown word": lambda self, ids, mask: Mean.forward(self, ids, ids != 0),
    "two different answers": lambda self, ids, mask: nn.functional.dropout(Mean.forward(self, ids, mask)),
    r"shape \[5, 12\]\. Line \d+: AttributeError.*embeding": lambda self, ids, mask: self.embeding(ids),
    "mine cannot be trained": lambda self, ids, mask: Mean.forward(self, ids, mask).detach(),
}


@pytest.mark.parametrize(
    ("problem", "module"),
    [
        *((problem, with_forward(forward)) for problem, forward in _MISTAKES.items()),
        ("Padding changes", StartsAtZero),
        ("nn.ModuleList", Unsaved),
    ],
)
def test_a_mistake_in_the_network_is_named(problem, module):
    with pytest.raises(TextClsError, match=problem):
        register_model("mine", module)


def test_a_mistake_that_an_option_switches_on_is_named_before_training():
    register_model("mine", LastState)
    with pytest.raises(TextClsError, match=r"depends on the other texts of its batch.*batch_first"):
        fitted(batch_first=False)


def test_its_weights_are_its_attention():
    run_cell(PLUGIN)
    model = fitted()
    ids = torch.tensor(
        [[model.trained_.featuriser.vocabulary.words.index(word) + 1 for word in ("room", "lovely", "staff")]]
    )
    weights = model.trained_.network.module(ids, ids > 0)[1][0]
    found = model.explain("room lovely staff")
    assert found.method == "attention" and [token.score for token in found.tokens] == pytest.approx(weights.tolist())


def test_its_layers_are_its_stages_and_its_last_layer_is_given_its_document_vector():
    register_model("mine", LastState)
    model = fitted()
    trained, trace = model.trained_, Trace(model.trained_, TEXT)
    embedding, gru, output = trace.stages.values()
    assert (embedding.title, gru.title, output.name) == ("embedding", "gru", "output")
    assert gru.rows == TEXT.split() and "self.gru(self.embedding(ids))" in gru.code
    np.testing.assert_array_equal(embedding.values, trained.network.module.embedding.weight.data[trace.batch.words])
    np.testing.assert_allclose(output.values.T, model.predict_proba([TEXT]), atol=1e-6)
    np.testing.assert_allclose(document_vectors(trained, ["Lovely", TEXT])[1], gru.values[-1], atol=1e-6)

    texts = [" ".join(["room"] * length) for length in range(2, 34)]
    with ThreadPoolExecutor(4) as visitors:
        rows = list(visitors.map(lambda text: len(Trace(trained, text).stages["layer-2"].values), texts))
    assert rows == list(range(2, 34))


def test_a_network_that_pools_last_has_no_document_vector():
    def votes(self, ids, mask):
        return (self.output(self.embedding(ids)) * mask[..., None]).sum(1)

    register_model("mine", with_forward(votes))
    with pytest.raises(TextClsError, match="does not turn a text into one vector"):
        document_vectors(fitted().trained_, [TEXT])


def test_networks_of_stock_layers_train_save_and_show_their_stages(tmp_path):
    class Stock(nn.Module):
        def __init__(self, vocabulary_size, classes, max_length=64):
            super().__init__()
            self.embedding, self.positions = nn.Embedding(vocabulary_size, 8), nn.Embedding(max_length, 8)
            self.scale = torch.linspace(0.5, 1, 2).tolist()[0]
            self.blocks = nn.ModuleList([nn.TransformerEncoderLayer(8, 2, 16, batch_first=True)])
            self.convolution = nn.Conv1d(8, 5, 3, padding="same")
            self.head = nn.Sequential(nn.BatchNorm1d(5), nn.Dropout(0.1), nn.Linear(5, classes))

        def forward(self, ids, mask):
            states = self.scale * self.embedding(ids) + self.positions(torch.arange(ids.shape[1]))
            states = self.blocks[0](states, src_key_padding_mask=~mask) * mask[..., None]
            return self.head(self.convolution(states.mT).masked_fill(~mask[:, None], -torch.inf).amax(2))

    register_model("mine", Stock)
    model = fitted()
    model.save(tmp_path / "model")
    np.testing.assert_array_equal(load(tmp_path / "model").predict_proba([TEXT]), model.predict_proba([TEXT]))
    shapes = {stage.title: stage.values.shape for stage in Trace(model.trained_, "Lovely room near us").stages.values()}
    assert shapes == {
        "embedding": (4, 8),
        "positions": (4, 8),
        "blocks.0": (4, 8),
        "convolution": (4, 5),
        "Prediction": (2, 1),
    }
    assert 0 < tiny("mine").estimate_seconds(*planted(60)) < 60


def test_a_checkpoint_names_its_model_and_no_file(tmp_path, monkeypatch):
    (plugin := tmp_path / "secret_place.py").write_text(PLUGIN, encoding="utf-8")
    use_plugins([plugin])
    fitted().save(tmp_path / "model")
    assert not any(b"secret_place" in file.read_bytes() for file in (tmp_path / "model").iterdir())

    for changed in (PLUGIN.replace("self.score", "self.rate"), PLUGIN.replace("width", "size")):
        plugin.write_text(changed, encoding="utf-8")
        with pytest.raises(TextClsError, match="does not fit the code of mine as it is now"):
            load(tmp_path / "model")

    monkeypatch.setenv("TEXTCLS_PLUGINS", "")
    monkeypatch.setattr("textcls_core.models.registry._own", {})
    with pytest.raises(TextClsError, match=r"needs the model 'mine'.*TEXTCLS_PLUGINS.*register_model"):
        load(tmp_path / "model")


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (None, r"plugin .*broken\.py cannot be read: No such file"),
        ("def f(:\n", r"broken\.py failed to load\. SyntaxError: .*line 1"),
        ("x = 1\nimport nothing_of_the_kind\n", "Line 2: ModuleNotFoundError"),
        ("raise SystemExit(0)", "Line 1: SystemExit"),
        (PLUGIN.replace('"mine"', '"svm"'), r"broken\.py failed to load\. svm is a built-in model"),
    ],
    ids=range(5),
)
def test_a_broken_plugin_is_named_until_it_is_mended(content, problem, tmp_path, monkeypatch):
    file = tmp_path / "broken.py"
    if content:
        file.write_text(content, encoding="utf-8")
    monkeypatch.setenv("TEXTCLS_PLUGINS", str(file))
    for _ in range(2):
        with pytest.raises(TextClsError, match=problem):
            list(MODELS)
    file.write_text(PLUGIN, encoding="utf-8")
    assert "mine" in MODELS


def test_plugins_reach_child_processes_and_do_not_print_into_json(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("第一.py").write_text(PLUGIN + "print('hello')", encoding="utf-8")
    Path("second.py").write_text(PLUGIN.replace('"mine"', '"yours"'), encoding="utf-8")
    monkeypatch.setenv("TEXTCLS_PLUGINS", "第一.py" + os.pathsep)
    use_plugins(["second.py"])
    command = [sys.executable, "-m", "textcls_core", "models", "--json"]
    listed = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)
    assert [(one["name"], one["options"]["width"]["quick"]) for one in listed[-2:]] == [("mine", 32), ("yours", 32)]


def test_a_plugin_is_known_by_its_bytes_and_a_notebooks_class_never_twice(tmp_path):
    def version(code):
        (tmp_path / "mine.py").write_text(code, encoding="utf-8")
        use_plugins([tmp_path / "mine.py"])
        return MODELS["mine"].version

    first = version(PLUGIN)
    assert version(PLUGIN.replace("width: int = 32", "width: int = 16")) != first == version(PLUGIN)
    in_notebook = set()
    for _ in range(2):
        run_cell(PLUGIN)
        in_notebook.add(MODELS["mine"].version)
    assert len(in_notebook - {first}) == 2


def test_a_model_from_a_notebook_sweeps_in_other_processes(tmp_path, monkeypatch):
    (tmp_path / "张三").mkdir()
    monkeypatch.setenv("JOBLIB_TEMP_FOLDER", str(tmp_path / "张三"))  # which joblib's own pool would refuse
    run_cell(PLUGIN)
    data = planted_csv(tmp_path / "data.csv")
    plan = sweep(Job(model="mine", data=str(data), preset="quick"), {"width": [2, 16]})
    results = []
    for workers in (1, 2):
        monkeypatch.setenv("TEXTCLS_HOME", str(tmp_path / f"home{workers}"))
        trials = table.run(plan, plan.job.corpus(), workers=workers).trials
        results.append([(trial.parameters, trial.validation["accuracy"]) for trial in trials])
    assert results[0] == results[1] and results[0][0][0] < results[0][1][0] and results[0][1][1] > 0.8
