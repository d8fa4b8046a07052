"""A study's results: those that ship, and any stored one in today's format.

They ship in measured/NAME.json, or in measured/CORPUS/NAME.json for a corpus other than the study's first.
"""

from pathlib import Path
from typing import Any

from textcls_core import upgrading
from textcls_core.experiments.studies.catalogue import study_named
from textcls_core.experiments.studies.design import TIME, Claim
from textcls_core.experiments.studies.findings import with_findings
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.storage import read_json

FORMAT = 2
MEASURED = Path(__file__).with_name("measured")

Result = dict[str, Any]


def _files(name: str) -> dict[str, Path]:
    first, *others = study_named(name).corpora
    return {first: MEASURED / f"{name}.json"} | {other: MEASURED / other / f"{name}.json" for other in others}


def measured_corpora(name: str) -> list[str]:
    """Those for which a result of this study ships."""
    return [corpus for corpus, path in _files(name).items() if path.is_file()]


def find_result(name: str, corpus: str | None = None) -> Result | None:
    path = _files(name).get(corpus or study_named(name).corpora[0])
    return completed(read_json(path)) if path and path.is_file() else None


def on_first_corpus(result: Result) -> bool:
    """If not, it tests the same claims again, and they are counted apart."""
    return bool(result["corpus"] == study_named(result["study"]).corpora[0])


def shipped_result(name: str, corpus: str | None = None) -> Result:
    if result := find_result(name, corpus):
        return result
    raise TextClsError(
        Message("No result is stored for this study. Measure it with: textcls study {name} --run", name=name)
    )


def declared(result: Result) -> list[Claim]:
    """The catalogue's claim for each of a result's."""
    claims = {claim.text: claim for claim in study_named(result["study"]).claims}
    return [claims[claim["claim"]] for claim in result["claims"]]


def completed(result: Result) -> Result:
    """In today's format, with each claim's finding and sentence."""
    study, corpus, claims, figures = study_named(result["study"]), result["corpus"], [], []
    result = upgrading.study_result(result, {claim.text: claim.plus for claim in study.claims if claim.metric == TIME})
    for found, claim in zip(result["claims"], declared(result), strict=True):
        claims.append(found | {"sentence": capitalised(study.sentence(claim))})
        points = dict(zip(study.corpora, claim.figures, strict=False)).get(corpus)
        figures.append(None if points is None else round(points / 100, 5))
    return result | {"format": FORMAT, "claims": with_findings(claims, figures)}


def capitalised(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]
