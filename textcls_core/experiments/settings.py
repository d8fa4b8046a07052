"""The settings in which compared models differ. A reader needs them to judge whether a comparison is fair."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from textcls_core.checkpoints.header import Card, Checkpoint, Header
from textcls_core.job import Job
from textcls_core.models.registry import known_spec, model_spec
from textcls_core.system.errors import TextClsError

Differences = dict[str, dict[str, Any]]  # by model and setting


@dataclass(frozen=True)
class Settings:
    """All that decided what one model learned, whether the user chose it or the preset did."""

    values: dict[str, Any]
    chosen: set[str]  # the options that the user set

    @classmethod
    def of_job(cls, job: Job, corpus: str) -> "Settings":
        options = job.options
        with suppress(TextClsError):  # its model is a plugin that is not loaded, or an option is gone
            options = job.resolved().model_dump(include=set(model_spec(job.model).settable))
        basics = {"model": job.model, "preset": job.preset, "trained_on": corpus, "seed": job.seed}
        return cls(basics | {"teacher": job.teacher, "refit": False} | options, set(job.options))

    @classmethod
    def of_trained(cls, header: Header, card: Card) -> "Settings":
        if header.is_prompted:
            return cls({"model": header.options["backbone"], "preset": None} | _as_asked(header.options), set())
        if header.is_from_hub:  # someone else trained it, and we do not know how
            return cls({"model": header.options["backbone"], "preset": None}, set())
        spec = known_spec(header.model)
        options = {name: value for name, value in header.options.items() if not spec or name in spec.settable}
        teacher = card.job.get("teacher") or card.teacher.partition(";")[0]  # its credits follow
        basics = {"model": header.model, "preset": header.preset, "trained_on": card.corpus, "seed": header.seed}
        return cls(basics | {"teacher": teacher, "refit": card.refit} | options, set(header.changes))


def _as_asked(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return what a prompted model is asked."""
    answers = options["answers"]
    return {
        "prompt": options["prompt"],
        "answers": ", ".join(answers),
        "examples": "; ".join(f"{answers[number]}: {text}" for text, number in options.get("examples", ())),
        "correct_leaning": bool(options.get("leaning")),
    }


def differences(models: Mapping[str, Settings]) -> Differences:
    """Return each model's preset, and its values of the settings in which the models differ.

    An option that only one of the models has is a part of being that model. It is listed only if the user set it.
    """
    everyone = list(models.values())
    chosen = {name for one in everyone for name in one.chosen}
    listed = ["preset"]
    for name in dict.fromkeys(name for one in everyone for name in one.values):
        values = [one.values[name] for one in everyone if name in one.values]
        is_unequal = any(value != values[0] for value in values)
        if is_unequal or (name in chosen and len(values) < len(everyone)):
            listed.append(name)
    return {model: {name: one.values[name] for name in listed if name in one.values} for model, one in models.items()}


def of_checkpoints(checkpoints: Mapping[str, Checkpoint]) -> Differences:
    return differences({name: Settings.of_trained(one.header, one.card) for name, one in checkpoints.items()})


def differing_names(found: Differences) -> list[str]:
    """The preset is always listed, but is named here only if it differs."""
    names = list(dict.fromkeys(name for values in found.values() for name in values))
    if len({values["preset"] for values in found.values()}) == 1:
        names.remove("preset")
    return names
