"""What the heatmap, the HTML file and the SVG show."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from samples import planted, tiny, trained

from textcls_core.explain import drawing
from textcls_core.explain.drawing import as_svg
from textcls_core.explain.heatmap import GATE, STRONGEST, STYLE, Heatmap, colour, page
from textcls_core.system.messages import translate

TEXT = "The room was lovely. We stayed near the station."


def as_page(explanation, *arguments, **settings):
    return page([explanation], *arguments, **settings)


exports = pytest.mark.parametrize("export", [as_page, as_svg])


def tree(document):
    return ElementTree.fromstring(re.search("<(article|svg).*</(article|svg)>", document)[0].replace("\x01", " "))


def words(document):
    """All that a reader can see, tooltips too, without spaces."""
    root = tree(document)
    tips = [element.get(name, "") for element in root.iter() for name in ("title", "data-tip")]
    return "".join("".join([*root.itertext(), *tips]).split())


def token_opacities(document):
    in_html = re.findall(r'class="tc-token[^"]*" style="background:rgba\(.*?,([\d.]+)\)', document)
    in_svg = re.findall(r'fill-opacity="([\d.]+)"/><text[^>]*textLength', document)
    return [float(opacity) for opacity in in_html + in_svg]


def opacities(scores):
    return [STRONGEST * score / max(scores) for score in scores]


@exports
@pytest.mark.parametrize("name", ["han", "svm"])
def test_exports_hold_the_text_and_the_models_name_as_text(export, name):
    text = '<script>alert("lovely")</script> & <unk> \x01 $x$ room'
    document = export(trained(name).explain(text), "<b>mine</b>")
    assert "<script" not in document and "<b>" not in document
    assert '<script>alert("lovely")</script>' in words(document) and "Model:<b>mine</b>" in words(document)


def test_the_html_file_needs_no_network():
    assert "http" not in as_page(trained("han").explain(TEXT), "han")


def test_a_notebook_draws_the_heatmap_escaped():
    found = trained("han").explain("Lovely <img src=x> room")
    drawn = found._repr_html_()
    assert "<img" not in drawn and "Lovely<imgsrc=x>room" in words(drawn)
    assert token_opacities(drawn) == pytest.approx(opacities([token.score for token in found.tokens]), abs=1e-3)


@exports
def test_exports_shade_within_sentences_when_asked(export):
    found = trained("han").explain(TEXT)
    plain, within = (token_opacities(export(found, "han", within_sentences=on)) for on in (False, True))
    assert plain == pytest.approx(opacities([token.score for token in found.tokens]), abs=1e-3)
    assert within == pytest.approx(opacities([token.in_sentence for token in found.tokens]), abs=1e-3)
    assert plain != within


@exports
def test_exports_keep_every_head(export):
    found = trained("cgga").explain(TEXT)
    heads = list(zip(*(token.heads for token in found.tokens), strict=True))
    expected = [value for scores in ([token.score for token in found.tokens], *heads) for value in opacities(scores)]
    document = export(found, "cgga")
    assert len(heads) > 1 and token_opacities(document) == pytest.approx(expected, abs=1e-3)
    assert f"Head{len(heads)}" in words(document)


@exports
def test_exports_keep_a_cut_tail_and_its_warning(export):
    found = tiny("svm", max_length=8).fit(*planted()).explain(TEXT + " More" * 40 + " End")
    shown = words(export(found, "svm"))
    assert "station.More" in shown and "cutshort" in shown and "didnotreadthis" in shown
    assert ("MoreEnd" if export is as_page else "…") in shown


@exports
@pytest.mark.parametrize(("name", "method"), [("cgga", None), ("cahan-sum", None), ("svm", "occlusion")])
def test_every_word_of_an_export_is_translated(export, name, method):
    def without_english(message):
        return translate(
            message, lambda template: re.sub(r"(\{.*?\})|[A-Za-z]", lambda match: match[1] or "", template)
        )

    found = trained(name).explain("一二三。四五六。", method)
    shown = words(export(found, "模型", without_english, within_sentences=True, label_name=lambda label: "好评"))
    assert found.warnings and "好评" in shown and re.findall("[A-Za-z]+", shown) == []


def test_verdicts_use_the_shown_names():
    model = trained("svm")
    verdict = model.faithfulness(TEXT, ["occlusion"]).verdict("occlusion", label_name=str.upper)
    assert "遮挡 ranks first moves the probability of “GOOD”" in translate(
        verdict, lambda template: template.replace("Occlusion", "遮挡")
    )
    assert "to BAD" in model.flip("Lovely room, splendid staff, filthy station.").describe(label_name=str.upper)


def rgb(code):
    return np.array(list(bytes.fromhex(code[1:])), dtype=float)


def over(background, foreground, opacity):
    return (1 - opacity) * background + opacity * np.array(foreground)


def contrast(first, second):
    """As WCAG 2 defines it."""
    channels = np.array([first, second]) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    darker, lighter = sorted(linear @ [0.2126, 0.7152, 0.0722])
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize(
    ("ink", "paper"),
    [
        *(("#31333f", paper) for paper in ("#ffffff", "#f0f2f6")),  # Streamlit's light theme
        *(("#fafafa", paper) for paper in ("#0e1117", "#262730")),  # its dark theme
        ("#000000", "#ffffff"),  # a browser's own colours, which the HTML file uses
        ("#ffffff", "#121212"),
        (drawing.INK, drawing.PAPER),
    ],
)
def test_text_has_enough_contrast_at_every_shade(ink, paper):
    ink, paper = rgb(ink), rgb(paper)
    shades = [over(paper, *colour(score, 1, signed)) for score in np.linspace(-1, 1, 41) for signed in (True, False)]
    for bar in (GATE, re.search(r"--tc-track: (.*);", STYLE)[1]):
        *channels, opacity = map(float, re.findall(r"[\d.]+", bar))
        shades.append(over(paper, channels, opacity))
    assert min(contrast(ink, shade) for shade in shades) >= 4.5
    muted = int(re.search(r"currentColor (\d+)%", STYLE)[1]) / 100
    assert contrast(over(paper, ink, muted), paper) >= 4.5 and "opacity" not in STYLE
    assert contrast(rgb(drawing.GREY), rgb(drawing.PAPER)) >= 4.5


def test_on_screen_a_long_unread_tail_is_shortened():
    found = tiny("svm", max_length=8).fit(*planted()).explain(TEXT + " More" * 400)
    assert Heatmap(found).unread() == ("", found.text[found.tokens[-1].end :][:120] + "…")


def test_an_export_is_unsure_where_the_page_is(textcls, tmp_path):
    files = tmp_path / "a.html", tmp_path / "a.svg"
    said = textcls(
        "explain", "en-reviews/cahan-taught", "The film is in French.", "--html", files[0], "--svg", files[1]
    )
    assert all("Unsure (leans " in text for text in (said.out, *(file.read_text("utf-8") for file in files)))


def test_the_first_sentence_has_no_context_and_so_no_lambda():
    found = trained("cahan-sum").explain(TEXT)
    first, second = found.sentences
    assert first.gate is None and 0 < second.gate < 1
    assert [token.gate is None for token in found.tokens] == [token.end <= first.end for token in found.tokens]
    rows = ElementTree.fromstring(Heatmap(found).html()).findall(".//div[@class='tc-row']")
    assert [row[1].text for row in rows] == [None, f"{second.gate:.2f}"] and [len(row) for row in rows] == [3, 3]
    assert "λ" not in Heatmap(trained("cahan-sum").explain(first.text)).html()
