"""What is left out of a new process, so that its first answer comes soon."""

import subprocess
import sys

import pytest
from samples import as_long

from textcls_core.system.paths import APP_ROOT

BACKBONES = {"transformers", "peft", "huggingface_hub"}
SLOW = {"torch", "sklearn", "pandas", "scipy.stats", "scipy.optimize", "altair"} | BACKBONES


def slow_imports(code):
    report = f"import atexit, sys; atexit.register(lambda: print('\\n', *sorted({SLOW!r} & set(sys.modules))))\n"
    done = subprocess.run([sys.executable, "-c", report + code], capture_output=True, text=True, check=True)
    *said, _, imported = done.stdout.splitlines()
    return said, imported.split()


@pytest.mark.parametrize("checkpoint, text", [as_long("en-reviews/svm", "good"), ("zh-reviews/cahan-taught", "很好")])
def test_predict_waits_only_for_pytorch(checkpoint, text):
    said, imported = slow_imports(f"from textcls_core.cli import main; main(['predict', {checkpoint!r}, {text!a}])")
    assert said[0].startswith("positive") and imported == ["torch"]


def test_the_front_page_draws_its_text_box_before_pytorch_and_answers_without_scikit_learn():
    code = f"""
import streamlit
from streamlit.testing.v1 import AppTest

text_area = streamlit.text_area
streamlit.text_area = lambda *more, **named: print("torch" in sys.modules) or text_area(*more, **named)
app = AppTest.from_file({str(APP_ROOT / "app.py")!r}, default_timeout=120).run()
assert not app.exception and any("ms on" in html.proto.body for html in app.get("html"))
print(*sorted({SLOW!r} & set(sys.modules)))

import textcls_ui.train.form
from textcls_core import load
load("en-reviews/han").explain("Good.")
"""
    said, imported = slow_imports(code)
    assert said[0] == "False" and said[-1] == "pandas torch"
    assert not BACKBONES & set(imported)  # not even after more work, with models that have no backbone
