"""How every experiment shows its result: in the terminal, and as the table or chart that `--out` names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textcls_core.commands.destinations import CHART_SUFFIXES
from textcls_core.commands.output import percent, plain
from textcls_core.data.writing import write_table

Record = Mapping[str, Any]  # with the columns of `comparison_rows`, as far as it has them
DIFFERENCE_HEADER = ["difference (points)", "95% interval"]


def metric_title(metric: str) -> str:
    return metric.replace("_", " ").replace("f1", "F1")


def score_cell(record: Record, metric: str) -> str:
    """The mean over the seeds, and their standard deviation if there are several."""
    if record.get(metric) is None:
        return ""
    return percent(record[metric]) + ("" if record.get("sd") is None else f" ± {100 * record['sd']:.1f}")


def difference_cells(record: Record) -> list[str]:
    """They are empty in the row from which the differences are taken."""
    difference, low, high = (record.get(name) for name in ("difference", "difference_low", "difference_high"))
    if difference is None or low is None or high is None or difference == low == high == 0:
        return ["", ""]
    return [f"{100 * difference:+.1f}", f"{100 * low:+.1f} to {100 * high:+.1f}"]


@dataclass(frozen=True)
class ResultTable:
    records: Sequence[Record]  # the figures, for a spreadsheet and a chart
    cells: Sequence[Sequence[str]]  # the same, for a reader; the first row is the header
    metric: str = "accuracy"

    def write(self, path: Path) -> None:
        if path.suffix.lower() not in CHART_SUFFIXES:
            return write_table(path, self.records, [[plain(cell) for cell in row] for row in self.cells])
        from textcls_core.commands import charts

        draw = charts.write_curve if "labels" in self.records[0] else charts.write_comparison
        draw(path, self.records, self.metric, metric_title(self.metric))
