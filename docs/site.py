"""What MkDocs adds to these pages: the README, the source files that they link to, and a generated reference."""

import inspect
import os
import re
import textwrap
from pathlib import Path
from typing import Any

import typer
from mkdocs.structure.files import File

import textcls_core
from textcls_core import TextClassifier, cli
from textcls_core.models.base.spec import PRESETS
from textcls_core.models.registry import MODELS

_DOCS = Path(__file__).parent
_AT_THE_TOP = {"README.md": "index.md", "README.zh.md": "README.zh.md", "CHANGELOG.md": "CHANGELOG.md"}
_LINK = re.compile(r"(?<=\]\()(?!https?:|#|/)[^)#]+")


def _table(header: list[str], rows: list[list[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |" for line in lines)


def _documented(name: str, thing: Any) -> str:
    text, mark, example = (inspect.getdoc(thing) or "").partition(">>>")
    summary, _, arguments = text.partition("Args:\n")
    listed = re.findall(r"^(\w+): (.*?)(?=^\w|\Z)", textwrap.dedent(arguments), re.MULTILINE | re.DOTALL)
    parts = [f"## {name}", summary]
    if listed:
        defaults = {
            name: one.default
            for name, one in inspect.signature(thing).parameters.items()
            if one.default is not one.empty
        }
        shown = {name: "" if callable(value) else f"`{value!r}`" for name, value in defaults.items()}
        parts.append(
            _table(
                ["argument", "default", "meaning"],
                [[f"`{one}`", shown.get(one, ""), " ".join(about.split())] for one, about in listed],
            )
        )
    return "\n\n".join([*parts, f"```python\n{mark}{example}\n```"])


def _python() -> str:
    public = {name: getattr(textcls_core, name) for name in textcls_core.__all__}
    public |= {
        f"TextClassifier.{name}": one
        for name, one in vars(TextClassifier).items()
        if ">>>" in str(one.__doc__) and callable(one)
    }
    return "\n\n".join(["# Every Python call", *(_documented(name, public[name]) for name in sorted(public))])


def _commands() -> str:
    group: Any = typer.main.get_command(cli.app)
    parts = []
    for name, command in group.commands.items():
        rows: list[list[object]] = [[f"`{one.opts[0]}`", one.help or ""] for one in command.params]
        parts += [f"## textcls {name}", command.help, _table(["argument or flag", "meaning"], rows)]
    return "\n\n".join(parts)


def _options() -> str:
    parts = ["# Every model's options"]
    for name, spec in MODELS.items():
        presets = [spec.resolve(preset).model_dump() for preset in PRESETS]
        rows = [
            [f"`{option}`", *(values[option] for values in presets), field.description]
            for option, field in spec.offered.items()
        ]
        parts += [f"## {name}", spec.summary, _table(["option", *PRESETS, "meaning"], rows)]
    return "\n\n".join(parts)


def _in_the_site(path: Path) -> str:
    name = Path(os.path.relpath(path, _DOCS.parent)).as_posix()
    return name.removeprefix("docs/") if name.startswith("docs/") else _AT_THE_TOP.get(name, f"source/{name}.md")


def on_files(files: Any, config: Any) -> None:
    pages = {"python.md": _python(), "options.md": _options()}
    for page in [*_DOCS.glob("*.md"), *(_DOCS.parent / name for name in _AT_THE_TOP)]:
        text = page.read_text(encoding="utf-8")
        for path in (page.parent / target for target in _LINK.findall(text)):
            if _in_the_site(path).startswith("source/") and path.is_file():
                pages[_in_the_site(path)] = f"# {path.name}\n\n````\n{path.read_text(encoding='utf-8')}````"
        pages[_in_the_site(page)] = _LINK.sub(lambda link, page=page: _in_the_site(page.parent / link[0]), text)  # type: ignore[misc]
    pages["commands.md"] += f"\n{_commands()}"
    for name, content in pages.items():
        if written := files.get_file_from_path(name):
            files.remove(written)
        files.append(File.generated(config, name, content=content))
