"""A study's results: those that ship, what each claim's interval says, and the tables that show them.

They ship in measured/NAME.json, or in measured/CORPUS/NAME.json for a corpus other than the study's first.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from textcls_core import upgrading
from textcls_core.experiments.studies.catalogue import study_named
from textcls_core.experiments.studies.design import TIME, Claim
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.storage import read_json

FORMAT = 2
MEASURED = Path(__file__).with_name("measured")

Result = dict[str, Any]
Rows = list[list[Any]]  # the first is the header
Translate = Callable[[str], str]

FINDINGS = {
    "holds": Message("holds"),
    "reversed": Message("reversed"),
    "negligible": Message("negligible"),
    "open": Message("open"),
}
LEVEL = 0.05
MAY_HAVE_SEEN = Message(
    "A language model may have been trained on our test corpora, or on texts much like them, which flatters its score."
)
MEASURES = {
    "accuracy": Message("Accuracy"),
    "macro_precision": Message("Macro precision"),
    "macro_recall": Message("Macro recall"),
    "macro_f1": Message("Macro F1"),
    TIME: Message("Time saved, %"),
}
_ANSWERS = {True: Message("yes"), False: Message("no"), None: ""}


def _files(name: str) -> dict[str, Path]:
    first, *others = study_named(name).corpora
    return {first: MEASURED / f"{name}.json"} | {other: MEASURED / other / f"{name}.json" for other in others}


def measured_corpora(name: str) -> list[str]:
    """Return the corpora for which a result of this study ships."""
    return [corpus for corpus, path in _files(name).items() if path.is_file()]


def find_result(name: str, corpus: str | None = None) -> Result | None:
    path = _files(name).get(corpus or study_named(name).corpora[0])
    return completed(read_json(path)) if path and path.is_file() else None


def on_first_corpus(result: Result) -> bool:
    """A result on another corpus tests the same claims again, and they are counted apart."""
    return bool(result["corpus"] == study_named(result["study"]).corpora[0])


def shipped_result(name: str, corpus: str | None = None) -> Result:
    if result := find_result(name, corpus):
        return result
    raise TextClsError(
        Message("No result is stored for this study. Measure it with: textcls study {name} --run", name=name)
    )


def declared(result: Result) -> list[Claim]:
    """Return the catalogue's claim for each claim of a result."""
    claims = {claim.text: claim for claim in study_named(result["study"]).claims}
    return [claims[claim["claim"]] for claim in result["claims"]]


def completed(result: Result) -> Result:
    """Return the result in today's format, with each claim's finding and sentence."""
    study = study_named(result["study"])
    result = upgrading.study_result(result, {claim.text: claim.plus for claim in study.claims if claim.metric == TIME})
    claims = []
    figures = []
    for found, claim in zip(result["claims"], declared(result), strict=True):
        claims.append(found | {"sentence": capitalised(study.sentence(claim))})
        points = dict(zip(study.corpora, claim.figures, strict=False)).get(result["corpus"])
        figures.append(None if points is None else round(points / 100, 5))
    return result | {"format": FORMAT, "claims": with_findings(claims, figures)}


def capitalised(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def band(metric: str) -> float:
    """A difference within this is too small to matter: a point, or a tenth of the time."""
    return 0.1 if metric == TIME else 0.01


def is_small(claim: Mapping[str, Any]) -> bool:
    return all(abs(end) <= band(claim["metric"]) for end in claim["interval"])


def finding(claim: Mapping[str, Any]) -> str:
    low, high = claim["interval"]
    if low > 0:
        return "holds"
    if high < 0:
        return "reversed"
    return "negligible" if is_small(claim) else "open"


def shows_a_difference(claim: Mapping[str, Any]) -> bool:
    """Whether its interval leaves out zero. Otherwise there is no difference that could survive a correction."""
    return finding(claim) in ("holds", "reversed")


def p_value(claim: Mapping[str, Any]) -> float:
    """The p-value of no difference is the level at which the claim's interval would just touch zero."""
    from scipy.special import stdtr, stdtrit

    low, high = claim["interval"]
    freedom = claim.get("freedom", 1e6)
    error = (high - low) / 2 / stdtrit(freedom, 1 - LEVEL / 2)
    if not error:
        return 0.0 if claim["measured"] else 1.0
    return float(2 * stdtr(freedom, -abs(claim["measured"]) / error))


def holm(p_values: Sequence[float]) -> list[bool]:
    """Say which tests stand when the chance of any false one among them is kept to LEVEL (Holm, 1979)."""
    stands = [False for _ in p_values]
    for passed, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] > LEVEL / (len(p_values) - passed):
            break
        stands[index] = True
    return stands


def with_findings(claims: Sequence[Mapping[str, Any]], figures: Sequence[float | None]) -> list[dict[str, Any]]:
    """Add its finding to each claim of one study. `figures` are the paper's, as fractions."""
    found = []
    for claim, figure, stands in zip(claims, figures, holm([p_value(claim) for claim in claims]), strict=True):
        low, high = claim["interval"]
        more = {
            "finding": finding(claim),
            "small": is_small(claim),
            "survives_holm": stands and shows_a_difference(claim),
            "paper_figure": figure,
            "paper_inside": None if figure is None else low <= figure <= high,
        }
        found.append({**claim, **more})
    return found


def in_words(claim: Mapping[str, Any]) -> str:
    """Name the finding, and say so if the difference is real but small."""
    name = FINDINGS[claim["finding"]]
    if claim["finding"] not in ("holds", "reversed") or abs(claim["measured"]) >= band(claim["metric"]):
        return name
    if claim["metric"] == TIME:
        return Message("{finding}, by less than a tenth", finding=name)
    return Message("{finding}, by less than a point", finding=name)


def claim_rows(result: Result, translate: Translate = str) -> Rows:
    """The differences are in points, or in per cent of the time."""
    study = study_named(result["study"])
    header = [
        Message("Finding"),
        Message("Claim"),
        Message("Ours"),
        Message("95% interval, from"),
        Message("95% interval, to"),
        Message("The paper"),
        Message("Paper's figure inside"),
        Message("Survives Holm"),
        Message("Measure"),
    ]
    rows: Rows = [[translate(title) for title in header]]
    for found, claim in zip(result["claims"], declared(result), strict=True):
        numbers = [round(100 * value, 2) for value in (found["measured"], *found["interval"])]
        survives = found["survives_holm"] if shows_a_difference(found) else None
        words = [claim.paper, _ANSWERS[found["paper_inside"]], _ANSWERS[survives], MEASURES[found["metric"]]]
        sentence = capitalised(translate(study.sentence(claim)))
        rows.append([translate(in_words(found)), sentence, *numbers, *map(translate, words)])
    return rows


def arm_rows(result: Result, translate: Translate = str) -> Rows:
    """Accuracy is in per cent. An arm's time is that of its slowest trial, which found the least in the cache."""
    study = study_named(result["study"])
    header = [
        Message("Model"),
        Message("Accuracy"),
        Message("Lowest seed"),
        Message("Highest seed"),
        Message("Seeds"),
        Message("Seconds"),
    ]
    rows: Rows = [[translate(title) for title in header]]
    for name, arm in result["arms"].items():
        scores = [round(100 * summary(arm["accuracy"]), 2) for summary in (fmean, min, max)]
        rows.append([translate(study.title(name)), *scores, len(arm["accuracy"]), max(arm["seconds"])])
    return _with_answering(rows, result, translate) if "answering" in result else rows


def asked_in(result: Result) -> dict[str, dict[str, Any]]:
    """Return the language models that the study asked, by name."""
    return result.get("answering", {}).get("language_models", {})


def _with_answering(rows: Rows, result: Result, translate: Translate) -> Rows:
    """Add a column for the time of one answer, and a row for each language model, which needs no training."""
    times = [result["answering"]["milliseconds"][arm["model"]] for arm in result["arms"].values()]
    column = [translate(Message("Milliseconds for a text")), *times]
    rows = [[*row, cell] for row, cell in zip(rows, column, strict=True)]
    for name, asked in asked_in(result).items():
        title = Message("{model}, prompted with no labels", model=Path(name).name)
        accuracy = round(100 * asked["accuracy"], 2)
        rows.append([translate(title), accuracy, accuracy, accuracy, 1, 0.0, asked["milliseconds"]])
    return rows


def main_rows(result: Result, translate: Translate = str) -> Rows:
    return claim_rows(result, translate) if result["claims"] else arm_rows(result, translate)
