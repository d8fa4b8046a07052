"""What can be set before a try."""

import streamlit as st

from textcls_core.course.playground import NETWORKS, TASKS, WIDEST_KERNEL, Setup, example_of
from textcls_ui.shell import widgets
from textcls_ui.shell.translations import LANGUAGES, core, language, t
from textcls_ui.watching import sentence_box


def pick() -> Setup:
    tasks = {name: core(title) for name, (title, _) in TASKS.items()}
    task = widgets.select(t("Task"), "toy", tasks)
    st.caption(core(TASKS[task][1]))
    model = widgets.select(t("Network"), "network", {name: core(title) for name, (title, _) in NETWORKS.items()})
    setup = Setup(task=task, model=model)
    left, right = st.columns(2)
    with left:
        setup.layers = widgets.slider(t("Layers"), "layers", 1, NETWORKS[model][1], 1)
        about = t("The share of the text's vector that is hidden at each step of training.")
        setup.dropout = widgets.slider(t("Dropout"), "dropout", 0.0, 0.9, 0.0, step=0.1, format="%.1f", help=about)
    with right:
        about = t("How many neighbouring words a convolution sees at once.")
        idle = not setup.convolves
        kernel_size = widgets.slider(t("Kernel size"), "kernel_size", 1, WIDEST_KERNEL, 1, help=about, disabled=idle)
        setup.kernel_size = 1 if idle else kernel_size
        about = t("The share of the words that are hidden at each step of training.")
        setup.token_dropout = widgets.slider(
            t("Word dropout"), "token_dropout", 0.0, 0.5, 0.0, step=0.1, format="%.1f", help=about
        )
    left, right = st.columns(2)
    with left:
        about = t("The random start. Another seed shows how much of a difference is luck.")
        setup.seed = widgets.slider(t("Seed"), "start", 0, 9, 0, help=about)
    with right:
        setup.language = "zh" if widgets.select(t("Texts in"), "script", LANGUAGES, language()) == "zh" else "en"
    if model == "transformer":
        setup.positions = widgets.segments(t("Position vectors"), "positions", {"on": t("On"), "off": t("Off")}) == "on"
    example, _ = example_of(task, setup.language)
    followed = sentence_box.show(setup.job().data, example)
    setup.sentence = "" if followed == example else followed
    return setup


def described(setup: Setup) -> str:
    """A try's network, with the knobs that are off their rest."""
    parts = [core(NETWORKS[setup.model][0])]
    if setup.convolves:
        parts.append(t("kernel {size}", size=setup.kernel_size))
    if setup.layers > 1:
        parts.append(t("{count} layers", count=setup.layers))
    if setup.dropout:
        parts.append(t("dropout {share:.1f}", share=setup.dropout))
    if setup.token_dropout:
        parts.append(t("word dropout {share:.1f}", share=setup.token_dropout))
    if not setup.positions:
        parts.append(t("no positions"))
    if setup.seed:
        parts.append(t("seed {number}", number=setup.seed))
    return ", ".join(parts)
