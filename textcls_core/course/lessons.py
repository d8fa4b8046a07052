"""Lessons: Markdown files that the app turns into steps. docs/lessons.md gives their form."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from textcls_core.data.reading.decoding import TextFile
from textcls_core.system import paths
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

SHIPPED = Path(__file__).with_name("lessons")
MOST_BYTES = 200_000
_LINK = re.compile(r"\[([^\]]+)\]\((?:https?://localhost(?::\d+)?)?(/\S*)\)")
_VIEW = re.compile(r"!\[([^\]]*)\]\(/([a-z]+(?:\?.*)?)\)")
_FACT = re.compile(r"\{\{ *(?:(\d)\.)?(\w+) *\}\}")


@dataclass(frozen=True)
class Link:
    label: str
    page: str  # its path, without the slash
    choices: dict[str, list[str]]


@dataclass(frozen=True)
class Step:
    title: str
    question: str  # Markdown, as is the explanation
    predictions: list[str]
    links: list[Link]
    explanation: str
    right: int | None = None  # the prediction that comes true, if the lesson says
    views: list[Link] = field(default_factory=list)  # whose `page` is the name of a view

    def explained(self, facts: Sequence[Mapping[str, str]]) -> str:
        """With {{name}} filled in from the facts of its first view, and {{2.name}} from those of its second."""

        def fact(found: re.Match[str]) -> str:
            view = int(found[1] or 1) - 1
            return facts[view].get(found[2], found[0]) if 0 <= view < len(facts) else found[0]

        return _FACT.sub(fact, self.explanation)


@dataclass(frozen=True)
class Lesson:
    title: str
    introduction: str
    steps: list[Step]


def _sections(text: str) -> list[list[str]]:
    """The lines before the first `##` heading, and then those of each."""
    sections: list[list[str]] = [[]]
    in_code = False
    for line in text.splitlines():
        in_code ^= line.startswith("```")
        if line.startswith("## ") and not in_code:
            sections.append([])
        sections[-1].append(line)
    return sections


def _link(found: re.Match[str]) -> Link:
    address = urlsplit(found[2])
    return Link(found[1], address.path.strip("/"), parse_qs(address.query))


def _step(heading: str, *lines: str) -> Step:
    question = []
    links = []
    views = []
    explanation = []
    right = None
    predictions: list[str] = []
    for line in lines:
        if line.startswith(">"):
            explanation.append(line[1:].removeprefix(" "))
        elif line.lower().startswith(("- [ ] ", "- [x] ")):
            right = right if line[3] == " " else len(predictions)
            predictions.append(line[6:].strip())
        elif link := _LINK.fullmatch(line.strip()):
            links.append(_link(link))
        elif view := _VIEW.fullmatch(line.strip()):
            views.append(_link(view))
        else:
            question.append(line)
    return Step(
        heading[3:].strip(), "\n".join(question).strip(), predictions, links, "\n".join(explanation), right, views
    )


def read_lesson(path: Path) -> Lesson:
    if path.stat().st_size > MOST_BYTES:
        raise TextClsError(
            Message("{name} is past the limit of {limit:,} bytes for a lesson.", name=path.name, limit=MOST_BYTES)
        )
    opening, *steps = _sections("".join(TextFile(path, None).lines()).strip())
    title = opening.pop(0)[2:].strip() if opening and opening[0].startswith("# ") else path.stem
    return Lesson(title, "\n".join(opening).strip(), [_step(*lines) for lines in steps])


def lesson_files(language: str) -> dict[str, Path]:
    """By name: the shipped ones, then the teacher's. NAME.md serves every language that has no NAME.LANGUAGE.md."""
    files: dict[str, Path] = {}
    for folder in (SHIPPED, paths.home() / "lessons"):
        found = [path for path in sorted(folder.glob("[!.]*.md")) if path.is_file()]
        for name in dict.fromkeys(re.sub(r"\.(en|zh)$", "", path.stem) for path in found):
            versions = [folder / f"{name}{ending}.md" for ending in (f".{language}", "", ".en", ".zh")]
            files[name] = next(path for path in versions if path in found)
    return files
