"""Starting the process that does a run.

Importing PyTorch takes several seconds. So while a user chooses the settings, a spare worker does that, and then waits
to be given a run.
"""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

LOG = "log.txt"
_SECONDS_TO_KEEP_SPARE = 15 * 60
# On Windows, closing a console ends every process that is attached to it. So a worker gets a hidden one of its own.
_WINDOWS_FLAGS = ("CREATE_NEW_PROCESS_GROUP", "CREATE_NO_WINDOW")


def _launch(*arguments: str, **streams: Any) -> subprocess.Popen[bytes]:
    worker = subprocess.Popen(
        [sys.executable, "-P", "-m", "textcls_core.runs.worker", *arguments],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # this package may not be installed
        start_new_session=True,
        creationflags=sum(getattr(subprocess, flag, 0) for flag in _WINDOWS_FLAGS),
        **streams,
    )
    threading.Thread(target=worker.wait, daemon=True).start()  # so that it leaves no zombie
    return worker


class SpareWorker:
    """Keeps at most one worker that has no run yet.

    The worker prints a line when it is ready, and reads a run's folder from its input. If that input is closed
    with nothing in it, as when the app ends, the worker ends too.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._is_loading = False
        self._ready: subprocess.Popen[bytes] | None = None

    @property
    def is_ready(self) -> bool:
        return self._ready is not None

    def prepare(self) -> None:
        """Start one, unless there is one already. This does not wait for it."""
        with self._lock:
            if not (self._is_loading or self._ready):
                self._is_loading = True
                threading.Thread(target=self._keep, daemon=True).start()

    def _keep(self) -> None:
        with suppress(OSError):  # each run then starts a worker of its own
            worker = _launch(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            assert worker.stdin and worker.stdout
            with worker.stdin, worker.stdout:
                if not worker.stdout.readline():  # it failed, and so would the next one
                    return
                with self._lock:
                    self._is_loading = False
                    self._ready = worker
                with suppress(subprocess.TimeoutExpired):
                    worker.wait(_SECONDS_TO_KEEP_SPARE)
                with self._lock:
                    if self._ready is worker:  # no run came, so its memory is given back
                        self._ready = None

    def give(self, folder: Path) -> bool:
        """Give it this run, and return whether it was ready to take it."""
        with self._lock:
            worker = self._ready
            self._ready = None
            if worker and worker.stdin:
                with suppress(OSError), worker.stdin:  # it may have been killed
                    worker.stdin.write(os.fsencode(folder))
                    worker.stdin.flush()
                    return True
        return False


SPARE = SpareWorker()


def start_worker(folder: Path) -> None:
    """Start the worker of the run in this folder. It outlives the caller."""
    if not SPARE.give(folder):
        with (folder / LOG).open("ab") as log:
            _launch(str(folder), stdin=subprocess.DEVNULL, stdout=log, stderr=log)
