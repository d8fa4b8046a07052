"""A report's first paragraph: its findings in plain sentences."""

from textcls_core.explain.heatmap import LabelName
from textcls_core.reports.groups import are_months
from textcls_core.reports.report import Findings
from textcls_core.system.messages import Message, joined

# How many of each the summary names:
_CLASSES = 3
_THEMES = 3
_DIFFERENCES = 3


def by_size(found: Findings) -> list[str]:
    return sorted(found.whole.shares, key=lambda label: -(found.whole.shares[label].share or 0))


def _share(found: Findings, label: str, name: str) -> str:
    one = found.whole.shares[label]
    if one.interval is None:
        return Message("The model puts {share:.0%} in “{name}”.", share=one.counted, name=name)
    low, high = one.interval
    if low == high:
        return Message("{share:.0%} are “{name}”.", share=one.share, name=name)
    return Message(
        "About {share:.0%} are “{name}”, and very likely between {low:.0%} and {high:.0%}.",
        share=one.share,
        name=name,
        low=low,
        high=high,
    )


def _groups(found: Findings, label_name: LabelName) -> list[str]:
    if len(found.groups) < 2 or not found.whole.has_intervals:
        return []
    if sum(part.has_intervals for part in found.groups.values()) == 0:
        return [Message("Too few texts were checked to compare by {column}.", column=found.by)]
    if not found.differences and are_months(found.groups):
        return [Message("No month clearly differs from the others.")]
    if not found.differences:
        return [Message("By {column}, no group clearly differs from the others.", column=found.by)]
    return [
        Message(
            "{group} really differs: about {share:.0%} are “{name}” there, against {elsewhere:.0%} in the rest.",
            group=one.group,
            share=one.share,
            name=label_name(one.label),
            elsewhere=one.elsewhere,
        )
        for one in found.differences[:_DIFFERENCES]
    ]


def summary(found: Findings, label_name: LabelName = str) -> list[str]:
    labels = by_size(found)[:_CLASSES]
    sentences: list[str] = [Message("This report covers {count:,} texts.", count=found.whole.rows)]
    sentences += [_share(found, label, label_name(label)) for label in labels]
    if not found.whole.has_intervals:
        sentences.append(Message("Nobody has checked these figures, so they may be far off."))
    for label in labels:
        reviewed = [theme for theme in found.themes.get(label, []) if theme.reviewed]
        if themes := [Message("“{name}”", name=theme.name) for theme in reviewed[:_THEMES]]:
            sentences.append(
                Message(
                    "The main themes of “{name}” are {themes}.", name=label_name(label), themes=joined(themes, " · ")
                )
            )
    return sentences + _groups(found, label_name)
