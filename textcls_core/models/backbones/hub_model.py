"""A whole model that transformers saved, which is used as it is. Nothing here needs PyTorch."""

import math
import re
from pathlib import Path
from typing import Any, ClassVar, Self

from textcls_core.models.backbones.backbone import (
    CONFIG,
    FILES,
    VOCABULARIES,
    WEIGHTS,
    Backbone,
    damaged,
    read_config,
)
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.text.language import Language

_MORE_VOCABULARIES = ("spm.model", "tokenizer.model", "sentencepiece.model", "bpe.codes", "added_tokens.json")
_SHARD = re.compile(r"model-(\d{1,5})-of-(\d{1,5})\.safetensors")
ADAPTER = "adapter_config.json"
_ADDRESS = re.compile(
    r"(https?://)?(www\.)?(huggingface\.co|hf\.co|hf-mirror\.com)/(?!datasets/|spaces/)(?P<name>[\w.-]+(/[\w.-]+)??)"
    r"(/(tree|blob|resolve|commit)/(?P<revision>[^/?#]+)[^?#]*)?/?(\?.*)?"
)


def is_address(name: str) -> bool:
    """Return whether it is the address of a model's page, as a browser shows it. Anything may follow a #."""
    return bool(_ADDRESS.fullmatch(name.strip().partition("#")[0]))


def unmerged_adapter(name: str) -> TextClsError:
    return TextClsError(
        Message(
            "{name} holds an adapter, such as LoRA, and only whole models can be opened. Merge it into its base "
            "model's weights with peft's merge_and_unload(), and save the result in a new folder.",
            name=name,
        )
    )


def weight_shapes(name: str, files: list[Path]) -> dict[str, list[int]]:
    """Return the shape of each weight in these files, without reading the weights."""
    from safetensors import SafetensorError, safe_open

    shapes: dict[str, list[int]] = {}
    try:
        for file in files:
            with safe_open(file, "numpy") as weights:
                keys = weights.keys()
                shapes |= {key: weights.get_slice(key).get_shape() for key in keys}
    except SafetensorError as error:
        raise damaged(name) from error
    return shapes


class HubModel(Backbone):
    PATTERNS: ClassVar[tuple[str, ...]] = (ADAPTER, *_MORE_VOCABULARIES, *FILES, "model-*-of-*.safetensors")
    PREFIX = "hf:"

    @classmethod
    def called(cls, name: str) -> Self:
        """The name is a folder's path, OWNER/NAME, OWNER/NAME@COMMIT, or the address of the model's page."""
        if name.strip() and Path(name).expanduser().is_dir():
            return cls(str(Path(name).expanduser().resolve()))
        hub_name, _, revision = name.partition("@")
        if address := _ADDRESS.fullmatch(name.strip()):
            hub_name = address["name"]
            revision = "" if address["revision"] in (None, "main") else address["revision"]
        if (found := cls(hub_name, revision)).is_folder or not re.fullmatch("([0-9a-f]{40})?", revision):
            raise TextClsError(
                Message("{name!r} is neither a folder nor a name on the hub, such as owner/model.", name=name)
            )
        return found

    def has_every_part(self, files: set[str]) -> bool:
        shards = [(int(found[1]), int(found[2])) for found in map(_SHARD.fullmatch, files) if found]
        every_shard = bool(shards) and sorted(shards) == [(number + 1, len(shards)) for number in range(len(shards))]
        has_tokenizer = not files.isdisjoint((*VOCABULARIES, "tokenizer_config.json"))
        return CONFIG in files and has_tokenizer and (WEIGHTS in files or every_shard)

    def folder(self) -> Path:
        place = self._place()
        if place and (place / ADAPTER).is_file():  # the weights beside it are not the ones that were trained
            raise unmerged_adapter(self.name)
        return super().folder()

    def classes_in_transformers(self) -> Any:
        """Return the mapping from each kind of config to the class that can run such a model."""
        raise NotImplementedError

    def settings(self) -> dict[str, Any]:
        return read_config(self.name, self.folder() / CONFIG)

    @property
    def language(self) -> Language:
        """As its README says. "other" stands also for many languages, and for none that is stated."""
        stated = self.metadata().get("language")
        codes = tuple(sorted(map(str, stated if isinstance(stated, list) else [stated])))
        known: dict[tuple[str, ...], Language] = {("en",): "en", ("zh",): "zh", ("en", "zh"): "mixed"}
        return known.get(codes, "other")

    def _weights_in(self, folder: Path) -> list[Path]:
        """An index of the shards is never followed, since it could name a file of any format."""
        files = [file for file in self.files_in(folder) if file.suffix == ".safetensors"]
        return files[:1] if files[0].name == WEIGHTS else files

    def weight_files(self) -> list[Path]:
        return self._weights_in(self.folder())

    def count_parameters(self) -> int:
        return sum(map(math.prod, weight_shapes(self.name, self.weight_files()).values()))
