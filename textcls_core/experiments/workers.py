"""Other processes to train in: on this machine, or on a Dask cluster."""

import os
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

from textcls_core.system.background import thread_limits
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message


@contextmanager
def local_workers(count: int) -> Iterator[Executor]:
    """Processes that divide this machine's cores between them.

    loky can send a class that was defined in a notebook, which the standard library's pool cannot. `joblib.Parallel`
    would add a temporary folder to it, and fails when that folder's name is not ASCII.
    """
    limits = thread_limits(max(1, cpu_count() // count))
    executor = ProcessPoolExecutor(count, env={name: os.environ.get(name, limit) for name, limit in limits.items()})
    try:
        yield executor
    except BrokenExecutor as error:
        raise TextClsError(
            Message(
                "A worker process died, perhaps for lack of memory. The finished trials are kept. Use fewer workers."
            )
        ) from error
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def cluster_workers(scheduler: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise TextClsError(
            Message('A cluster needs Dask. In the project\'s folder, run: pip install ".[cluster]"')
        ) from None
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError) as error:
        raise TextClsError(
            Message(
                "No Dask scheduler answers at {scheduler}. Check the address, and that it is running.",
                scheduler=scheduler,
            )
        ) from error
    with client:
        yield client.get_executor(pure=False)
