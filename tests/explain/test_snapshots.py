"""Snapshots of a model in training: they show what it learns, and change nothing."""

import numpy as np
import pytest
import torch
from samples import planted, tiny, topics
from torch import nn

from textcls_core import Embedding, register_model
from textcls_core.explain.snapshots import SnapshotTaker, snapshot_steps
from textcls_core.explain.timeline import Timeline
from textcls_core.system.progress import Stopped

TEXTS, LABELS = planted(100)
VALIDATION = planted(30, seed=1)
SENTENCE = "The room was splendid, zzz."


def watched(model, texts=TEXTS, labels=LABELS, validation=VALIDATION, sentence=SENTENCE):
    timeline = Timeline(sentence=sentence)
    model.fit(texts, labels, validation, watcher=SnapshotTaker(timeline, lambda timeline: None))
    return timeline


def assert_same_weights(first, second):
    torch.testing.assert_close(
        first.trained_.network.state_dict(), second.trained_.network.state_dict(), rtol=0, atol=0
    )


def test_snapshots_are_dense_at_the_start_and_reach_the_end():
    steps = snapshot_steps(260, 20)
    assert (len(steps), steps[0], steps[-1]) == (20, 0, 260)
    assert len([step for step in steps if step <= 16]) == 5
    assert snapshot_steps(3, 20) == [0, 1, 2, 3]


class AlwaysRandom(nn.Module):
    """It draws random numbers in evaluation too."""

    def __init__(self, vocabulary_size, classes):
        super().__init__()
        self.embedding = Embedding(vocabulary_size, 8)
        self.output = nn.Linear(8, classes)

    def forward(self, ids, mask):
        torch.rand(1)
        return self.output(nn.functional.dropout((self.embedding(ids) * mask[..., None]).sum(1), 0.3, self.training))


@pytest.mark.parametrize("name", ["cgga", "wca-dcnn", "han", "gcn", "transformer", "always-random"])
def test_watching_leaves_the_weights_as_they_would_be(name, no_own_models):
    register_model("always-random", AlwaysRandom)
    model = tiny(name, epochs=2)
    assert len(watched(model).snapshots) >= 15
    assert_same_weights(model, tiny(name, epochs=2).fit(TEXTS, LABELS, VALIDATION))


def test_a_resumed_run_keeps_its_snapshots_and_ends_as_one_that_went_straight_through(tmp_path):
    straight, resumed = tiny("cgga", dropout=0.5), tiny("cgga", dropout=0.5)
    expected = watched(straight)
    file, state = tmp_path / "timeline.json", tmp_path / "state"

    def stop_within_the_second_epoch(timeline):
        timeline.write(file)
        if timeline.snapshots[-1].step == 10 and not timeline.right:
            raise Stopped

    taker = SnapshotTaker(Timeline(sentence=SENTENCE), stop_within_the_second_epoch)
    assert resumed.fit(TEXTS, LABELS, VALIDATION, resume=state, watcher=taker).card_.stopped
    taker = SnapshotTaker(Timeline.read(file), lambda timeline: timeline.write(file))
    resumed.fit(TEXTS, LABELS, VALIDATION, resume=state, watcher=taker)
    assert Timeline.read(file) == expected
    assert_same_weights(straight, resumed)


def test_the_timeline_goes_from_guessing_to_knowing_and_holds_no_text_of_the_corpus():
    model = tiny("ccnn", embedding="random", label_start=0, kernel_size=1, epochs=8)
    timeline = watched(model)
    first, last = timeline.snapshots[0], timeline.snapshots[-1]
    assert (first.step, first.train_loss, last.epoch) == (0, None, 8)
    assert max(first.sureness) < 25 and np.median(last.sureness) > 80
    epoch = model.header_.history[-1]
    assert (last.accuracy, last.validation_loss) == pytest.approx(
        (epoch.validation_accuracy, epoch.validation_loss), abs=1e-3
    )
    assert timeline.labels[last.reading.explained] == "good"
    assert timeline.tokens[np.argmax(last.reading.scores)] == "splendid"
    assert not timeline.known[timeline.tokens.index("zzz")]
    assert timeline.right.count("1") / 30 == model.card_.validation.accuracy

    texts = timeline.texts_among(VALIDATION[0])
    assert [timeline.labels[label] for (label,) in timeline.true] == [
        dict(zip(*VALIDATION, strict=True))[text] for text in texts
    ]
    assert not any(text in timeline.model_dump_json() for text in texts)


def test_training_that_ends_early_has_a_last_snapshot():
    model = tiny("ccnn", epochs=200, patience=1, learning_rate=0.5)
    assert watched(model).snapshots[-1].epoch == len(model.header_.history) < 200


def test_a_model_fitted_in_one_step_has_one_snapshot_with_its_real_answer():
    model = tiny("svm")
    (snapshot,) = watched(model).snapshots
    assert snapshot.reading.probability == pytest.approx(model.classify([SENTENCE])[0].confidence, abs=1e-3)
    assert watched(model, sentence="").snapshots[0].reading is None


def test_a_text_with_several_labels_is_right_when_all_are():
    timeline = watched(tiny("ccnn"), *topics(), topics(40, seed=1), "the soup was costly")
    last = timeline.snapshots[-1]
    assert timeline.multi_label and last.accuracy > 0.8 > timeline.snapshots[0].accuracy
    assert [timeline.labels[label] for label in last.reading.answer] == ["food", "price"]


def test_a_short_run_on_a_pretrained_encoder_takes_few_snapshots(tiny_backbones):
    model = tiny("bert", epochs=2)
    assert len(watched(model).snapshots) == 8
    assert_same_weights(model, tiny("bert", epochs=2).fit(TEXTS, LABELS, VALIDATION))
