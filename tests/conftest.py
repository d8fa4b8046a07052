import functools
import gc
import json
import os
import tempfile
from pathlib import Path

os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ["TEXTCLS_HOME"] = tempfile.mkdtemp(prefix="textcls-tests-")
# Only tests that ask for the mirror see it. The second variable carries it to pytest-xdist's workers.
MIRROR = os.environ.setdefault("TEXTCLS_TESTS_MIRROR", os.environ.pop("TEXTCLS_CORPORA", ""))
# Tests see none of the user's backbones, unless they ask for them.
_USUAL_CACHE = Path(os.environ.get("HF_HOME", "~/.cache/huggingface"), "hub").expanduser()
USERS_CACHE = os.environ.setdefault("TEXTCLS_TESTS_BACKBONES", os.environ.get("HF_HUB_CACHE", str(_USUAL_CACHE)))
os.environ["HF_HUB_CACHE"] = tempfile.mkdtemp(prefix="textcls-tests-")

from textcls_core.system.starting import collect_garbage_seldom  # noqa: E402

collect_garbage_seldom()

import backbones  # noqa: E402
import huggingface_hub.constants  # noqa: E402
import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402
from samples import LONG  # noqa: E402

from textcls_core import cli, load, load_corpus  # noqa: E402
from textcls_core.job import Job  # noqa: E402
from textcls_core.models.backbones import loading  # noqa: E402
from textcls_core.models.backbones.backbone import DEFAULTS, Backbone  # noqa: E402
from textcls_core.models.families.hub import loading as hub_loading  # noqa: E402

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker starts with all the browser's tests, so they share a Chromium and a server. Other files go whole."""
    items[:] = [item for item in items if LONG or not item.get_closest_marker("long")]
    for item in items:
        group = item.nodeid.partition("::")[0]
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)
            group = "browser"
        item.add_marker(pytest.mark.xdist_group(group))
    items.sort(key=lambda item: "browser" not in item.fixturenames)
    gc.freeze()  # so that no collection searches the libraries that the tests have imported


@pytest.fixture(autouse=True)
def no_spare_worker(monkeypatch):
    """A spare worker would carry one test's environment into the next."""
    monkeypatch.setattr("textcls_core.runs.launching.SPARE.prepare", lambda: None)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty TEXTCLS_HOME."""
    monkeypatch.setenv("TEXTCLS_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def no_own_models(monkeypatch):
    """No model is registered and no plugin is loaded, before the test or after it."""
    monkeypatch.setattr("textcls_core.models.registry._own", {})
    monkeypatch.setattr("textcls_core.models.plugins._loaded", {})
    monkeypatch.setenv("TEXTCLS_PLUGINS", "")


@pytest.fixture
def no_public_corpora(monkeypatch):
    """Setting an assignment searches the whole catalogue for its texts, which takes seconds."""
    monkeypatch.setattr("textcls_core.course.assignments.CATALOGUE", {})


@pytest.fixture
def fits(monkeypatch):
    """The jobs that are really trained."""
    seen = []
    real = Job.run
    monkeypatch.setattr(Job, "run", lambda job, *arguments: seen.append(job) or real(job, *arguments))
    return seen


@pytest.fixture
def mirror(monkeypatch):
    if not MIRROR:
        pytest.skip("set TEXTCLS_CORPORA to a folder with the catalogue's Parquet files")
    monkeypatch.setenv("TEXTCLS_CORPORA", MIRROR)
    return MIRROR


@pytest.fixture
def users_backbones(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", USERS_CACHE)


@pytest.fixture(scope="session")
def backbone_folders(tmp_path_factory):
    return {language: backbones.build(tmp_path_factory.mktemp(language), language) for language in ("en", "zh")}


@pytest.fixture
def tiny_backbones(backbone_folders, monkeypatch):
    """What `auto` means."""
    for language, same_as in {"en": "en", "zh": "zh", "mixed": "zh", "other": "zh"}.items():
        monkeypatch.setitem(DEFAULTS, language, Backbone(str(backbone_folders[same_as])))


@pytest.fixture
def hub(backbone_folders, tmp_path, monkeypatch):
    """A mirror and an empty cache, for this process and for those that the test starts."""
    with backbones.serving(backbone_folders["en"]) as served:
        monkeypatch.setenv("HF_ENDPOINT", served.address)
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        settings = {  # which the hub's client has already read
            "ENDPOINT": served.address,
            "HUGGINGFACE_CO_URL_TEMPLATE": served.address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": False,
            "HF_TOKEN_PATH": str(tmp_path / "token"),
        }
        for name, value in settings.items():
            monkeypatch.setattr(huggingface_hub.constants, name, value)
        huggingface_hub.close_session()
        yield served
    for loaded in (loading._model, loading._word_pieces, hub_loading._model, hub_loading._tokenizer):
        loaded.cache_clear()  # the next test's tiny/bert may be another


@pytest.fixture(scope="session")
def corpus():
    return functools.cache(load_corpus)


@pytest.fixture(scope="session")
def shipped():
    return functools.cache(lambda name: load(name, "cpu"))


class Finished:
    def __init__(self, code, out, err):
        self.code, self.out, self.err = code, out, err

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        """The one line of a user's mistake."""
        lines = [line for line in self.err.splitlines() if not line.startswith(("Warning", "Read with"))]
        assert (self.code, self.out, len(lines)) == (2, "", 1), self.err
        return lines[0]


@pytest.fixture
def textcls(capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            cli.main([str(argument) for argument in arguments])
        return Finished(ended.value.code, *capsys.readouterr())

    return run
