"""Files as people save them."""

import csv
import hashlib
import json
import tempfile
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import planted, write_csv
from saved_files import ROWS, corpus_in, lines, rows_of, workbook, write

from textcls_core import TextClsError, TextClsWarning, load_corpus
from textcls_core.data.checks import Checks
from textcls_core.data.splits import repeat_numbers

pytestmark = pytest.mark.filterwarnings("ignore::textcls_core.TextClsWarning")

ENGLISH = [(f"Café {text}", label) for text, label in zip(*planted(40), strict=True)]


ITEMS = [{"text": text, "label": label} for text, label in ROWS]
FORMS = {
    "plain.csv": "text,label\n" + lines("{text},{label}"),
    "semicolons.csv": "Label;Review\n" + lines("{label};{text}"),
    "bars.csv": "类别|投诉内容\n" + lines("{label}|{text}"),
    "declared.csv": "sep=;\ntext;label\n" + lines("{text};{label}"),
    "titled.csv": "2024 年客户评论\n导出,,\n\n编号,评论内容,情感\n" + lines("{n},{text}, {label} \n,,"),
    "unnamed.csv": ",a,class\n" + lines("{n},{text},{label}"),
    "mac.csv": ("text,label\n" + lines("{text},{label}")).replace("\n", "\r"),
    "twice.csv": "text,label\n"
    + lines("{text},{label}", ROWS[:9])
    + "text,label\n"
    + lines("{text},{label}", ROWS[9:]),
    "label-first.txt": lines("{label}\t{text}"),
    "label-last.txt": lines("{text}\t{label}"),
    "commas.txt": lines("{label},{text}"),
    "headerless.csv": lines("{text},{label}"),
    "fasttext.txt": lines("__label__{label} {text}"),
    "fasttext-last.txt": lines("{text}\t__label__{label}"),
    "fasttext-comma.txt": lines("__label__{label},{text}"),
    "fasttext-spaced-comma.txt": lines("__label__{label} , {text}"),
    "toutiao.txt": lines("65{n}_!_{label}_!_{text}_!_酒店,{n}"),
    "colons.txt": lines("{n}::{text}::{label}"),
    "at.txt": lines("{text}@{label}"),
    "three-bars.txt": lines("{label} ||| {text}"),
    "sep.csv": "text<SEP>label\n" + lines("{text}<SEP>{label}"),
    "apostrophes.csv": "text,label\n" + lines("'{text}',{label}"),
    "keyed-title.csv": "Source:,Ctrip\nMonth:,May\ntext,label\n" + lines("{text},{label}"),
    "indented-json.txt": json.dumps(ITEMS, indent=2),
    "pairs.txt": json.dumps(ROWS, indent=2),
    "list.json": json.dumps(ITEMS, indent=1),
    "wrapped.json": json.dumps({"version": 1, "data": ITEMS}),
    "columns.json": pd.DataFrame(ITEMS).to_json(),
    "lines.json": "\n".join(map(json.dumps, ITEMS)),
    "nested.jsonl": "\n\n".join(json.dumps({"body": text, "meta": {"label": [label]}}) for text, label in ROWS),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_rows(tmp_path, name):
    assert rows_of(write(tmp_path / name, FORMS[name])) == sorted(ROWS)


def test_parquet_and_xlsx(tmp_path):
    pd.DataFrame(ITEMS).to_parquet(tmp_path / "a.parquet")
    sheet = [["Report"], [], [None, "内容", "标签"], *([None, *row] for row in ROWS)]
    book = workbook(tmp_path / "a.xlsx", notes=[["Exported on Monday"]], data=sheet, empty=[])
    assert rows_of(tmp_path / "a.parquet") == rows_of(book) == sorted(ROWS)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030", "big5", "cp1252"])
def test_encodings(tmp_path, encoding):
    rows = {"cp1252": ENGLISH, "big5": [("房間很乾淨，服務也很親切", "好評"), ("設備老舊，不會再來", "差評")] * 5}.get(
        encoding, ROWS
    )
    assert rows_of(write_csv(tmp_path / "a.csv", [("text", "label"), *rows], encoding)) == sorted(rows)


def test_a_named_encoding_overrules(tmp_path):
    path = write_csv(tmp_path / "a.csv", [("text", "label"), *ENGLISH])
    assert rows_of(path, encoding="cp1252")[0][0].startswith("CafÃ©")
    with pytest.raises(TextClsError, match="no encoding 'klingon'"):
        load_corpus(path, encoding="klingon")


cells = st.text(st.sampled_from('好a1 ,;\t"\n|='), min_size=1, max_size=12).map(str.strip).filter(bool)


@given(
    st.lists(st.tuples(cells, st.sampled_from(["01", "1", "-1", "NA"])), min_size=1, max_size=8),
    st.sampled_from(",;\t|"),
)
def test_whatever_csv_writes_is_read_back(rows, separator):
    rows = [(text.replace("\t", " ") if separator == "\t" else text, label) for text, label in rows]
    with tempfile.TemporaryDirectory() as folder:
        assert rows_of(write_csv(Path(folder, "a.csv"), [("text", "label"), *rows], delimiter=separator)) == sorted(
            rows
        )


def test_quote_marks_in_a_tsv_are_text(tmp_path):
    rows = [('"Great, they said', "0"), ("fine", "1"), ('it was 5"', "0")]
    assert rows_of(write(tmp_path / "a.tsv", "label\ttext_a\n" + lines("{label}\t{text}", rows))) == sorted(rows)


def test_cells_that_look_missing_are_texts_and_every_skip_has_a_reason(tmp_path):
    corpus = load_corpus(write(tmp_path / "a.csv", "text,label\n12345,01\nnull,1\nNA,-1\n ,1\nfine,\nx,y,z\n,\n"))
    assert corpus.rows[["text", "label"]].values.tolist() == [["12345", "01"], ["null", "1"], ["NA", "-1"]]
    assert corpus.skipped == {
        "no text": ["row 5"],
        "no label": ["row 6"],
        "more cells than the table has columns": ["row 7"],
    }


def test_class_txt_names_numbered_labels(tmp_path):
    write(tmp_path / "class.txt", "好评\n差评\n")
    numbered = [(text, int(label == "差评")) for text, label in ROWS]
    for name, part in (("train", numbered[:20]), ("dev", numbered[20:30]), ("test", numbered[30:])):
        write(tmp_path / f"{name}.txt", lines("{text}\t{label}", part))
    corpus = load_corpus(tmp_path)
    assert list(map(tuple, corpus.validation.values)) == ROWS[20:30]
    assert rows_of(tmp_path / "test.txt") == sorted(ROWS[30:])


def class_folders(root, encoding="gb18030"):
    for number, (text, label) in enumerate(ROWS):
        write(root / label / f"{number}.txt", text, encoding)
    write(root / ".DS_Store", "\0")
    return root


def test_a_folder_for_each_class_and_its_zip(tmp_path):
    folder = class_folders(tmp_path / "reviews")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for file in folder.rglob("*.txt"):
            archive.write(file, file.relative_to(tmp_path))
        archive.writestr("__MACOSX/reviews/._x", "junk")
    assert rows_of(folder) == rows_of(tmp_path / "a.zip") == sorted(ROWS)


def test_a_zip_whose_names_are_in_the_windows_code_page(tmp_path):
    stand_ins = {"好评": "QQQQ", "差评": "ZZZZ"}
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for number, (text, label) in enumerate(ROWS):
            archive.writestr(f"{stand_ins[label]}/{number}.txt", text)
    content = (tmp_path / "a.zip").read_bytes()
    for label, stand_in in stand_ins.items():
        content = content.replace(stand_in.encode(), label.encode("gbk"))
    (tmp_path / "a.zip").write_bytes(content)
    assert rows_of(tmp_path / "a.zip") == sorted(ROWS)


def test_damaged_files_are_named_and_never_garbled(tmp_path):
    folder, text = class_folders(tmp_path / "reviews"), (ROWS[0][0] * 5).encode("gb18030")
    (folder / "好评" / "broken.txt").write_bytes(text + b"\xb5 " + text)
    with pytest.raises(TextClsError, match=r"好评/broken\.txt.*--encoding"):
        load_corpus(folder)
    corpus = load_corpus(folder, encoding="gb18030")
    assert (len(corpus.rows), corpus.damaged) == (41, ["好评/broken.txt"])


def test_ambiguity_is_a_question_with_its_candidates(tmp_path):
    path = write(tmp_path / "a.csv", "q,r,product,team\n" + lines("{text},{text}!,{label},{label}x"))
    with pytest.raises(TextClsError, match=r"--text-column, from: q, r\."):
        load_corpus(path)
    with pytest.raises(TextClsError, match=r"--label-column, from: product, team\."):
        load_corpus(path, text_column=["q", "r"])
    assert rows_of(path, text_column=["q", "r"], label_column="product") == sorted((f"{t}\n{t}!", y) for t, y in ROWS)
    book = workbook(tmp_path / "a.xlsx", May=[("text", "label"), *ROWS], June=[("text", "label"), *ROWS[:5]])
    with pytest.raises(TextClsError, match=r"--sheet, from: May, June\."):
        load_corpus(book)
    assert rows_of(book, sheet="June") == sorted(ROWS[:5])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "text,label\n", "no rows"),
        ("a.csv", "text\ngood, really\nbad\n", "no labels"),
        ("a.csv", 'text,label\nfine,1\n"open, and on,0\nmore,1\n', "line 3"),
        ("a.json", '[{"text": ', "not valid JSON"),
        ("a.xlsx", "PK\x03\x04cut", "not a whole xlsx"),
        ("a.parquet", "PAR1cut", "not a whole Parquet"),
        ("a.zip", "cut", "not a whole zip"),
        ("a.csv", "text,label\n" + "".join(f"text {n},c{n}\n" for n in range(1001)), "limit is 1,000 classes"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause(tmp_path, name, content, message):
    with pytest.raises(TextClsError, match=message):
        load_corpus(write(tmp_path / name, content))


def test_splits_are_by_class_repeatable_and_keep_repeats_together(tmp_path):
    rows = [*zip(*planted(200), strict=True)]
    rows += [(text.upper(), label) for text, label in rows[:50]] + [("alone", "rare")]
    first = load_corpus(write_csv(tmp_path / "a.csv", [("text", "label"), *rows])).rows
    second = load_corpus(write_csv(tmp_path / "b.csv", [("text", "label"), *sorted(rows)])).rows
    assert sorted(map(tuple, first.values)) == sorted(map(tuple, second.values))
    assert first.groupby(first.text.str.lower()).split.nunique().max() == 1
    distinct = first.loc[first.text.str.lower().drop_duplicates().index].groupby(["label", "split"]).size()
    assert distinct["good"].to_dict() == {"test": 20, "train": 70, "validation": 10}
    assert distinct["rare"].to_dict() == {"train": 1}


def test_checks(tmp_path):
    rows = [(*row, "train") for row in zip(*planted(100), strict=True)]
    rows += [(rows[0][0], "bad", "train"), (rows[1][0], "bad", "测试集"), ("Other", "Bad", "dev")]
    checks = Checks(load_corpus(write_csv(tmp_path / "a.csv", [("text", "label", "part"), *rows])))
    summary = checks.summary()
    assert (summary["repeats"], summary["conflicts"], summary["shared_between_splits"]) == (2, 1, 1)
    assert summary["splits"] == {"train": 101, "validation": 1, "test": 1}
    assert set(summary["telling_words"]["good"][:2]) == {"splendid", "lovely"}
    assert "No training text has the label 'Bad'" in checks.advice()[0]


def test_labels_that_look_the_same_are_the_same_and_near_ones_are_pointed_out(tmp_path):
    labels = [
        "caf\xe9",
        "cafe\u0301",
        "caf\xe9\0",
        "\x1b[32mcaf\xe9\x1b[0m",
        "good",
        "GOOD",
        "ｇｏｏｄ",
        "good.",
        "01",
        "1",
    ]
    items = "".join(json.dumps({"text": f"text {n}", "label": label}) + ",\n" for n, label in enumerate(labels))
    corpus = load_corpus(write(tmp_path / "a.jsonl", items))
    assert corpus.rows.label.tolist() == ["caf\xe9"] * 4 + labels[4:]
    assert corpus.notes() == [
        "The labels 'good'; 'GOOD'; 'ｇｏｏｄ'; 'good.' differ only in spelling, and count as different classes."
    ]


@pytest.mark.parametrize("header", ["id,review", "id,review,label"])
def test_an_id_is_never_taken_for_a_missing_label(tmp_path, header):
    with pytest.raises(TextClsError, match="labels"):
        load_corpus(write(tmp_path / "a.csv", f"{header}\n" + lines("{n},{text}", ROWS[:9])))


def test_a_zip_or_workbook_that_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("textcls_core.data.reading.table.MAX_UNPACKED_BYTES", 1000)
    book = workbook(tmp_path / "a.xlsx", data=[("text", "label"), *ROWS])
    (tmp_path / "a.zip").write_bytes(book.read_bytes())
    for name in ("a.xlsx", "a.zip"):
        with pytest.raises(TextClsError, match="past the limit"):
            load_corpus(tmp_path / name)


def test_a_backslash_may_escape_a_quote_mark(tmp_path):
    path = write(tmp_path / "a.csv", 'text,label\n"they say \\"new\\", in C:\\temp",bad\nfine,good\n')
    assert rows_of(path) == [("fine", "good"), ('they say "new", in C:\\temp', "bad")]


def test_a_comma_inside_a_fasttext_label_is_part_of_it(tmp_path):
    path = write(tmp_path / "a.txt", "__label__food,drink good tea\n__label__rooms a small bed\n")
    assert rows_of(path) == [("a small bed", "rooms"), ("good tea", "food,drink")]


def test_a_space_separates_nothing_and_the_refusal_says_so(tmp_path):
    with pytest.raises(TextClsError, match="A space or a colon does not separate cells"):
        load_corpus(write(tmp_path / "a.txt", lines("{text} {label}")))


def test_ascii_is_utf8_even_where_other_letters_come_late(tmp_path, monkeypatch):
    monkeypatch.setattr("textcls_core.data.reading.decoding.SAMPLE_BYTES", 1000)
    path = write(
        tmp_path / "a.csv", "text,label\n" + lines("{text},{label}", zip(*planted(100), strict=True)) + "café,bad\n"
    )
    corpus = load_corpus(path)
    assert (corpus.read_as["encoding"], corpus.rows.text[100]) == ("utf-8", "café")


def test_utf8_with_a_bad_byte_is_never_garbled_in_silence(tmp_path):
    path = write_csv(tmp_path / "a.csv", [("text", "label"), *ENGLISH])
    path.write_bytes(path.read_bytes() + b"caf\xe9 noir,bad\n")
    with pytest.warns(TextClsWarning, match="read as cp1252"):
        load_corpus(path)
    corpus = load_corpus(path, encoding="utf-8")
    assert (corpus.rows.text[0], corpus.damaged) == (ENGLISH[0][0], ["row 42"])
    cut = tmp_path / "cut.csv"
    cut.write_bytes(FORMS["plain.csv"].encode() + "满意".encode()[:-1] + ",好评\n".encode())
    with pytest.raises(TextClsError, match=r"--encoding utf-8$"):
        load_corpus(cut)


def test_a_text_that_occurs_four_times_is_three_repeats(tmp_path):
    checks = Checks(load_corpus(write_csv(tmp_path / "a.csv", [("text", "label"), *ROWS, *[ROWS[0]] * 3])))
    assert (checks.repeated_rows, checks.summary()["repeats"], checks.repeats["times"].tolist()) == (3, 3, [4])


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp949", "이 의자는 정말 편하고 좋아요"),
        ("cp932", "この椅子は、とても使いやすいです。気に入りました。すぐに壊れることもありません。"),
        ("cp1251", "Это очень удобный стул"),
    ],
)
def test_another_code_page_is_read_and_named(tmp_path, encoding, text):
    rows = [(f"{text} {n}", "ab"[n % 2]) for n in range(20)]
    path = write(tmp_path / "a.csv", "text,label\n" + lines("{text},{label}", rows), encoding)
    assert rows_of(path) == sorted(rows)
    assert f"was read as {encoding}" in corpus_in(path).notes()[0]


def test_a_control_character_does_not_make_ascii_a_code_page(tmp_path):
    corpus = corpus_in(
        write(
            tmp_path / "a.csv",
            "text,label\n" + lines("a plain text {n},{label}", [("", "a"), ("", "b")] * 9) + "the end\x1a,a\n",
        )
    )
    assert (corpus.read_as["encoding"], corpus.notes()) == ("utf-8", [])


def test_apostrophes_may_quote_only_the_cells_that_need_it(tmp_path):
    rows = [(f"it's one; of {n}" if n % 8 == 0 else f'the "plain" text {n}', "ab"[n % 2]) for n in range(32)]
    with (tmp_path / "a.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=";", quotechar="'").writerows((label, text) for text, label in rows)
    assert rows_of(tmp_path / "a.csv") == sorted(rows)


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_too_many_columns_are_refused(tmp_path, name):
    names = [f"c{n}" for n in range(5001)]
    content = json.dumps(dict.fromkeys(names, 1)) if name == "a.jsonl" else ",".join(names)
    with pytest.raises(TextClsError, match="limit of 5,000 columns"):
        corpus_in(write(tmp_path / name, f"{content}\n" * 3))


@given(st.text(st.characters(max_codepoint=127)) | st.text())
def test_a_split_depends_on_the_sha256_of_a_text_without_its_spaces_and_capitals(text):
    digest = hashlib.sha256("".join(text.split()).casefold().encode()).digest()
    assert repeat_numbers([text]).tolist() == [int.from_bytes(digest[8:16])]


@pytest.mark.parametrize("broken", ['{"text": "one more", "label": "a",}', '{"text": "cut sho'])
@pytest.mark.parametrize("place", [0, 3, len(ROWS)])
def test_a_broken_line_of_json_is_reported_and_not_taken_for_a_blank_one(broken, place, tmp_path):
    lines = [json.dumps({"text": text, "label": label}) for text, label in ROWS]
    lines.insert(place, broken)
    with pytest.warns(TextClsWarning, match=f"invalid JSON.*line {place + 1}"):
        corpus = load_corpus(write(tmp_path / "a.jsonl", "\n".join(lines)))
    assert len(corpus.train) + len(corpus.validation) + len(corpus.test) == len(ROWS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("line.txt", "long " * 200_000),
        ("lines.csv", 'text,label\n"' + "long\n" * 200_000 + '",a\n'),
        ("item.json", json.dumps([{"text": "long " * 200_000, "label": "a"}])),
    ],
    ids=["a line", "a quoted cell", "a JSON string"],
)
def test_a_huge_cell_is_refused(tmp_path, monkeypatch, name, content):
    monkeypatch.setattr("textcls_core.data.reading.table.MAX_CELL_CHARACTERS", 500_000)
    with pytest.raises(TextClsError, match="limit of 500,000 characters"):
        corpus_in(write(tmp_path / name, content))


@pytest.mark.parametrize("name", ["one-line.json", "old-mac.csv", "long-first-line.jsonl"])
def test_a_large_file_of_small_cells_is_no_huge_cell(tmp_path, monkeypatch, name):
    monkeypatch.setattr("textcls_core.data.reading.table.MAX_CELL_CHARACTERS", 500_000)
    items = [{"text": f"text {n} " + "word " * 60_000, "label": "ab"[n % 2]} for n in range(4)]
    content = {
        "one-line.json": json.dumps(items),
        "old-mac.csv": "text,label\r" + "".join(f"{item['text']},{item['label']}\r" for item in items),
        "long-first-line.jsonl": "\n".join(map(json.dumps, items)),
    }
    assert len(rows_of(write(tmp_path / name, content[name]))) == 4


def test_a_stray_quote_mark_in_a_large_tsv_opens_no_huge_cell(tmp_path, monkeypatch):
    for module in ("table", "delimited"):
        monkeypatch.setattr(f"textcls_core.data.reading.{module}.MAX_CELL_CHARACTERS", 500)
    content = 'text\tlabel\n"open\ta\n' + "".join(f"text {n}\t{'ab'[n % 2]}\n" for n in range(99))
    assert len(rows_of(write(tmp_path / "a.tsv", content))) == 100
