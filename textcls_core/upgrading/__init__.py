"""What earlier releases stored, brought to today's form when it is read. No other code knows an old format.

options.json has an entry for each family of models, and a last one for users' own models:

    models    each model's name, with the values that made it that model
    options   the value that an option had where a stored file does not name it
    presets   by the format of a run: how each preset then differed from those values

When you add an option, add it there with the value that leaves a model as it was.
"""

import sqlite3
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from textcls_core.system.storage import read_json

Stored = dict[str, Any]


@cache
def _family_of(model: str) -> Stored:
    *families, own = read_json(Path(__file__).with_name("options.json"))
    return next((family for family in families if model in family["models"]), own)


def unnamed_options(model: str) -> Stored:
    """The value of each option in a file that does not name it."""
    return dict(_family_of(model)["options"])


def preset_of_format(model: str, preset: str, version: int) -> Stored:
    """Every option's value under a preset, as it then was. Empty for a user's own model."""
    family = _family_of(model)
    changes = family["presets"].get(str(version), {}).get(preset)
    return {} if changes is None else family["options"] | changes | family["models"][model]


def header(stored: Stored) -> Stored:
    """A checkpoint's model.json. Options are filled in whatever its format, since some were added within one."""
    return stored | {"options": unnamed_options(stored["model"]) | stored["options"]}


def manifest(stored: Stored) -> Stored:
    """A run's job.json. Its job may be inside a sweep or a learning curve."""

    def job(fields: Stored) -> Stored:
        if "preset_values" in fields or "model" not in fields:
            return fields
        values = preset_of_format(fields["model"], fields.get("preset", "full"), stored.get("format", 2))
        return fields | {"preset_values": values}

    plan = job(stored["job"])
    if "job" in plan:
        plan = plan | {"job": job(plan["job"])}
    if "jobs" in plan:
        plan = plan | {"jobs": [job(one) for one in plan["jobs"]]}
    return stored | {"job": plan}


def study_result(stored: Stored, slower_arms: Mapping[str, Sequence[str]]) -> Stored:
    """`slower_arms` are, for each claim about time, the arms whose time its difference is a share of."""
    claims = [{name: value for name, value in claim.items() if name != "verdict"} for claim in stored["claims"]]
    if "format" not in stored:  # format 1 gave such a difference in seconds
        for claim in (claim for claim in claims if claim["claim"] in slower_arms):
            whole = fmean(fmean(stored["arms"][arm][claim["metric"]]) for arm in slower_arms[claim["claim"]])
            claim.update(measured=claim["measured"] / whole, interval=[end / whole for end in claim["interval"]])
    return {"models": "", "plan": None} | stored | {"claims": claims}


def is_unchecked_state(metadata: Mapping[str, str]) -> bool:
    """Whether this is a saved state of training from format 1, which had no checksum."""
    return set(metadata) == {"history"}


def pool_settings(database: sqlite3.Connection, writing: bool) -> None:
    """A pool of format 1 has no table of settings. It gets one, and so format 2, only when it is written to.

    Its table `checks` is not needed: the check sample was the first texts of the same random order.
    """
    if database.execute("PRAGMA user_version").fetchone()[0] == 1:
        database.execute(f"CREATE {'' if writing else 'TEMP'} TABLE settings (name TEXT PRIMARY KEY, value TEXT)")
        if writing:
            database.execute("PRAGMA user_version = 2")
