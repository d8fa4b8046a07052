"""What a lesson asks of a view: the choices in its address."""

from dataclasses import dataclass

from textcls_core import TextClsError
from textcls_core.checkpoints.header import Checkpoint
from textcls_core.course.lessons import Link
from textcls_core.system.messages import Message
from textcls_ui.parts import pickers
from textcls_ui.parts.examples import EXAMPLES

Facts = dict[str, str]  # what a view showed, for the explanation to quote


@dataclass(frozen=True)
class Asked:
    view: Link

    def get(self, name: str, default: str = "") -> str:
        return self.view.choices.get(name, [default])[0]

    def __getitem__(self, name: str) -> str:
        if not self.get(name):
            raise self.wrong(name)
        return self.get(name)

    def wrong(self, name: str) -> TextClsError:
        return TextClsError(Message("The view {view} needs a right value for {name}.", view=self.view.page, name=name))

    def checkpoint(self, name: str = "model") -> Checkpoint:
        wanted = f"{self['task']}/{self[name]}"
        if not (found := [one for one in pickers.all_models() if one.name == wanted]):
            raise self.wrong(name)
        return found[0]

    @property
    def text(self) -> str:
        return EXAMPLES.get(self.get("task"), {}).get(self.get("example")) or self["text"]
