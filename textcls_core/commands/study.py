"""`textcls study`."""

from pathlib import Path
from statistics import fmean, stdev
from typing import Annotated, Any

from typer import Argument, Option

from textcls_core.commands import arguments as given
from textcls_core.commands.destinations import COMPARISON, STUDY, check_output
from textcls_core.commands.output import progress, say, table, to_json
from textcls_core.commands.results import DIFFERENCE_HEADER, ResultTable, difference_cells, metric_title, score_cell
from textcls_core.data import writing
from textcls_core.experiments.studies.catalogue import STUDIES, study_named
from textcls_core.experiments.studies.design import TIME
from textcls_core.experiments.studies.results import MEASURED, Result, find_result, measured_corpora, shipped_result
from textcls_core.experiments.studies.tables import main_rows
from textcls_core.system.errors import TextClsError
from textcls_core.system.progress import duration
from textcls_core.system.storage import write_json


def study(
    name: Annotated[str | None, Argument(help="Default: every study.")] = None,
    run: Annotated[
        bool, Option("--run", help="Measure it again. It resumes, and shares trials with other studies.")
    ] = False,
    plan: Annotated[
        bool, Option("--plan", help="Show the seeds that it needs, and their cost. If no plan ships, a pilot is run.")
    ] = False,
    corpus: Annotated[str | None, Option(help="Use this corpus instead of the study's first.")] = None,
    scale: Annotated[str, Option(help="small (minutes), shipped, or paper (for a GPU).")] = "shipped",
    out: Annotated[
        Path | None,
        Option(
            help="Also write a table (.csv, .xlsx, .md or .tex) or a chart (.svg, .png or .pdf). "
            "With --run, a folder gets NAME.json."
        ),
    ] = None,
    metric: Annotated[
        str | None, Option(help="The metric of the table or chart. Default: that of the first claim.")
    ] = None,
    as_csv: Annotated[bool, Option("--csv", help="Print it as CSV.")] = False,
    as_latex: Annotated[bool, Option("--latex", help="Print it as a LaTeX table.")] = False,
    jobs: given.Jobs = 1,
    scheduler: given.Scheduler = None,
    device: given.Device = "auto",
    as_json: given.Json = False,
) -> None:
    """Show the papers' claims beside what we measured, or measure them again."""
    if (plan and (run or out or as_csv or as_latex)) or as_csv + as_latex + as_json > 1:
        raise TextClsError("Give one of --json, --csv and --latex at most. --plan takes only --json, and no --run.")
    if (as_csv or plan) and not name:
        raise TextClsError(f"--csv and --plan need the name of a study: {', '.join(STUDIES)}.")
    names = [study_named(name).name] if name else list(STUDIES)
    file = out if out and out.suffix.lower() in COMPARISON.suffixes else None
    out = None if file else out
    if (file and not name) or (metric and not file):
        raise TextClsError("A table or a chart needs the name of a study, and --metric needs a table or a chart.")
    if metric:
        from textcls_core.evaluation.side_by_side import check_metric

        check_metric(metric)
    check_output(file, COMPARISON)
    for one in names:
        if out and not out.resolve().is_relative_to(MEASURED.resolve()):  # the shipped results are there to be replaced
            check_output(out / f"{one}.json", STUDY)
    if run or plan:
        from textcls_core.experiments.studies.plan import StudyPlan

        studies = [StudyPlan(name=one, corpus=corpus, scale=scale, device=device) for one in names]
        with progress() as on_progress:
            if plan:
                return _show_plan(studies[0].plan(on_progress, jobs, scheduler), as_json)
            results = [_kept(one.run(on_progress, jobs, scheduler), out) for one in studies]
    else:
        results = [result for one in names if (result := find_result(one, corpus))]
        if out or scale != "shipped" or (corpus and not results):
            raise TextClsError("--scale and --out need --run, and so does a --corpus for which no result ships.")
        results = results or [shipped_result(names[0])]
    if file:
        _table(results[0], metric).write(file)
    if as_json:
        return print(to_json([row for result in results for row in _json_rows(result, alone=bool(name))]))
    for result in results:
        _export(result, as_csv) if as_csv or as_latex else _show(result)


def _kept(result: Result, folder: Path | None) -> Result:
    if folder:
        write_json(folder / f"{result['study']}.json", result)
    return result


def _table(result: Result, metric: str | None) -> ResultTable:
    """A row for each arm, and then one for each claim that the study makes in this metric."""
    claims = [claim for claim in result["claims"] if claim["metric"] != TIME]
    metric = metric or (claims[0]["metric"] if claims else "accuracy")
    empty = dict.fromkeys(
        ("model", metric, "low", "high", "sd", "seeds", "difference", "difference_low", "difference_high")
    )
    records = []
    for name, arm in result["arms"].items():
        scores = arm[metric]
        spread = {"low": min(scores), "high": max(scores), "sd": stdev(scores) if len(scores) > 1 else None}
        records.append(empty | {"model": name, metric: fmean(scores), "seeds": len(scores)} | spread)
    for claim in (claim for claim in claims if claim["metric"] == metric):
        low, high = claim["interval"]
        records.append(
            empty
            | {"model": claim["claim"], "difference": claim["measured"], "difference_low": low, "difference_high": high}
        )
    cells = [["model", metric_title(metric), "seeds", *DIFFERENCE_HEADER]]
    for one in records:
        cells.append([str(one["model"]), score_cell(one, metric), str(one["seeds"] or ""), *difference_cells(one)])
    return ResultTable(records, cells, metric)


def _json_rows(result: Result, alone: bool) -> list[dict[str, Any]]:
    """Its claims. A study that has none, asked for by name, gives its arms."""
    rows = result["claims"] or [{"arm": name, **arm} for name, arm in result["arms"].items() if alone]
    return [row | {key: result.get(key) for key in ("study", "corpus", "models")} for row in rows]


def _export(result: Result, as_csv: bool) -> None:
    rows = main_rows(result)
    print(writing.as_csv(rows).decode("utf-8-sig").replace("\r\n", "\n") if as_csv else writing.as_latex(rows), end="")


def _show(result: Result) -> None:
    say(f"{result['study']}, on {result['corpus']}, with the models of version {result['models']}.", result["differs"])
    header, *rows = main_rows(result)
    table(header, rows)
    for corpus in measured_corpora(result["study"]):
        if corpus != result["corpus"]:
            say(f"Also measured on {corpus}: textcls study {result['study']} --corpus {corpus}")
    say("")


def _show_plan(plan: dict[str, Any] | None, as_json: bool) -> None:
    if plan is None:
        raise TextClsError("At this scale the study has a fixed number of seeds, so there is nothing to plan.")
    if as_json:
        return print(to_json(plan))
    needs = [[row["claim"], row["seeds_needed"], f"±{100 * row['margin']:.2f}"] for row in plan["claims"]]
    table(["claim", "seeds for ±0.5", f"expected with {plan['seeds']} seeds"], needs)
    say("")
    chosen = {name: arm["options"] for name, arm in plan["arms"].items()}
    settings = [[name, ", ".join(f"{key}={value}" for key, value in one.items())] for name, one in chosen.items()]
    table(["arm", "chosen on validation"], settings)
    say("", f"{plan['seeds']} seeds: {plan['trials']} trials, about {duration(plan['seconds'])} on one core.")
