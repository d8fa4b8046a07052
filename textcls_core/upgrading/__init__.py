"""What earlier releases stored, brought to today's form when it is read.

Releases 0.1, 0.2 and 0.3 are the commits 763df09, d6e7ecf and d67a044.

options.json has an entry for each family of models, and a last one for users' own models:

    models    each model's name, with the values that made it that model
    options   the value that an option had where a stored file does not name it
    source    the digest of the family's code with which release 0.2 signed a saved state of training
    presets   by the format of a run: how each preset then differed from those values

When you add an option, add it there with the value that leaves a model as it was, and name it in `_ADDED_SINCE_0_3`.

A field that older releases can ignore needs no new format. For any other change, raise that file's `FORMAT`, upgrade
the old one here, and add a fixture with tests/formats/make.py. After each release, add its stopped runs with
tests/formats/make_stopped.py.
"""

import hashlib
import re
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from textcls_core.system.storage import read_json

Stored = dict[str, Any]

# This changed only how training starts, so a model that had it answers as before without it.
DELETED_OPTIONS = ("word2vec_noise",)
_ADDED_SINCE_0_3: set[str] = set()
_ADDED_SINCE_0_2 = {"freeze_embedding"} | _ADDED_SINCE_0_3
_KINDS_BEFORE_FORMAT_3 = {
    "train": "model",
    "import": "model",
    "sweep": "experiment",
    "cross-validation": "experiment",
    "learning-curve": "experiment",
    "study": "experiment",
}
_FIRST_LARGER_BATCH = 33 * 128  # from this many training texts on, release 0.3 took more than 32 passages in a step
_FULL_WIDTH = str.maketrans("\\&_", "＼＆＿")  # these start no escape, and become half-width again afterwards
_INVISIBLE = re.compile("[\xad\u061c\u180e\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


@cache
def _family_of(model: str) -> Stored:
    *families, own = read_json(Path(__file__).with_name("options.json"))
    return next((family for family in families if model in family["models"]), own)


def without_deleted(options: Mapping[str, Any]) -> Stored:
    return {name: value for name, value in options.items() if name not in DELETED_OPTIONS}


def unnamed_options(model: str) -> Stored:
    """The value of each option in a file that does not name it."""
    return without_deleted(_family_of(model)["options"])


def preset_of_format(model: str, preset: str, version: int) -> Stored:
    """Every option's value under a preset, as it then was. Empty for a user's own model."""
    family = _family_of(model)
    changes = family["presets"].get(str(version), {}).get(preset)
    return {} if changes is None else family["options"] | changes | family["models"][model]


def is_before_0_3(digests: Mapping[str, str]) -> bool:
    """Whether a checkpoint with these digests is older than release 0.3, which added them."""
    return not digests


def kept_no_state_on_a_stop(version: int) -> bool:
    """Whether the release that wrote checkpoints of this format kept only the checkpoint of a stopped run."""
    return version == 1


def header(stored: Stored, card: Stored) -> Stored:
    """A checkpoint's model.json. Options are filled in whatever its format, since some were added within one.

    Before release 0.3, a `batch_size` of 0 never meant more than 32.
    """
    model = stored.get("original") or stored["model"]  # a variation has the options of its paper's model
    options = unnamed_options(model) | without_deleted(stored["options"])
    texts = card.get("train_texts", 0) + card.get("unlabelled_texts", 0)
    if is_before_0_3(stored.get("digests", {})) and options.get("passage_length") and texts >= _FIRST_LARGER_BATCH:
        options["batch_size"] = options["batch_size"] or 32
    return stored | {"options": options, "changes": without_deleted(stored["changes"])}


def manifest(stored: Stored, model_folder: Path) -> Stored:
    """Upgrade a run's job.json. An experiment's plan is finished by `upgrading.experiments`, which needs the models.

    Before format 3, a job may be inside a sweep or a learning curve.
    """

    def job(fields: Stored) -> Stored:
        if "preset_values" in fields or "model" not in fields:
            return fields
        values = preset_of_format(fields["model"], fields.get("preset", "full"), stored.get("format", 2))
        if "batch_size" in values:
            with suppress(OSError, ValueError, LookupError, TypeError):  # it has no model, or a damaged one
                trained = header(read_json(model_folder / "model.json"), read_json(model_folder / "card.json"))
                values["batch_size"] = trained["options"]["batch_size"]
        return fields | {"preset_values": values or fields.get("options", {})}  # a job with none is taken as new

    plan = job(stored["job"])
    if "job" in plan:
        plan = plan | {"job": job(plan["job"])}
    if "jobs" in plan:
        plan = plan | {"jobs": [job(one) for one in plan["jobs"]]}
    kind = stored["kind"]
    imported = stored.get("imported", kind == "import")
    return stored | {"kind": _KINDS_BEFORE_FORMAT_3.get(kind, kind), "job": plan, "imported": imported}


def study_result(stored: Stored, slower_arms: Mapping[str, Sequence[str]]) -> Stored:
    """`slower_arms` are, for each claim about time, the arms whose time its difference is a share of."""
    claims = [{name: value for name, value in claim.items() if name != "verdict"} for claim in stored["claims"]]
    if "format" not in stored:  # format 1 gave such a difference in seconds
        for claim in (claim for claim in claims if claim["claim"] in slower_arms):
            whole = fmean(fmean(stored["arms"][arm][claim["metric"]]) for arm in slower_arms[claim["claim"]])
            claim.update(measured=claim["measured"] / whole, interval=[end / whole for end in claim["interval"]])
    return {"models": "", "plan": None} | stored | {"claims": claims}


def is_earlier_state(metadata: Mapping[str, str]) -> bool:
    """Whether this is a saved state of training from before release 0.4, which added the vocabulary."""
    return "words" not in metadata


def is_unchecked_state(metadata: Mapping[str, str]) -> bool:
    """Whether this is a saved state of training from format 1, which had no checksum."""
    return set(metadata) == {"history"}


def as_read_before_0_3(texts: Iterable[str]) -> list[str]:
    """Texts in which today's code finds the tokens that earlier releases found in these.

    Those releases did not undo escapes such as \\n, and took an invisible character for a space.
    """
    return [_INVISIBLE.sub(" ", text).translate(_FULL_WIDTH) for text in texts]


def state_origins(release: str, model: str, plugin: str, options: Stored, seed: int, examples: bytes) -> list[str]:
    """How release 0.2 or 0.3 may have signed the saved state of this training.

    `plugin` is the digest of the file of a user's own model, and `examples` are the token ids and the targets.
    """
    family = _family_of(model)
    version = family.get("source", "") if release == "0.2" else f"1.1 {plugin}".strip()
    added = _ADDED_SINCE_0_2 if release == "0.2" else _ADDED_SINCE_0_3
    origins = []
    for noise in (0, 0.0, 0.5):  # what `word2vec_noise` was by default, when it was set to 0, and in the presets
        then = {**options, "word2vec_noise": noise} if "word2vec_noise" in family["options"] else options
        in_order = family["options"] | then
        named = {name: value for name, value in in_order.items() if name in then and name not in added}
        origins.append(hashlib.sha256(repr((model, version, named, seed)).encode() + examples).hexdigest())
    return origins


def earlier_state_files(folder: Path, place: str) -> list[Path]:
    """Where commands before release 0.4 kept the state of training for this destination, the newest first."""
    return sorted(folder.glob(f"resume-{'?' * 32}-{place}.safetensors"), key=lambda path: -path.stat().st_mtime)


def pool_settings(database: sqlite3.Connection, writing: bool) -> None:
    """A pool of format 1 has no table of settings. It gets one, and so format 2, only when it is written to.

    Its table `checks` is not needed: the check sample was the first texts of the same random order.
    """
    if database.execute("PRAGMA user_version").fetchone()[0] == 1:
        database.execute(f"CREATE {'' if writing else 'TEMP'} TABLE settings (name TEXT PRIMARY KEY, value TEXT)")
        if writing:
            database.execute("PRAGMA user_version = 2")
