"""Workers that are real processes, but are forked from one that has already imported PyTorch."""

import multiprocessing
import os

from textcls_core.runs import worker

_CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
_CONTEXT = multiprocessing.get_context("forkserver" if _CAN_FORK else "spawn")
if _CAN_FORK:
    _CONTEXT.set_forkserver_preload([*worker._SLOW_IMPORTS, "textcls_core.job"])
KILLED = 9


def die_in(stage, run, progress):
    if progress.stage == stage:
        os._exit(KILLED)


def stop_after_an_epoch(run, progress):
    if progress.history:
        run.stop()


def _work(folder, environment, on_progress):
    os.environ.update(environment)
    tell = worker.Reporter.__call__

    def tell_and_meddle(reporter, progress):
        tell(reporter, progress)
        on_progress(reporter.run, progress)

    if on_progress:
        worker.Reporter.__call__ = tell_and_meddle
    worker.main(folder)


def fork_worker(folder, on_progress=None):
    """Return the process. In it, `on_progress` gets the run and each report of its progress."""
    process = _CONTEXT.Process(target=_work, args=(folder, dict(os.environ), on_progress), name=str(folder))
    process.start()
    return process
