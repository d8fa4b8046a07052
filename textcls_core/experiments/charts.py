"""An experiment's chart, as SVG, PNG or PDF."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from textcls_core.system.messages import plain
from textcls_core.system.storage import staged

Record = Mapping[str, Any]
_CREATOR = "A chart from TextCls Lab"
_CHINESE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Microsoft YaHei", "WenQuanYi Zen Hei")
_NOTE_POINTS = 8
_NOTE_LINE_INCHES = 0.14
_NOTE_LETTERS_PER_INCH = 15


@contextmanager
def _figure(path: Path, width: float, height: float, notes: Sequence[str]) -> Iterator[Figure]:
    """The `notes` stand under the chart, which keeps its own height."""
    letters = int(width * _NOTE_LETTERS_PER_INCH)
    lines = [line for note in notes for line in textwrap.wrap(plain(note), letters, subsequent_indent="      ")]
    installed = font_manager.get_font_names()
    style: Any = {
        "font.family": ["DejaVu Sans", *(font for font in _CHINESE_FONTS if font in installed)],
        "text.parse_math": False,  # a name with two dollar signs is no formula
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    with matplotlib.rc_context(style):
        figure = Figure((width, height + _NOTE_LINE_INCHES * len(lines)), layout="constrained")
        figure.supxlabel("\n".join(lines), x=0.01, horizontalalignment="left", fontsize=_NOTE_POINTS)
        yield figure
        with staged(path) as draft:
            figure.savefig(draft, format=path.suffix[1:].lower(), dpi=200, metadata={"Creator": _CREATOR})


def _dots(axes: Axes, records: Sequence[Record], columns: tuple[str, str, str], title: str) -> None:
    """Draw a dot for each record, on a line that is its interval."""
    for place, record in enumerate(records):
        value, low, high = (record.get(column) for column in columns)
        if low is not None and high is not None:
            axes.plot([100 * low, 100 * high], [place, place], color="C0")
        if value is not None:
            axes.plot(100 * value, place, "o", color="C0")
    axes.set_xlabel(title)
    axes.grid(axis="x", alpha=0.3)


def write_comparison(path: Path, records: Sequence[Record], metric: str, title: str, notes: Sequence[str]) -> None:
    """Draw the scores on the left, and any differences on the right."""
    has_differences = any(record.get("difference_low") or record.get("difference_high") for record in records)
    with _figure(path, 9 if has_differences else 6, 1.2 + 0.35 * len(records), notes) as figure:
        panels = figure.subplots(1, 2 if has_differences else 1, sharey=True, squeeze=False)[0]
        _dots(panels[0], records, (metric, "low", "high"), f"{title}, %")
        if has_differences:
            panels[1].axvline(0, color="grey", linewidth=1)
            columns = ("difference", "difference_low", "difference_high")
            _dots(panels[1], records, columns, "difference in points, with its 95% interval")
        panels[0].set_yticks(range(len(records)), [plain(record.get("name", record["model"])) for record in records])
        panels[0].set_ylim(len(records) - 0.5, -0.5)


def write_curve(path: Path, records: Sequence[Record], metric: str, title: str, notes: Sequence[str]) -> None:
    """Draw a line for each model, in a band from its worst draw to its best."""
    scored = [record for record in records if record[metric] is not None]
    with _figure(path, 6.5, 4, notes) as figure:
        axes = figure.subplots()
        for model in dict.fromkeys(record["model"] for record in scored):
            points = [record for record in scored if record["model"] == model]
            labels = [point["labels"] for point in points]
            mean, low, high = ([100 * point[column] for point in points] for column in (metric, "low", "high"))
            (line,) = axes.plot(labels, mean, "o-", label=plain(model))
            axes.fill_between(labels, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
        sizes = sorted({record["labels"] for record in scored})
        axes.set(xscale="log", xlabel="labelled texts", ylabel=f"{title}, %")
        axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
        axes.xaxis.set_minor_locator(NullLocator())
        axes.grid(alpha=0.3)
        axes.legend(frameon=False)
