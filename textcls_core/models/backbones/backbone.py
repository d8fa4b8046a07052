"""Which pretrained encoder is meant, and where its files are on this machine. Nothing here uses the network."""

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, Self

from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.storage import file_digest, read_json, write_json
from textcls_core.text.language import Language

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
CARD = "README.md"
VOCABULARIES = ("tokenizer.json", "vocab.txt", "vocab.json", "sentencepiece.bpe.model", "spiece.model")  # one will do
FILES = (CONFIG, CARD, "tokenizer_config.json", "special_tokens_map.json", "merges.txt", *VOCABULARIES, WEIGHTS)
# The kinds whose attention transformers lets us replace, to draw it and to switch a head off.
ARCHITECTURES = ("bert", "albert", "camembert", "distilbert", "electra", "ernie", "roberta", "xlm-roberta")
_HUB_NAME = re.compile(r"(?!.*(\.\.|--))(\w[\w.-]{0,95}/)?\w([\w.-]{0,94}\w)?", re.ASCII)


@dataclass(frozen=True)
class Backbone:
    name: str  # on the hub, or a folder's absolute path
    revision: str = ""  # the hub's commit, or a digest of the folder's files; empty for whichever is found
    PATTERNS: ClassVar[tuple[str, ...]] = FILES  # of the only files that are fetched and read, the weights last
    PREFIX: ClassVar[str] = ""  # of its name in a command

    @classmethod
    def named(cls, name: str, language: Language) -> "Backbone":
        """What the option `backbone` means for texts in this language."""
        if name == "auto":
            return DEFAULTS[language]
        if name.strip() and Path(name).expanduser().is_dir():
            return cls(str(Path(name).expanduser().resolve()))
        if not _HUB_NAME.fullmatch(name):
            raise TextClsError(
                Message("The backbone {name!r} is neither a folder nor a hub name such as owner/model.", name=name)
            )
        return next((default for default in DEFAULTS.values() if default.name == name), cls(name))

    @property
    def is_folder(self) -> bool:
        return not _HUB_NAME.fullmatch(self.name)

    @property
    def text_prefix(self) -> str:
        """The words that stood before each text when it was pretrained. E5's card asks for these when classifying."""
        return "query: " if re.fullmatch(r"intfloat/(multilingual-)?e5-(small|base|large)(-v2)?", self.name) else ""

    def _place(self) -> Path | None:
        if self.is_folder:
            return Path(self.name)
        from huggingface_hub import try_to_load_from_cache

        found = try_to_load_from_cache(self.name, CONFIG, revision=self.revision or None)
        return Path(found).parent if isinstance(found, str) else None

    @property
    def is_here(self) -> bool:
        place = self._place()
        return bool(place and self.has_every_part({file.name for file in self.files_in(place)}))

    def wanted(self, files: Iterable[str]) -> list[str]:
        """Those that match `PATTERNS`, in that order."""
        files = sorted(name for name in files if "/" not in name)
        return [name for pattern in self.PATTERNS for name in files if fnmatchcase(name, pattern)]

    def files_in(self, folder: Path) -> list[Path]:
        """Those that decide its answers."""
        names = self.wanted(file.name for file in folder.glob("*") if file.is_file())
        return [folder / name for name in names if name != CARD]

    def has_every_part(self, files: set[str]) -> bool:
        return {CONFIG, WEIGHTS} <= files and not files.isdisjoint(VOCABULARIES)

    def check_kind(self, config: Path) -> None:
        kind = architecture(read_config(self.name, config))
        if kind not in ARCHITECTURES:
            raise TextClsError(
                Message(
                    "{name} is a model of the kind {kind}. A backbone must be one of: {names}.",
                    name=self.name,
                    kind=kind,
                    names=", ".join(ARCHITECTURES),
                )
            )

    def folder(self) -> Path:
        """Its files, which are of this revision and of a kind that can be used."""
        place = self._place()
        if self.is_folder and not Path(self.name).is_dir():
            raise TextClsError(Message("The backbone's folder {name} is not on this machine.", name=self.name))
        if place is None or not self.is_here:
            raise incomplete(self.name) if self.is_folder else MissingBackbone(self)
        if self.is_folder and self.revision not in ("", _digest(self.files_in(place))):
            raise TextClsError(
                Message(
                    "The backbone in {name} is not the one that this model was trained on: its files have changed.",
                    name=self.name,
                )
            )
        self.check_kind(place / CONFIG)
        return place

    def sound_folder(self) -> Path:
        """`folder`, once its files are found to be as they were downloaded. Each file is read once in a process."""
        place = self.folder()
        if not self.is_folder and any(_sha256(place / name) != known for name, known in _known_digests(place).items()):
            raise damaged(self.name)
        return place

    def keep_digests(self) -> None:
        """Just after a download."""
        place = self.folder()
        write_json(_digests_file(place), {file.name: _sha256(file) for file in self.files_in(place)})

    def digest(self) -> str:
        """Of its files as they are now."""
        return _digest(self.files_in(self.folder()))

    def pinned(self) -> Self:
        """With the revision that is on this machine."""
        folder = self.folder()
        return replace(self, revision=self.digest() if self.is_folder else folder.name)

    def metadata(self) -> dict[str, Any]:
        """What the head of its README says."""
        from huggingface_hub.repocard import metadata_load
        from yaml import YAMLError

        try:
            return metadata_load(self.folder() / CARD) or {}
        except (OSError, ValueError, YAMLError):
            return {}

    def credit(self) -> str:
        licence = self.metadata().get("license")
        return f"{self.name}, revision {self.revision[:12]}" + (f", licence {licence}" if licence else "")


# Each is pinned to a commit, so that one download serves every model that was trained on it.
DEFAULTS: dict[Language, Backbone] = {
    "zh": Backbone("google-bert/bert-base-chinese", "8f23c25b06e129b6c986331a13d8d025a92cf0ea"),
    "en": Backbone("intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52"),
    "mixed": Backbone(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}
DEFAULTS["other"] = DEFAULTS["mixed"]


class MissingBackbone(TextClsError):
    """It is on the hub, as far as is known, and a download would mend this."""

    def __init__(self, backbone: Backbone) -> None:
        pinned = backbone.revision and backbone not in DEFAULTS.values()
        super().__init__(
            Message(
                "This model needs the backbone {name}, which is not on this machine. Fetch it with "
                "`textcls download {wanted}`.",
                name=backbone.name,
                wanted=backbone.PREFIX + (f"{backbone.name}@{backbone.revision}" if pinned else backbone.name),
            )
        )
        self.backbone = backbone

    def __reduce__(self) -> tuple[Any, ...]:  # scikit-learn sends errors between its processes
        return type(self), (self.backbone,)


def incomplete(name: str) -> TextClsError:
    return TextClsError(
        Message(
            "{name} must have config.json, model.safetensors and a tokenizer. Weights in other "
            "formats are never read, since they can run code.",
            name=name,
        )
    )


def read_config(name: str, config: Path) -> dict[str, Any]:
    try:
        settings = read_json(config)
        return settings | {"model_type": str(settings["model_type"])}
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise damaged(name) from error


def architecture(settings: dict[str, Any]) -> str:
    return "decoder" if settings.get("is_decoder") else settings["model_type"]


def damaged(name: str) -> TextClsError:
    return TextClsError(
        Message(
            "The files of {name} cannot be read. Copy its folder again, or fetch it again with "
            "`textcls download --again`.",
            name=name,
        )
    )


def cached_names() -> list[str]:
    """Return the name of each model of which Hugging Face's cache has any file."""
    from huggingface_hub import constants

    folders = Path(constants.HF_HUB_CACHE).glob("models--*")
    return sorted(folder.name.removeprefix("models--").replace("--", "/") for folder in folders)


def fetched() -> list[str]:
    """The names of the hub's backbones that are on this machine."""
    return [name for name in cached_names() if _is_usable(name)]


def _is_usable(name: str) -> bool:
    try:
        return bool(Backbone.named(name, "mixed").folder())
    except TextClsError:
        return False


def _digest(files: list[Path]) -> str:
    return hashlib.sha256(bytes.fromhex("".join(map(_sha256, files)))).hexdigest()[:40]


def _sha256(file: Path) -> str:
    return _sha256_when(file, file.stat().st_size, file.stat().st_mtime_ns) if file.is_file() else ""


@lru_cache(256)
def _sha256_when(file: Path, size: int, changed: int) -> str:
    """The size and the time only say when to read the file again."""
    return file_digest(file)


def _digests_file(snapshot: Path) -> Path:
    return snapshot.parents[1] / "textcls" / f"{snapshot.name}.json"


def _known_digests(snapshot: Path) -> dict[str, str]:
    """By file. If another program did the download, the hub's cache links the weights to a file named by its digest."""
    known = {}
    with suppress(OSError, ValueError, TypeError):
        known.update(read_json(_digests_file(snapshot)))
    weights = snapshot / WEIGHTS
    if weights.is_symlink() and re.fullmatch("[0-9a-f]{64}", weights.readlink().name):
        known[WEIGHTS] = weights.readlink().name
    return known
