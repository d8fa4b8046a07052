"""`textcls explain`: show why a model answers as it does."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from textcls_core.commands import arguments as given
from textcls_core.commands.destinations import HEATMAP_PAGE, HEATMAP_PICTURE, check_output
from textcls_core.commands.output import progress, say, table, to_json, warn
from textcls_core.explain.drawing import as_svg
from textcls_core.explain.heatmap import Heatmap, number, page
from textcls_core.system.storage import staged


def _write(path: Path, content: str) -> None:
    with staged(path) as draft:
        draft.write_text(content, encoding="utf-8", errors="replace")


def explain(
    checkpoint: given.CheckpointName,
    text: Annotated[str, Argument(show_default=False)],
    method: Annotated[
        str | None,
        Option(help="attention (the model's own view), contribution, occlusion, integrated-gradients or shapley."),
    ] = None,
    label: Annotated[str | None, Option(help="Explain this label instead of the predicted one.")] = None,
    words: Annotated[bool, Option("--words", help="Group a character model's scores into words.")] = False,
    faithfulness: Annotated[bool, Option("--faithfulness", help="Test the scores by deleting words.")] = False,
    flip: Annotated[bool, Option("--flip", help="Search for a few deletions that change the label.")] = False,
    html: Annotated[Path | None, Option(dir_okay=False, help="Write the heatmap as one HTML file.")] = None,
    svg: Annotated[Path | None, Option(dir_okay=False, help="Write the heatmap as SVG.")] = None,
    within_sentences: Annotated[
        bool, Option("--within-sentences", help="In those files, shade words within their own sentence.")
    ] = False,
    device: given.Device = "auto",
    as_json: given.Json = False,
) -> None:
    """Show which words and sentences made a model's answer."""
    from textcls_core.classifier import load
    from textcls_core.explain.flipping import NO_FLIP

    check_output(html, HEATMAP_PAGE)
    check_output(svg, HEATMAP_PICTURE)
    model = load(checkpoint, device)
    with progress() as on_progress:
        found = model.explain(text, method, label, words=words, report=on_progress)
        tested = model.faithfulness(text, [found.method], words=words, report=on_progress) if faithfulness else None
        flipped = model.flip(text, words=words, report=on_progress) if flip else None
    if html:
        _write(html, page([found], checkpoint, within_sentences=within_sentences))
    if svg:
        _write(svg, as_svg(found, checkpoint, within_sentences=within_sentences))
    warn(found.warnings)
    if as_json:
        result = found.as_json()
        if tested:
            result["faithfulness"] = tested.as_json()
        if flip:
            result["flip"] = flipped.as_json() if flipped else None
        return print(to_json(result))
    say(Heatmap(found).headline(), f"{found.method}: {found.meaning}")
    say(*([] if found.labels is None else [f"For the label {found.explained}:"]), "")
    strongest = sorted(found.tokens, key=lambda token: -abs(token.score))[:15]
    table(["score", "token"], [[number(token.score, found.signed), token.text] for token in strongest])
    if found.sentences:
        say("")
        table(["score", "sentence"], [[number(one.score, found.signed), one.text] for one in found.sentences])
    if found.bias is not None:
        say("", found.addition())
    if tested:
        say("", tested.verdict(found.method))
    if flip:
        say("", flipped.describe() if flipped else NO_FLIP)
