"""While an assignment is open, students get no model of the teacher's that has met its hidden texts."""

import pytest
from visiting import finished, labelled, save_planted, shown, visit

from textcls_core.course.assignments import set_assignment
from textcls_core.data.corpus import named_corpus
from textcls_core.data.library import Library
from textcls_core.job import Job

pytestmark = pytest.mark.usefixtures("no_public_corpora")


def tasks_on(page, task):
    app = visit(page, task=task)
    return " ".join(labelled(app.selectbox, "Task").options), shown(app)


@pytest.mark.parametrize("page", ["Evaluate", "Compare"])
def test_students_get_the_teachers_models_only_once_it_is_closed(home, monkeypatch, page):
    rows = save_planted("assigned")
    swapped = rows["split"].replace({"test": "train", "validation": "test"})
    swapped[swapped.index[rows["split"] == "train"][:20]] = "validation"
    Library().save("resplit", rows.assign(split=swapped))
    save_planted("unrelated", seed=1)
    for corpus in ("assigned", "resplit", "unrelated"):
        finished(Job(model="svm", data=corpus))
    assignment = set_assignment("week 1", named_corpus("assigned"))
    assert "assigned" in tasks_on(page, "assigned")[0]

    monkeypatch.setenv("TEXTCLS_CLASSROOM", "1")
    tasks, text = tasks_on(page, "assigned")
    assert [name in tasks for name in ("assigned", "resplit", "unrelated")] == [False, False, True]
    assert 'data-id="assigned"' not in text
    assert "assigned" not in shown(visit("Runs"))

    assignment.close()
    assert "assigned" in tasks_on(page, "assigned")[0]
