"""A study on a Dask cluster that loses a worker."""

import os
import signal
import tempfile
from typing import Any

import torch
from distributed import Client, LocalCluster

from benchmarks.measuring import show
from textcls_core.experiments.studies.running import run_study, study_plan
from textcls_core.system.progress import Progress


def _scores(result: dict[str, Any]) -> Any:
    return result["claims"], {name: (arm["accuracy"], arm["curves"]) for name, arm in result["arms"].items()}


def cluster(device: torch.device) -> None:
    """A small `gates` on two local workers, one of which is killed midway, against a plain run."""
    plan = study_plan("gates", "zh-reviews", "small", "cpu")
    corpus = plan.job.corpus()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TEXTCLS_HOME"] = f"{folder}/plain"
        plain = run_study(plan, corpus)
        os.environ["TEXTCLS_HOME"] = f"{folder}/cluster"
        settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": folder}
        with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as workers, Client(workers) as client:
            victims = list(client.run(os.getpid).values())[:1]

            def kill_one(progress: Progress) -> None:
                if victims and 0.25 <= progress.fraction < 1:
                    os.kill(victims.pop(), signal.SIGKILL)

            spread = run_study(plan, corpus, kill_one, scheduler=workers.scheduler_address)
    assert not victims and _scores(spread) == _scores(plain)
    show("after the kill", "the same scores, curves and findings")
