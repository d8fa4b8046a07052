"""Commands that describe: models, checkpoints, corpora, and one corpus in detail."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from textcls_core.commands import arguments as given
from textcls_core.commands.output import checkpoint_title, name_columns, percent, progress, say, table, to_json, warn
from textcls_core.data.catalogue import CATALOGUE

if TYPE_CHECKING:
    from textcls_core.checkpoints.header import Checkpoint


def models(
    model: Annotated[str | None, Argument(help="Show this model's options.")] = None, as_json: given.Json = False
) -> None:
    """List the models, or one model's options."""
    from textcls_core.models.base.spec import PRESETS
    from textcls_core.models.registry import MODELS, model_spec

    specs = [model_spec(model)] if model else list(MODELS.values())
    options = {
        spec.name: {
            name: {preset: getattr(spec.resolve(preset), name) for preset in PRESETS} | {"help": info.description}
            for name, info in spec.offered.items()
        }
        for spec in specs
    }
    if as_json:
        print(
            to_json(
                [
                    {"name": s.name, "paper": s.family.paper, "summary": s.summary, "options": options[s.name]}
                    for s in specs
                ]
            )
        )
    elif model:
        say(specs[0].summary, "")
        table(["option", *PRESETS, ""], [[name, *values.values()] for name, values in options[model].items()])
    else:
        table(["model", "paper", ""], [[spec.name, spec.family.paper.split(":")[0], spec.summary] for spec in specs])


def _test_accuracy(checkpoint: "Checkpoint") -> float | None:
    test = checkpoint.card.test
    if checkpoint.may_score_seen_texts:
        from textcls_core.evaluation.evaluation import stored_scores

        test = stored_scores(checkpoint)
    return test.accuracy if test else None


def checkpoints(as_json: given.Json = False) -> None:
    """List the trained models: those that ship, and your runs."""
    from textcls_core.checkpoints import listing

    found: list[dict[str, Any]] = [
        {
            "name": one.name,
            "model": one.header.model,
            "corpus": one.card.corpus,
            "language": one.header.language,
            "accuracy": _test_accuracy(one),
            "parameters": one.card.parameters,
            "bytes": one.bytes,
            "transductive": one.transductive,
            "unfinished": one.unfinished,
        }
        for one in listing.checkpoints()
    ]
    if as_json:
        return print(to_json(found))
    rows = [
        [
            checkpoint_title(one["name"], one["transductive"], one["unfinished"]),
            percent(one["accuracy"]),
            f"{one['parameters']:,}",
        ]
        for one in found
    ]
    table(["checkpoint", "test accuracy", "parameters"], rows)


def corpora(as_json: given.Json = False) -> None:
    """List the corpora: the catalogue, and those you saved in the app."""
    from textcls_core.data.corpus import is_available
    from textcls_core.data.library import Library

    found = [
        {name: getattr(one, name, "") for name in ("name", "title", "language", "classes", "texts", "credit", "terms")}
        | {"available": is_available(one.name)}  # type: ignore[attr-defined]
        for one in (*CATALOGUE.values(), *Library().saved())
    ]
    if as_json:
        return print(to_json(found))
    rows = [
        [
            one["name"],
            one["language"],
            one["classes"],
            f"{one['texts']:,}",
            "here" if one["available"] else "downloads",
            one["credit"],
        ]
        for one in found
    ]
    table(["corpus", "language", "classes", "texts", "", "credit"], rows)


def inspect(
    data: given.Data,
    text_column: given.TextColumn = None,
    label_column: given.LabelColumn = None,
    label_separator: given.LabelSeparator = None,
    split_column: given.SplitColumn = None,
    sheet: given.Sheet = None,
    encoding: given.Encoding = None,
    header: given.Header = None,
    as_json: given.Json = False,
) -> None:
    """Read a corpus and check it before training."""
    from textcls_core.data.checks import Checks
    from textcls_core.data.corpus import open_corpus
    from textcls_core.data.splits import SPLITS

    with progress() as report:
        reading = given.reading(text_column, label_column, split_column, sheet, encoding, header, label_separator)
        corpus = open_corpus(data, reading, report)
        checks = Checks(corpus)
        summary = checks.summary()
    warn([*corpus.notes(), *checks.advice()])
    if as_json:
        name_columns(corpus.read_as)
        return print(to_json(summary))
    say(f"{corpus.name}: {summary['rows']:,} rows, {len(summary['labels'])} classes, {summary['skipped']:,} skipped")
    say(*(f"{name}: {value}" for name, value in corpus.read_as.items()), "")
    rows = [
        [label, *counts, " ".join(checks.telling_words[label][:8])] for label, *counts in checks.balance.itertuples()
    ]
    table(["label", *SPLITS, "most telling words"], rows)
    say("", "Tokens in a text: median {median}, nine in ten within {p90}, longest {max}.".format(**summary["tokens"]))
