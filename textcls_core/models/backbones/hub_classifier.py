"""A whole classifier that transformers saved, with its own head and labels. Nothing here needs PyTorch."""

import math
import re
from pathlib import Path
from typing import Any, Self

from textcls_core.models.backbones.backbone import (
    ARCHITECTURES,
    CONFIG,
    FILES,
    VOCABULARIES,
    WEIGHTS,
    Backbone,
    architecture,
    damaged,
    read_config,
)
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.text.language import Language

# The two models that such a classifier can be: one whose attention we can draw, and any other.
HUB_ENCODER, HUB_OTHER = HUB_MODELS = ("hub-encoder", "hub-classifier")
_MORE_VOCABULARIES = ("spm.model", "tokenizer.model", "sentencepiece.model", "bpe.codes", "added_tokens.json")
_SHARD = re.compile(r"model-(\d{1,5})-of-(\d{1,5})\.safetensors")
_MOST_LABELS = 1000


class HubClassifier(Backbone):
    PATTERNS = (*_MORE_VOCABULARIES, *FILES, "model-*-of-*.safetensors")
    PREFIX = "hf:"

    @classmethod
    def called(cls, name: str) -> Self:
        """From a folder's path, or from OWNER/NAME or OWNER/NAME@COMMIT."""
        if name.strip() and Path(name).expanduser().is_dir():
            return cls(str(Path(name).expanduser().resolve()))
        hub_name, _, revision = name.partition("@")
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

    def check_kind(self, config: Path) -> None:
        settings = read_config(self.name, config)
        if "ForSequenceClassification" not in str(settings.get("architectures")):
            raise TextClsError(
                Message(
                    "{name} is not a text classifier: it has no head that gives labels. An encoder without a head can "
                    "be the backbone of the model bert.",
                    name=self.name,
                )
            )
        if settings.get("problem_type") == "regression" or len(self._labels(settings)) < 2:
            raise TextClsError(Message("{name} gives a number and not a label, so it cannot be used.", name=self.name))

    def _labels(self, settings: dict[str, Any]) -> list[str]:
        try:
            names = settings.get("id2label") or {}
            count = len(names) or int(settings.get("num_labels", 2))
            if count > _MOST_LABELS:
                raise TextClsError(
                    Message("{name} has more than {limit:,} labels.", name=self.name, limit=_MOST_LABELS)
                )
            return [str(names[str(number)]) if names else f"LABEL_{number}" for number in range(count)]
        except (LookupError, TypeError, ValueError) as error:
            raise damaged(self.name) from error

    def settings(self) -> dict[str, Any]:
        return read_config(self.name, self.folder() / CONFIG)

    @property
    def labels(self) -> list[str]:
        return self._labels(self.settings())

    @property
    def multi_label(self) -> bool:
        return self.settings().get("problem_type") == "multi_label_classification"

    @property
    def model(self) -> str:
        return HUB_ENCODER if architecture(self.settings()) in ARCHITECTURES else HUB_OTHER

    @property
    def language(self) -> Language:
        """As its README says. "other" stands also for many languages, and for none that is stated."""
        stated = self.metadata().get("language")
        codes = tuple(sorted(map(str, stated if isinstance(stated, list) else [stated])))
        known: dict[tuple[str, ...], Language] = {("en",): "en", ("zh",): "zh", ("en", "zh"): "mixed"}
        return known.get(codes, "other")

    def weight_files(self) -> list[Path]:
        """An index of the shards is never followed, since it could name a file of any format."""
        files = [file for file in self.files_in(self.folder()) if file.suffix == ".safetensors"]
        return files[:1] if files[0].name == WEIGHTS else files

    def count_parameters(self) -> int:
        from safetensors import SafetensorError, safe_open

        count = 0
        try:
            for file in self.weight_files():
                with safe_open(file, "numpy") as weights:
                    names = weights.keys()
                    count += sum(math.prod(weights.get_slice(name).get_shape()) for name in names)
        except SafetensorError as error:
            raise damaged(self.name) from error
        return count
