"""Hub classifiers, classes from their names, behavioural tests and similar texts, in the app."""

from backbones import build_classifier
from driving import alerts, box, expect, expect_source, fill, go, new_page, open_at, pick, press, settle, tab
from samples import PLANTED
from visiting import finished, save_planted, shown, visit

from benchmarks.live import server
from textcls_core.job import Job


def test_a_hub_model_is_downloaded_when_asked_matched_to_a_corpus_and_compared(browser, hub, home, tmp_path):
    save_planted("mine")
    finished(Job(model="svm", data="mine"))
    folder = build_classifier(tmp_path / "served", labels=("LABEL_0", "LABEL_1", "ODD"))
    hub.files = {file.name: file.read_bytes() for file in folder.iterdir()}
    with server(home) as (_, address):
        page = new_page(browser, address)
        open_at(page, "/?task=mine&input=hub")
        fill(page, "Its name on Hugging Face, or its folder", "tiny/bert", "textbox")
        assert hub.asked == []
        press(page, "Ask the hub for its size")
        press(page, "Download tiny/bert (0 MB)")
        pick(page, "Test it on a corpus, to compare it with that corpus's models", "mine")
        for number, label in enumerate(PLANTED["en"]):
            expect(page.get_by_role("button", name="Add this model")).to_have_count(0)
            pick(page, f"What the model calls {label}", f"LABEL_{number}")
        page.get_by_role("button", name="Add this model").dblclick(delay=60)
        expect_source(page, "hub-encoder-run2")
        go(page, "Compare")
        expect(page.get_by_text("The test is McNemar's")).to_be_visible()
        expect(alerts(page).filter(has_text="#2 bert")).to_be_visible()
        page.context.close()
    assert [one.name for one in (home / "runs").iterdir() if one.name == "3"] == []
    for name in ("Attention", "Inside", "Evaluate", "Runs", "Train"):
        assert not visit(name, task="mine", model="hub-encoder-run2", runs="2").error


def test_a_visitor_cannot_open_a_hub_model(home, monkeypatch):
    monkeypatch.setenv("TEXTCLS_CLASSROOM", "1")
    assert "Hugging Face" not in shown(visit("Classify", input="hub"))


def test_own_classes_offer_their_encoder(home):
    assert any("MiniLM" in button.label for button in visit("Classify", input="classes").button)


def test_own_classes_are_answered_with_a_heatmap(home, tiny_backbones):
    app = visit("Classify", input="classes")
    app.text_area[1].set_value("<b>好: 很好\n坏：很坏").run()
    assert "&lt;b&gt;好" in shown(app) and "log-odds" in shown(app) and not app.error
    assert "same name" in app.text_area[1].set_value("a\na").run().error[0].value


def test_a_cell_opens_its_failures_and_a_failure_its_heatmap_and_similar_texts(page):
    save_planted("mine")
    finished(Job(model="svm", data="mine"))
    open_at(page, "/Evaluate?task=mine")
    tab(page, "Behaviour")
    page.get_by_text("Add a test of your own").click()
    (_, words), (other, _) = PLANTED["en"].items()
    fill(page, "Your tests", f"[<i>Mine]\ntemplate = so {{w}}\nw = {words[0]}\nexpect = {other}", "textbox")
    cells = page.locator("g.mark-rect.role-mark path")
    cells.nth(1).click(force=True)
    expect(box(page, "Test")).to_have_value("A typo")
    settle(page)
    cells.first.click(force=True)
    expect(page.get_by_text("1 of 1 cases fail.")).to_be_visible()
    press(page, "Heatmap")
    expect(page.get_by_role("textbox")).to_have_value(f"so {words[0]}")
    page.get_by_text("Show similar training texts").click()
    expect(page.get_by_text("; similarity ")).to_have_count(4)
