"""The tutorial's pictures, in both languages: `python -m benchmarks.screenshots docs/pictures`."""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image

from benchmarks.live import chromium, server

_PAGES = {  # its address, and what shows when it is ready
    "classify": ("/?", ".tc-answer"),
    "inside": ("/Inside?", "[data-token]"),
    "evaluate": ("/Evaluate?", ".tc-quote"),
    "compare": ("/Compare?model=cahan-sum&against=svm&", ".tc-quote"),
    "lesson": ("/Lessons?lesson=04-kernels&", ".st-key-explanation"),
}


def main(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home, server(Path(home)) as (_, address), chromium() as browser:
        for language in ("en", "zh"):
            for name, (path, ready) in _PAGES.items():
                page = browser.new_page(viewport={"width": 1366, "height": 768 if name == "classify" else 860})
                page.set_default_timeout(120_000)
                page.goto(f"{address}{path}lang={language}&task={language}-reviews")
                if name == "lesson":
                    page.get_by_test_id("stRadio").locator("label").last.click()
                    page.locator('[class*="st-key-run"] button:enabled').click()
                page.wait_for_selector(ready)
                page.add_style_tag(
                    content=".tc-quote { filter: blur(4px); }"
                )  # a corpus's texts are not ours to publish
                page.mouse.move(0, 0)  # or a chart shows its toolbar
                page.wait_for_timeout(12_000 if name == "lesson" else 2500)  # a lesson plays its training
                picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
                picture.quantize(256).save(folder / f"{name}.{language}.png", optimize=True)
                page.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
