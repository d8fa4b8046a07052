import os
import shutil
import warnings
from unittest.mock import patch

import pytest
from driving import new_page
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.pages_manager import PagesManager
from visiting import DOWNLOADS, finished, save_planted

from benchmarks.live import CHROMIUM, chromium, server, wait_for
from textcls_core.data.library import Library
from textcls_core.job import Job
from textcls_core.runs import worker
from textcls_core.runs.run import Run, runs


@pytest.fixture(autouse=True)
def _no_search_for_components(monkeypatch):
    """Each new AppTest would search every installed package for components. The app uses only its own."""
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)


@pytest.fixture(autouse=True)
def _pages_are_remembered(monkeypatch):
    """A server knows the pages from the last run, so a callback can open one. AppTest would forget them."""
    managers = {}

    def manager_of(script, *arguments, **settings):
        PagesManager.uses_pages_directory = None  # as AppTest does, so that it is found again for each script
        return managers.setdefault(script, PagesManager(script, *arguments, **settings))

    monkeypatch.setattr("streamlit.testing.v1.app_test.PagesManager", manager_of)


@pytest.fixture(autouse=True)
def _downloads_are_kept(monkeypatch):
    """AppTest cannot download a file, so `visiting.downloaded` needs the function that makes it."""
    add = MediaFileManager.add_deferred

    def add_and_keep(manager, make, mimetype, coordinates, file_name=None, **more):
        file_id = add(manager, make, mimetype, coordinates, file_name, **more)
        DOWNLOADS[file_id] = (file_name, make)
        return file_id

    monkeypatch.setattr(MediaFileManager, "add_deferred", add_and_keep)
    yield
    DOWNLOADS.clear()


@pytest.fixture(scope="session")
def _tokens(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def home(home, _tokens, monkeypatch):
    """The pages' tests share a cache, so that a catalogue corpus is cut into tokens only once."""
    monkeypatch.setattr("textcls_core.system.paths.cache", lambda: _tokens)
    return home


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


@pytest.fixture
def runs_at_once(home, monkeypatch):
    """A run that a page starts is done at once, in this process. A worker would take seconds to import PyTorch."""

    def work(run):
        (run.folder / "stop").unlink(missing_ok=True)
        with patch.dict(os.environ), warnings.catch_warnings():
            worker.main(run.folder)

    monkeypatch.setattr(Run, "start", work)
