"""Every message that the interface can show, read from the source. Run it to list the untranslated."""

import ast
import json
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
_COMMAND_LINE_OR_DATA = ("commands", "cli.py", "shipping.py", "word_classes.py", "names.py", "sources.py", "drawing.py")
_NOT_PROSE = re.compile(r"\\|<\w|\(\?|^textcls |^model\.|^corpus =|^from |rgba|\.html$|^(tc-|class=| role=|font-)")
_FOR_PROGRAMMERS = ("AttributeError", "ValueError", "NotTrained", "filterwarnings", "startswith", "removeprefix")


def _template(node):
    if isinstance(node, ast.Constant):
        return node.value
    numbers = iter(range(99))
    return "".join(part.value if isinstance(part, ast.Constant) else f"{{{next(numbers)}}}" for part in node.values)


def _strings(node):
    """Strings and f-strings, without docstrings and what only a programmer is told."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in _FOR_PROGRAMMERS:
        return
    if isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str)):
        yield _template(node)
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.JoinedStr) and isinstance(child, ast.Constant)):
            yield from _strings(child)


def core_messages():
    from textcls_core.data.catalogue import CATALOGUE
    from textcls_core.inside.descriptions import DESCRIPTIONS
    from textcls_core.progress import TRAINING
    from textcls_core.text.normalise import LANGUAGE_NAMES
    from textcls_core.trials import STAGE

    found = {TRAINING, STAGE, "Classifying", "Starting", "Sentence", "Gate λ", "Words", "for", "against", "lines"}
    found |= {"row {0}", "line {0}", "record {0}", "invalid JSON"}
    found |= {*LANGUAGE_NAMES.values(), *(title for title, _, _ in DESCRIPTIONS.values())}
    credits = " ".join(entry.credit for entry in CATALOGUE.values())  # credits are given in their own words
    for path in (ROOT / "textcls_core").rglob("*.py"):
        if not set(path.parts) & set(_COMMAND_LINE_OR_DATA):
            for text in _strings(ast.parse(path.read_text(encoding="utf-8"))):
                words = re.findall(r"(?:^| )[A-Za-z][a-z]+\b", text)
                if (
                    " " in text
                    and len(words) >= 2 - ("{" in text and text[0].isupper())
                    and not _NOT_PROSE.search(text)
                ):
                    found |= set() if re.sub(r"\{\d\}", "", text) in credits else {text}
    return found


def interface_messages():
    from typing import get_args

    from textcls_core.data.splits import SPLITS
    from textcls_core.models.spec import PRESETS
    from textcls_core.text.word_classes import PartOfSpeech
    from textcls_core.training.runs import State
    from textcls_ui.examples import EXAMPLES
    from textcls_ui.views import heatmaps, studies

    found = {*SPLITS, *PRESETS, *get_args(State), *heatmaps._TITLES.values(), *studies._MARKS}
    found |= {tag.name.lower() for tag in PartOfSpeech} | {name for some in EXAMPLES.values() for name in some}
    for _, call in calls():
        if ast.unparse(call.func) in ("t", "m", "frame.page"):
            found |= {argument.value for argument in call.args if isinstance(argument, ast.Constant)}
    return found


def calls():
    for path in (ROOT / "app.py", *(ROOT / "pages").glob("*.py"), *(ROOT / "textcls_ui").rglob("*.py")):
        yield from (
            (path, node) for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))) if isinstance(node, ast.Call)
        )


if __name__ == "__main__":
    from textcls_ui.words import CHINESE

    print(
        json.dumps(
            dict.fromkeys(sorted((core_messages() | interface_messages()) - set(CHINESE)), ""),
            ensure_ascii=False,
            indent=0,
        )
    )
