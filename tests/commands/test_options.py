"""What holds for every command: plugins, texts taken as typed, and memory running out."""

import os
import sys
from types import SimpleNamespace

import pytest
import typer

from textcls_core import TextClassifier, TextClsError, cli, load
from textcls_core.job import Job
from textcls_core.models.registry import MODELS

PLUGIN = "from pathlib import Path\nPath(__file__).with_suffix('.ran').touch()\n"
COMMANDS = list(typer.main.get_command(cli.app).commands)


@pytest.fixture
def plugins(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTCLS_PLUGINS", "")
    files = [tmp_path / f"{name}.py" for name in "abc"]
    for file in files:
        file.write_text(PLUGIN)
    return files


@pytest.fixture
def server_environment(monkeypatch):
    """What `textcls app` would start the server with."""
    environment = {}
    monkeypatch.setattr("os.execve", lambda _, command, env: environment.update(env) or sys.exit(0))
    monkeypatch.setattr("subprocess.call", lambda command, env: environment.update(env) or 0)  # on Windows
    return environment


def test_plugins_come_before_or_after_the_command_and_reach_the_app(textcls, plugins, server_environment):
    first, second, third = plugins
    assert textcls("--plugin", first, "app", "--plugin", second, f"--plugin={third}").code == 0
    assert all(file.with_suffix(".ran").exists() for file in plugins)
    assert server_environment["TEXTCLS_PLUGINS"].split(os.pathsep) == [str(file.resolve()) for file in plugins]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_names_a_missing_plugin(textcls, plugins, server_environment, command):
    assert "nowhere.py cannot be read" in textcls(command, "--plugin", "nowhere.py").refusal


def test_the_app_passes_on_its_device_and_refuses_one_that_is_not_here(textcls, server_environment):
    assert "'cuda:99' is not available" in textcls("app", "--device", "cuda:99").refusal and not server_environment
    assert textcls("app", "--device", "cpu").code == 0 and server_environment["TEXTCLS_DEVICE"] == "cpu"


@pytest.mark.parametrize("text", ["*", "good?", "~"])
def test_windows_does_not_take_a_text_for_a_file_pattern(text, tmp_path, monkeypatch, capsys):
    """Windows is a mock: typer is told that it runs there."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "goods").touch()
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["textcls", "explain", "en-reviews/svm", text, "--json"])
    with pytest.raises(SystemExit):
        cli.main()
    assert f'"text": "{text}"' in capsys.readouterr().out


def test_memory_running_out_is_one_line(textcls, monkeypatch):
    monkeypatch.setattr("textcls_core.classifier.load", lambda *_: bytearray(2**58))
    assert "ran out of memory" in textcls("explain", "en-reviews/svm", "good").refusal


def test_a_failed_export_leaves_the_old_file(textcls, tmp_path, monkeypatch):
    def half_written(path, content, **settings):
        path.write_bytes(content[:10].encode())
        raise OSError(28, "No space left on device")

    assert textcls("explain", "en-reviews/svm", "bad", "--html", tmp_path / "a.html").code == 0
    old = (tmp_path / "a.html").read_bytes()
    monkeypatch.setattr("pathlib.Path.write_text", half_written)
    assert "No space" in textcls("explain", "en-reviews/svm", "good", "--html", tmp_path / "a.html").refusal
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a.html": old}


@pytest.mark.parametrize("name", ["cgga", "wca-dcnn", "svm", "bert"])
def test_a_model_shows_eight_options_at_most_and_the_rest_on_request(textcls, name):
    def listed(*flags):
        return {line.split()[0] for line in textcls("models", name, *flags).out.splitlines() if line} & set(
            MODELS[name].settable
        )

    assert 1 < len(listed()) <= 8 and listed("--advanced") == set(MODELS[name].offered)
    assert not {"add_mean", "segmenter", "adverb_list"} & listed("--advanced")


@pytest.mark.parametrize(
    ("name", "option", "value"),
    [
        ("cgga", "add_mean", True),
        ("cgga", "word2vec_noise", 0.5),
        ("svm", "segmenter", "jieba"),
        ("svm", "whole_numbers", False),
        ("wca-dcnn", "adverb_list", False),
        ("wca-dcnn", "alpha_counts_punctuation", True),
    ],
)
def test_a_retired_option_is_refused(textcls, tmp_path, name, option, value):
    refusal = f"'{option}' can no longer be set"
    assert refusal in textcls("train", name, "zh-reviews", "--out", tmp_path, "--set", f"{option}={value}").refusal
    assert refusal in textcls("sweep", name, "zh-reviews", "--grid", f"{option}={value}").refusal
    with pytest.raises(TextClsError, match=refusal):
        TextClassifier(name, options={option: value}).fit(["a", "b"], ["yes", "no"])


def test_a_stored_job_keeps_its_retired_options_and_drops_the_deleted_one():
    stored = Job(model="cgga", data="mine", options={"add_mean": True, "word2vec_noise": 0.5, "epochs": 2})
    job = Job.model_validate(stored.model_dump())
    job.check()
    assert job.resolved().add_mean and job.classifier().retired_options == {"add_mean": True}
    assert job.flags() == ["--preset", "full", "--set", "epochs=2"]


def test_a_checkpoint_with_a_retired_option_keeps_it_and_can_be_trained_again():
    model = load("thucnews-titles/cgga")
    assert model.trained_.options.whole_numbers is False
    model.check_settings()
