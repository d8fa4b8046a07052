"""A plugin's subclass of a paper's model, as Inside shows it."""

from samples import tiny_options
from visiting import APP_ROOT, finished, save_planted, visit

from textcls_core.job import Job
from textcls_core.models.plugins import use_plugins


def test_inside_shows_the_subclasss_gate_and_nothing_of_the_papers(home, no_own_models):
    use_plugins([APP_ROOT / "examples" / "cgga_swiglu.py"])
    save_planted("mine")
    finished(Job(model="swiglu", data="mine", preset="quick", options=tiny_options("swiglu", epochs=1)))
    page = visit("Inside", task="mine", stage="gate")
    assert "silu(gate)" in page.code[0].value and not page.latex and not page.error
    said = " ".join(element.value for element in [*page.markdown, *page.caption])
    assert "self.gate(signal, gate)" in said and "GTRU" not in said and "written for the paper's model" not in said
