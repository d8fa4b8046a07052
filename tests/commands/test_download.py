"""Fetching backbones from a mirror."""

import json
import subprocess
import sys

import backbones
import pytest
from samples import planted_csv


def command(*arguments):
    words = [sys.executable, "-m", "textcls_core", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, encoding="utf-8")


def test_a_broken_download_from_a_mirror_is_never_used_and_can_be_repeated(hub, textcls, tmp_path):
    hub.broken = True
    broken = textcls("download", "tiny/bert")
    assert broken.code == 2 and "could not be downloaded" in broken.err and "Traceback" not in broken.err
    assert not list(tmp_path.glob("hub/*/snapshots/*/model.safetensors"))
    hub.broken = False
    (found,) = textcls("download", "tiny/bert", "--json").json
    assert found["revision"] == backbones.COMMIT and found["credit"].endswith("licence mit")
    assert [path for path in hub.asked if path.endswith((".bin", ".py"))] == []
    hub.asked.clear()
    assert textcls("download", "tiny/bert").code == 0 and hub.asked == []
    assert "tiny/gone could not be downloaded" in textcls("download", "tiny/gone").err


def test_a_damaged_backbone_is_refused_until_it_is_fetched_again(hub, textcls, tmp_path):
    assert textcls("download", "tiny/bert").code == 0
    (weights,) = tmp_path.glob("hub/*/snapshots/*/model.safetensors")
    weights.write_bytes(weights.read_bytes()[:-4096] + bytes(4096))
    train = ("train", "frozen-encoder", planted_csv(tmp_path / "a.csv"), "--set", "backbone=tiny/bert", "--folds", 0)
    assert "download --again" in textcls(*train, "--out", tmp_path / "model").err
    assert textcls("download", "tiny/bert", "--again").code == 0
    assert textcls(*train, "--out", tmp_path / "model").code == 0


def test_an_unusable_kind_is_refused_before_its_size_is_offered_and_xet_is_off(hub, monkeypatch):
    hub.files["config.json"] = b'{"model_type": "gpt2"}'
    monkeypatch.delenv("HF_HUB_DISABLE_XET", raising=False)
    code = (
        "from textcls_core.models.backbones.download import *\n"
        "from huggingface_hub.utils._runtime import is_xet_available\n"
        "try: download_bytes(Backbone('tiny/bert'))\n"
        "finally: print(is_xet_available())"
    )
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "is a model of the kind gpt2" in ended.stderr and ended.stdout == "False\n"


def test_offline_the_message_names_what_is_missing(hub, textcls, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)  # between the tries of the hub's client
    hub.shutdown()
    hub.server_close()
    said = textcls("download", "en-reviews/bert")
    assert said.code == 2 and "intfloat/e5-small-v2 could not be downloaded" in said.err
    assert "Connection refused" in said.err


def test_a_shipped_adapter_is_scored_with_no_download_and_asks_for_one_to_classify(textcls):
    assert textcls("evaluate", "en-reviews/bert", "--json").json["accuracy"] > 0.88
    assert "`textcls download intfloat/e5-small-v2`" in textcls("predict", "en-reviews/bert", "Good.").refusal
    assert "needs no download" in textcls("download", "en-reviews/svm").refusal


@pytest.mark.long
@pytest.mark.network
def test_a_real_backbone_is_downloaded_tuned_saved_and_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    if (fetched := command("download", "intfloat/e5-small-v2")).returncode:
        pytest.skip(fetched.stderr)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    data = planted_csv(tmp_path / "planted.csv", 80)
    result = command(
        "train", "bert", data, "--set", "batch_size=4", "--folds", "0", "--out", tmp_path / "model", "--json"
    )
    assert json.loads(result.stdout)["accuracy"] > 0.8
    text = "Our room was absolutely abominable."  # a word that only pretraining has taught it
    found = json.loads(command("explain", tmp_path / "model", text, "--method", "occlusion", "--json").stdout)
    assert found["label"] == "bad" and max(found["tokens"], key=lambda token: token["score"])["text"] == "abominable"
