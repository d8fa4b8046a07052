"""Fetching a backbone into Hugging Face's cache. HF_ENDPOINT names a mirror, and HF_HOME the cache."""

import io
import threading
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from textcls_core.models.backbones.backbone import CONFIG, DEFAULTS, Backbone, incomplete
from textcls_core.models.backbones.hub_model import ADAPTER, unmerged_adapter
from textcls_core.models.backbones.language_model import FLAN_T5_BASE, FLAN_T5_SMALL, SMOLLM2
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback, silent

# Of the pinned revisions, so that the app can state them without asking the hub.
KNOWN_BYTES = {
    DEFAULTS["zh"]: 411_934_867,
    DEFAULTS["en"]: 134_478_053,
    DEFAULTS["mixed"]: 484_797_467,
    FLAN_T5_BASE: 993_580_300,
    FLAN_T5_SMALL: 311_099_729,
    SMOLLM2: 727_059_090,
}
_SECONDS_PER_REPORT = 0.2
AnyBackbone = TypeVar("AnyBackbone", bound=Backbone)


@contextmanager
def _from_the_hub(backbone: Backbone) -> Iterator[None]:
    from huggingface_hub import constants
    from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError

    # Xet fetches from Hugging Face's own servers, whatever HF_ENDPOINT says, and reports each byte twice.
    constants.HF_HUB_DISABLE_XET = True
    try:
        yield
    except TextClsError:
        raise
    except Exception as error:  # the hub's client raises those of its HTTP library too
        cause = error.__cause__ or error  # such as the refused connection behind a failed dry run
        if isinstance(error, GatedRepoError) or isinstance(cause, GatedRepoError):
            raise TextClsError(
                Message(
                    "{name} is gated: its owner decides who may download it. Ask for access on its page at Hugging "
                    "Face, and then set HF_TOKEN to an access token of your account.",
                    name=backbone.name,
                )
            ) from error
        if isinstance(error, RepositoryNotFoundError) or isinstance(cause, RepositoryNotFoundError):
            raise TextClsError(
                Message(
                    "{name} could not be downloaded: the hub shows no such model. Check its name. If it is private, "
                    "set HF_TOKEN to an access token of your account.",
                    name=backbone.name,
                )
            ) from error
        raise TextClsError(
            Message(
                "{name} could not be downloaded: {cause} Check its name and your connection, and try "
                "again. Behind a mirror, set HF_ENDPOINT. The models without a backbone need no download.",
                name=backbone.name,
                cause=(str(cause).strip().splitlines() or [type(cause).__name__])[0].rstrip(".") + ".",
            )
        ) from error


def _sizes(backbone: Backbone) -> dict[str, int]:
    """The bytes of each file that is needed, the weights last. No other file is ever fetched.

    The small config.json is fetched now, so that a kind of model that cannot be used is never offered.
    """
    from huggingface_hub import hf_hub_download, snapshot_download

    with _from_the_hub(backbone):
        listed = snapshot_download(
            backbone.name,
            revision=backbone.revision or None,
            allow_patterns=list(backbone.PATTERNS),
            dry_run=True,
            tqdm_class=_counter([0]),
        )
    sizes = {file.filename: file.file_size or 0 for file in listed}
    if ADAPTER in sizes:
        raise unmerged_adapter(backbone.name)
    if not backbone.has_every_part(set(sizes)):
        raise incomplete(backbone.name)
    with _from_the_hub(backbone):
        config = hf_hub_download(
            backbone.name, CONFIG, revision=backbone.revision or None, force_download=True, tqdm_class=_counter([0])
        )
    backbone.check_kind(Path(config))
    return {name: sizes[name] for name in backbone.wanted(sizes)}


def download_bytes(backbone: Backbone) -> int:
    return KNOWN_BYTES.get(backbone) or sum(_sizes(backbone).values())


def _counter(count: list[int]) -> Any:
    """A progress bar for the hub's client that draws nothing, and adds its steps to `count[0]`."""
    from tqdm import tqdm

    class Counter(tqdm):
        def __init__(self, *arguments: Any, **settings: Any) -> None:
            super().__init__(*arguments, **settings | {"file": io.StringIO(), "disable": True})

        def update(self, n: float | None = 1) -> None:
            count[0] += int(n or 0)

    return Counter


def _fetch_files(backbone: Backbone, sizes: dict[str, int], again: bool, received: list[int]) -> None:
    """The weights come last, and each file appears only when it is whole. So a broken download is never used."""
    from huggingface_hub import hf_hub_download

    for name, size in sizes.items():
        before = received[0]
        with _from_the_hub(backbone):
            hf_hub_download(
                backbone.name,
                name,
                revision=backbone.revision or None,
                force_download=again,
                tqdm_class=_counter(received),
            )
        received[0] = before + size
    backbone.keep_digests()


def fetch(backbone: AnyBackbone, on_progress: ProgressCallback = silent, again: bool = False) -> AnyBackbone:
    """The backbone with its revision, downloaded first if need be, unless HF_HUB_OFFLINE forbids that."""
    from huggingface_hub import is_offline_mode

    if backbone.is_folder or is_offline_mode() or (backbone.is_here and not again):
        return backbone.pinned()
    on_progress(Progress(Message("Asking for {name}", name=backbone.name)))
    sizes = _sizes(backbone)
    received = [0]
    total = sum(sizes.values())
    stage = Message("Downloading {name} ({megabytes:,.0f} MB)", name=backbone.name, megabytes=total / 1e6)
    outcome: Future[None] = Future()

    def work() -> None:
        try:
            _fetch_files(backbone, sizes, again, received)
            outcome.set_result(None)
        except Exception as error:
            outcome.set_exception(error)

    # In a thread of its own, so that `on_progress` is called from the caller's, and can end the wait at any moment.
    threading.Thread(target=work, daemon=True).start()
    while not outcome.done():
        on_progress(Progress(stage, received[0], total))
        wait([outcome], _SECONDS_PER_REPORT)
    outcome.result()
    return backbone.pinned()
