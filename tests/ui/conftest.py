import shutil

import pytest
from driving import new_page
from visiting import finished, save_planted

from benchmarks.live import CHROMIUM, chromium, server, wait_for
from textcls_core.data.library import Library
from textcls_core.job import Job
from textcls_core.runs.run import runs


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(autouse=True)
def _no_search_for_components(monkeypatch):
    """Each new AppTest would search every installed package for components. The app uses only its own."""
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)


@pytest.fixture(scope="session")
def _chromium():
    if not CHROMIUM:
        pytest.skip("needs Chromium on PATH, or in $CHROMIUM")
    with chromium("--js-flags=--no-opt --no-maglev") as started:  # optimising does not pay on short visits
        yield started


@pytest.fixture
def browser(_chromium):
    """The tests of one process share a Chromium. The tabs that a test leaves open are closed after it."""
    yield _chromium
    for context in _chromium.contexts:
        context.close()


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with server(home) as (_, address):
        yield home, address


@pytest.fixture
def page(browser, site, monkeypatch):
    """A blank tab, and an app with no runs or saved corpora. The app must ask nothing of another host."""
    home, address = site
    monkeypatch.setenv("TEXTCLS_HOME", str(home))
    opened = new_page(browser, address)
    foreign = []
    opened.on("request", lambda asked: asked.url.startswith((address, "data:", "blob:")) or foreign.append(asked.url))
    yield opened
    opened.context.close()
    for run in runs():
        run.stop()
    wait_for(lambda: not runs(active=True))
    for run in runs():
        run.delete()
    shutil.rmtree(Library().root, ignore_errors=True)
    assert foreign == []


@pytest.fixture
def own_model(home):
    save_planted("mine")
    return finished(Job(model="han", data="mine", preset="quick", options={"epochs": 2}))
