"""`textcls study`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from textcls_core.commands import arguments as given
from textcls_core.commands.destinations import COMPARISON, STUDY, check_output
from textcls_core.commands.output import progress, say, table, to_json
from textcls_core.data import writing
from textcls_core.experiments.studies.catalogue import STUDIES, study_named
from textcls_core.experiments.studies.design import TIME
from textcls_core.experiments.studies.results import (
    MAY_HAVE_SEEN,
    MEASURED,
    Result,
    asked_in,
    find_result,
    main_rows,
    measured_corpora,
    shipped_result,
)
from textcls_core.models.backbones.language_model import PROMPTED
from textcls_core.system.errors import TextClsError
from textcls_core.system.progress import duration
from textcls_core.system.storage import write_json

if TYPE_CHECKING:
    from textcls_core.experiments.plan import Plan


def study(
    name: Annotated[str | None, Argument(help="Default: every study.")] = None,
    run: Annotated[
        bool, Option("--run", help="Measure it again. It resumes, and shares trials with other studies.")
    ] = False,
    plan: Annotated[
        bool, Option("--plan", help="Show its arms and seeds, and how long they took. Nothing is trained.")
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
    if (plan and (run or out or as_csv or as_latex)) or [as_csv, as_latex, as_json].count(True) > 1:
        raise TextClsError("Give one of --json, --csv and --latex at most. --plan takes only --json, and no --run.")
    if (as_csv or plan) and not name:
        raise TextClsError(f"--csv and --plan need the name of a study: {', '.join(STUDIES)}.")
    names = [study_named(name).name] if name else list(STUDIES)
    file = out if out and out.suffix.lower() in COMPARISON.suffixes else None
    folder = None if file else out
    if (file and not name) or (metric and not file):
        raise TextClsError("A table or a chart needs the name of a study, and --metric needs a table or a chart.")
    if metric:
        from textcls_core.evaluation.side_by_side import check_metric

        check_metric(metric)
    check_output(file, COMPARISON)
    for one in names:
        if folder and not folder.resolve().is_relative_to(
            MEASURED.resolve()
        ):  # the shipped ones are there to be replaced
            check_output(folder / f"{one}.json", STUDY)
    if run or plan:
        from textcls_core.experiments.studies.running import run_study, study_plan

        plans = [study_plan(one, corpus, scale, device) for one in names]
        if plan:
            return _show_plan(plans[0], as_json)
        results = []
        with progress() as on_progress:
            for planned in plans:
                planned.check()
                results.append(run_study(planned, planned.job.corpus(on_progress), on_progress, jobs, scheduler))
                if folder:
                    write_json(folder / f"{planned.study}.json", results[-1])
    else:
        results = [result for one in names if (result := find_result(one, corpus))]
        if folder or scale != "shipped" or (corpus and not results):
            raise TextClsError("--scale and --out need --run, and so does a --corpus for which no result ships.")
        results = results or [shipped_result(names[0])]
    if file:
        _write(results[0], metric, file)
    if as_json:
        return print(to_json([row for result in results for row in _json_rows(result, alone=bool(name))]))
    for result in results:
        if as_csv:
            print(writing.as_csv(main_rows(result)).decode("utf-8-sig").replace("\r\n", "\n"), end="")
        elif as_latex:
            print(writing.as_latex(main_rows(result)), end="")
        else:
            _show(result)


def _write(result: Result, metric: str | None, file: Path) -> None:
    """By default, the metric is that of the first claim about a score."""
    from textcls_core.experiments import exports
    from textcls_core.experiments.studies.running import table_of

    of_claims = (claim["metric"] for claim in result["claims"] if claim["metric"] != TIME)
    exports.of_arms(table_of(result, metric or next(of_claims, "accuracy"))).write(file)


def _json_rows(result: Result, alone: bool) -> list[dict[str, Any]]:
    """Return its claims. A study that has none, asked for by name, gives its arms."""
    times = result.get("answering", {}).get("milliseconds", {})
    arms = [{"arm": name, **arm, "milliseconds": times.get(arm["model"])} for name, arm in result["arms"].items()]
    for name, asked in asked_in(result).items():
        arms.append({"arm": name, "model": PROMPTED, **asked, "accuracy": [asked["accuracy"]]})
    rows = result["claims"] or (arms if alone else [])
    return [row | {key: result.get(key) for key in ("study", "corpus", "models")} for row in rows]


def _show(result: Result) -> None:
    say(f"{result['study']}, on {result['corpus']}, with the models of version {result['models']}.", result["differs"])
    header, *rows = main_rows(result)
    table(header, rows)
    if asked_in(result):
        say(MAY_HAVE_SEEN)
    for corpus in measured_corpora(result["study"]):
        if corpus != result["corpus"]:
            say(f"Also measured on {corpus}: textcls study {result['study']} --corpus {corpus}")
    say("")


def _show_plan(plan: "Plan", as_json: bool) -> None:
    from textcls_core.experiments.plan import as_typed
    from textcls_core.experiments.studies.running import outline, stored_seconds

    found = outline(plan)
    if as_json:
        return print(to_json(found))
    seconds = stored_seconds(plan)
    rows = []
    for arm in plan.arms:
        time = duration(seconds[arm.name]) if seconds else ""
        rows.append([arm.name, arm.seeds, time, as_typed(found["arms"][arm.name]["options"])])
    table(["arm", "seeds", "one trial took", "chosen on validation"], rows)
    if seconds:
        say("", f"{found['trials']} trials, which took {duration(found['seconds'])} on one core.")
        return
    say("", f"{found['trials']} trials. No result ships for this corpus, scale and models, so their time is not known.")
    if study_named(plan.study).scale(plan.scale, plan.job.data).search:
        say("A search for each arm's learning rate and epochs comes before them.")
