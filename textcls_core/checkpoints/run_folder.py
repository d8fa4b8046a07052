"""A run's folder, as far as finding its checkpoint needs: what job.json says, and where the model lies."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from textcls_core import upgrading
from textcls_core.system import paths
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.storage import read_json

FORMAT = 3
MANIFEST = "job.json"
MODEL_FOLDER = "model"
TAG_LENGTH = 6  # a visitor is named by the start of their `owner`

Kind = Literal["model", "experiment"]


class Manifest(BaseModel):
    """What job.json holds."""

    format: int = FORMAT
    kind: Kind
    job: dict[str, Any]  # a model's Job, or an experiment's Plan
    imported: bool = False  # the model was trained elsewhere, so it has no job
    title: str = ""
    owner: str = ""  # a classroom visitor's key, hashed; empty for the teacher
    created: float = 0


@dataclass(frozen=True)
class RunFolder:
    number: int

    @property
    def folder(self) -> Path:
        return paths.runs() / str(self.number)

    @property
    def manifest(self) -> Manifest:
        try:
            stored = read_json(self.folder / MANIFEST)
            if stored.get("format", FORMAT) <= FORMAT:
                return Manifest.model_validate(upgrading.manifest(stored, self.model_folder))
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise self.damaged() if self.folder.is_dir() else self.deleted() from error
        raise TextClsError(
            Message("Run {number} was made by a newer TextCls Lab. Update to open it.", number=self.number)
        )

    @property
    def model_folder(self) -> Path:
        return self.folder / MODEL_FOLDER

    @property
    def has_model(self) -> bool:
        return self.model_folder.is_dir()

    def damaged(self) -> TextClsError:
        return TextClsError(Message("The job.json of run {number} is damaged.", number=self.number))

    def deleted(self) -> TextClsError:
        return TextClsError(Message("Run {number} was deleted.", number=self.number))


def run_numbers() -> list[int]:
    """Oldest first."""
    return sorted(int(path.name) for path in paths.runs().glob("*") if path.name.isdecimal())
