"""Records the manual's animations: `python -m benchmarks.recording docs/inside.gif`, or `docs/pictures/train.gif`."""

import argparse
import base64
import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from playwright.sync_api import FloatRect, Page

from benchmarks.live import chromium, server

_COLOURS = 255
_MILLISECONDS_A_STEP = 100
_MILLISECONDS_AT_THE_END = 3000
_STEPS_A_FRAME = 3
_STEPS_AT_THE_START = 8
_SHARES_OF_A_MOVE = [0.5, 1]
_BESIDE_THE_MENU: FloatRect = {"x": 226, "y": 60, "width": 1124, "height": 708}
_SLIDE_AND_HOLD = """(slider, snapshot) => {
  slider.value = snapshot;
  slider.dispatchEvent(new Event("input"));
  window.moves = slider.getRootNode().getAnimations();
  moves.forEach((move) => move.pause());
}"""

Frames = dict[int, Image.Image]  # the last that was painted in each step of time


@contextmanager
def _filming(page: Page) -> Iterator[Frames]:
    frames: Frames = {}
    devtools = page.context.new_cdp_session(page)

    def keep(frame: dict[str, Any]) -> None:
        step = int(1000 * frame["metadata"]["timestamp"] / _MILLISECONDS_A_STEP)
        frames[step] = Image.open(io.BytesIO(base64.b64decode(frame["data"])))
        devtools.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

    devtools.on("Page.screencastFrame", keep)
    devtools.send("Page.startScreencast", {"format": "png"})
    yield frames
    devtools.send("Page.stopScreencast")


def _follow_a_move(page: Page) -> None:
    """Point at the thickest link that crosses from row to row."""
    x, y = page.locator("[data-drawn^='self_attention'] [data-link]").evaluate_all(
        """(links) => {
          const width = (link) => (link.getBBox().height > 5 ? Number(link.getAttribute("stroke-width")) : 0);
          const link = links.reduce((best, one) => (width(one) > width(best) ? one : best));
          const { x, y } = link.getPointAtLength(link.getTotalLength() / 2).matrixTransform(link.getScreenCTM());
          return [x, y];
        }"""
    )
    page.mouse.move(x, y)
    page.wait_for_timeout(2500)


def _save(frames: Frames, out: Path) -> None:
    frames = dict(sorted(frames.items()))  # Chromium can send them out of order
    pictures = [picture.convert("RGB") for picture in frames.values()]
    sample = Image.fromarray(np.vstack([np.asarray(one) for one in pictures[:: max(1, len(pictures) // 8)]]))
    palette = sample.quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    shown = [_MILLISECONDS_A_STEP * (later - step) for step, later in pairwise(frames)]
    first.save(out, save_all=True, append_images=rest, duration=[*shown, _MILLISECONDS_AT_THE_END], loop=0)


def record_inside(out: Path) -> None:
    """A review is typed, and a link of its evidence is followed, at the speed at which it all ran."""
    with tempfile.TemporaryDirectory() as home, server(Path(home)) as (_, address), chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768}, locale="en")
        page.set_default_timeout(120_000)
        page.goto(f"{address}/Inside?task=en-reviews&model=bert")
        page.get_by_role("textbox").fill("The room was clean.")
        page.locator("[data-token='4']", has_text=".").wait_for()
        with _filming(page) as frames:
            page.wait_for_timeout(1500)
            page.keyboard.press("Backspace")
            for words in [", but the staff", " were not", " helpful."]:
                page.keyboard.type(words, delay=40)
                page.wait_for_timeout(1500)
            page.locator("[data-token='10']").wait_for()
            _follow_a_move(page)
    _save(frames, out)


def _replayed(page: Page) -> Frames:
    """Go through the snapshots with the slider, and photograph each move at a few points."""
    slider = page.locator(".tc-slider")
    frames: Frames = {}
    for snapshot in range(int(slider.get_attribute("max") or 0) + 1):
        slider.evaluate(_SLIDE_AND_HOLD, snapshot)
        for share in _SHARES_OF_A_MOVE if snapshot else [1]:
            page.evaluate(
                "share => moves.forEach((move) => (move.currentTime = share * move.effect.getTiming().duration))", share
            )
            step = _STEPS_A_FRAME * len(frames) + (_STEPS_AT_THE_START if snapshot else 0)
            frames[step] = Image.open(io.BytesIO(page.screenshot(clip=_BESIDE_THE_MENU)))
    return frames


def record_train(out: Path) -> None:
    """Quick CGGA is trained with two kernel sizes, and the second run is replayed over the first."""
    with tempfile.TemporaryDirectory() as home, server(Path(home)) as (_, address), chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768}, locale="en")
        page.set_default_timeout(600_000)
        page.goto(f"{address}/Train?task=en-reviews&train=cgga")
        page.get_by_role("textbox").first.fill("The acting is superb, but the story is dull and far too long.")
        page.get_by_role("button", name="Start training").click()
        page.get_by_role("button", name="Compare it").wait_for()
        page.get_by_role("spinbutton", name="Kernel size").fill("6")
        page.get_by_role("button", name="Start training").click()
        page.get_by_role("button", name="Repeat both").wait_for()
        page.locator(".tc-replay:not(.tc-pause)").wait_for()
        page.get_by_role("heading", name="Train").click()  # so that no button looks pressed
        _save(_replayed(page), out)


RECORDERS = {"inside": record_inside, "train": record_train}

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.recording", description=__doc__)
    parser.add_argument("out", type=Path)
    out = parser.parse_args().out
    if out.stem not in RECORDERS:
        parser.error("the file must be called inside.gif or train.gif")
    RECORDERS[out.stem](out)
