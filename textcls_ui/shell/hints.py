"""Streamlit's own few words, in the interface's language. It has no setting for them, so hints.js replaces them."""

from pathlib import Path

from textcls_ui.shell import scripts
from textcls_ui.shell.translations import t


def translate() -> None:
    words = {
        "Upload": t("Upload"),
        "MB per file": t("MB per file"),
        "Drag and drop files here": t("Drag and drop files here"),
        "Drag and drop a file here": t("Drag and drop a file here"),
        "No results": t("No results"),
        "No options to select": t("No options to select"),
        "Choose an option": t("Choose an option"),
        "Press Enter to apply": t("Press Enter to apply"),
        "You can only select up to": t("You can only select up to"),
        "options. Remove an option first.": t("options. Remove an option first."),
        "Show/hide columns": t("Show/hide columns"),
        "Search": t("Search"),
        "Fullscreen": t("Fullscreen"),
        "Close fullscreen": t("Close fullscreen"),
        "Show data": t("Show data"),
        "Copy to clipboard": t("Copy to clipboard"),
        "System": t("System"),
        "Light": t("Light"),
        "Dark": t("Dark"),
        "Print": t("Print"),
        "Record screen": t("Record screen"),
        "Stop": t("Stop"),
    }
    changed = {english: translated for english, translated in words.items() if translated != english}
    scripts.mount(Path(__file__).with_name("hints.js"), "hints", {"words": changed})
