"""What a checkpoint says about itself, in model.json and card.json. Reading it needs no PyTorch."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import BaseModel, Field, model_validator

from textcls_core import upgrading
from textcls_core.models.backbones.backbone import Backbone
from textcls_core.models.backbones.hub_classifier import HUB_MODELS, HubClassifier
from textcls_core.models.backbones.language_model import PROMPTED, LanguageModel
from textcls_core.system import paths
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import Epoch
from textcls_core.system.storage import read_json
from textcls_core.text.language import Language

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

FORMAT = 2
MAX_ROWS = 5_000_000  # of one table
_MOST_BYTES = 2**28  # of one table
MODEL = "model.json"
CARD = "card.json"
WEIGHTS = "weights.safetensors"
WORDS = "vocabulary.parquet"
PAIRS = "pairs.parquet"
PREDICTIONS = "predictions.parquet"
SEEN = "seen.parquet"
LEARNED = (WEIGHTS, WORDS, PAIRS)
OPTIONAL = (PREDICTIONS, SEEN)
FILES = (MODEL, CARD, *LEARNED, *OPTIONAL)


class Header(BaseModel):
    """What it takes to build the model again."""

    format: int = FORMAT
    model: str
    preset: str
    changes: dict[str, Any]  # the options that the user set
    options: dict[str, Any]  # every option, so that a later change to a preset changes nothing here
    seed: int
    language: Language
    labels: list[bool | int | float | str] = Field(min_length=2, max_length=1000)
    temperature: float = Field(default=1.0, gt=0, allow_inf_nan=False)
    thresholds: list[Annotated[float, Field(ge=0, le=1)]] | None = (
        None  # one for each label, if a text can have several
    )
    margin_temperature: float = Field(default=1.0, gt=0, allow_inf_nan=False)  # see TrainedModel
    dictionary: list[tuple[str, int]] = []  # the user's words for jieba, with their frequencies
    history: list[Epoch] = []
    digests: dict[str, str] = {}  # the SHA-256 of each LEARNED file; older checkpoints have none
    sample_outputs: list[float] = Field(default=[], exclude_if=lambda value: not value)  # of a user's own model
    original: str = Field(default="", exclude_if=lambda value: not value)  # the paper's model that it is a variation of

    @property
    def label_set(self) -> tuple[str, ...]:
        """The labels of a multi-label model. Empty for any other."""
        return tuple(map(str, self.labels)) if self.thresholds else ()

    @property
    def is_from_hub(self) -> bool:
        """Whether someone else trained it, on texts that we do not know. Its checkpoint then only names its files."""
        return self.model in HUB_MODELS or self.is_prompted

    @property
    def is_prompted(self) -> bool:
        """Whether it asks a language model."""
        return self.model == PROMPTED

    @model_validator(mode="after")
    def _a_threshold_for_each_label(self) -> Self:
        if self.thresholds is not None and len(self.thresholds) != len(self.labels):
            raise ValueError("thresholds")
        return self


class Summary(BaseModel):
    """Scores on one split, as fractions."""

    accuracy: float = Field(ge=0, le=1)
    macro_precision: float = Field(ge=0, le=1)
    macro_recall: float = Field(ge=0, le=1)
    macro_f1: float = Field(ge=0, le=1)
    texts: int = Field(gt=0)
    micro_f1: float | None = Field(None, ge=0, le=1, exclude_if=lambda value: value is None)  # with several labels


class CrossValidated(Summary):
    """Of every text, each by a model that had not seen it."""

    interval: tuple[float, float]
    folds: list[float]


class Checked(BaseModel):
    """A behavioural test's result."""

    name: str
    cases: int = Field(gt=0)
    failure_rate: float = Field(ge=0, le=1)


class Bias(BaseModel):
    """A plain statement of identity that the model takes for an opinion."""

    text: str
    label: str
    confidence: float = Field(ge=0, le=1)


class Card(BaseModel):
    """Where a model came from, and how good it is."""

    corpus: str | None = None  # None for texts given in Python
    fingerprint: str = ""  # of the corpus's content; empty where it was not recorded
    credit: str = ""
    backbone: str = ""  # the credit of its pretrained encoder
    teacher: str = ""  # the model that it was distilled from, with that model's credits
    command: str = ""
    job: dict[str, Any] = Field(default={}, exclude_if=lambda value: not value)  # an older card has none
    created: str = ""
    device: str = ""
    versions: dict[str, str] = {}
    parameters: int = 0
    train_texts: int = 0
    unlabelled_texts: int = 0  # that the teacher labelled for it
    seconds: float = 0  # of training, from raw text
    stopped: bool = False  # before its last epoch, or before its cross-validation or refit
    validation: Summary | None = None
    test: Summary | None = None
    cross_validation: CrossValidated | None = None
    refit: bool = False  # trained again on every row, after all these scores and its test answers were taken
    seen_in_test: int | None = None  # test texts that repeat one seen in training; None if not recorded
    seen_left_out: bool = False  # of `test`. An older card's score includes them
    texts_per_second: float | None = None  # classifying the test texts
    checks: list[Checked] = Field(default=[], exclude_if=lambda value: not value)  # a shipped model has these two
    biases: list[Bias] = Field(default=[], exclude_if=lambda value: not value)


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path
    header: Header
    card: Card
    title: str = ""  # what the user called its run

    @classmethod
    def at(cls, folder: Path, name: str | None = None) -> "Checkpoint":
        if not (folder / MODEL).is_file():
            raise TextClsError(
                Message("{name} is not a checkpoint: it has no {model}.", name=name or folder, model=MODEL)
            )
        try:
            fields = read_json(folder / MODEL)
            newer = fields["format"] > FORMAT
            if not newer:
                card = Card.model_validate(read_json(folder / CARD))
                header = Header.model_validate(upgrading.header(fields, card.model_dump()))
                return cls(name or str(folder), folder, header, card)
        except (OSError, ValueError, TypeError, KeyError, RecursionError) as error:
            raise damaged(name or str(folder), f"{MODEL} or {CARD}") from error
        raise TextClsError(
            Message(
                "{name} has format {found}, and this version reads up to {format}. Update TextCls Lab.",
                name=name or folder,
                found=fields["format"],
                format=FORMAT,
            )
        )

    @property
    def bytes(self) -> int:
        return sum((self.folder / name).stat().st_size for name in FILES if (self.folder / name).is_file())

    @property
    def backbone(self) -> Backbone | None:
        """The pretrained encoder that it needs, and does not hold."""
        options = self.header.options
        if not {"backbone", "revision"} <= options.keys():
            return None
        name = str(options["backbone"])
        revision = str(options["revision"])
        if self.header.is_prompted:
            return LanguageModel(name, revision)
        return HubClassifier(name, revision) if self.header.is_from_hub else Backbone(name, revision)

    @property
    def unsure_below(self) -> float:
        return self.header.options.get("unsure_below", 0)

    @property
    def may_score_seen_texts(self) -> bool:
        """Whether `card.test` may include texts that the model saw in training."""
        return bool(self.card.test) and not self.card.seen_left_out and self.card.seen_in_test != 0

    @property
    def changes(self) -> dict[str, Any]:
        """The options that the user set, less what training never reached."""
        changes = dict(self.header.changes)
        if self.card.stopped:
            changes.pop("epochs", None)
        if changes.get("train_size") and self.card.train_texts:
            changes["train_size"] = min(changes["train_size"], self.card.train_texts)
        return changes

    @property
    def unfinished(self) -> str:
        """How far it came. Empty if it finished."""
        done = len(self.header.history)
        planned = self.header.options.get("epochs", 0)
        if self.card.stopped and 0 < done < planned:
            return Message("stopped after {done} of {planned} epochs", done=done, planned=planned)
        return Message("stopped before its end") if self.card.stopped else ""

    @property
    def is_shipped(self) -> bool:
        return self.folder.is_relative_to(paths.SHIPPED)

    @property
    def transductive(self) -> bool:
        return bool(self.header.options.get("transductive"))


def read_columns(path: Path, columns: list[str], optional: Sequence[str] = ()) -> "pa.Table":
    """One of a checkpoint's Parquet files. A small file can claim to be a huge table, so its size is checked first."""
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path, page_checksum_verification=True) as file:
        groups = (file.metadata.row_group(index) for index in range(file.num_row_groups))
        if file.metadata.num_rows > MAX_ROWS or sum(group.total_byte_size for group in groups) > _MOST_BYTES:
            raise ValueError(path.name)
        columns = columns + [name for name in optional if name in file.schema_arrow.names]
        return file.read(columns).select(columns)


def read_table(path: Path, columns: list[str], optional: Sequence[str] = ()) -> "pd.DataFrame":
    return read_columns(path, columns, optional).to_pandas(ignore_metadata=True)


def damaged(name: str, part: str) -> TextClsError:
    return TextClsError(
        Message(
            "{name} is damaged, or is not a TextCls Lab checkpoint: {part} cannot be read. Copy or train it again.",
            name=name,
            part=part,
        )
    )
