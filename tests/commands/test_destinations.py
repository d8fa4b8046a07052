"""No command's output replaces an input, or a file of another kind."""

import stat

import openpyxl
import pytest
from samples import planted, planted_csv, trained

from textcls_core.course.assignments import Assignment
from textcls_core.data.writing import write_rows

COMMANDS = {
    "mark hand --test v.csv --out": (".csv", ".xlsx"),
    "compare hand/a hand/b --data v.csv --out": (".csv", ".xlsx", ".md", ".tex"),
    "compare svm --data v.csv --curve --sizes 20 --out": (".csv", ".md"),
    "compare hotel-reviews --out": (".csv", ".tex"),
    "assignment set --out": (".csv", ".xlsx"),
    "predict hand/a --file v.csv --out": (".csv", ".xlsx"),
    "report hand/a v.csv --out": (".html",),
    "explain hand/a lovely --html": (".html",),
    "explain hand/a lovely --svg": (".svg",),
}


@pytest.fixture
def run(textcls, home, tmp_path, monkeypatch, no_public_corpora):
    monkeypatch.chdir(tmp_path)
    write_rows(tmp_path / "v.csv", [("text", "label"), *zip(*planted(seed=3), strict=True)])
    for name in "ab":
        trained("svm").save(tmp_path / "hand" / name)
    textcls("assignment", "set", "--data", "v.csv")
    return lambda command: textcls(*command.split())


@pytest.mark.parametrize("command", COMMANDS)
def test_an_output_replaces_only_an_earlier_one(run, tmp_path, command):
    (tmp_path / "symbolic.csv").symlink_to("v.csv")
    (tmp_path / "hard.csv").hardlink_to(tmp_path / "v.csv")
    for suffix in COMMANDS[command]:
        if suffix in (".csv", ".xlsx"):
            write_rows(tmp_path / f"mine{suffix}", [("text", "label"), ("Lovely.", "good")])
        else:
            (tmp_path / f"mine{suffix}").write_text("<p>My essay.</p>")
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    for name in ("hand/../v.csv", "new.doc", "v.csv/new" + COMMANDS[command][0], *(path.name for path in before)):
        assert name.split("/")[-1] in run(f"{command} {name}").refusal
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before
    for suffix in COMMANDS[command]:
        assert [run(f"{command} out{suffix}").code for _ in range(2)] == [0, 0]
        edited = edit(tmp_path / f"out{suffix}")
        assert "is not replaced" in run(f"{command} out{suffix}").refusal
        assert (tmp_path / f"out{suffix}").read_bytes() == edited


def edit(path):
    """Add a note to the file as its user would, and return its bytes."""
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        book.active["J2"] = "Ask Ada."
        book.save(path)
    else:
        path.write_bytes(path.read_bytes() + b"Ask Ada.\n")
    return path.read_bytes()


def test_an_output_of_another_kind_is_not_replaced(run):
    assert run("mark hand --test v.csv --out marks.csv").code == 0
    assert "is not a classified file" in run("predict hand/a --file v.csv --out marks.csv").refusal


def test_a_replaced_output_keeps_its_permissions_and_its_link(run, tmp_path):
    real, link = tmp_path / "shared" / "answers.csv", tmp_path / "link.csv"
    assert run("predict hand/a --file v.csv --out shared/answers.csv").code == 0
    real.chmod(0o640)
    link.symlink_to(real)
    before = real.read_bytes()
    assert run("predict hand/a --file v.csv --threshold 1 --out link.csv").code == 0
    assert link.is_symlink()
    assert real.read_bytes() != before
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


def test_a_student_never_replaces_its_teacher(run, tmp_path):
    (tmp_path / "link").symlink_to("hand/a")
    for out in ("hand/a", "link"):
        assert "is an input" in run(f"train cgga v.csv --teacher hand/a --out {out}").refusal


def test_an_assignment_is_neither_set_nor_closed_if_its_marks_cannot_be_written(run, tmp_path):
    planted_csv(tmp_path / "other.csv")
    assert "End the name with" in run("assignment set --close --out marks.pdf").refusal
    assert "is an input" in run("assignment new --data other.csv --out other.csv").refusal
    assert not Assignment.named("set").about.closed and not Assignment.named("new").folder.exists()
