"""How soon the answer follows the typing, in Chromium."""

import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

import torch

from benchmarks.live import chromium, server
from benchmarks.measuring import show

TEXTS = {"zh-reviews": "位置不错，但太吵", "en-reviews": "The cast is good, but"}
MODELS = (
    "zh-reviews/cahan-taught",
    "zh-reviews/cgga",
    "zh-reviews/wca-dcnn",
    "zh-reviews/gcn-attention",
    "en-reviews/svm",
)
_MORE: dict[str, Sequence[str]] = {
    "zh-reviews": "了真的很一般下次换一家吧",
    "en-reviews": [
        f" {word}" for word in ["the", "plot", "is", "far", "too", "slow", "and", "the", "end", "is", "very", "dull"]
    ],
}

# From the key's input event to the frame after the one that first holds the new text.
_WATCH = """() => {
  const shown = () => {
    const hosts = [...document.querySelectorAll('[data-testid="stBidiComponentIsolated"]')];
    const tokens = [document, ...hosts.map((host) => host.shadowRoot)].flatMap((root) => [
      ...(root?.querySelectorAll(".tc-token, [data-token]") ?? []),
    ]);
    return tokens.map((token) => token.textContent).join("");
  };
  window.painted = new Promise((resolve, reject) => {
    setTimeout(reject, 30000, "the text was never shown");
    document.addEventListener("input", ({ target, timeStamp }) => {
      const wanted = target.value.replaceAll(" ", "");
      const end = () => resolve(performance.now() - timeStamp);
      const look = () => requestAnimationFrame(shown().includes(wanted) ? end : look);
      look();
    }, { once: true });
  });
}"""


def typing(device: torch.device) -> None:
    """Milliseconds from a key to the painted result, as the median of 12 keys."""
    with tempfile.TemporaryDirectory() as home, server(Path(home)) as (_, address), chromium() as browser:
        for title, path in {"Classify": "", "Attention": "Attention", "Inside": "Inside"}.items():
            medians = []
            for name in MODELS:
                task, model = name.split("/")
                page = browser.new_page(viewport={"width": 1366, "height": 768}, locale="en", reduced_motion="reduce")
                page.goto(f"{address}/{path}?task={task}&model={model}")
                page.locator(".tc-source").first.wait_for(timeout=120_000)
                page.get_by_role("textbox").fill(TEXTS[task])
                times = []
                for typed in _MORE[task]:
                    page.wait_for_timeout(500)
                    page.evaluate(_WATCH)
                    page.keyboard.insert_text(typed)
                    times.append(page.evaluate("painted"))
                page.close()
                medians.append(statistics.median(times))
            show(title, f"{min(medians):.0f} to {max(medians):.0f} ms, by model")
