"""The same label, spelled in two ways: a model may know 1.0 where a file says 1, or Negative for negative."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from textcls_core.data.splits import repeat_key

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.0+|\.\d*[1-9])?")  # not 01 or 1.10, which may be codes


def _value(label: Any) -> Any:
    return float(label) if isinstance(label, str) and _NUMBER.fullmatch(label) else label


def spelled_as(labels: Iterable[Any], known: Iterable[Any]) -> list[str]:
    """Each label as a string: that of the known label with the same text, or else the same number or letters."""
    names = {str(label): label for label in known}
    by_value = {_value(label): name for name, label in names.items()}
    by_letters = {repeat_key(name): name for name in names}

    def spelled(label: Any) -> str:
        if str(label) in names:
            return str(label)
        return by_value.get(_value(label)) or by_letters.get(repeat_key(str(label)), str(label))

    return [spelled(label) for label in labels]


def same_labels(labels: Sequence[str], known: Sequence[str]) -> dict[str, str]:
    """For each of the `labels` that is one of the `known` in another spelling or the same, that one."""
    return {label: name for label, name in zip(labels, spelled_as(labels, known), strict=True) if name in known}
