"""What a run's status.json holds. The worker writes it, and the app reads it."""

import time
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from textcls_core.system.messages import Message, from_stored, to_stored
from textcls_core.system.progress import Epoch
from textcls_core.system.storage import read_json, write_json

State = Literal["starting", "queued", "running", "finished", "stopped", "failed", "interrupted"]
ACTIVE = ("starting", "queued", "running")


class Status(BaseModel):
    state: State = "starting"
    updated: float = 0
    stage: str = ""
    fraction: float = 0
    seconds_left: float | None = None
    losses: list[tuple[float, float]] = []  # (epochs done, training loss), of a run from before there were snapshots
    history: list[Epoch] = []
    warnings: list[str] = []
    error: str = ""

    @property
    def active(self) -> bool:
        return self.state in ACTIVE

    def write(self, path: Path) -> None:
        """Its sentences are stored in English, and again under `messages` in the form that can be translated."""
        sentences = [self.stage, self.error, *self.warnings]
        messages = {str(one): to_stored(one) for one in sentences if isinstance(one, Message)}
        write_json(path, self.model_dump() | {"updated": time.time(), "messages": messages})

    @classmethod
    def read(cls, path: Path) -> "Status":
        try:
            fields: dict[str, Any] = read_json(path)
            status = cls.model_validate(fields)
            messages = {english: from_stored(stored) for english, stored in fields.get("messages", {}).items()}
        except (OSError, ValueError, LookupError):
            return cls(state="interrupted")
        status.stage = messages.get(status.stage, status.stage)
        status.error = messages.get(status.error, status.error)
        status.warnings = [messages.get(warning, warning) for warning in status.warnings]
        return status
