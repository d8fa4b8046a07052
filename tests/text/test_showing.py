from samples import trained

from textcls_core.explain.heatmap import Heatmap
from textcls_core.text.showing import as_read, as_shown

SCRAPED = "Lovely.<br /><BR>It&#39;s &quot;&#32431;&#x6b63;&quot; &amp; clean"


def test_line_breaks_and_entities_are_shown_as_a_browser_shows_them():
    assert as_shown(SCRAPED) == 'Lovely.  It\'s "纯正" & clean'
    assert as_shown("<b>R&D</b> ?a=1&copy=2 &notes; &amp;lt;") == "<b>R&D</b> ?a=1&copy=2 &notes; &lt;"


def test_a_text_made_readable_gets_the_same_answer():
    stored, readable = trained("han").classify([SCRAPED, as_read(SCRAPED)])
    assert "纯正" in as_read(SCRAPED) and "<" not in as_read(SCRAPED)
    assert stored.probabilities == readable.probabilities


def test_a_heatmap_shows_characters_and_keeps_markup_inert():
    html = Heatmap(trained("svm").explain(f"<br>{SCRAPED} &lt;script&gt;<br>")).html()
    assert "纯" in html
    assert not any(raw in html for raw in ("&lt;br", "&amp;#", "&amp;quot", "<script"))
