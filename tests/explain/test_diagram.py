"""A model's diagram follows its options, and what it says of a position's view is true of the real network."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest
import torch
from torch import nn

from textcls_core import Embedding, load
from textcls_core.explain.diagram.canvas import GREY
from textcls_core.explain.diagram.families import diagram_of
from textcls_core.explain.diagram.figure import as_svg
from textcls_core.explain.stages import Trace
from textcls_core.models.base.probe import Probe
from textcls_core.models.families.own.definition import Definition
from textcls_core.models.families.own.spec import own_spec
from textcls_core.models.registry import MODELS, model_spec

WORDS = [first + second + "x" for first in "bcdfghj" for second in "klmnpqr"]


def diagram(name, **changes):
    spec = model_spec(name)
    return diagram_of(spec, spec.resolve("tiny", changes))


def shapes(found, tag):
    return ElementTree.fromstring(as_svg(found, "")).findall(f"{{*}}{tag}")


def tokens_with_a_gradient(name, stage, changes):
    """The gradient is that of the stage's middle position, in an untrained network."""
    spec = model_spec(name)
    options = spec.resolve("tiny", changes)
    featuriser = spec.family.featuriser(options, "en")
    featuriser = featuriser.learn(featuriser.read([" ".join(WORDS)] * 2))
    torch.manual_seed(0)
    network = spec.build(options, featuriser.sizes(2)).eval()
    batch = featuriser.encode(featuriser.read([" ".join(WORDS)]))
    probe = Probe(presence_N=torch.ones(len(batch.words), requires_grad=True), states={})
    network(replace(batch, probe=probe))
    states = probe.states[stage][-1][0]
    (gradient,) = torch.autograd.grad(states[len(states) // 2].sum(), probe.presence_N)
    return int(gradient.count_nonzero())


@pytest.mark.parametrize(
    "name, stage, changes",
    [
        ("cgga", "gate", {"kernel_size": 3}),
        ("cgga", "gate", {"kernel_size": 6, "layers": 3, "bigrams": 100}),
        ("ccnn", "gate", {"kernel_size": 1}),
        ("ccnn", "gate", {"kernel_size": 4, "layers": 2}),
        ("ccnn", "gate", {"kernel_size": 15, "max_length": 5}),
        ("textcnn", "convolution", {"kernel_size": 3, "layers": 3}),
        ("wca-dcnn", "convolution", {"kernel_size": 4}),
    ],
)
def test_the_window_is_what_a_position_of_the_real_network_depends_on(name, stage, changes):
    assert diagram(name, **changes).window == tokens_with_a_gradient(name, stage, changes)


@pytest.mark.parametrize("name", list(MODELS))
def test_every_model_has_a_landscape_diagram(name):
    found = diagram(name)
    svg = ElementTree.fromstring(as_svg(found, "<a> & \x00", theme="dark"))
    assert int(svg.get("width")) > 1.3 * int(svg.get("height"))
    assert {"<a> &  ", "Prediction"} <= {text.text for text in svg.findall("{*}text")}


@pytest.mark.parametrize("model", ["cgga", "wca-dcnn", "cahan-sum", "gcn-attention"])
def test_a_papers_diagram_has_the_columns_of_its_stages(model):
    trained = load(f"zh-reviews/{model}").trained_
    _, *drawn = diagram_of(trained.spec, trained.network.options).columns
    stages = [column for column in Trace(trained, "房间很干净。").columns if column[0].kind == column[0].name]
    assert [len(column) for column in drawn] == [len(column) for column in stages]


def test_the_picture_follows_the_knobs():
    def cone(**changes):
        first = next(one for one in shapes(diagram("ccnn", **changes), "polygon") if one.get("fill") != GREY)
        heights = [float(corner.split(",")[1]) for corner in first.get("points").split()]
        return max(heights) - min(heights)

    def grey_cells(dropout):
        return sum(one.get("fill") == GREY for one in shapes(diagram("ccnn", dropout=dropout), "rect"))

    assert cone(kernel_size=6) == pytest.approx(2 * cone(kernel_size=3), abs=0.5)
    assert grey_cells(0) < grey_cells(0.1) < grey_cells(0.5) < grey_cells(0.9)
    for name in ("ccnn", "textcnn", "han", "lstm", "gcn", "transformer"):
        one, two, three = (diagram(name, layers=layers) for layers in (1, 2, 3))
        cells = [len(shapes(found, "rect") + shapes(found, "circle")) for found in (one, two, three)]
        assert cells[0] < cells[1] < cells[2], name


class Branches(nn.Module):
    def __init__(self, vocabulary_size, classes, width=5):
        super().__init__()
        self.embedding = Embedding(vocabulary_size, 8)
        self.first = nn.Conv1d(8, 8, 3, padding="same")
        self.narrow = nn.Conv1d(8, 8, 3, padding="same")
        self.wide = nn.Conv1d(8, 8, width, padding="same", dilation=2)
        self.hide = nn.Dropout(0.4)
        self.output = nn.Linear(16, classes)

    def forward(self, ids, mask):
        states = self.first((self.embedding(ids) * mask[..., None]).mT).relu_() * mask[:, None]
        both = torch.cat([self.narrow(states), self.wide(states)], dim=1)
        return self.output(self.hide((both * mask[:, None]).sum(2)))


def test_a_users_own_model_is_drawn_from_its_layers():
    spec = own_spec(Definition.of("branches", Branches))
    found = diagram_of(spec, spec.resolve("full", {"width": 7}))
    titles = [[block.title for block in column] for column in found.columns]
    assert titles == [["Text"], ["embedding"], ["first"], ["narrow", "wide"], ["Prediction"]]
    assert found.window == 1 + 2 + 2 * 6
    assert found.columns[-1][0].dropout == 0.4
