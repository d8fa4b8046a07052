"""Commands that describe: models, checkpoints, corpora, and one corpus in detail."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from textcls_core.commands import arguments as given
from textcls_core.commands.output import checkpoint_title, name_columns, percent, progress, say, table, to_json, warn
from textcls_core.data.catalogue import CATALOGUE
from textcls_core.data.reading.table import Reading

if TYPE_CHECKING:
    from textcls_core.checkpoints.header import Checkpoint
    from textcls_core.models.base.spec import ModelSpec


def models(
    model: Annotated[str | None, Argument(help="Show this model's main options.")] = None,
    advanced: Annotated[bool, Option("--advanced", help="Show its other options too.")] = False,
    as_json: given.Json = False,
) -> None:
    """List the models, or one model's options."""
    from textcls_core.models.base.spec import PRESETS
    from textcls_core.models.registry import MODELS, model_spec

    specs = [model_spec(model)] if model else list(MODELS.values())
    if as_json:
        return print(to_json([_described(spec, PRESETS) for spec in specs]))
    if not model:
        return table(["model", "paper", ""], [[one.name, one.family.paper.split(":")[0], one.summary] for one in specs])
    (spec,) = specs
    options = _described(spec, PRESETS)["options"]
    others = spec.advanced_options
    groups = {"option": spec.main_options} | {
        f"Advanced: {group.lower()}": others[group] for group in others if advanced
    }
    say(spec.summary)
    for title, names in groups.items():
        say("")
        table([title, *PRESETS, ""], [[name, *options[name].values()] for name in names])
    if not advanced:
        say("", f"Add --advanced to see {sum(map(len, others.values()))} more options.")


def _described(spec: "ModelSpec", presets: Iterable[str]) -> dict[str, Any]:
    values = {preset: spec.resolve(preset).model_dump() for preset in presets}
    options = {
        name: {preset: values[preset][name] for preset in values} | {"help": info.description}
        for name, info in spec.offered.items()
    }
    about = {"name": spec.name, "paper": spec.family.paper, "summary": spec.summary}
    return about | {"options": options, "main_options": spec.main_options}


def _test_accuracy(checkpoint: "Checkpoint") -> float | None:
    test = checkpoint.card.test
    if checkpoint.may_score_seen_texts:
        from textcls_core.evaluation.evaluation import stored_scores

        test = stored_scores(checkpoint)
    return test.accuracy if test else None


def checkpoints(as_json: given.Json = False) -> None:
    """List the trained models: those that ship, and your runs."""
    from textcls_core.checkpoints import listing
    from textcls_core.checkpoints.size import whole_size

    found: list[dict[str, Any]] = [
        {
            "name": one.name,
            "model": one.header.model,
            "corpus": one.card.corpus,
            "language": one.header.language,
            "accuracy": _test_accuracy(one),
            "parameters": one.card.parameters,
            "bytes": one.bytes,
            **whole_size(one).as_json(),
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
            "" if one["total_parameters"] is None else f"{one['total_parameters']:,}",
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


@given.with_reading_flags
def inspect(
    data: given.Data,
    reading: Reading = given.GUESSED,
    as_json: given.Json = False,
) -> None:
    """Read a corpus and check it before training."""
    from textcls_core.data.checks import Checks
    from textcls_core.data.corpus import open_corpus
    from textcls_core.data.splits import SPLITS

    with progress() as on_progress:
        corpus = open_corpus(data, reading, on_progress)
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
