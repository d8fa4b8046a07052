"""A widget for any option, made from the option's own type, bounds and help."""

import os
import typing
from pathlib import Path
from typing import Any

from pydantic.fields import FieldInfo

from textcls_core.models.backbones.backbone import DEFAULTS, fetched
from textcls_core.models.base.options import FILE_OPTIONS
from textcls_ui.parts import files, names
from textcls_ui.shell import choices, visitor, widgets
from textcls_ui.shell.translations import core, inert


def prefix(model: str, preset: str) -> str:
    """Of the choices that hold a form's options. Each model and preset has its own."""
    return f"option:{model}:{preset}:"


def field(option: str, info: FieldInfo, usual: Any, name: str) -> Any:
    """Its help gives the option's name as the command line and Python spell it. `name` is its choice's."""
    label = inert(names.option(option))
    about = inert(core(info.description or "")) + f" (`{option}`)"
    if option in FILE_OPTIONS:
        return _file(label, name, about)
    if option == "backbone":
        return _backbone(label, name, about)
    if allowed := {str(value): value for value in typing.get_args(info.annotation)}:
        return allowed[widgets.select(label, name, {key: key for key in allowed}, str(usual), help=about)]
    if isinstance(usual, bool):
        return widgets.toggle(label, name, usual, help=about)
    if isinstance(usual, str):
        return widgets.text(label, name, usual, help=about)
    if info.annotation is int:
        return widgets.number(label, name, usual, help=about)
    step = 0.001 if option == "learning_rate" else 0.1
    return round(widgets.number(label, name, float(usual), step=step, format="%g", help=about), 10)


def _backbone(label: str, name: str, about: str) -> str:
    """A visitor chooses among those on this machine. The teacher may also type a hub name or a folder."""
    offered = ["auto", *fetched()]
    is_local = visitor.is_local()
    if is_local:
        offered += [*(default.name for default in DEFAULTS.values()), *choices.get(name)]
    picked = widgets.select(label, name, {one: one for one in offered}, help=about, accept_new_options=is_local)
    return str(Path(picked).resolve()) if is_local and os.path.isdir(picked) else picked  # noqa: PTH112


def _file(label: str, name: str, about: str) -> str:
    """The path of a file that was uploaded here, now or for an earlier run."""
    if upload := files.pick(name, label, several=False, help=about):
        return files.lasting_copy(upload)
    return files.earlier_copy(name, label)
