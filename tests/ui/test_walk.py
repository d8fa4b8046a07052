"""A seeded random walk in two tabs. After every step the boxes, the URL and the results' captions must agree.

`make test-long` takes a longer one. TEXTCLS_WALK_STEPS and TEXTCLS_WALK_SEED choose any other.
"""

import os
import random
import time
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from driving import PATIENCE, box, link_to, open_at, query, settle, titles_of
from samples import LONG

from textcls_core.data.catalogue import CATALOGUE
from textcls_core.experiments.studies.catalogue import STUDIES
from textcls_core.system.messages import Message
from textcls_ui.parts import names
from textcls_ui.shell import navigation

STEPS = int(os.environ.get("TEXTCLS_WALK_STEPS", 600 if LONG else 12))
SEED = int(os.environ.get("TEXTCLS_WALK_SEED", 0))
PAGES = [
    "",
    "Attention",
    "Inside",
    "Evaluate",
    "Compare",
    "Data",
    "Train",
    "Runs",
    "Studies",
    "Lessons",
    "Homework",
    "Label",
]
IDS = {  # a title in either language → its id
    title: name
    for titles in (
        names.MODELS,
        {name: entry.title for name, entry in reversed(CATALOGUE.items())},
        {name: study.question for name, study in STUDIES.items()},
        {"all": Message("All the claims"), "cahan-taught": Message("{model} (distilled)", model="CAHAN")},
    )
    for name, message in titles.items()
    for title in titles_of(message)
}
WITH_MODELS = PAGES[:5]
TASKS = ["zh-reviews", "en-reviews", "hotel-reviews", "thucnews-titles", "bilingual-reviews"]
BOXES = {  # a label → its parameter in the URL
    **dict.fromkeys(["Task", "任务", "Corpus", "语料"], "task"),
    **dict.fromkeys(["Model", "Models", "First model", "模型", "第一个模型"], "model"),
    **dict.fromkeys(["Second model", "第二个模型"], "against"),
    **dict.fromkeys(["Study", "研究"], "study"),
}
SCREEN = """() => {
  const texts = (selector, within = document) => [...within.querySelectorAll(selector)].map((one) => one.textContent);
  const ids = (selector) => [...document.querySelectorAll(selector)].map((one) => one.dataset.id);
  const values = (box) => box.value ? [box.value] : texts("[data-tag]", box.parentElement);
  const boxes = [...document.querySelectorAll('[data-testid="stMain"] [role="combobox"]')];
  return {
    idle: !!document.querySelector('[data-test-script-state="notRunning"]'),
    title: texts("h1")[0],
    boxes: boxes.map((box) => [box.getAttribute("aria-label"), values(box)]),
    text: document.querySelector("textarea")?.value,
    corpora: ids(".tc-corpus"),
    models: ids(".tc-model"),
    errors: texts('[data-testid="stException"], [data-testid="stAlertContentError"]'),
  };
}"""


def faults(page, path, expected):
    """How the screen disagrees with itself, or with the page and the choices that the walk expects."""
    screen, url = page.evaluate(SCREEN), query(page)
    found = list(screen["errors"])

    def same(what, shown, wanted):
        if shown != wanted:
            found.append(f"{what}: {shown}, not {wanted}")

    same("idle", screen["idle"], True)
    same("path", urlsplit(page.url).path, f"/{path}")
    same("title", screen["title"], titles_of(navigation.PAGES[path or "Classify"].title)[url.get("lang") == ["zh"]])
    for name, values in expected.items():
        same(f"{name} in the URL", url.get(name), values)
    boxes = {BOXES[label]: values for label, values in screen["boxes"] if label in BOXES}
    for name, values in boxes.items():
        ids = [IDS.get(value) for value in values]
        same(f"the box of {name}", ids, url.get("train" if (path, name) == ("Train", "model") else name))
    if path in WITH_MODELS:
        same(
            "boxes",
            sorted({"task", "model"} & set(boxes)),
            ["task"] if boxes.keys() == {"task"} and path == "Compare" else ["model", "task"],
        )
        same("corpus of the results", sorted(set(screen["corpora"])), url.get("task"))
        same("models of the results", screen["models"], url.get("model", []) + url.get("against", []))
    if path in PAGES[:3]:
        same("a text in the box", bool(screen["text"]), True)
    return found


@dataclass
class Tab:
    """Each step acts, and returns the choices that must then be in the URL."""

    page: object
    draw: random.Random
    path: str = ""
    history: list = field(default_factory=list)  # the path and the choices of each earlier page
    task: str = "zh-reviews"

    def check(self, expected, steps):
        deadline = time.monotonic() + PATIENCE / 1000
        self.page.wait_for_timeout(100)
        while found := faults(self.page, self.path, expected):
            assert time.monotonic() < deadline, f"{found} at {self.page.url}, after step {len(steps)}: {steps[-8:]}"
            self.page.wait_for_timeout(100)
        self.task = query(self.page).get("task", [self.task])[0]

    def menu(self):
        others = [one for one in PAGES + WITH_MODELS if one != self.path]
        before = query(self.page)
        path = self.draw.choice([one for one in others if link_to(self.page, one or "Classify").count()])
        self.history = [*self.history[-30:], (self.path, before)]  # a browser keeps only 50
        link_to(self.page, path or "Classify").click()
        self.path = path
        return {"lang": before["lang"]} | ({"task": [self.task]} if path in (*WITH_MODELS, "Train") else {})

    def back(self):
        if not self.history:
            return self.menu()
        self.path, earlier = self.history.pop()
        self.page.go_back()
        return earlier

    def back_during_a_run(self):
        if not self.history:
            return self.menu()
        self.language()
        return self.back()

    def reload(self):
        before = query(self.page)
        self.page.reload()
        return before

    def language(self):
        before = query(self.page)
        name, code = ("中文", "zh") if before["lang"] == ["en"] else ("English", "en")
        self.page.get_by_test_id("stSidebar").get_by_text(name, exact=True).click()
        return before | {"lang": [code]}

    def theme(self):
        self.page.emulate_media(color_scheme=self.draw.choice(["light", "dark"]))
        return query(self.page)

    def pick(self):
        boxes = [(label, values) for label, values in self.page.evaluate(SCREEN)["boxes"] if label in BOXES]
        if not boxes:
            return self.menu()
        label, _ = self.draw.choice(boxes)
        name = "train" if (self.path, BOXES[label]) == ("Train", "model") else BOXES[label]
        before, several = query(self.page)[name], name == "model" and self.path in PAGES[:2]
        if several and len(before) > 1:
            self.page.locator("[data-tag] button").first.click()
            return {name: before[1:]}
        box(self.page, label).click()
        options = self.page.get_by_role("option")
        options.first.wait_for()
        ids = [IDS.get(title) for title in options.all_inner_texts()]
        allowed = {"task": TASKS, "train": ["cgga", "svm", "han"]}.get(name, set(ids) - {"bert"})  # no download
        candidates = [one for one in ids if one and one in allowed and one not in before]
        if not candidates:
            self.page.keyboard.press("Escape")
            return {name: before}
        picked = self.draw.choice(candidates)
        options.nth(ids.index(picked)).click()
        self.page.locator("h1").click(force=True)
        return {name: [*before, picked] if several else [picked]}


def test_a_random_walk(page):
    open_at(page, "/")
    draw, other = random.Random(SEED), page.context.new_page()
    other.goto(page.url)
    settle(other)
    tabs, steps = [Tab(page, draw), Tab(other, draw)], []
    weights = {"menu": 7, "pick": 6, "back": 2, "back_during_a_run": 1, "reload": 1, "language": 2, "theme": 1}
    for _ in range(STEPS):
        number, (step,) = draw.randrange(2), draw.choices(list(weights), list(weights.values()))
        steps.append(f"{step} in tab {number}")
        tabs[number].page.bring_to_front()
        tabs[number].check(getattr(tabs[number], step)(), steps)
