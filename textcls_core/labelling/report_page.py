"""A report as one HTML file that needs no other, and no script. Every piece of a user's text is escaped."""

from collections.abc import Callable

from textcls_core.explain.heatmap import LabelName, escape
from textcls_core.labelling.report import FEWEST_IN_A_GROUP, Findings, Share
from textcls_core.system.messages import Message

Translate = Callable[[str], str]

_LONGEST_QUOTE = 300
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
.tc-report .tc-share div { position: absolute; height: 100%; background: #3d8fd1; print-color-adjust: exact; }
.tc-report .tc-share div + div { top: 35%; height: 30%; background: currentColor; }
.tc-report blockquote { margin: 0.5rem 0; padding-left: 0.8rem; border-left: 3px solid #8886; overflow-wrap: anywhere; }
.tc-report h2 { font-size: 1.3rem; } .tc-report h3 { font-size: 1.05rem; }
"""


def _bar(share: Share, looks: str = "") -> str:
    low, high = share.interval or (0, 0)
    whisker = f'<div style="left:{low:.1%};width:{high - low:.1%}"></div>'
    return f'<div class="tc-share {looks}"><div style="width:{share.share:.1%}"></div>{whisker}</div>'


def _interval(share: Share) -> str:
    return "{:.1%} – {:.1%}".format(*share.interval) if share.interval else ""


def _table(header: list[str], rows: list[list[str]]) -> str:
    """Its cells are HTML."""
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return f'<div class="tc-wide"><table><tr><th>{"</th><th>".join(header)}</th></tr>{body}</table></div>'


def body(found: Findings, translate: Translate = str, label_name: LabelName = str) -> str:
    """Needs STYLE."""

    def say(message: str) -> str:
        return escape(translate(message))

    shares = dict(sorted(found.whole.shares.items(), key=lambda pair: -pair[1].share))
    names = {label: escape(label_name(label)) for label in shares}
    header = [Message("Label"), Message("Counted"), ""]
    rows = [[names[label], f"{share.counted:.1%}", _bar(share)] for label, share in shares.items()]
    if found.whole.has_intervals:
        header = [Message("Label"), Message("Share"), Message("95% interval"), "", Message("Counted")]
        rows = [
            [names[label], f"<b>{share.share:.1%}</b>", _interval(share), _bar(share), f"{share.counted:.1%}"]
            for label, share in shares.items()
        ]
    about = Message("{count:,} texts, classified by {model}.", count=found.whole.rows, model=found.model)
    parts = [
        f"<p>{say(about)}</p>",
        _table([*map(say, header)], rows),
        *(f"<p>{say(note)}</p>" for note in found.notes),
    ]
    if found.by:
        rows = [
            [say(group), f"{part.rows:,}"]
            + [
                f"{share.share:.1%} <small>{_interval(share) or '*'}</small>{_bar(share, 'tc-small')}"
                for share in map(part.shares.__getitem__, shares)
            ]
            for group, part in found.groups.items()
        ]
        title = Message("By {column}", column=found.by)
        parts += [f"<h2>{say(title)}</h2>", _table([escape(found.by), say(Message("Texts")), *names.values()], rows)]
        if not all(part.has_intervals for part in found.groups.values()):
            parts.append(f"<p>{say(_BORROWED if found.whole.has_intervals else _RAW)}</p>")
    title = Message("What the model puts in each class")
    parts.append(f"<h2>{say(title)}</h2>")
    for label in (label for label in shares if found.typical[label]):
        words = Message("Telling words: {words}", words=", ".join(found.telling.get(label, [])))
        parts += [f"<h3>{names[label]}</h3>", f"<p>{say(words)}</p>" * bool(found.telling.get(label))]
        quotes = (text[:_LONGEST_QUOTE] + "…" * (len(text) > _LONGEST_QUOTE) for text in found.typical[label])
        parts += [f"<blockquote>{escape(quote)}</blockquote>" for quote in quotes]
    return f'<div class="tc-report">{"".join(parts)}</div>'


def page(found: Findings, translate: Translate = str, label_name: LabelName = str) -> str:
    return (
        '<!doctype html><html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f'<meta name="color-scheme" content="light dark"><title>{escape(found.file)}</title><style>{STYLE}'
        "body{font-family:system-ui,sans-serif;max-width:56rem;margin:2rem auto;padding:0 1rem}</style></head>"
        f"<body><h1>{escape(found.file)}</h1>{body(found, translate, label_name)}</body></html>"
    )
