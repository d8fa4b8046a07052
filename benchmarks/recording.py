"""Records the Playground for the README: `python -m benchmarks.recording docs/playground.gif`."""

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


def _play(page: Page, kernel_size: int) -> None:
    page.wait_for_timeout(800)
    page.get_by_role("button", name="Play").last.click()
    page.get_by_text(f"kernel {kernel_size} · epoch 10").wait_for()
    page.wait_for_timeout(2000)


def _save(frames: Frames, out: Path) -> None:
    pictures = [picture.convert("RGB") for picture in frames.values()]
    palette = pictures[-1].quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    shown = [_MILLISECONDS_A_STEP * (later - step) for step, later in pairwise(frames)]
    first.save(out, save_all=True, append_images=rest, duration=[*shown, _MILLISECONDS_AT_THE_END], loop=0)


def record(out: Path) -> None:
    """A kernel of 2 fails, and one of 3 learns, at the speed at which they ran."""
    with tempfile.TemporaryDirectory() as home, server(Path(home)) as (_, address), chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768}, locale="en", reduced_motion="reduce")
        page.set_default_timeout(120_000)
        page.goto(f"{address}/Playground?kernel_size=2")
        _play(page, 2)  # to warm up
        page.get_by_role("button", name="Clear the tries").click()
        page.get_by_text("Press Play.").wait_for()
        with _filming(page) as frames:
            _play(page, 2)
            page.get_by_role("slider", name="Kernel size").press("ArrowRight")
            _play(page, 3)
    _save(frames, out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.recording", description=__doc__)
    parser.add_argument("out", type=Path)
    record(parser.parse_args().out)
