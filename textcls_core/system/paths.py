"""Where things live on disk."""

import os
from pathlib import Path

import platformdirs

_ROOT = Path(__file__).resolve().parents[2]
APP_ROOT = _ROOT / "textcls_app" if (_ROOT / "textcls_app").is_dir() else _ROOT  # installed, or a checkout
SHIPPED = APP_ROOT / "checkpoints"


def home() -> Path:
    """The folder for runs, downloads and caches."""
    chosen = os.environ.get("TEXTCLS_HOME")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("textcls-lab", False)


def mirror() -> Path | None:
    """A folder of NAME.parquet files that is tried before any download."""
    chosen = os.environ.get("TEXTCLS_CORPORA")
    return Path(chosen).expanduser() if chosen else None


def cache() -> Path:
    return home() / "cache"


def runs() -> Path:
    return home() / "runs"
