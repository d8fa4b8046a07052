"""The header and the columns: chosen rightly, or asked about."""

import pickle

import pytest
from samples import write_csv
from saved_files import ROWS, corpus_in, lines, rows_of, workbook, write

from textcls_core.data.reading.columns import described
from textcls_core.data.reading.formats import open_table, sheet_names
from textcls_core.data.reading.preview import preview
from textcls_core.data.reading.table import Reading, ReadingError
from textcls_core.system.messages import message_of, translate

REPLY = "Thank you for writing. Please send our help desk the details and your phone model, and we will look into it. "
KINDS = {
    "text": lambda n: ROWS[n][0],
    "label": lambda n: ROWS[n][1],
    "number": lambda n: n,
    "code": lambda n: f"DD{7919 * n:08x}",
    "link": lambda n: f"https://img.example.com/a/{'uCRNAomB-pOve' * 9}{n}",
    "day": lambda n: f"2025-06-0{n % 3 + 1}",
    "person": lambda n: f"张{chr(0x4E00 + n)}",
    "room": lambda n: ["大床房", "标准间", "套房"][n % 3],
    "room number": lambda n: n % 3,
    "label number": lambda n: n % 2,
    "rare tag": lambda n: "" if n % 5 else ["vip", "new"][n % 2],
    "rare label": lambda n: "" if n % 3 else ROWS[n][1],
    "reply": lambda n: f"{REPLY * 3}{n}",
    "rare reply": lambda n: "" if n % 4 else f"{REPLY * 3}{n}",
    "usual reply": lambda n: f"{REPLY}{n}" if n % 3 else "",
}


def table_of(folder, columns):
    """A CSV file whose columns have these names and these KINDS of values."""
    rows = [[KINDS[kind](n) for kind in columns.values()] for n in range(len(ROWS))]
    return write_csv(folder / "a.csv", [list(columns), *rows])


@pytest.mark.parametrize(
    "columns",
    [
        {"订单号": "code", "评价": "text", "人工标注": "label"},
        {"avatar": "link", "said": "text", "true_label": "label"},
        {"article": "link", "headline": "text", "category": "label", "day": "day"},
        {"content": "text", "replyContent": "rare reply", "target": "label"},
        {"评论人": "person", "评论时间": "day", "评论内容": "text", "情感倾向": "label"},
        {"said": "text", "class_id": "label number", "class_name": "label"},
        {"review": "text", "city": "room", "sentiment": "label"},
        {"review": "text", "rating": "room number", "airline_sentiment": "label"},
    ],
    ids=" ".join,
)
def test_links_ids_dates_and_mostly_empty_columns_are_passed_over(tmp_path, columns):
    assert rows_of(table_of(tmp_path, columns)) == sorted(ROWS)


@pytest.mark.parametrize("name", ["category", "rating", "stars", "手机参数", "评分", "predicted_label"])
def test_label_presets_only_a_column_that_is_named_like_a_label(tmp_path, name):
    def preset(name):
        return preview(table_of(tmp_path, {"text": "text", name: "room"}), Reading(), labelled=False).columns.label

    assert (preset(name), preset("label")) == (None, 1)


@pytest.mark.parametrize(
    ("columns", "setting", "candidates"),
    [
        ({"订单号": "code", "评论": "text", "手机参数": "room"}, "label_column", ["手机参数"]),
        ({"评论": "text", "房间类型": "room", "判定": "label"}, "label_column", ["房间类型", "判定"]),
        ({"text": "text", "type": "room", "gold": "label", "day": "day"}, "label_column", ["type", "gold"]),
        ({"text": "text", "category": "room", "verdict": "label"}, "label_column", ["category", "verdict"]),
        ({"text": "text", "city": "room", "sentiment": "rare label"}, "label_column", ["sentiment", "city"]),
        ({"content": "text", "replyContent": "reply", "label": "label"}, "text_column", ["content", "replyContent"]),
        ({"评价": "text", "商家回复": "reply", "label": "label"}, "text_column", ["评价", "商家回复"]),
        ({"评价": "text", "回复内容": "usual reply", "label": "label"}, "text_column", ["回复内容", "评价"]),
    ],
)
def test_a_column_that_is_not_certain_is_a_question(tmp_path, columns, setting, candidates):
    with pytest.raises(ReadingError) as raised:
        corpus_in(table_of(tmp_path, columns))
    question = pickle.loads(pickle.dumps(raised.value))  # as from a sweep's worker
    assert (question.setting, question.candidates) == (setting, candidates)
    assert "--" not in message_of(question) and f"--{setting.replace('_', '-')}" in str(question)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    "header", ["新闻内容", "评论内容", "标题", "客户留言", "用户原话", "Title", "订单号,评价", "姓名,吐槽"]
)
def test_an_unfamiliar_header_is_not_a_text(tmp_path, header, suffix):
    names = header.split(",")
    first = KINDS["code" if "订单号" in names else "person"]
    rows = [names, *([first(n), text][-len(names) :] for n, (text, _) in enumerate(ROWS))]
    path = write_csv(tmp_path / "a.csv", rows) if suffix == "csv" else workbook(tmp_path / "a.xlsx", data=rows)
    found = preview(path, Reading(), labelled=False)
    assert (found.reading.header, found.reading.text_column) == (True, (names[-1],))


@pytest.mark.parametrize("first", ["好", "不错！", "质量有问题，已经投诉", "Not bad.", "12345"])
def test_a_short_first_text_is_not_a_header(tmp_path, first):
    path = write_csv(tmp_path / "a.csv", [[first], *([text] for text, _ in ROWS)])
    assert not open_table(path, Reading()).has_header


@pytest.mark.parametrize("header", [[], [("编号", "客户说的话")], [("text", "label")]])
@pytest.mark.parametrize("place", [1, 6])
def test_a_row_of_familiar_words_is_data(tmp_path, header, place):
    rows = [*ROWS[:place], ("问题", "投诉"), *ROWS[place:]]
    table = open_table(write_csv(tmp_path / "a.csv", [*header, *rows]), Reading())
    assert [tuple(row.cells) for row in table.rows() if not row.problem][-len(rows) :] == rows


def test_rows_with_an_empty_second_column_are_no_title(tmp_path):
    rows = [(text, label if n >= 3 else "") for n, (text, label) in enumerate(ROWS)]
    table = open_table(write_csv(tmp_path / "a.csv", rows), Reading())
    assert [tuple(row.cells) for row in table.rows()] == rows


def test_a_title_is_counted_and_named_in_any_language(tmp_path):
    corpus = corpus_in(write(tmp_path / "a.csv", "Reviews of May\n\ntext,label\n" + lines("{text},{label}")))
    assert described(corpus.read_as) == (
        "Read with format: separated by commas; encoding: utf-8; header: row 3; rows skipped above the header: "
        "1 (row 1); text column: text; label column: label."
    )
    assert "1 (第1行)" in translate(
        described(corpus.read_as), lambda said: said.replace("row {number}", "第{number}行")
    )


@pytest.mark.parametrize(
    ("more", "places"),
    [
        ("Date,Progress,How was it?,Tell us why.\n{start},{done},{QID1},{QID2_TEXT}\n", ["row 2", "row 3"]),
        (",,Response,Open-Ended Response\n", ["row 2"]),
        ("日期,进度,是否满意,理由\n", ["row 2"]),
    ],
)
@pytest.mark.parametrize("named", [{"label_column": "Q1"}, {"text_column": ["Q2"], "label_column": "Q1"}])
def test_further_header_rows_are_no_classes(tmp_path, more, places, named):
    path = write(tmp_path / "a.csv", "Start,Progress,Q1,Q2\n" + more + lines("2025-03-01 10:{n},100,{label},{text}"))
    assert rows_of(path, **named) == sorted(ROWS)
    assert corpus_in(path, **named).skipped == {"a further header": places}


def test_a_text_that_spills_into_nameless_columns_is_reported(tmp_path):
    rows = [
        ["class", "v2", "", ""],
        *([label, text, "", ""] for text, label in ROWS),
        ["好评", "begins", "and ends", ""],
    ]
    assert corpus_in(write_csv(tmp_path / "a.csv", rows)).skipped == {
        "more cells than the table has columns": ["row 42"]
    }
    assert "few rows only (row 42)" in corpus_in(workbook(tmp_path / "a.xlsx", data=rows)).notes()[0]


def test_a_preview_shows_what_is_settled_and_asks_the_rest(tmp_path):
    path = table_of(tmp_path, {"评论": "text", "房间类型": "room", "判定": "label"})
    asking = preview(path, Reading(), labelled=True)
    assert (asking.columns, asking.question.setting) == (None, "label_column")
    assert asking.reading == Reading(("评论",), header=True)
    assert len(asking.rows) == 5 and asking.rows[0] == [ROWS[0][0], "大床房", "好评"]
    assert preview(path, Reading(("评论",), "评论"), labelled=True).question.candidates == ["房间类型", "判定"]
    settled = preview(path, Reading(label_column="判定"), labelled=True)
    assert (settled.question, settled.columns.text, settled.columns.label) == (None, (0,), 2)


def test_an_empty_sheet_leaves_the_others_to_choose_from(tmp_path):
    book = workbook(tmp_path / "a.xlsx", empty=[], data=[("text", "label"), *ROWS])
    found = preview(book, Reading(sheet="empty"), labelled=True)
    assert found.sheets == sheet_names(book) == ["empty", "data"]
    assert (found.question.setting, found.question.candidates) == ("sheet", ["data"])
    assert preview(book, Reading(), labelled=True).reading.sheet == "data"
    assert sheet_names(write(tmp_path / "a.csv", "text\n")) == []


@pytest.mark.parametrize(
    "pattern", ["{text} #话题{n}# 转发", "#话题#{text}", "@friend{n} {text}", "{text}~~", "{n}: {text}"]
)
def test_marks_in_bare_texts_separate_nothing(tmp_path, pattern):
    table = open_table(write(tmp_path / "a.txt", lines(pattern)), Reading())
    assert [row.cells for row in table.rows()] == [[line] for line in lines(pattern).splitlines()]


def test_an_empty_last_text_keeps_its_row_but_blank_lines_after_it_do_not(tmp_path):
    table = open_table(write(tmp_path / "a.csv", 'text\nfine\n""\n\n\n'), Reading())
    assert [row.cells for row in table.rows()] == [["fine"], [""]]
