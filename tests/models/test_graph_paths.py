"""How much of a graph model's answer goes through its graph."""

import math

import pytest
from samples import planted, tiny

from benchmarks.explanations import zero_hops
from textcls_core import load
from textcls_core.explain.stages import Trace
from textcls_core.models.families.gcn.stages import paths


@pytest.mark.parametrize(
    ("changes", "idle"),
    [({}, []), ({"sum_depths": False}, ["round the graph"]), ({"layers": 0}, ["through the graph"])],
)
def test_the_paths_add_up_to_the_answer(changes, idle):
    trained = tiny("gcn-attention", **changes).fit(*planted(60)).trained_
    trace = Trace(trained, "The room was lovely")
    parts, (bad, good) = paths(trace, 1, 0), trace.probabilities.values()
    assert sum(parts.values()) / trained.temperature == pytest.approx(math.log(good / bad), abs=1e-3)
    assert [name for name, value in parts.items() if value == 0] == idle


@pytest.mark.parametrize("name", ["zh-reviews", "20newsgroups"])
def test_a_shipped_graph_model_needs_its_hops(corpus, name, request):
    if name == "20newsgroups":
        request.getfixturevalue("mirror")
    model, test = load(f"{name}/gcn-attention", "cpu"), corpus(name).test[::8]
    whole = model.score(test.text, test.label)
    zero_hops(model)
    assert model.score(test.text, test.label) < 0.6 < 0.78 < whole
