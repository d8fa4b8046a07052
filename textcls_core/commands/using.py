"""Commands that use a trained model."""

from collections.abc import Iterable
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from textcls_core.commands import arguments as given
from textcls_core.commands.output import percent, plain, progress, say, table, to_json, warn
from textcls_core.errors import TextClsError

if TYPE_CHECKING:
    from textcls_core.analysis.answers import Answer
    from textcls_core.data.reading.table import Row


def _print_answers(answers: Iterable["Answer"], as_json: bool) -> None:
    """As they come, so that a long file needs no more memory than a short one."""
    opening = "["
    for answer in answers:
        if as_json:
            fields = {"label": answer.label, "probabilities": answer.probabilities, "warnings": answer.warnings}
            print(opening + to_json(fields | {"reason": answer.reason}), end="")
            opening = ",\n"
        else:
            note = f"Not classified: {answer.reason}." if answer.reason else " ".join(answer.warnings)
            label = "" if answer.reason else plain(answer.label)
            print(f"{label}\t{percent(answer.confidence)}\t{note}".rstrip("\t"))
    if as_json:
        print("[]" if opening == "[" else "]")


def predict(
    checkpoint: given.CheckpointName,
    texts: Annotated[list[str] | None, Argument(help="Texts to classify.", show_default=False)] = None,
    file: Annotated[Path | None, Option(help="Classify every row of this file.")] = None,
    out: Annotated[Path | None, Option(help="Write the file's rows and answers to this .csv or .xlsx.")] = None,
    threshold: Annotated[float, Option(min=0, max=1, help="In --out, a less sure answer needs review.")] = 0.8,
    text_column: given.TextColumn = None,
    sheet: given.Sheet = None,
    encoding: given.Encoding = None,
    header: given.Header = None,
    device: given.Device = "auto",
    as_json: given.Json = False,
) -> None:
    """Classify texts, or a file of them."""
    if bool(texts) == bool(file):
        raise TextClsError("Give either some texts or --file.")
    if out and (not file or out.resolve() == file.resolve()):
        raise TextClsError("--out needs --file, and must name another file.")
    from textcls_core.classifier import load
    from textcls_core.data.reading.columns import choose
    from textcls_core.data.reading.formats import open_table
    from textcls_core.data.reading.table import Reading
    from textcls_core.data.writing import write_rows
    from textcls_core.labelling import Brief, classify_rows, output_rows

    model = load(checkpoint, device)
    if file is None:
        answers = [one.checked(f"Text {number}") for number, one in enumerate(model.classify(texts or []), start=1)]
        return _print_answers(answers, as_json)
    reading = Reading(tuple(text_column or ()), sheet=sheet, encoding=encoding, header=header)
    rows = open_table(file, reading)
    columns = choose(rows, reading, labelled=False)
    if out is None:
        return _print_answers((answer for _, answer in classify_rows(model, rows, columns)), as_json)
    kept: list[Answer] = []

    def briefly(row: "Row", answer: "Answer") -> tuple["Row", Brief]:
        kept.extend([answer] * as_json)
        return row, Brief.of(answer)

    with progress() as report:
        write_rows(out, output_rows(rows, starmap(briefly, classify_rows(model, rows, columns, report)), threshold))
    _print_answers(kept, as_json) if as_json else say(f"Wrote {out}.")


def evaluate(
    checkpoint: given.CheckpointName,
    data: Annotated[str | None, Argument(help="A corpus or a labelled file. Default: the stored test answers.")] = None,
    split: Annotated[
        str | None,
        Option(help="train, validation, test or all. Default: test; all for a new file with no test split."),
    ] = None,
    text_column: given.TextColumn = None,
    label_column: given.LabelColumn = None,
    split_column: given.SplitColumn = None,
    sheet: given.Sheet = None,
    encoding: given.Encoding = None,
    header: given.Header = None,
    device: given.Device = "auto",
    as_json: given.Json = False,
) -> None:
    """Score a model: accuracy, F1 and the confusion matrix."""
    from textcls_core.analysis.calibration import calibration_error
    from textcls_core.analysis.evaluation import Evaluation
    from textcls_core.analysis.intervals import score_intervals
    from textcls_core.data.corpus import open_corpus
    from textcls_core.data.reading.table import Reading
    from textcls_core.scoring import score_on
    from textcls_core.store.listing import find

    found = find(checkpoint)
    if data is None:
        result, split = Evaluation.stored(found), "test"
    else:
        from textcls_core.classifier import load

        with progress() as report:
            reading = Reading(tuple(text_column or ()), label_column, split_column, sheet, encoding, header)
            corpus = open_corpus(data, reading, report)
            warn(corpus.notes())
            result, split = score_on(load(checkpoint, device), corpus, split, report)
    warn(result.notes() + ["This model is transductive: its test texts were in its graph."] * found.transductive)
    scores, intervals = result.scores, score_intervals(result.scores)
    if as_json:
        matrix = {
            "labels": result.labels,
            "confusion": scores.confusion.tolist(),
            "unknown_labels": result.unknown_labels,
        }
        more = {"split": split, "intervals": intervals, "calibration_error": calibration_error(result.answered)}
        return print(to_json(scores.summary() | matrix | more | {"classes": result.by_class().to_dict("records")}))
    say(f"{len(result.answered):,} texts ({split}), with 95% intervals")
    for name, (low, high) in intervals.items():
        say(f"{name.replace('_', ' ')}: {scores.summary()[name]:.1%} ({low:.1%} to {high:.1%})")
    say("")
    rows = [[label, *map(percent, rest[:3]), rest[3]] for label, *rest in result.by_class().itertuples(index=False)]
    table(["label", "precision", "recall", "F1", "texts"], rows)
    say("")
    table(["true \\ predicted", *result.labels], zip(result.labels, *scores.confusion.T, strict=True))


def explain(
    checkpoint: given.CheckpointName,
    text: Annotated[str, Argument(show_default=False)],
    method: Annotated[
        str | None, Option(help="attention, occlusion, integrated-gradients or shapley. Default: the model's own.")
    ] = None,
    label: Annotated[str | None, Option(help="Explain this label instead of the predicted one.")] = None,
    words: Annotated[bool, Option("--words", help="Group a character model's scores into words.")] = False,
    faithfulness: Annotated[bool, Option("--faithfulness", help="Test the scores by deleting words.")] = False,
    flip: Annotated[bool, Option("--flip", help="Search for a few deletions that change the label.")] = False,
    html: Annotated[Path | None, Option(help="Write the heatmap as one HTML file.")] = None,
    svg: Annotated[Path | None, Option(help="Write the heatmap as SVG.")] = None,
    device: given.Device = "auto",
    as_json: given.Json = False,
) -> None:
    """Show which words and sentences made a model's answer."""
    from textcls_core.analysis.drawing import as_svg
    from textcls_core.analysis.heatmap import number, page
    from textcls_core.classifier import load

    model = load(checkpoint, device)
    with progress() as report:
        found = model.explain(text, method, label, words=words, report=report)
        tested = model.faithfulness(text, [found.method], words=words, report=report) if faithfulness else None
        flipped = model.flip(text, words=words, report=report) if flip else None
    if html:
        html.write_text(page([found], checkpoint), encoding="utf-8", errors="replace")
    if svg:
        svg.write_text(as_svg(found), encoding="utf-8", errors="replace")
    warn(found.warnings)
    if as_json:
        more = ({"faithfulness": tested.as_json()} if tested else {}) | (
            {"flip": flipped and flipped.as_json()} if flip else {}
        )
        return print(to_json(found.as_json() | more))
    say(f"{found.label} ({found.probabilities[found.label]:.1%})", f"{found.method}: {found.meaning}", "")
    strongest = sorted(found.tokens, key=lambda token: -abs(token.score))[:15]
    table(["score", "token"], [[number(token.score, found.signed), token.text] for token in strongest])
    if found.sentences:
        say("")
        table(["score", "sentence"], [[number(one.score, found.signed), one.text] for one in found.sentences])
    if tested:
        say("", tested.verdict(found.method))
    if flip:
        say("", flipped.describe() if flipped else "No small set of deletions was found that changes the label.")


def compare(
    names: Annotated[list[str], Argument(help="One corpus, for a table of its models; or two checkpoints.")],
    as_json: given.Json = False,
) -> None:
    """Tabulate a corpus's models, or test whether two models really differ."""
    from textcls_core.analysis.comparison import Comparison, league
    from textcls_core.analysis.evaluation import Evaluation
    from textcls_core.experiment import Job
    from textcls_core.store import listing

    if len(names) > 2:
        raise TextClsError("Give one corpus, or two checkpoints.")
    if len(names) == 2:
        pair = Comparison(*(Evaluation.stored(listing.find(name)) for name in names))
        if as_json:
            return print(to_json(pair.as_json(*names)))
        return say(pair.verdict(*names))
    everything = listing.checkpoints()
    found = [one for one in everything if one.card.corpus == names[0] and one.card.test]
    if not found:
        having = ", ".join(dict.fromkeys(one.card.corpus for one in everything if one.card.corpus))
        raise TextClsError(f"No model was trained on {names[0]!r}. Give two checkpoints, or one of: {having}.")
    if not any(one.header.model == "svm" for one in found):
        command = Job(model="svm", data=names[0]).command("svm")
        warn([f"No SVM is trained on this corpus. To compare with one: {command}"])
    rows = league(found)
    if as_json:
        return print(to_json(rows))
    table(
        ["checkpoint", "accuracy", "95% interval", "parameters", "MB", "training", "texts/s"],
        [
            [
                *(row["name"] + " (transductive)" * row["transductive"], percent(row["accuracy"])),
                *(" to ".join(map(percent, row["interval"])), f"{row['parameters']:,}", f"{row['bytes'] / 1e6:.1f}"),
                *(f"{row['training_seconds']:.0f} s", f"{row['texts_per_second'] or 0:,.0f}"),
            ]
            for row in rows
        ],
    )
