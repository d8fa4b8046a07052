"""A whole classifier that transformers saved, with its own head and labels. Nothing here needs PyTorch."""

import math
import re
from pathlib import Path
from typing import Any, Self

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

# The two models that such a classifier can be: one whose attention we can draw, and any other.
HUB_ENCODER, HUB_OTHER = HUB_MODELS = ("hub-encoder", "hub-classifier")
_MORE_VOCABULARIES = ("spm.model", "tokenizer.model", "sentencepiece.model", "bpe.codes", "added_tokens.json")
_SHARD = re.compile(r"model-(\d{1,5})-of-(\d{1,5})\.safetensors")
_MOST_LABELS = 1000
ADAPTER = "adapter_config.json"
_ADDRESS = re.compile(
    r"(https?://)?(www\.)?(huggingface\.co|hf\.co|hf-mirror\.com)/(?!datasets/|spaces/)(?P<name>[\w.-]+(/[\w.-]+)??)"
    r"(/(tree|blob|resolve|commit)/(?P<revision>[^/?#]+)[^?#]*)?/?(\?.*)?"
)
# Parts of the names of classes in transformers, and of the weights of their heads.
_OTHER_TASK = re.compile("(Token|Image|Audio)Classification|QuestionAnswering|MultipleChoice")
_NO_TASK = re.compile("Model|LM|PreTraining|Generation")
_HEAD = re.compile(r"classif|score\.")
# Labels that only a model of pairs has: of inference, or of paraphrases.
_OF_PAIRS = re.compile(r"(not?[_ -])?entail(ment|s|ed)?|not[_ -](equivalent|duplicate|paraphrase)", re.IGNORECASE)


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


def no_head(name: str) -> TextClsError:
    return TextClsError(
        Message(
            "{name} is not a text classifier: it has no head that gives labels. An encoder without a head can "
            "be the backbone of the model bert.",
            name=name,
        )
    )


def _shapes(name: str, files: list[Path]) -> dict[str, list[int]]:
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


class HubClassifier(Backbone):
    PATTERNS = (ADAPTER, *_MORE_VOCABULARIES, *FILES, "model-*-of-*.safetensors")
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

    def check_kind(self, config: Path) -> None:
        settings = read_config(self.name, config)
        if not self._may_have_head(settings, config.parent):
            raise no_head(self.name)
        labels = self._labels(settings)
        if settings.get("problem_type") == "regression" or len(labels) < 2:
            raise TextClsError(Message("{name} gives a number and not a label, so it cannot be used.", name=self.name))
        if any(map(_OF_PAIRS.fullmatch, labels)):
            raise TextClsError(
                Message(
                    "{name} judges pairs of texts, so its answer for one text means nothing. To classify by the names "
                    "of your classes, use zero_shot in Python, or Own classes in the app.",
                    name=self.name,
                )
            )

    def _may_have_head(self, settings: dict[str, Any], folder: Path) -> bool:
        """People give their classes any name, so the weights decide. Before a download, only config.json is here."""
        classes = str(settings.get("architectures"))
        if _OTHER_TASK.search(classes):
            return False
        if "Classif" in classes:
            return True
        if self.is_here:
            return any(map(_HEAD.search, _shapes(self.name, self._weights_in(folder))))
        has_named_labels = any(not label.startswith("LABEL_") for label in self._labels(settings))
        return has_named_labels or not _NO_TASK.search(classes)

    def _labels(self, settings: dict[str, Any]) -> list[str]:
        try:
            names = settings.get("id2label") or {}
            count = len(names) or int(settings.get("num_labels", 2))
            if count > _MOST_LABELS:
                raise TextClsError(
                    Message("{name} has more than {limit:,} labels.", name=self.name, limit=_MOST_LABELS)
                )
            return [str(names[str(number)]) if names else f"LABEL_{number}" for number in range(count)]
        except KeyError as error:
            raise TextClsError(
                Message(
                    "In the config.json of {name}, id2label must number the labels from 0, with no gap.", name=self.name
                )
            ) from error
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
        return sum(map(math.prod, _shapes(self.name, self.weight_files()).values()))
