"""The manual: its examples run, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from samples import planted_csv

from textcls_core.models.registry import MODELS
from tools import commands_page

ROOT = Path(__file__).parents[1]


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / name).read_text(encoding="utf-8"), re.DOTALL)


def test_the_readmes_examples_run(textcls, tmp_path, monkeypatch, home):
    monkeypatch.chdir(tmp_path)
    planted_csv(tmp_path / "labelled.csv")
    planted_csv(tmp_path / "new.csv")
    commands = [
        line for block in blocks("README.md", "sh") for line in block.splitlines() if line.startswith("textcls ")
    ]
    commands = [shlex.split(line, comments=True)[1:] for line in commands if not line.startswith("textcls app")]
    assert len(commands) >= 3 and [textcls(*command).code for command in commands] == [0] * len(commands)
    names = {}
    exec("\n".join(blocks("README.md", "python")), names)
    assert names["explanation"].sentences


def test_links_in_the_manual_lead_somewhere():
    for page in (*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")):
        targets = re.findall(r"\]\((?!https?:|#|/)([^)#]+)", page.read_text(encoding="utf-8"))
        assert [target for target in targets if not (page.parent / target).exists()] == [], page.name


def test_the_page_of_commands_has_todays_flags_and_json_keys():
    assert commands_page.PAGE.read_text(encoding="utf-8") == commands_page.page(), "run python -m tools.commands_page"


def test_the_examples_of_a_text_and_of_a_model_of_ones_own_run(no_own_models, home, capsys):
    exec(blocks("docs/architecture.md", "python")[0], {})
    assert "Token(text='Dreadful', start=12, end=20" in capsys.readouterr().out
    names = {"__name__": "notebook"}
    exec("\n".join(blocks("docs/own-model.md", "python")), names)
    assert list(MODELS["swiglu"].changes.ideas) == ["gate"]
    assert list(names["table"].model) == ["mean", "svm"] and names["table"].accuracy.min() > 0.75


@pytest.mark.long
def test_the_example_notebook_runs_and_draws_its_results(home):
    notebook = nbformat.read(ROOT / "examples" / "own_model.ipynb", 4)
    NotebookClient(notebook, timeout=600).execute()
    shown = [output.data for cell in notebook.cells for output in cell.get("outputs", []) if "data" in output]
    evaluation, attention, occlusion, table = (data["text/html"] for data in shown[1:])
    assert "negative" in evaluation and "隔音" in attention and attention != occlusion and "difference_low" in table


_INSIDE = """
from textcls_core.job import Job
from samples import tiny_options
from visiting import finished, save_planted, visit

def test_average_on_inside(home):
    save_planted("mine")
    finished(Job(model="average", data="mine", preset="quick", options=tiny_options("average")))
    assert "mean_over_tokens" in visit("Inside", task="mine", stage="mean").code[0].value
"""


@pytest.mark.long
def test_a_family_that_is_added_as_the_manual_says_keeps_the_contract_and_shows_on_inside(tmp_path):
    for name in ("textcls_core", "textcls_ui", "pages", "tests", "benchmarks"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("app.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    family = tmp_path / "textcls_core" / "models" / "families" / "averaging"
    family.mkdir()
    (family / "__init__.py").write_text(blocks("docs/architecture.md", "python")[1], encoding="utf-8")
    registry = tmp_path / "textcls_core" / "models" / "registry.py"
    listed = registry.read_text(encoding="utf-8").replace("FAMILIES = [", 'FAMILIES = ["averaging",')
    registry.write_text(listed, encoding="utf-8")
    (tmp_path / "tests" / "ui" / "test_added.py").write_text(_INSIDE)
    tests = ["tests/models/test_contract.py", "tests/ui/test_added.py", "-k", "average"]
    ended = subprocess.run([sys.executable, "-m", "pytest", *tests], cwd=tmp_path, capture_output=True, text=True)
    assert ended.returncode == 0 and int(re.search(r"(\d+) passed", ended.stdout)[1]) > 15, ended.stdout[-3000:]
