"""The error by which the reader asks the user something."""

from collections.abc import Sequence
from typing import Literal

from textcls_core.system.errors import TextClsError

Setting = Literal["text_column", "label_column", "split_column", "sheet", "encoding", "header", "by"]


class ReadingError(TextClsError):
    """One `setting` of `Reading` would settle it. The app shows `cause` beside a box; `str()` adds the flag."""

    def __init__(self, cause: str, setting: Setting, candidates: Sequence[str] = ()) -> None:
        super().__init__(cause, setting, candidates)
        self.cause = cause
        self.setting = setting
        self.candidates = list(candidates)

    def __str__(self) -> str:
        flag = "--" + self.setting.replace("_", "-")
        if self.setting == "header":
            return f"{self.cause} Use --header or --no-header."
        if self.setting == "encoding":
            return f"{self.cause} Try {flag} {self.candidates[0]}"
        return f"{self.cause} Choose with {flag}, from: {', '.join(self.candidates)}."


class SeveralFit(ReadingError):
    """Each of the candidates would do."""
