"""Models are grouped by the texts that they were tested on, whatever the corpus is called."""

from samples import planted_csv

from textcls_core import load_corpus
from textcls_core.checkpoints import listing
from textcls_core.checkpoints.tasks import tasks
from textcls_core.data.library import Library
from textcls_core.job import Job
from textcls_core.runs import run as runs


def train(data):
    Job(model="svm", data=data).run().save(runs.create("model", {}).model_folder)


def runs_by_task():
    found = tasks(listing.checkpoints())
    numbers = {task: [one.name[-1] for one in models if "-run" in one.name] for task, models in found.items()}
    return {task.split("~")[0] + "~" * ("~" in task): some for task, some in numbers.items() if some}


def test_a_name_that_is_used_again_makes_another_task(home, tmp_path):
    library, rows = Library(), load_corpus(planted_csv(tmp_path / "data.csv")).rows
    library.save("mine", rows)
    train("mine")
    library.delete("mine")
    assert runs_by_task() == {"mine": ["1"]}
    library.save("mine", rows.assign(text=rows.text + " again"))
    train("mine")
    assert runs_by_task() == {"mine~": ["1"], "mine": ["2"]}
    library.delete("mine")
    library.save("mine", rows)
    train("mine")
    assert runs_by_task() == {"mine": ["1", "3"], "mine~": ["2"]}


def test_a_file_that_is_named_like_a_shipped_corpus_is_not_that_task(home, tmp_path):
    train(str(planted_csv(tmp_path / "zh-reviews.csv")))
    assert runs_by_task() == {"zh-reviews~": ["1"]}
