"""Short work that goes on while a page is drawn, and the threads that a process may compute with."""

import logging
import threading
from collections import deque
from collections.abc import Callable

Work = Callable[[], None]
_LIBRARIES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def thread_limits(threads: int) -> dict[str, str]:
    """Environment variables. They must be set before NumPy and PyTorch are imported."""
    return dict.fromkeys(_LIBRARIES, str(threads))


class WorkQueue:
    """Work takes turns, in the order in which it came. Nothing of it is stored; long work is a run.

    ThreadPoolExecutor would finish all its work before it let the app close, and cannot say who is next.
    """

    def __init__(self, workers: int = 1) -> None:
        self._waiting: deque[Work] = deque()
        self._running = 0
        self._workers = workers
        self._lock = threading.Lock()

    def __len__(self) -> int:
        with self._lock:
            return len(self._waiting) + self._running

    def submit(self, work: Work) -> None:
        with self._lock:
            if self._running == self._workers:
                return self._waiting.append(work)
            self._running += 1
        threading.Thread(target=self._work_from, args=(work,), daemon=True).start()

    def withdraw(self, work: Work) -> None:
        """Work that has begun goes on."""
        with self._lock:
            if work in self._waiting:
                self._waiting.remove(work)

    def ahead_of(self, work: Work) -> int:
        with self._lock:
            return self._running + self._waiting.index(work) if work in self._waiting else 0

    def _work_from(self, work: Work) -> None:
        while True:
            try:
                work()
            except Exception:  # those who wait must still get their turn
                logging.getLogger(__name__).exception("Work in the background failed.")
            with self._lock:
                if not self._waiting:
                    self._running -= 1
                    return
                work = self._waiting.popleft()
