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
_FRONT_MATTER = re.compile(r"---\s*\n((?:(?:part|summary) *[:：].*\n)+)---\s*\n", re.IGNORECASE)
_FIELD = re.compile(r"^(\w+) *[:：](.*)", re.MULTILINE)
_INSERTED = re.compile(r"\d+([a-z])-")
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
    part: str = ""  # of the course
    summary: str = ""  # one line of plain text

    @property
    def questions(self) -> list[int]:
        """The steps that a student must run to finish the lesson."""
        return [number for number, step in enumerate(self.steps) if step.explanation]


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
            if line.lower().startswith("- [x]"):
                right = len(predictions)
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


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    """Return the fields that stand between two lines of `---` at the top, and the rest of the text."""
    found = _FRONT_MATTER.match(text)
    if not found:
        return {}, text
    return {name.lower(): value.strip() for name, value in _FIELD.findall(found[1])}, text[found.end() :]


def read_lesson(path: Path) -> Lesson:
    if path.stat().st_size > MOST_BYTES:
        raise TextClsError(
            Message("{name} is past the limit of {limit:,} bytes for a lesson.", name=path.name, limit=MOST_BYTES)
        )
    fields, text = _front_matter("".join(TextFile(path, None).lines()).strip())
    opening, *steps = _sections(text)
    title = opening.pop(0)[2:].strip() if opening and opening[0].startswith("# ") else path.stem
    introduction = "\n".join(opening).strip()
    return Lesson(
        title, introduction, [_step(*lines) for lines in steps], fields.get("part", ""), fields.get("summary", "")
    )


def lesson_files(language: str) -> dict[str, Path]:
    """By name: the shipped ones, then the teacher's. NAME.md serves every language that has no NAME.LANGUAGE.md."""
    files: dict[str, Path] = {}
    for folder in (SHIPPED, paths.home() / "lessons"):
        found = [path for path in sorted(folder.glob("[!.]*.md")) if path.is_file()]
        for name in dict.fromkeys(re.sub(r"\.(en|zh)$", "", path.stem) for path in found):
            versions = [folder / f"{name}{ending}.md" for ending in (f".{language}", "", ".en", ".zh")]
            files[name] = next(path for path in versions if path in found)
    return files


@dataclass(frozen=True)
class Entry:
    """A lesson in the course's list. One whose file cannot be read has no steps, and says why when it is opened."""

    name: str
    number: str
    path: Path
    lesson: Lesson

    def picture(self) -> bytes | None:
        """Return the lesson's NAME.svg, if it has one of no more than a lesson's size."""
        file = self.path.with_name(f"{self.name}.svg")
        try:
            return file.read_bytes() if file.stat().st_size <= MOST_BYTES else None
        except OSError:
            return None


def course(language: str) -> list[Entry]:
    """List the lessons in order. A name such as `10b-…` makes lesson 10b, so the later ones keep their numbers."""
    entries = []
    count = 0
    for name, path in lesson_files(language).items():
        inserted = _INSERTED.match(name) if path.parent == SHIPPED else None
        if not inserted:
            count += 1
        try:
            lesson = read_lesson(path)
        except (TextClsError, OSError):
            lesson = Lesson(path.name, "", [])
        entries.append(Entry(name, f"{count}{inserted[1] if inserted else ''}", path, lesson))
    return entries
