"""A workbook's number as its owner sees it, for a CSV file, which has no formats."""

import re
from decimal import ROUND_HALF_UP, Decimal, localcontext

from babel.numbers import format_decimal

from textcls_core.data.reading.table import Formatted

# What Excel writes for a currency, a text, an escaped mark, a colour or condition, and padding.
_DECORATION = re.compile(r'\[\$([^\]-]*)[^\]]*\]|"([^"]*)"|\\(.)|\[[^\]]*\]|[_*].')
_PARTS = re.compile(r"(?P<before>[^0#?]*?)(?P<digits>[0#?][0#?,]*(?:\.[0#?]+)?|0[0 ()-]*0)(?P<after>[^0#?/]*)")


def shown(cell: Formatted) -> str:
    """A date is written as 2025-03-31, and a number in a rare format, such as a fraction, as it is stored."""
    value, sections = cell.value, cell.number_format.split(";")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(cell)
    own_section = value < 0 and len(sections) > 1
    pattern = _DECORATION.sub(lambda found: found[1] or found[2] or found[3] or "", sections[own_section])
    if not (parts := _PARTS.fullmatch(pattern)) or "General" in pattern or parts["digits"].endswith(","):
        return str(cell)
    size, digits = Decimal(str(abs(value))) * (100 if "%" in pattern else 1), parts["digits"].replace("?", "#")
    if re.search("[ ()-]", digits):  # a telephone number or a postcode
        figures = iter(f"{size:0{digits.count('0')}.0f}")
        number = re.sub("0", lambda _: next(figures), digits) + "".join(figures)
    else:
        with localcontext(rounding=ROUND_HALF_UP, prec=400):
            number = format_decimal(size, digits, locale="en")
    return "-" * (value < 0 and not own_section) + parts["before"] + number + parts["after"]
