"""A simulated person does all that Label allows, in a seeded random order. The intervals must hold the true shares."""

import random
import sqlite3
from collections import Counter

import numpy as np
import pytest
from samples import FILLER

from textcls_core import TextClsError
from textcls_core.data.multi_label import unpack
from textcls_core.data.reading.columns import choose
from textcls_core.data.reading.formats import open_table
from textcls_core.data.reading.table import Reading
from textcls_core.data.writing import write_rows
from textcls_core.labelling import store
from textcls_core.labelling.exporting import for_report, labelled_rows
from textcls_core.labelling.learner import Estimate, Learner
from textcls_core.labelling.pool import Pool
from textcls_core.reports import page as report_page
from textcls_core.reports.parts import Part, has_enough
from textcls_core.reports.report import findings

KINDS = {"complaint": 20, "praise": 25, "delivery": 30, "neutral": 20, "unclear": 5}  # in per cent


def comments(draw, count):
    """Return the kind of each text. Its telling word is wrong for a quarter of them, so that the model errs."""
    kinds = {}
    while len(kinds) < count:
        (kind,) = draw.choices(list(KINDS), list(KINDS.values()))
        word = kind if draw.random() < 0.75 else draw.choice(list(KINDS))
        kinds.setdefault(" ".join([*draw.choices(FILLER["en"], k=4), word]), kind)
    return kinds


class Person:
    """They skip a text that fits no class. While `delivery` has no class, they take it for a complaint."""

    def __init__(self, folder, seed, count=400):
        self.folder = folder
        self.draw = random.Random(seed)
        self.kinds = comments(self.draw, count)
        self.rows = [*self.kinds, *self.draw.choices(list(self.kinds)[:30], k=count // 10)]
        self.class_of = {"complaint": "complaint", "praise": "praise"}  # by kind
        self.merges = []  # `class_of` before each
        self.names = 0  # that they have made up
        self.open(self.upload([("comment",), *zip(self.rows)]))

    def upload(self, rows):
        path = self.folder / "comments.csv"
        write_rows(path, rows)
        table = open_table(path, Reading())
        return Pool(store.create(table, choose(table, Reading(), labelled=False)))

    def open(self, pool):
        self.pool = pool
        self.learner = Learner(pool)
        for name in sorted(set(self.class_of.values()) - set(self.numbers())):
            pool.add_class(name)

    def numbers(self):
        return {name: number for number, name in self.pool.labels().classes.items()}

    def answer_to(self, text, several):
        kind = self.kinds[text]
        fitting = [
            self.class_of[one]
            for one in ([kind, "complaint"] if kind == "delivery" else [kind])
            if one in self.class_of
        ]
        return set(fitting if several else fitting[:1])

    def label(self, count=None):
        labels = self.pool.labels()
        numbers = self.numbers()
        uncertain = self.learner.learn(labels).uncertain if labels.settings.uncertain_first else ()
        for _ in range(count or self.draw.randint(5, 40)):
            if (text := self.pool.next_text(uncertain)) is not None:
                names = self.answer_to(self.pool.texts[text], labels.settings.several)
                self.pool.answer(text, [numbers[name] for name in names] or None)

    def slip(self):
        if (text := self.pool.next_text()) is not None:
            self.pool.answer(text, [self.draw.choice(list(self.numbers().values()))])
            self.pool.undo()

    def undo(self):
        for _ in range(self.draw.randint(1, 8)):
            last = self.pool.labels().last
            self.pool.undo()
            if last and last.text is None:
                self.class_of |= self.merges.pop()

    def new_name(self):
        self.names += 1
        return f"class {self.names}"

    def add_class(self, kind=None):
        if missing := [one for one in ("delivery", "neutral") if one not in self.class_of]:
            name = self.class_of[kind or self.draw.choice(missing)] = self.new_name()
            self.pool.add_class(name)

    def rename(self):
        old, number = self.draw.choice(list(self.numbers().items()))
        new = self.new_name()
        self.pool.rename(number, new)
        for class_of in (self.class_of, *self.merges):
            class_of |= {kind: new for kind, name in class_of.items() if name == old}

    def merge(self):
        numbers = self.numbers()
        used = {name for label in self.pool.labels().known.values() for name in unpack(label)}
        if len(numbers) > 2 and len(used) > 1:
            name, into = self.draw.sample(sorted(used), 2)
            self.pool.merge(numbers[name], numbers[into])
            self.merges.append({kind: old for kind, old in self.class_of.items() if old == name})
            self.class_of |= dict.fromkeys(self.merges[-1], into)

    def ask_uncertain_first(self):
        self.pool.change(uncertain_first=not self.pool.labels().settings.uncertain_first)

    def allow_several(self):
        self.pool.change(several=True)

    def upload_again(self):
        try:
            pool = self.upload(labelled_rows(self.learner))
        except TextClsError as refusal:
            assert self.pool.labels().settings.several and "has several labels" in str(refusal)
        else:
            self.open(pool)

    def work(self):
        steps = [self.label] * 6 + [self.add_class, self.undo] * 2
        steps += [self.slip, self.rename, self.merge, self.ask_uncertain_first, self.allow_several, self.upload_again]
        for step in self.draw.sample(steps, self.draw.randint(5, len(steps))):
            step()
        wanted = self.draw.choice([0.1, 1])  # half of them stop as soon as there is any figure
        while not has_enough((estimate := self.estimate()).rows) or estimate.labels_needed(wanted):
            self.label(10)

    def estimate(self):
        labels = self.pool.labels()
        return Estimate.of(self.learner, labels, self.learner.learn(labels))

    def covered(self):
        """Say of each share in the report whether its interval holds what they would get by answering every row."""
        labels = self.pool.labels()
        answers = [self.answer_to(text, labels.settings.several) or {"skipped"} for text in self.rows]
        truth = Counter(name for names in answers for name in names)
        found, checked = for_report(self.learner, labels, None)
        shares = Part.corrected(found.classes, found.chosen, checked.rows).shares
        return {name: one.interval[0] <= truth[name] / len(answers) <= one.interval[1] for name, one in shares.items()}


@pytest.fixture(autouse=True)
def quickly(home, monkeypatch):
    """No encoder is used, and no label waits for the disk."""
    connect = sqlite3.connect

    def without_waiting(*arguments, **settings):
        database = connect(*arguments, **settings)
        database.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY;")
        return database

    monkeypatch.setattr(sqlite3, "connect", without_waiting)
    monkeypatch.setattr("textcls_core.models.text_features.quick_backbone", lambda language: None)


@pytest.mark.parametrize(("people", "least"), [(12, 0.88), pytest.param(300, 0.93, marks=pytest.mark.long)])
def test_the_intervals_hold_the_truth_whatever_the_person_does(tmp_path, monkeypatch, people, least):
    covered = []
    for seed in range(people):
        monkeypatch.setenv("TEXTCLS_HOME", str(tmp_path / str(seed)))
        person = Person(tmp_path, seed)
        person.work()
        covered += person.covered().values()
    print(f"{np.mean(covered):.1%} of {len(covered)} intervals")
    assert np.mean(covered) >= least


def test_earlier_answers_say_nothing_about_a_later_class(tmp_path):
    person = Person(tmp_path, seed=0)
    person.label(150)
    before = person.pool.labels().everything
    person.add_class("delivery")
    assert person.pool.next_text() == 0 and not has_enough(person.estimate().rows)
    assert person.pool.labels().everything == before
    person.label(50)
    estimate = person.estimate()
    assert estimate.rows.sample_size == 50 and len(person.pool.labels().outdated) == 100
    assert person.covered()["class 1"] and estimate.labels_needed(0.05)

    person.upload_again()
    labels = person.pool.labels()
    assert len(labels.outdated) == sum(before[text] is not None for text in range(50, 150))
    person.label(50)
    assert person.covered()["class 1"]


def test_a_class_that_is_merged_away_unused_costs_no_answer(tmp_path):
    person = Person(tmp_path, seed=0)
    person.label(30)
    person.pool.add_class("oops")
    person.pool.merge(person.numbers()["oops"], 1)
    assert person.pool.next_text() == 30 and not person.pool.labels().outdated
    person.pool.undo()
    person.pool.answer(0, [person.numbers()["oops"]])
    person.pool.merge(person.numbers()["oops"], 1)
    assert person.pool.labels().outdated == set(range(1, 30))


def test_skipped_texts_are_a_share_of_their_own(tmp_path):
    person = Person(tmp_path, seed=0)
    person.label(200)
    assert person.covered() == {"complaint": True, "praise": True, "skipped": True}
    page = report_page.page(findings(*for_report(person.learner, person.pool.labels(), None)))
    assert "<span>skipped</span>" in page and "shares are off" not in page
    person.pool.rename(1, "skipped")
    assert list(person.estimate().whole.shares) == ["skipped", "praise", "(skipped)"]
