"""From a spreadsheet with no labels to a report; and the pages with several labels a text."""

import io
import re

import pandas as pd
import pytest
from driving import download, expect, fill, go, new_page, open_at, pick, press, settle, tab, upload
from samples import complaints, planted, tiny_options, topics, write_csv
from visiting import (
    choose,
    click,
    downloaded,
    enter,
    finished,
    open_tab,
    put_file,
    rerun,
    shown,
    visit,
)

from benchmarks.live import free_port, server
from textcls_core.data.multi_label import unpack
from textcls_core.job import Job
from textcls_core.labelling import store
from textcls_core.labelling.pool import Pool, pool_names

TO_SEE = 250  # milliseconds: an answer that comes sooner is ignored


def label_by_keyboard(page, truth, first, last):
    for count in range(first, last):
        expect(page.get_by_text(f"Labelled: {count} of")).to_be_visible()
        page.wait_for_timeout(TO_SEE)
        page.keyboard.press({"good": "1", "bad": "2"}[truth[page.locator(".tc-quote").inner_text()]])
    expect(page.get_by_text(f"Labelled: {last} of")).to_be_visible()


@pytest.mark.long
def test_upload_label_restart_label_on_and_report(browser, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    truth, port, page = dict(zip(*planted(200), strict=True)), free_port(), new_page(browser)
    rows = [(f"2025-0{1 + number % 2}-15", text) for number, text in enumerate(truth)]
    with server(tmp_path / "home", port=port) as (_, address):
        page.goto(address)
        settle(page)
        go(page, "Label")
        upload(page, write_csv(tmp_path / "comments.csv", [("day", "comment"), *rows]))
        press(page, "Start labelling")
        page.get_by_role("textbox", name="Name the classes").fill("praise, complaint")
        press(page, "Add")
        label_by_keyboard(page, truth, 0, 3)
        text = page.locator(".tc-quote").inner_text()
        page.wait_for_timeout(TO_SEE)
        page.keyboard.press("s")
        expect(page.locator(".tc-quote")).not_to_have_text(text)
        page.keyboard.press("u")
        expect(page.locator(".tc-quote")).to_have_text(text)
        label_by_keyboard(page, truth, 3, 8)
    with server(tmp_path / "home", port=port):  # the first was killed
        page.reload()
        settle(page)
        label_by_keyboard(page, truth, 8, 30)
        expect(page.locator(".tc-row").first).to_contain_text(re.compile(r"praise\d+% \d+–\d+%"))
        expect(page.get_by_text("more labels")).to_be_visible()
        tab(page, "Classes")
        page.get_by_role("textbox", name=re.compile("^praise: ")).fill("=thanks")
        page.keyboard.press("Tab")
        settle(page)
        tab(page, "Report")
        pick(page, "Also by", "day")
        expect(page.locator(".tc-report")).to_contain_text("2025-02")
        fill(page, "Title", "Spring", role="textbox")
        name, report = download(page, "Download the report")
        assert (
            name == "comments-report.html"
            and b"by 30 checked texts" in report
            and b"<title>Spring" in report
            and b"=thanks" in report
        )
        tab(page, "Export")
        table = pd.read_excel(io.BytesIO(download(page, "Download xlsx")[1]))
        given = table[table.label_source == "given"]
        assert table.comment.tolist() == list(truth) and len(given) == 30
        assert given.label.tolist() == [{"good": "=thanks", "bad": "complaint"}[truth[text]] for text in given.comment]

        press(page, "Save and go to Train")
        pick(page, "Model", "svm")
        page.get_by_role("button", name="Start training").click()
        expect(page.get_by_test_id("stMetric").first).to_contain_text("Cross-validated accuracy")
        go(page, "Classify")
        tab(page, "A file")
        upload(page, tmp_path / "comments.csv")
        press(page, "Classify every row")
        press(page, "Report corrects them")
        expect(page.locator(".tc-report")).to_contain_text("These are raw counts")
    page.context.close()


def name_the_classes(app):
    next(box for box in app.text_input if "Name the classes" in box.label).set_value("praise, complaint")
    return click(app, "Add")


def test_upload_label_report_and_train(runs_at_once, tmp_path):
    truth = dict(zip(*planted(200), strict=True))
    rows = [(f"2025-0{1 + number % 2}-15", text) for number, text in enumerate(truth)]
    app = put_file(visit("Label"), write_csv(tmp_path / "comments.csv", [("day", "comment"), *rows]))
    name_the_classes(click(app, "Start labelling"))
    for count in range(30):
        assert f"Labelled: {count} of" in shown(app) + app.get("progress")[0].proto.text
        number = {"good": 1, "bad": 2}[truth[re.search("tc-quote[^>]*>(.*?)<", shown(app))[1]]]
        next(button for button in app.button if (button.key or "").startswith(f"answer-{number}-")).click()
        rerun(app)
    name, report = downloaded(choose(open_tab(app, "Report"), "Also by", "day"), "Download the report")
    assert name == "comments-report.html" and b"by 30 checked texts" in report and b"2025-02" in report
    table = pd.read_excel(io.BytesIO(downloaded(open_tab(app, "Export"), "Download xlsx")[1]))
    given = table[table.label_source == "given"]
    assert table.comment.tolist() == list(truth) and len(given) == 30
    assert given.label.tolist() == [{"good": "praise", "bad": "complaint"}[truth[text]] for text in given.comment]
    click(choose(click(app, "Save and go to Train"), "Model", "SVM"), "Start training")
    assert app.metric[0].label == "Cross-validated accuracy"


def test_themes_are_found_and_become_the_classes(home, tmp_path):
    app = put_file(visit("Label"), write_csv(tmp_path / "complaints.csv", [("comment",), *zip(complaints(200)[0])]))
    click(click(app, "Start labelling"), "No classes in mind? Find themes")
    click(choose(app, "How many themes", "4"), "Find themes")
    click(app, "Label with these themes")
    (labels,) = [Pool(path).labels() for path in pool_names()]
    assert [box.label for box in app.checkbox] and any("price" in name for name in labels.classes.values())


def start_pool(page, path, seed):
    upload(page, write_csv(path, [("comment",), *zip(planted(30, seed=seed)[0])]))
    press(page, "Start labelling")
    page.get_by_role("textbox", name="Name the classes").fill("praise, complaint")
    press(page, "Add")


def test_each_answer_goes_to_the_text_and_the_file_that_were_shown(page, tmp_path):
    open_at(page, "/Label")
    start_pool(page, tmp_path / "speed.csv", seed=1)
    pick(page, "File", "A new file")
    start_pool(page, tmp_path / "speed.csv", seed=2)
    second, first = map(Pool, pool_names())
    # The second press of each pair is made as soon as the next text is there.
    again = """async press => {
      const text = () => document.querySelector(".tc-quote")?.textContent, before = text();
      const one = {key: "1", code: "Digit1", bubbles: true};
      const key = (repeat) => document.body.dispatchEvent(new KeyboardEvent("keydown", {...one, repeat}));
      const button = () => document.querySelector('[class*="st-key-answer-1-"] button');
      const click = (detail) => button().dispatchEvent(new MouseEvent("click", {detail, bubbles: true}));
      const pause = (time) => new Promise(resolve => setTimeout(resolve, time));
      const all = {childList: true, subtree: true, characterData: true};
      const changed = new Promise(end => {
        new MutationObserver(() => text() !== before && end()).observe(document.body, all);
      });
      for (let tries = 0; tries < 6 && text() === before; tries++) {  // a press before the page is ready is ignored
        press === "double" ? click(1) : key(false);
        await Promise.race([changed, pause(10000)]);
      }
      if (press !== "early") await pause(300);
      press === "double" ? click(2) : key(press === "held");
    }"""
    for count, press_kind in enumerate(("early", "held", "double"), start=1):
        text = page.locator(".tc-quote").inner_text()
        page.wait_for_timeout(TO_SEE)
        page.evaluate(again, press_kind)
        settle(page)
        assert len(second.labels().everything) == count, press_kind
        expect(page.get_by_text("Last label: praise")).to_contain_text(text[:20])
    text = page.locator(".tc-quote").inner_text()
    page.keyboard.press("Numpad2")
    expect(page.get_by_text("Last label: complaint")).to_be_visible()
    assert second.labels().everything[second.texts.index(text)] == "complaint" and not first.labels().everything
    for pool in (first, second):
        store.delete(pool.path)


@pytest.mark.long
def test_themes_are_found_changed_and_labelled_by_keyboard(page, tmp_path):
    open_at(page, "/Label")
    upload(page, write_csv(tmp_path / "complaints.csv", [("comment",), *zip(complaints(200)[0])]))
    press(page, "Start labelling")
    press(page, "Find themes")
    pick(page, "How many themes", "4")
    press(page, "Find themes")
    page.locator("g.mark-text.role-mark text").filter(has_text="price").first.click(force=True)
    expect(page.get_by_role("textbox", name="Name")).to_have_value(re.compile("price"))
    settle(page)
    fill(page, "Name", "*cost*", role="textbox")
    page.reload()
    expect(page.get_by_text(re.compile(r"^\*cost\* · \d+%"))).to_be_visible()
    settle(page)
    press(page, "Label with these themes")
    expect(page.get_by_text("Labelled: 0 of")).to_be_visible()
    tab(page, "Classes")
    tab(page, "Label")  # which keeps the focus
    page.wait_for_timeout(TO_SEE)
    for key in ("1", "2", "3", "2", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("Labelled: 1 of")).to_be_visible()
    press(page, "Undo")
    expect(page.get_by_text("Labelled: 0 of")).to_be_visible()
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(2)
    page.wait_for_timeout(TO_SEE)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Labelled: 1 of")).to_be_visible()
    page.wait_for_timeout(TO_SEE)
    page.keyboard.press("n")
    expect(page.get_by_text("Labelled: 2 of")).to_be_visible()
    (labels,) = [Pool(path).labels() for path in pool_names()]
    assert list(map(unpack, labels.known.values())) == [sorted(list(labels.classes.values())[:3:2]), []]
    store.delete(*pool_names())


def test_several_labels_from_upload_to_heatmap(home, tmp_path):
    texts, labels = topics()
    labels[:20] = [["noise"]] * 20  # so that there are errors
    path = write_csv(tmp_path / "topics.csv", [("text", "label"), *zip(texts, map(";".join, labels), strict=True)])
    app = put_file(visit("Data"), path)
    assert "name the label separator" in shown(app)
    enter(app, "Label separator", ";")
    (sizes,) = [one.value for one in (*app.caption, *app.markdown, *app.success) if "texts to train on" in one.value]
    assert sum(map(int, re.findall(r"\d+", sizes))) == len(texts)
    click(app, "Save and go to Train")
    for name in ("svm", "cgga"):
        finished(Job(model=name, data="topics", preset="quick", options=tiny_options(name)))
    for name, asked in [
        ("Compare", {}),
        ("Inside", {"stage": "output"}),
        ("Inside", {"model": "svm-run1", "stage": "sum"}),
        *(("Attention", {"view": view}) for view in ("methods", "faithful", "what-if")),
        *(("Data", {"data": "browse", "check": check}) for check in ("words", "texts")),
        *(("Evaluate", {"detail": detail}) for detail in ("card", "classes")),
    ]:
        app = visit(name, task="topics", **asked)
        assert not app.error and "\x1f" not in shown(app), (name, asked)
        tabs = [title for group in app.get("button_group") for title in group.options]
        assert not {"Confusion", "Is the difference real?", "Where it looks"} & set(tabs)

    app = visit("Evaluate", task="topics", model="svm-run1")
    on_test_split = app.metric[0].value
    assert app.metric[0].label == "Micro F1"
    put_file(open_tab(app, "A labelled file"), path)
    assert "label separator: ';'" in shown(app).replace("\\", "") and app.metric[0].value == on_test_split
    choose(open_tab(app, "Its test split"), "The errors of the label", "noise")
    assert "for “noise”" in shown(click(app, "Heatmap"))
    answer = re.search('(?s)class="tc-answer.*?</div>', shown(enter(app, "Text", "the costly soup")))[0]
    assert "food <small>" in answer and "price <small>" in answer and "noise" not in answer
