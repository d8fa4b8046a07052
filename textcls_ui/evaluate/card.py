"""How a checkpoint was made."""

import pandas as pd
import streamlit as st

from textcls_core.checkpoints.header import Card, Checkpoint
from textcls_core.checkpoints.size import whole_size
from textcls_core.evaluation.behaviour.checking import IDENTITY_ALONE, PURPOSES
from textcls_core.evaluation.evaluation import REFIT, stored_scores
from textcls_core.models.base.spec import ModelSpec, Settings
from textcls_core.models.registry import known_spec
from textcls_core.system.progress import duration
from textcls_ui.charts import plots
from textcls_ui.parts import diagram, exports, names, pickers
from textcls_ui.parts.measures import test_title, validation_title
from textcls_ui.shell.translations import core, label_namer, t
from textcls_ui.watching import view


def show(checkpoint: Checkpoint) -> None:
    header = checkpoint.header
    card = checkpoint.card
    spec = known_spec(checkpoint.header.model)
    if spec:
        diagram.of_checkpoint(checkpoint)
    if header.history:
        view.of_checkpoint(checkpoint)
    elif not header.is_from_hub:
        st.caption(t("This model is fitted in one step, so it has no training curves."))
    test = stored_scores(checkpoint)
    size = whole_size(checkpoint)
    facts = {
        t("Model"): f"{names.model(header.model)}: {core(spec.summary)}" if spec else header.model,
        t("Name to type"): checkpoint.name,
        t("Corpus"): card.corpus and names.corpus(card.corpus),
        t("Credit"): card.credit,
        t("Backbone"): card.backbone,
        t("Teacher"): card.teacher,
        t("Preset"): core(pickers.PRESET_TITLES.get(header.preset, header.preset)),
        t("Seed"): header.seed,
        t("State"): core(checkpoint.unfinished),
        t("Training texts"): f"{card.train_texts:,}",
        t("Texts labelled by the teacher"): f"{card.unlabelled_texts:,}" if card.unlabelled_texts else None,
        validation_title(checkpoint): card.validation and f"{card.validation.accuracy:.1%}",
        test_title(checkpoint): test and f"{test.accuracy:.1%}",
        t("Cross-validated accuracy"): card.cross_validation and f"{card.cross_validation.accuracy:.1%}",
        t("Refit"): core(REFIT) if card.refit else None,
        t("Parameters"): size.parameters and f"{size.parameters:,}",
        t("Size"): size.bytes and f"{size.bytes / 1e6:.1f} MB",
        t("Without the backbone"): _own_size(checkpoint),
        t("Training time"): f"{core(duration(card.seconds))}, {card.device}",
        t("Made"): f"{card.created[:10]}; {', '.join(map(' '.join, card.versions.items()))}",
    }
    stored = header.options
    options = {name: stored.get(name) for name in (spec.offered if spec else stored)}
    if header.is_from_hub:  # it was not trained here
        of_training = (t("Preset"), t("Seed"), t("Training texts"), t("Training time"), t("Made"))
        facts = {name: value for name, value in facts.items() if name not in of_training}
        options = stored
    for column, title, values in zip(st.columns([3, 2]), (t("Card"), t("Options")), (facts, options), strict=True):
        rows = [(name, str(value)) for name, value in values.items() if value not in (None, "")]
        with column:
            exports.table(pd.DataFrame(rows, columns=[title, " "]), "card", height=460)
    if card.command:
        st.code(card.command, "bash", wrap_lines=True)
    if card.checks:
        _behaviour(card)
    if spec and spec.family.as_published:
        _departures(spec, header.options)


def _own_size(checkpoint: Checkpoint) -> str:
    if not checkpoint.backbone or checkpoint.header.is_from_hub:
        return ""
    count = checkpoint.card.parameters
    megabytes = checkpoint.bytes / 1e6
    return t("{count:,} trained parameters, {megabytes:.1f} MB", count=count, megabytes=megabytes)


def _behaviour(card: Card) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader(t("Behavioural tests"))
        titles = {name: core(name) for name in PURPOSES}
        rows = pd.DataFrame([one.model_dump() | {"name": titles.get(one.name, one.name)} for one in card.checks])
        columns = {"name": t("Test"), "cases": t("Cases")} | plots.percent_columns({"failure_rate": t("Failed")})
        exports.table(rows, "behaviour", column_config=columns)
    with right:
        st.subheader(t("Known biases"))
        st.caption(t("A model repeats the prejudices of its training texts. Do not use it to judge people."))
        if card.biases:
            st.caption(t("These sentences only say who someone is, yet it takes them for opinions."))
            name = label_namer(card.corpus)
            rows = pd.DataFrame([one.model_dump() | {"label": name(one.label)} for one in card.biases])
            columns = {"text": t("Text"), "label": t("Label")} | plots.percent_columns({"confidence": t("Confidence")})
            exports.table(rows, "biases", column_config=columns)
        elif any(one.name == IDENTITY_ALONE for one in card.checks):
            st.caption(t("It was unsure of every plain statement of identity that was tried. Other biases may remain."))
        else:
            st.caption(t("The tests of identity are for sentiment, so this model's biases have not been measured."))


def _departures(spec: ModelSpec, options: Settings) -> None:
    st.subheader(t("How it differs from its paper"))
    st.caption(t("The paper preset is our closest copy of the paper.") + " " + core(spec.family.decisions))
    rows = [
        (names.option(name), str(values["here"]), str(values["paper"]), core(spec.settable[name].description or ""))
        for name, values in spec.departures(options).items()
    ]
    if not rows:
        st.caption(t("This model has exactly the options of the paper preset."))
        return
    titles = [t("Option"), t("This model"), t("The paper preset"), t("Meaning")]
    exports.table(pd.DataFrame(rows, columns=titles), "departures")
