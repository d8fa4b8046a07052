"""Which network a model is, in a form that a result can keep."""

import ast
import hashlib
import inspect
from collections.abc import Mapping
from functools import cache
from typing import Any

from textcls_core.models.registry import model_spec


@cache
def _code(reference: type | None) -> str:
    """Without comments and layout. A family's tests hold its network to its reference, so they change together."""
    return ast.unparse(ast.parse(inspect.getsource(reference))) if reference else ""


def model_version(model: str, preset: str, options: Mapping[str, Any]) -> str:
    """It changes with the network's equations or a setting's value, but not with a speed-up or an unused new option."""
    spec = model_spec(model)
    neutral = spec.stored_options(spec.fixed).model_dump()
    values = spec.resolve(preset, options).model_dump(include=set(spec.offered))
    settings = sorted((name, value) for name, value in values.items() if value != neutral[name])
    return hashlib.sha256(repr((model, _code(spec.family.reference), settings)).encode()).hexdigest()[:8]
