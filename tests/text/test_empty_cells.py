import pytest

from textcls_core.text.empty_cells import has_words

SAY_NOTHING = [
    "",
    " \u3000\u200b",
    "-99",
    "９９９",
    "...",
    "x",
    "2025-03-01T10:00:00Z",
    "N/A",
    "NULL",
    "#VALUE!",
    "[deleted]",
    "（空）",
    "<br />&nbsp;",
    "https://example.com/a?b=cd",
    "www.example.com 2",
    "example.com/photo",
    "@someone https://example.com/x",
    "someone@example.com",
]
SAY_SOMETHING = [
    "ok",
    "好",
    "差！",
    "empty",
    "None of it works",
    "-99 is cold",
    "https://example.com/x很好",
    "да",
    "좋",
]


@pytest.mark.parametrize("cell", SAY_NOTHING)
def test_a_blank_a_code_or_an_address_has_no_words(cell):
    assert not has_words(cell)


@pytest.mark.parametrize("cell", SAY_SOMETHING)
def test_one_word_in_any_script_is_enough(cell):
    assert has_words(cell)
