"""Whether what is drawn can be read, in both themes."""

from contextlib import suppress
from itertools import combinations

import numpy as np
import pytest
from driving import (
    expect,
    open_at,
)
from playwright.sync_api import Error
from samples import as_long
from visiting import (
    finished,
    save_planted,
)

from textcls_core.job import Job
from textcls_ui.charts.palette import COLOURS

# The text that has less contrast than 4.5:1 with all that lies behind it.
FAINT_TEXT = """() => {
  const paint = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const light = (colours) => {
    for (const [colour, opacity] of colours) {
      Object.assign(paint, { fillStyle: colour, globalAlpha: opacity });
      paint.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data].map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const walker = document.createTreeWalker(document.querySelector('[data-testid="stApp"]'), NodeFilter.SHOW_TEXT);
  const faint = [];
  while (walker.nextNode()) {
    const [text, element] = [walker.currentNode.data.trim(), walker.currentNode.parentElement];
    if (!text || !element.checkVisibility({ opacityProperty: true })) continue;
    if (element.closest(':disabled, canvas, [data-testid="stIconMaterial"]')) continue;
    if (element.closest('[data-testid="stSliderThumbValue"]')) continue;  // it lies above its thumb, not on it
    let [behind, opacity] = [[], 1];
    for (let one = element; one; one = one.parentElement) {
      behind.unshift([getComputedStyle(one).backgroundColor, 1]);
      opacity *= getComputedStyle(one).opacity;
    }
    const ink = getComputedStyle(element)[element.closest("svg") ? "fill" : "color"];
    const ratio = light([...behind, [ink, opacity]]) / light(behind);
    if (Math.max(ratio, 1 / ratio) < 4.5) faint.push(`${text} ${ratio.toFixed(2)}`);
  }
  return faint;
}"""


def wait_until_readable(page):
    """Colours fade from one theme to the other."""
    with suppress(Error):
        page.wait_for_function(f"({FAINT_TEXT})().length == 0", timeout=5000)
    assert page.evaluate(FAINT_TEXT) == []


@pytest.mark.parametrize(
    "path",
    [
        as_long("/"),
        "/Attention?method=occlusion&task=gone",
        as_long("/Evaluate"),
        as_long("/Inside?model=cgga"),
        as_long("/Train"),
        as_long("/Studies"),
    ],
)
def test_all_text_is_readable_in_both_themes_without_a_click(page, path):
    open_at(page, path)
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", theme)
        wait_until_readable(page)


@pytest.mark.long
def test_long_labels_do_not_overprint_in_the_matrix(page):
    save_planted("mine", label=lambda label: f"{label}: a complaint about the delivery")
    finished(Job(model="svm", data="mine"))
    open_at(page, "/Evaluate?task=mine")
    above = page.locator("g.role-axis-label").first.locator("text")
    expect(above).to_have_text([f"{label}: a complaint about the delivery" for label in ("bad", "good", "odd")])
    assert all("rotate" in label.get_attribute("transform") for label in above.all())


def test_no_two_classes_have_nearly_the_same_colour():
    rgb = np.array([list(bytes.fromhex(colour[1:])) for colour in COLOURS]) / 255
    xyz = ((rgb + 0.055) / 1.055) ** 2.4 @ np.array(
        [[0.434, 0.213, 0.018], [0.376, 0.715, 0.109], [0.19, 0.072, 0.873]]
    )
    x, y, z = np.cbrt(xyz).T
    lab = np.column_stack([116 * y, 500 * (x - y), 200 * (y - z)])
    assert len(lab) == 20 and min(np.linalg.norm(a - b) for a, b in combinations(lab, 2)) > 25
