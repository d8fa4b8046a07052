"""Lessons: Markdown files that the app turns into steps. docs/lessons.md gives their form."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from textcls_core.data.reading.decoding import TextFile
from textcls_core.system import paths
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

SHIPPED = Path(__file__).with_name("lessons")
MOST_BYTES = 200_000
_LINK = re.compile(r"\[([^\]]+)\]\((?:https?://localhost(?::\d+)?)?(/\S*)\)")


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


def _step(heading: str, *lines: str) -> Step:
    question, predictions, links, explanation = [], [], [], []
    for line in lines:
        if line.startswith(">"):
            explanation.append(line[1:].removeprefix(" "))
        elif line.startswith("- [ ] "):
            predictions.append(line.removeprefix("- [ ] ").strip())
        elif link := _LINK.fullmatch(line.strip()):
            address = urlsplit(link[2])
            links.append(Link(link[1], address.path.strip("/"), parse_qs(address.query)))
        else:
            question.append(line)
    return Step(heading[3:].strip(), "\n".join(question).strip(), predictions, links, "\n".join(explanation))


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
