"""A model's size includes its backbone."""

import pytest
from safetensors.numpy import load_file
from samples import planted, tiny

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.checkpoints.listing import find
from textcls_core.checkpoints.size import OF_DEFAULTS, Size, measured, whole_size


def test_a_shipped_berts_size_is_known_before_its_backbone_is_downloaded(textcls):
    assert not find("zh-reviews/bert").backbone.is_here
    rows = {row["name"]: row for row in textcls("compare", "zh-reviews", "--json").json}
    bert, svm = rows["zh-reviews/bert"], rows["zh-reviews/svm"]
    assert (round(bert["total_bytes"] / 1e6), round(bert["total_parameters"] / 1e6)) == (414, 104)
    assert (svm["total_bytes"], svm["total_parameters"]) == (svm["bytes"], svm["parameters"])
    assert f"{bert['total_parameters']:,}" in textcls("checkpoints").out


@pytest.mark.parametrize("backbone", OF_DEFAULTS, ids=lambda backbone: backbone.name)
def test_the_sizes_that_are_written_down_are_those_of_the_files(backbone, users_backbones):
    if not backbone.is_here:
        pytest.skip("run `textcls download`")
    assert measured(backbone) == OF_DEFAULTS[backbone]


def test_another_backbone_is_measured_or_else_unknown(tmp_path, tiny_backbones, backbone_folders):
    tiny("frozen-encoder").fit(*planted(20)).save(tmp_path / "model")
    checkpoint, weights = Checkpoint.at(tmp_path / "model"), backbone_folders["en"] / "model.safetensors"
    parameters = checkpoint.card.parameters + sum(array.size for array in load_file(weights).values())
    assert whole_size(checkpoint) == Size(parameters, checkpoint.bytes + weights.stat().st_size)
    checkpoint.header.options["backbone"] = "not/here"
    assert whole_size(checkpoint) == Size(None, None)
