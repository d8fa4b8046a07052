"""`textcls download`: fetch backbones and corpora ahead of a class, or of a journey."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from textcls_core.commands import arguments as given
from textcls_core.commands.output import progress, say, to_json
from textcls_core.data.catalogue import CATALOGUE
from textcls_core.models.backbones.backbone import DEFAULTS, Backbone, read_config
from textcls_core.models.backbones.download import fetch
from textcls_core.models.backbones.hub_classifier import HubClassifier
from textcls_core.models.backbones.language_model import LanguageModel, is_language_model
from textcls_core.system.errors import TextClsError
from textcls_core.system.progress import ProgressCallback


def download(
    names: Annotated[
        list[str] | None,
        Argument(
            help="A backbone as OWNER/MODEL[@COMMIT], a classifier or language model as hf:OWNER/MODEL, a "
            "checkpoint that needs a backbone, or a corpus. Default: the three backbones of `auto`, 1 GB in all.",
            show_default=False,
        ),
    ] = None,
    again: Annotated[bool, Option("--again", help="Fetch a backbone anew, if its files are damaged.")] = False,
    as_json: given.Json = False,
) -> None:
    """Fetch backbones and corpora now, so that no network is needed later. HF_ENDPOINT names a mirror."""
    fetched = []
    for name in names or dict.fromkeys(backbone.name for backbone in DEFAULTS.values()):
        with progress() as on_progress:
            fetched.append(_fetch(name, again, on_progress))
        if not as_json:
            say(f"{name} is on this machine. Credit: {fetched[-1]['credit']}.")
    if as_json:
        print(to_json(fetched))


def _fetch(name: str, again: bool, on_progress: ProgressCallback) -> dict[str, Any]:
    if name in CATALOGUE:
        from textcls_core.data.corpus import named_corpus

        return {"name": name, "revision": None, "credit": named_corpus(name, on_progress=on_progress).credit}
    backbone = fetch(_backbone(name), on_progress, again)
    backbone.sound_folder()
    return {"name": backbone.name, "revision": backbone.revision, "credit": backbone.credit()}


class _EitherKind(LanguageModel):
    """A language model or a classifier. Only its config.json will tell which."""

    def check_kind(self, config: Path) -> None:
        if not is_language_model(read_config(self.name, config)):
            HubClassifier(self.name, self.revision).check_kind(config)


def _backbone(name: str) -> Backbone:
    from textcls_core.checkpoints.hub import parse
    from textcls_core.checkpoints.listing import find

    if name.startswith(HubClassifier.PREFIX):
        named, _ = parse(name)
        return _EitherKind(named.name, named.revision or LanguageModel.called(named.name).revision)
    try:
        checkpoint = find(name)
    except TextClsError:
        hub_name, _, revision = name.partition("@")
        backbone = Backbone.named(hub_name, "mixed")
        return Backbone(backbone.name, revision) if revision else backbone
    if checkpoint.backbone is None:
        raise TextClsError(f"{name} has no backbone, so it needs no download.")
    return checkpoint.backbone
