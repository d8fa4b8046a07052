"""Records Inside for the README: `python -m benchmarks.recording docs/inside.gif`."""

import argparse
import base64
import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import Page

from benchmarks.live import chromium, server

_COLOURS = 128
_MILLISECONDS_A_STEP, _MILLISECONDS_AT_THE_END = 100, 3000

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


def _glide(page: Page, selector: str, across: float = 0.5, down: float = 0.5) -> None:
    """Move the pointer to a place in an element, and rest there."""
    box = page.locator(selector).first.bounding_box()
    assert box
    page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
    page.wait_for_timeout(1300)


def _save(frames: Frames, out: Path) -> None:
    pictures = [picture.convert("RGB") for picture in frames.values()]
    palette = pictures[len(pictures) // 2].quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    shown = [_MILLISECONDS_A_STEP * (later - step) for step, later in pairwise(frames)]
    first.save(out, save_all=True, append_images=rest, duration=[*shown, _MILLISECONDS_AT_THE_END], loop=0)


def record(out: Path) -> None:
    """A review is typed, some rows are followed, and a stage is opened, at the speed at which it all ran."""
    with tempfile.TemporaryDirectory() as home, server(Path(home)) as (_, address), chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768}, locale="en")
        page.set_default_timeout(120_000)
        page.goto(f"{address}/Inside?task=en-reviews")
        page.get_by_role("textbox").fill("The cast is wonderful.")
        page.locator("[data-token='4']", has_text=".").wait_for()
        with _filming(page) as frames:
            page.wait_for_timeout(1200)
            for word in [" But", " the", " plot", " is", " dull", ",", " and", " I", " hated", " the", " ending", "."]:
                page.keyboard.type(word)
                page.wait_for_timeout(450)
            page.wait_for_timeout(800)
            _glide(page, "[data-score='3']")
            _glide(page, "[data-score='9']")
            _glide(page, "[data-drawn='bigru']", 0.6, 0.56)
            page.get_by_role("button", name="Word attention").click()
            page.wait_for_timeout(2000)
    _save(frames, out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.recording", description=__doc__)
    parser.add_argument("out", type=Path)
    record(parser.parse_args().out)
