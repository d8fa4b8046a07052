"""A table of results as people read it: in the terminal, in a document, in a spreadsheet, or as a chart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textcls_core.data.writing import LATEX_GAP, as_latex, as_markdown, write_rows
from textcls_core.experiments.plan import as_typed
from textcls_core.experiments.settings import Differences, differing_names
from textcls_core.experiments.table import Record, Table, comparison_records, curve_records, settings_columns
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, plain
from textcls_core.system.storage import staged

DIFFERENCE_HEADER = ["difference (points)", "its 95% interval"]
_SHEETS = (".csv", ".xlsx")
_DOCUMENTS = (".md", ".tex")
_CHARTS = (".svg", ".png", ".pdf")

Cells = list[list[str]]  # the first row is the header


@dataclass(frozen=True)
class Export:
    """Every form of it names the corpus, the preset, and the settings in which the models differ."""

    records: Sequence[Record]  # the full figures, for a spreadsheet and a chart
    cells: Cells  # the same, rounded for a reader
    corpus: str
    settings: Differences
    metric: str = "accuracy"

    def lines(self) -> list[str]:
        """Return the corpus, the preset and the differences as lines of text."""
        names = differing_names(self.settings)
        first = f"Corpus: {self.corpus}."
        if "preset" not in names and (preset := next(iter(self.settings.values()))["preset"]):
            first += f" Preset: {preset}."
        if len(self.settings) == 1:
            return [first]
        if not names:
            return [f"{first} The models have the same settings."]
        differing = {
            model: as_typed({name: shown(values[name]) for name in names if name in values})
            for model, values in self.settings.items()
        }
        if all(model == values for model, values in differing.items()):  # a sweep's arms are named by their settings
            return [first]
        return [
            f"{first} The settings that differ:",
            *(f"  {model} has {values}" for model, values in differing.items()),
        ]

    def write(self, path: Path) -> None:
        check_suffix(path)
        suffix = path.suffix.lower()
        if suffix in _SHEETS:
            self._write_sheet(path)
        elif suffix in _DOCUMENTS:
            self._write_document(path)
        else:
            self._write_chart(path)

    def _write_sheet(self, path: Path) -> None:
        columns = list(self.records[0])
        rows: list[list[Any]] = [columns]
        for record in self.records:
            cells = record | {"settings": as_typed(record.get("settings", {}))}
            rows.append([cells.get(column) for column in columns])
        write_rows(path, rows)

    def _write_document(self, path: Path) -> None:
        """The scores and the settings are two tables, one under the other."""
        settings = settings_cells(self.corpus, self.settings)
        tables = [[[plain(cell) for cell in row] for row in cells] for cells in (self.cells, settings)]
        if path.suffix.lower() == ".md":
            text = "\n".join(map(as_markdown, tables))
        else:
            text = LATEX_GAP.join(as_latex(cells, "l" + "r" * (len(cells[0]) - 1)) for cells in tables)
        with staged(path) as draft:
            draft.write_text(text, encoding="utf-8", errors="replace")

    def _write_chart(self, path: Path) -> None:
        from textcls_core.experiments import charts

        write = charts.write_curve if "labels" in self.records[0] else charts.write_comparison
        write(path, self.records, self.metric, metric_title(self.metric), self.lines())


def check_suffix(path: Path) -> None:
    suffixes = (*_SHEETS, *_DOCUMENTS, *_CHARTS)
    if path.suffix.lower() not in suffixes:
        raise TextClsError(
            Message(
                "Cannot write {name}. End the name with one of: {endings}.", name=path.name, endings=", ".join(suffixes)
            )
        )


def of_comparison(table: Table) -> Export:
    records = comparison_records(table)
    costs = ["trained parameters", "training", "seeds"]  # a backbone's own parameters are not trained
    cells = [["model", metric_title(table.metric), "95% interval", *DIFFERENCE_HEADER, *costs]]
    for record in records:
        score = [score_cell(record, table.metric), f"{record['low']:.1%} to {record['high']:.1%}"]
        cost = [f"{record['parameters']:,}", f"{record['seconds']:.0f} s", str(record["seeds"])]
        cells.append([record["model"], *score, *difference_cells(record), *cost])
    return Export(records, cells, table.corpus, table.settings, table.metric)


def of_curve(table: Table) -> Export:
    """A reader gets a row for each model, and a column for each number of labels."""
    records = curve_records(table)
    points = {(record["model"], record["labels"]): record for record in records}
    first, *others = dict.fromkeys(row.arm for row in table.rows)
    sizes = list(dict.fromkeys(row.labels for row in table.rows))
    cells = [["model", *(f"{size:,} labels" for size in sizes)]]
    for model in (first, *others):
        cells.append([model, *(score_cell(points[model, size], table.metric) for size in sizes)])
    for model in others:
        pairs = [difference_cells(points[model, size]) for size in sizes]
        differences = [f"{difference} ({interval})" if interval else "" for difference, interval in pairs]
        cells.append([f"{model} less {first}", *differences])
    cells.append(["seeds", *(str(points[first, size]["draws"]) for size in sizes)])
    return Export(records, cells, table.corpus, table.settings, table.metric)


def of_arms(table: Table) -> Export:
    """Export a sweep or a study. Here `low` and `high` are the worst and the best seed.

    A study's arms are followed by the claims that it makes in this metric.
    """
    records: list[Record] = []
    for row in table.rows:
        scores = {table.metric: row.score, "low": row.lowest, "high": row.highest, "sd": row.sd, "seeds": row.finished}
        settings = settings_columns(table.corpus, table.settings, row.arm)
        records.append({"model": row.arm} | scores | row.difference_columns | settings)
    for claim in table.study["claims"] if table.study else []:
        if claim["metric"] == table.metric:
            low, high = claim["interval"]
            difference = {"difference": claim["measured"], "difference_low": low, "difference_high": high}
            records.append({"model": claim["claim"]} | difference)
    title = f"validation {metric_title(table.metric)}" if table.on_validation else metric_title(table.metric)
    cells = [["model", title, "seeds", *DIFFERENCE_HEADER]]
    for record in records:
        seeds = str(record.get("seeds", ""))
        cells.append([record["model"], score_cell(record, table.metric), seeds, *difference_cells(record)])
    return Export(records, cells, table.corpus, table.settings, table.metric)


def settings_cells(corpus: str, settings: Differences) -> Cells:
    """Return a table of the corpus, the preset and the differences. Its longer side runs down, so it fits a page."""
    names = list(dict.fromkeys(name for values in settings.values() for name in values))
    cells = [["setting", *settings], ["corpus", *(corpus for _ in settings)]]
    for name in names:
        cells.append([name, *(shown(values[name]) if name in values else "" for values in settings.values())])
    if len(cells[0]) <= len(cells):
        return cells
    cells[0][0] = ""
    return [list(column) for column in zip(*cells, strict=True)]


def shown(value: Any) -> str:
    """Return a setting's value as a user would type it."""
    if value is None:
        return "unknown"
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) or "none"


def metric_title(metric: str) -> str:
    return metric.replace("_", " ").replace("f1", "F1")


def score_cell(record: Mapping[str, Any], metric: str) -> str:
    """Return the mean over the seeds, and their standard deviation if there are several."""
    if record.get(metric) is None:
        return ""
    if record["sd"] is None:
        return f"{record[metric]:.1%}"
    return f"{record[metric]:.1%} ± {100 * record['sd']:.1f}"


def difference_cells(record: Mapping[str, Any]) -> list[str]:
    """They are empty in the row from which the differences are taken."""
    difference = record["difference"]
    low = record["difference_low"]
    high = record["difference_high"]
    if difference is None or difference == low == high == 0:
        return ["", ""]
    return [f"{100 * difference:+z.1f}", f"{100 * low:+z.1f} to {100 * high:+z.1f}"]
