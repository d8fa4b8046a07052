"""The pages, the ways between them, and the URL.

Each write to `st.query_params` is a step in the browser's history. So the URL is only read from there, when the user
arrives, and address.js rewrites it in place. Back then takes one press for each page.
"""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlencode

import streamlit as st

from textcls_core.system.messages import Message
from textcls_ui.shell import choices, demo, notices, scripts
from textcls_ui.shell.translations import core


@dataclass(frozen=True)
class Page:
    script: str
    icon: str
    title: Message
    purpose: Message


TO_LABEL = Message("Label{as_a_verb}", as_a_verb="")  # which Chinese tells from the noun

PAGES = {
    "Classify": Page(
        "app.py",
        "chat",
        Message("Classify"),
        Message("Type a Chinese or English text. See what a model decides, and why."),
    ),
    "Attention": Page(
        "pages/1_Attention.py",
        "highlight",
        Message("Attention"),
        Message("See which words a model relies on, and test whether it really does."),
    ),
    "Inside": Page(
        "pages/2_Inside.py",
        "account_tree",
        Message("Inside"),
        Message("Watch a text flow through the network as you type."),
    ),
    "Evaluate": Page(
        "pages/3_Evaluate.py",
        "grid_on",
        Message("Evaluate"),
        Message("How good is a model on texts that it never saw, and where does it go wrong?"),
    ),
    "Compare": Page(
        "pages/4_Compare.py",
        "balance",
        Message("Compare"),
        Message("All the models of one task, and whether the difference between two is real."),
    ),
    "Data": Page(
        "pages/5_Data.py",
        "table",
        Message("Data"),
        Message("Bring your own labelled texts, or browse the catalogue. Check a corpus before you train on it."),
    ),
    "Train": Page(
        "pages/6_Train.py",
        "model_training",
        Message("Train"),
        Message("Change a model and train it again. The run goes on if you leave or refresh the page."),
    ),
    "Runs": Page(
        "pages/7_Runs.py",
        "history",
        Message("Runs"),
        Message("Everything that you have trained: compare, repeat, hand in or delete."),
    ),
    "Studies": Page(
        "pages/8_Studies.py",
        "science",
        Message("Studies"),
        Message("What the four papers claim, and what we measure when we run their experiments again."),
    ),
    "Playground": Page(
        "pages/9_Playground.py",
        "toys",
        Message("Playground"),
        Message("Move a knob, and watch a small network learn or fail."),
    ),
    "Lessons": Page(
        "pages/10_Lessons.py",
        "school",
        Message("Lessons"),
        Message("Ten minutes each. Predict what will happen, try it, and then read why."),
    ),
    "Homework": Page(
        "pages/11_Homework.py",
        "assignment",
        Message("Homework"),
        Message(
            "Train on your teacher's corpus and hand in a run. It is marked on texts that nobody in the class sees."
        ),
    ),
    "Label": Page(
        "pages/12_Label.py",
        "label",
        TO_LABEL,
        Message("Label a few hundred of your texts, while a model learns to label the rest."),
    ),
    "Report": Page(
        "pages/13_Report.py",
        "summarize",
        Message("Report"),
        Message("What share of a file's texts is in each class, and how sure is that figure?"),
    ),
}
MENU = {  # each entry is one page, or several that are tabs of one another
    Message("Learn"): [("Classify", "Attention"), ("Inside",), ("Playground",), ("Lessons", "Homework")],
    Message("My data"): [("Label", "Report"), ("Data",), ("Train", "Runs")],
    Message("Research"): [("Evaluate", "Compare"), ("Studies",)],
}


def tabs_of(page: str) -> tuple[str, ...]:
    return next(entry for entries in MENU.values() for entry in entries if page in entry)


@dataclass
class _Visit:
    """A stay on one page. With each click the browser sends the query that it arrived with, or one that we wrote."""

    page: str
    queries: list[str]  # the last is in the address bar


def link(page: str, label: str | None = None) -> None:
    """The user's choices follow it."""
    if demo.has_page(page):
        st.page_link(PAGES[page].script, label=label or core(PAGES[page].title), icon=f":material/{PAGES[page].icon}:")


def go(page: str, chosen: Mapping[str, Sequence[str]]) -> None:
    """Open another page, with these choices made."""
    for name, values in chosen.items():
        choices.forget(name)
        if values:
            choices.remember(name, *values)
    choices.boxes().clear()
    choices.insist_on(chosen)
    query = st.session_state["visit"].queries[-1]
    st.session_state["visit"] = _Visit(page, [query])
    st.switch_page(PAGES[page].script, query_params=parse_qs(query))  # any other query would be one more step for Back


def as_in_a_new_tab(asked: Mapping[str, Sequence[str]]) -> dict[str, Sequence[str]]:
    """These choices open a page as a URL with `asked` would, whatever the user chose there before."""
    earlier: dict[str, Sequence[str]] = {name: [] for name in choices.everything() if choices.is_linked(name)}
    wanted = earlier | {name: values for name, values in asked.items() if choices.is_linked(name)}
    return {name: values for name, values in wanted.items() if name != "lang"}


def button(label: str, page: str, chosen: Mapping[str, Sequence[str]], **settings: Any) -> None:
    """The callback acts before this page is drawn again, so a press counts even if the button is then gone."""
    if demo.has_page(page) and st.button(label, on_click=notices.on_press(go, page, chosen), **settings):
        go(page, chosen)  # the second press of a double click, whose callback went with the page


def _asked() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def has_arrived() -> bool:
    return "visit" in st.session_state


def stay_on(page: str) -> None:
    """The user was here before this session began, so the query that they once arrived with is out of date."""
    st.session_state["visit"] = _Visit(page, [urlencode(_asked(), doseq=True)])


def read_address(page: str) -> None:
    """When the user arrives, by a link, Back or a reload, the URL's choices become theirs."""
    asked = _asked()
    query = urlencode(asked, doseq=True)
    visit = st.session_state.get("visit")
    if visit and visit.page == page and query in visit.queries:
        return
    choices.boxes().clear()
    choices.insist_on(asked)
    if (auto := asked.pop("auto", None)) and auto == asked.get("task"):  # the page chose that task, and not the user
        choices.forget("task")
        del asked["task"]
        if visit is None:  # a link, and not Back: its task holds until the user types a text
            choices.remember("auto", *auto)
    choices.pin("auto")  # so that a reload brings back that no link's task holds
    if is_shared := "text" in asked:  # by the button Share
        choices.forget("example")
        st.session_state["came_with_text"] = True
    for name, values in asked.items():
        if (choices.is_linked(name) and any(values)) or (is_shared and choices.is_typed(name)):
            choices.remember(name, *values)
    st.session_state["visit"] = _Visit(page, [query])


def path_of(page: str) -> str:
    return "" if PAGES[page].script == "app.py" else page


def write_address(page: str) -> None:
    query = urlencode(choices.linked(), doseq=True)
    visit = st.session_state["visit"]
    visit.queries = [*(earlier for earlier in visit.queries if earlier != query), query]
    afresh = secrets.token_hex(4)  # the script runs only when its data changes
    scripts.mount(
        Path(__file__).with_name("address.js"), "address", {"path": path_of(page), "query": query, "run": afresh}
    )
