"""A report as one HTML file that needs no other, and no script. The markup is in templates/report.html."""

from typing import Any

from textcls_core.explain.heatmap import LabelName, Translate
from textcls_core.labelling.report import FEWEST_IN_A_GROUP, Findings
from textcls_core.system.messages import Message
from textcls_core.system.templating import render

_RAW = Message("* A raw count.")
_BORROWED = Message(
    "* Rough: the group has fewer than {count} checked texts, so it is corrected as the whole file is. Groups may "
    "differ more than this shows.",
    count=FEWEST_IN_A_GROUP,
)
STYLE = """
.tc-report table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
.tc-report th, .tc-report td { padding: 0.35rem 0.7rem; border-bottom: 1px solid #8884; text-align: left; }
.tc-report .tc-wide { overflow-x: auto; }
.tc-report .tc-share { position: relative; width: 14rem; height: 0.9rem; background: #8882; }
.tc-report td .tc-share.tc-small { width: 8rem; height: 0.5rem; }
.tc-report .tc-share div { position: absolute; height: 100%; background: #8b6ce6; print-color-adjust: exact; }
.tc-report .tc-share div + div { top: 35%; height: 30%; background: currentColor; }
.tc-report blockquote { margin: 0.5rem 0; padding-left: 0.8rem; border-left: 3px solid #8886; overflow-wrap: anywhere; }
.tc-report h2 { font-size: 1.3rem; } .tc-report h3 { font-size: 1.05rem; }
"""


def _values(found: Findings, translate: Translate, label_name: LabelName) -> dict[str, Any]:
    shares, corrected = found.whole.shares, found.whole.has_intervals
    names = {label: label_name(label) for label in sorted(shares, key=lambda label: -shares[label].share)}
    columns = [Message("Label"), Message("Model's raw share"), ""]
    if corrected:
        columns = [Message("Label"), Message("Share"), Message("95% interval"), "", Message("Model's raw share")]
    sentences = {
        "about": Message("{count:,} texts, classified by {model}.", count=found.whole.rows, model=found.model),
        "by": Message("By {column}", column=found.by),
        "texts": Message("Texts"),
        "footnote": _BORROWED if corrected else _RAW,
        "classes": Message("What the model puts in each class"),
    }
    words: dict[str, Any] = {name: translate(sentence) for name, sentence in sentences.items()}
    words["columns"] = [translate(title) for title in columns]
    words["telling"] = {
        label: translate(Message("Telling words: {words}", words=", ".join(some)))
        for label, some in found.telling.items()
        if some
    }
    return {"found": found, "names": names, "words": words, "translate": translate}


def body(found: Findings, translate: Translate = str, label_name: LabelName = str) -> str:
    """Needs STYLE."""
    return render("report.html", "body", **_values(found, translate, label_name))


def page(found: Findings, translate: Translate = str, label_name: LabelName = str) -> str:
    return render("report.html", "file", style=STYLE, **_values(found, translate, label_name))
