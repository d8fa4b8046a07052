"""Setting up a sweep."""

import typing
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textcls_core.data.corpus import Corpus
from textcls_core.experiments.plan import Plan, read_grid, sweep, typed_values, with_real_sizes
from textcls_core.experiments.table import so_far
from textcls_core.experiments.trials import estimate
from textcls_core.job import Job
from textcls_core.models.base.options import FILE_OPTIONS
from textcls_core.models.registry import model_spec
from textcls_core.runs import queue
from textcls_core.system.progress import duration
from textcls_ui.parts import names
from textcls_ui.shell import resources, widgets
from textcls_ui.shell.translations import inert, m, t
from textcls_ui.train import progress

_SUGGESTED = {"kernel_size": "3, 5, 7", "layers": "1, 2, 3", "dropout": "0, 0.3, 0.6", "train_size": ""}
_LARGEST_SUGGESTED = 4000  # texts


def choices_of(plan: Plan) -> dict[str, list[str]]:
    """Return the choices that make the form show this sweep."""
    model = plan.job.model
    values = {f"values:{model}:{name}": [", ".join(map(str, some))] for name, some in plan.grid.items()}
    return {"mode": ["sweep"], f"vary:{model}": list(plan.grid), "seeds": [str(plan.seeds)]} | values


def _suggestion(name: str, kind: Any, value: Any, corpus: Corpus) -> str:
    if name == "train_size":
        return ", ".join(str(max(2, min(_LARGEST_SUGGESTED, len(corpus.train)) // part)) for part in (16, 4, 1))
    if name in _SUGGESTED:
        return _SUGGESTED[name]
    if isinstance(value, bool) or typing.get_args(kind):
        return ", ".join(typing.get_args(kind) or ("true", "false"))
    return value if isinstance(value, str) else f"{value}, {value * 2 or 1}"


def show(job: Job, corpus: Corpus, top: DeltaGenerator) -> None:
    spec = model_spec(job.model)
    values = job.resolved()
    offered = sorted(
        (name for name in spec.offered if name not in (*FILE_OPTIONS, "backbone")),
        key=lambda name: name not in _SUGGESTED,
    )
    start = next(name for name in _SUGGESTED if name in offered)
    titles = {name: names.option(name) for name in offered}
    grid = {}
    for name in widgets.multiselect(t("Options to vary"), f"vary:{job.model}", titles, [start], 2):
        suggested = _suggestion(name, spec.offered[name].annotation, getattr(values, name), corpus)
        typed = widgets.text(m("Values of {name}", name=titles[name]), f"values:{job.model}:{name}", suggested)
        grid[name] = typed_values(", ".join(typed.split()))  # a space also parts two values
    about = t("They count up from the seed below.")
    seeds = widgets.slider(t("Seeds"), "seeds", 1, 10, 3, help=about)
    asked = sweep(job, read_grid(job, grid, seeds), seeds)
    asked.check()
    real = resources.cached(
        ("sizes", asked.command(), job.fingerprint), lambda _: with_real_sizes(job, asked.grid, corpus)
    )
    plan = sweep(job, real, seeds)
    if plan.grid != asked.grid:
        sizes = ", ".join(map(str, plan.grid["train_size"]))
        st.caption(t("Training gets no more texts than there are, so the sizes tried are: {sizes}.", sizes=sizes))
    for name, some in plan.grid.items():
        st.caption(inert(f"{titles[name]}: {' | '.join(map(str, some))}"))
    planned = plan.trials(corpus)
    key = ("cost", plan.command(), job.fingerprint, so_far(plan, planned).ended)
    cost = resources.cached(key, lambda on_progress: estimate(planned, on_progress))
    st.markdown(
        t(
            "{trials} trials, of which {done} are done already. The rest take about **{time}**.",
            trials=cost.trials,
            done=cost.trials - cost.to_do,
            time=duration(cost.seconds),
        )
    )
    if top.button(t("Start the sweep"), type="primary", icon=":material/play_arrow:"):
        progress.open_run(queue.start_experiment(plan))
