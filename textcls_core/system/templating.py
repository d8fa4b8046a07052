"""HTML and SVG come from the macros of Jinja2 templates. Every value is escaped, so a user's text stays text."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.ext import Extension
from markupsafe import Markup, escape


class _WithoutLayout(Extension):
    """A template's line breaks and indents are for its reader. In a heatmap they would show as spaces."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"\n *", "", source)


def _as_text(value: object) -> Markup:
    """Line breaks are escaped too, so that no Markdown step can take the text for paragraphs."""
    if isinstance(value, Markup):
        return value
    return Markup(str(escape(value)).replace("\r", "").replace("\n", "&#10;").replace("\0", " "))


@cache
def _macros(package: str, template: str) -> Any:
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        extensions=[_WithoutLayout],
    )
    environment.filters["fmt"] = format  # {{ 0.5 | fmt(".0%") }} gives 50%
    return environment.get_template(template).module


def render(template: str, macro: str, /, package: str = "textcls_core", **values: Any) -> str:
    """The `template` is a file in the `templates` folder of the package."""
    return str(getattr(_macros(package, template), macro)(**values))
