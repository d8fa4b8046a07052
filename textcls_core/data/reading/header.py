"""Finding the header among the first rows of a sheet or a delimited file.

Each cell of a row votes: for a header if it is unlike the values below it, and against if it is like them.

A title above the header is skipped and counted. In a file of one column, the guess can be wrong.
"""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from textcls_core.data.reading.names import Fit, best_fit, name_fit, plain
from textcls_core.data.reading.table import Reading, Row, as_text, filled
from textcls_core.data.reading.values import Column, columns_of, count_words, is_code, is_number

_ROWS_TRIED = 20
_VOTES_FOR_HEADER = 2
_VOTES_FOR_EXTRA_HEADER = 4
_SENTENCE_MARK = re.compile(r"[.,!?;。，！？；~…]")


def _columns_below(head: Sequence[Row], index: int) -> list[Column]:
    """Named by the row at `index`. Files that were joined end to end repeat that row, so its copies are left out."""
    top = head[index].cells
    below = [row for row in head[index + 1 :] if row.cells != top]
    return columns_of([as_text(cell).strip() for cell in top], below)


def _votes_by_length(column: Column, spreadsheet: bool) -> int:
    """A name is shorter than the texts below it."""
    lengths = sorted(map(len, column.sample))
    length = len(column.name)
    short_text = lengths[len(lengths) // 10]
    could_be_name = length > 1 and 0 < count_words(column.name) <= 3 and not _SENTENCE_MARK.search(column.name)
    if could_be_name and spreadsheet and column.has_sentences and len(lengths) >= 3 and 2 * length <= short_text:
        return 2
    return int((could_be_name and column.words >= 2 and length < short_text) or 3 * length < median(lengths))


def _votes(column: Column, spreadsheet: bool = True) -> int:
    """What one cell, the column's name, says of its row."""
    cell = column.name
    fit = best_fit(column.name)
    if not cell:
        return 0
    if fit == Fit.EXACT:
        return 4
    recurs = cell in column.values[1 if column.has_codes else 0 :]  # a further header may repeat a name
    if recurs or (is_number(cell) and column.has_numbers):
        return -2
    votes = 2 if fit == Fit.USUAL else int(fit == Fit.ENDING and count_words(cell) <= 2)
    if not column.values:
        return votes
    if column.has_numbers or (column.has_codes and not is_code(cell)):
        return votes + 2
    is_new_label = column.repeats and 5 * len(column.distinct) < len(column.values) and not column.has_sentences
    return votes + (1 if is_new_label else _votes_by_length(column, spreadsheet))


def _row_that_user_named(head: Sequence[Row], indices: list[int], reading: Reading) -> int | None:
    """The row that holds every column name that the user gave."""
    given = (*reading.text_column, reading.label_column, reading.split_column)
    names = {plain(name) for name in given if name and not is_number(name)}
    for index in indices:
        if names and names <= set(map(plain, filled(head[index].cells))):
            named = [column for column in _columns_below(head, index) if plain(column.name) in names]
            return index if all(_votes(column) >= 0 for column in named) else None
    return None


def _names_text_and_label(row: Row) -> bool:
    cells = filled(row.cells)
    has_text = any(name_fit(cell, "text") >= Fit.USUAL for cell in cells)
    return has_text and any(name_fit(cell, "label") >= Fit.USUAL for cell in cells)


def find_header(head: Sequence[Row], reading: Reading, spreadsheet: bool) -> int | None:
    """The header's index in `head`, or None. A `spreadsheet` is likelier to have one than a file of bare lines."""
    if reading.header is False:
        return None
    counts = [len(filled(row.cells)) for row in head]
    usual = Counter(count for count in counts if count).most_common(1)[0][0]
    wide = [index for index, count in enumerate(counts) if count >= min(2, usual)][:_ROWS_TRIED]
    if (named := _row_that_user_named(head, wide, reading)) is not None:
        return named
    # Only a title may stand above the header. A title is narrower than the table, or the header leaves no doubt.
    first_full = next((index for index in wide if counts[index] >= usual), wide[0])
    votes = {}
    for index in wide:
        if (index <= first_full and 2 * counts[index] > usual) or _names_text_and_label(head[index]):
            by_cell = [_votes(column, spreadsheet) for column in _columns_below(head, index)]
            votes[index] = sum(by_cell)
            if min(by_cell) < 0:  # it is like the data, so no title: the header cannot be further down
                break
    best = max(votes, key=votes.__getitem__, default=first_full)
    return best if reading.header or votes.get(best, 0) >= _VOTES_FOR_HEADER else None


def count_extra_headers(head: Sequence[Row], header: int) -> int:
    """Survey tools put up to two more rows below the header: the questions in full, or their ids."""
    count = 0
    for index in range(header + 1, min(header + 3, len(head))):
        columns = _columns_below(head, index)
        votes = [_votes(column) for column in columns]
        missing_ids = sum(not column.name and column.share_filled == 1 and column.has_codes for column in columns)
        if len(filled(head[index].cells)) < 2 or min(votes) < 0 or sum(votes) + missing_ids < _VOTES_FOR_EXTRA_HEADER:
            break
        count += 1
    return count
