"""Prompt a language model, let it label texts, and distil small models from it. No person labels a training text.

Run it as `python examples/distil_a_prompt.py`, which takes a few minutes. People's labels are used only for the test.
"""

import time

import pandas as pd

from textcls_core import TextClassifier, load_corpus, zero_shot


def measured(model: TextClassifier, test: pd.DataFrame) -> dict[str, float]:
    model.predict(test.text[:1])  # the first answer also loads the model
    started = time.process_time()
    accuracy = model.score(test.text, test.label)
    milliseconds = 1000 * (time.process_time() - started) / len(test)
    return {"accuracy": accuracy, "CPU ms for a text": milliseconds}


def distil(teacher: TextClassifier, texts: list[str], student: TextClassifier) -> TextClassifier:
    """`fit` needs a few labels to train on and to validate on, so the teacher gives those too."""
    tenth = len(texts) // 10
    labels = teacher.predict(texts[:tenth])
    train = slice(0, tenth // 3)
    validation = slice(tenth // 3, tenth)
    held_out = (texts[validation], labels[validation])
    return student.fit(texts[train], labels[train], held_out, teacher=teacher, unlabelled=texts[tenth:])


def main(teacher: TextClassifier, data: str, count: int, students: list[TextClassifier]) -> pd.DataFrame:
    corpus = load_corpus(data)
    texts = corpus.train.text.sample(count, random_state=0).tolist()
    test = corpus.test.sample(min(500, len(corpus.test)), random_state=0)

    rows = {"teacher": measured(teacher, test)}
    for student in students:
        rows[student.model] = measured(distil(teacher, texts, student), test)
    return pd.DataFrame(rows).T


if __name__ == "__main__":
    prompted = zero_shot(["negative", "positive"], model="hf:google/flan-t5-small")
    students = [TextClassifier("cahan-sum"), TextClassifier("frozen-encoder")]
    print(main(prompted, "mr", 2000, students).round(3))
