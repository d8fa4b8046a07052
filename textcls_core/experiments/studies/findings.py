"""What a claim's interval says beyond its sign."""

from collections.abc import Mapping, Sequence
from typing import Any

from textcls_core.experiments.studies.design import TIME
from textcls_core.system.messages import Message

FINDINGS = {
    "holds": Message("holds"),
    "reversed": Message("reversed"),
    "negligible": Message("negligible"),
    "open": Message("open"),
}
LEVEL = 0.05


def band(metric: str) -> float:
    """A difference within this is too small to matter: a point, or a tenth of the time."""
    return 0.1 if metric == TIME else 0.01


def is_small(claim: Mapping[str, Any]) -> bool:
    return all(abs(end) <= band(claim["metric"]) for end in claim["interval"])


def finding(claim: Mapping[str, Any]) -> str:
    low, high = claim["interval"]
    return "holds" if low > 0 else "reversed" if high < 0 else "negligible" if is_small(claim) else "open"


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
    """Which tests stand when the chance of any false one among them is kept to LEVEL (Holm, 1979)."""
    stands = [False] * len(p_values)
    for passed, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] > LEVEL / (len(p_values) - passed):
            break
        stands[index] = True
    return stands


def with_findings(claims: Sequence[Mapping[str, Any]], figures: Sequence[float | None]) -> list[dict[str, Any]]:
    """The claims of one study. `figures` are the paper's, as fractions."""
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
    """The finding, with its size where that is all there is to it."""
    name = FINDINGS[claim["finding"]]
    if claim["finding"] not in ("holds", "reversed") or abs(claim["measured"]) >= band(claim["metric"]):
        return name
    if claim["metric"] == TIME:
        return Message("{finding}, by less than a tenth", finding=name)
    return Message("{finding}, by less than a point", finding=name)
