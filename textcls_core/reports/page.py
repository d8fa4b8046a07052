"""A report as one HTML file that needs no other, and no script. The markup is in templates/report.html."""

from datetime import date
from pathlib import Path
from typing import Any

from textcls_core.explain.heatmap import LabelName, Translate
from textcls_core.reports.groups import MONTH, are_months
from textcls_core.reports.parts import FEWEST_IN_A_GROUP, Part
from textcls_core.reports.report import Findings
from textcls_core.reports.summary import by_size, summary
from textcls_core.reports.themes import Theme
from textcls_core.system.messages import Message, joined
from textcls_core.system.templating import render

STYLE = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
_THEMES = 6


def default_title(file: str) -> str:
    return Message("Report on {name}", name=Path(file).stem)


def _method(found: Findings, names: dict[str, str]) -> list[str]:
    """The note at the end."""
    notes: list[str] = [
        Message("The texts are from {file}, and were classified by {model}.", file=found.file, model=found.model)
    ]
    if found.accuracy is not None:
        notes.append(Message("It was right on {accuracy:.0%} of the checked texts.", accuracy=found.accuracy))
    if found.whole.has_intervals:
        counts = [f"{name} {found.whole.shares[label].counted:.1%}" for label, name in names.items()]
        notes.append(Message("The raw count, before any correction, was: {counts}.", counts=joined(counts, " · ")))
    notes += found.notes
    if found.whole.has_intervals and not all(part.has_intervals for part in found.groups.values()):
        notes.append(
            Message("A group needs {count} checked texts of its own to get a figure.", count=FEWEST_IN_A_GROUP)
        )
    if found.themes:
        notes.append(
            Message("Themes and words come from the model's answers. They show what is said, and not how often.")
        )
    return notes


def _about_themes(name: str, themes: list[Theme]) -> str:
    said = [
        Message(
            "These themes were found among the texts that a model took for “{name}”, or that a person labelled so. "
            "A text can have several themes.",
            name=name,
        )
    ]
    if not any(theme.reviewed for theme in themes):
        said.append(Message("They were found automatically, and nobody has edited them."))
    return joined(said, " ")


def _full_bar(found: Findings) -> float:
    """The share at which every bar ends. With many classes each share is small, and would be hard to see on 100%."""
    shares = [share for part in (found.whole, *found.groups.values()) for share in part.shares.values()]
    highest = max(max(share.interval or [share.share or 0.0]) for share in shares)
    return next((full for full in (0.25, 0.5) if highest <= full), 1.0)


def _values(found: Findings, translate: Translate, label_name: LabelName, title: str) -> dict[str, Any]:
    names = {label: translate(label_name(label)) for label in by_size(found)}
    months = [group for group in found.groups if MONTH.fullmatch(group)] if are_months(found.groups) else []
    full = _full_bar(found)
    sentences = {
        "title": title.strip() or default_title(found.file),
        "shares": Message("Shares") if found.whole.has_intervals else Message("Raw counts"),
        "scale": Message("A full bar is {share:.0%}.", share=full),
        "legend": Message("The thin line is the 95% interval: the true share is very likely on it."),
        "by": Message("Month by month") if months else Message("By {column}", column=found.by),
        "few": Message("too few texts"),
        "classes": Message("What is said"),
        "method": Message("How these figures were made"),
    }
    words: dict[str, Any] = {name: translate(sentence) for name, sentence in sentences.items()}
    words["date"] = date.today().isoformat()
    words["summary"] = [translate(sentence) for sentence in [*found.about, *summary(found, label_name)]]
    words["notes"] = [translate(note) for note in _method(found, names)]
    words["telling"] = {
        label: translate(Message("Telling words: {words}", words=", ".join(some)))
        for label, some in found.telling.items()
        if some
    }
    words["themes"] = {label: translate(_about_themes(names[label], some)) for label, some in found.themes.items()}
    words["groups"] = {group: translate(group) for group in found.groups}
    themes = {label: some[:_THEMES] for label, some in found.themes.items()}
    return {"found": found, "names": names, "words": words, "months": months, "themes": themes, "full": full}


def body(found: Findings, translate: Translate = str, label_name: LabelName = str, title: str = "") -> str:
    """Needs STYLE."""
    return render("report.html", "body", **_values(found, translate, label_name, title))


def page(found: Findings, translate: Translate = str, label_name: LabelName = str, title: str = "") -> str:
    return render("report.html", "file", style=STYLE, **_values(found, translate, label_name, title))


def bars(part: Part) -> str:
    """Only the shares. Needs STYLE."""
    return render("report.html", "bars", shares=part.shares)
