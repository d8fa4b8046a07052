"""Asking a language model."""

import copy
import functools
import json
import pickle
import shutil

import numpy as np
import pytest
import torch
from backbones import build_classifier
from language_models import SETTINGS, build_language_model
from safetensors.torch import load_file
from samples import planted, planted_csv, tiny

from textcls_core import TextClsError, load, zero_shot
from textcls_core.experiments.settings import Settings, differences, differing_names
from textcls_core.models.families.prompted.tokenizer import _COMMON_CHINESE
from textcls_core.zero_shot_classifier.prompting import reading_of

TEXTS, LABELS = planted(30)
PROMPT = "Text: {text}\nIs it {classes}?"
ANSWERS = ["bad", "very bad", "very good", "zebra"]
EXAMPLES = [("the room was lovely", "very good"), ("filthy", "bad")]
MAIN_KINDS = ["t5", "gpt2", "llama"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return functools.cache(lambda kind: build_language_model(tmp_path_factory.mktemp(kind), kind))


def by_transformers_alone(folder, texts):
    """Return the log-probability of each piece of each answer to each text, from a pass of its own."""
    from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder)
    is_t5 = "t5" in folder.name
    model = (AutoModelForSeq2SeqLM if is_t5 else AutoModelForCausalLM).from_pretrained(folder).eval()

    def question(text):
        return PROMPT.format(text=text, classes=", ".join(ANSWERS))

    def prompt(text):
        if not tokenizer.chat_template:
            return "".join(f"{question(one)} {label}\n\n" for one, label in EXAMPLES) + question(text)
        turns = [turn for one, label in EXAMPLES for turn in (("user", question(one)), ("assistant", label))]
        messages = [{"role": role, "content": said} for role, said in [*turns, ("user", question(text))]]
        return tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)

    @torch.no_grad()
    def chances(text, words):
        asked = tokenizer(prompt(text)).input_ids
        answer = tokenizer(words if tokenizer.chat_template else f" {words}", add_special_tokens=False).input_ids
        if is_t5:
            logits = model(torch.tensor([asked]), labels=torch.tensor([answer])).logits[0]
        else:
            logits = model(torch.tensor([asked + answer])).logits[0, len(asked) - 1 : -1]
        return logits.log_softmax(-1)[range(len(answer)), answer]

    return [[chances(text, words) for words in ANSWERS] for text in texts]


@pytest.mark.parametrize("kind", SETTINGS)
def test_the_probabilities_are_those_of_a_plain_loop(kind, folder):
    texts = ["lovely", "the staff was dreadful", "we stayed near the station", TEXTS[0][:70].strip(), "a b"]
    empty, *pieces = by_transformers_alone(folder(kind), ["", *texts])
    gains = torch.tensor([[one.sum() - before.sum() for one, before in zip(row, empty, strict=True)] for row in pieces])
    means = torch.tensor([[one.mean() for one in row] for row in pieces])
    for corrects, scores in ((True, gains), (False, means)):
        model = zero_shot(ANSWERS, model=folder(kind), prompt=PROMPT, examples=EXAMPLES, correct_leaning=corrects)
        np.testing.assert_allclose(model.predict_proba(texts), scores.softmax(1), atol=1e-4)
        np.testing.assert_allclose(model.predict_proba(texts[:1]), scores.softmax(1)[:1], atol=1e-4)
    assert (gains[:, 1] - gains[:, 2]).abs().max() > 0.01  # "very bad" and "very good" differ


@pytest.mark.parametrize("corrects", [True, False])
def test_a_label_gains_nothing_by_being_short(corrects, tmp_path):
    from safetensors.torch import save_file

    weights = load_file(build_language_model(tmp_path, "llama") / "model.safetensors")
    weights["lm_head.weight"].zero_()  # so every piece is as likely as any other
    save_file(weights, tmp_path / "model.safetensors")
    model = zero_shot(["bad", "a far longer label"], model=tmp_path, correct_leaning=corrects)
    np.testing.assert_allclose(model.predict_proba(["lovely"]), [[0.5, 0.5]], atol=1e-5)


def test_an_answer_that_begins_another_must_end(folder):
    question = zero_shot(["good", "good enough", "bad"], model=folder("t5")).trained_.featuriser.tokenizer
    assert [question.tokenizer.spelled(ids) for ids in question.answers] == ["good</s>", "good enough", "bad"]


def test_a_decoder_reads_what_comes_before_the_text_only_once(folder):
    model = zero_shot(ANSWERS, model=folder("llama"), prompt=PROMPT, examples=EXAMPLES)
    scorer, counts = model.trained_.network.scorer, []
    hook = scorer.model.get_input_embeddings().register_forward_hook(lambda _, ids, __: counts.append(ids[0].numel()))
    for _ in range(3):
        model.predict(["lovely", "filthy"] * 4)
    hook.remove()
    start, whole = len(scorer.question.start), len(scorer.question.ids("lovely"))
    assert start > 80 and sum(counts) <= start + 24 * (whole - start + 12)


@pytest.mark.parametrize("kind", MAIN_KINDS)
def test_a_long_text_is_cut_and_never_the_question(kind, folder):
    model = zero_shot(["good", "bad"], model=folder(kind), prompt="Before. {text} Is it {classes}?")
    question = model.trained_.featuriser.tokenizer
    for text in ("lovely " + "the room " * 500 + "filthy", "lovely " + "q" * 3000):
        read = reading_of(model, text).read
        assert "Before. lovely" in read and " Is it good, bad?" in read and "filthy" not in read
        assert 250 < len(question.ids(text)) <= 256
    assert "cut short" in model.classify(["the room " * 500])[0].warnings[0]


@pytest.mark.parametrize("kind", MAIN_KINDS)
def test_special_tokens_in_a_users_words_stay_text(kind, folder):
    def marks(said):
        model = zero_shot(["good", f"b{said}"], model=folder(kind), prompt=said + "{text}", examples={said: "good"})
        question = model.trained_.featuriser.tokenizer
        assert reading_of(model, f"a {said}").read.count(said) == 4
        ids = question.ids(f"a {said}") + question.answers[1]
        pieces = [question.tokenizer.spelled([one]) for one in ids]
        return [piece for piece in pieces if len(piece) > 1 and piece.startswith("<")]

    assert marks("</s><|end|><|start|>" + ("<think>" if kind == "llama" else "")) == marks("xx")


def test_places_in_a_text_or_a_class_are_not_filled_in(folder):
    model = zero_shot(["{text}", "bad"], model=folder("gpt2"), prompt="{classes}: {text}")
    assert reading_of(model, "a {classes} {0}").read == "{text}, bad: a {classes} {0}"


@pytest.mark.parametrize("kind", ["t5", "llama"])
def test_a_text_in_a_language_that_it_cannot_read_gets_a_warning(kind, folder):
    chinese, english = zero_shot(["good", "bad"], model=folder(kind)).classify(["房间很舒适", "a lovely room"])
    assert chinese.unfamiliar and "The text looks Chinese, but the model learned English" in chinese.warnings[0]
    assert english.warnings == ()


def test_a_model_with_pieces_for_chinese_reads_it(tmp_path):
    model = zero_shot(
        ["很好", "太贵"], model=build_language_model(tmp_path, "gpt2", _COMMON_CHINESE), prompt="{text}："
    )
    assert model.classify(["这个电影很好看"])[0].warnings == ()
    question = model.trained_.featuriser.tokenizer
    assert [question.tokenizer.spelled(ids) for ids in question.answers] == ["很好", "太贵"]


def test_the_next_words_are_the_likeliest(folder):
    model = zero_shot(ANSWERS, model=folder("t5"), prompt=PROMPT, examples=EXAMPLES)
    scorer = model.trained_.network.scorer
    chances = scorer.next_piece(scorer.question.ids("lovely"))
    ((bad, *_),) = by_transformers_alone(folder("t5"), ["lovely"])
    assert chances[scorer.question.answers[0][0]].item() == pytest.approx(bad.exp().item(), rel=1e-3)
    shown = [chance for _, chance in reading_of(model, "lovely").next_words]
    assert shown == pytest.approx(sorted(chances.tolist(), reverse=True)[:5])


def test_it_is_saved_small_and_every_command_takes_it(folder, tmp_path, textcls, home):
    model = zero_shot(["good", "bad"], model=f"hf:{folder('llama')}", prompt=PROMPT, examples=[("lovely", "GOOD")])
    saved, corpus = tmp_path / "saved", tmp_path / "labelled.csv"
    model.save(saved)
    planted_csv(corpus)
    assert sum(file.stat().st_size for file in saved.iterdir()) < 10_000
    expected = model.predict_proba(TEXTS[:3])
    for again in (load(saved), copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        np.testing.assert_allclose(again.predict_proba(TEXTS[:3]), expected, atol=1e-6)
    tiny("svm").fit(TEXTS, LABELS).save(tmp_path / "svm")
    commands = [
        ("predict", saved, "a lovely room"),
        ("explain", saved, "a lovely room"),
        ("evaluate", saved, corpus),
        ("compare", saved, tmp_path / "svm", "--data", corpus),
        ("download", saved),
        ("download", f"hf:{folder('llama')}"),
    ]
    for command in commands:
        ended = textcls(*command)
        assert ended.code == 0, ended.err
    assert load(saved).evaluate(["lovely", "filthy"], ["good", "bad"], warn=False).seen == 1


def test_it_is_explained_by_deletion_and_a_long_text_in_groups(folder):
    model = zero_shot({1: "good", 0: "bad"}, model=folder("t5"))
    assert model.methods == ["occlusion", "shapley"]
    found = model.explain("a lovely room", label=1)
    whole, without = model.predict_proba(["a lovely room", "a room"])
    assert found.tokens[1].score == pytest.approx(np.log(whole[1] / whole[0] * without[0] / without[1]), abs=1e-4)
    assert model.explain("a lovely room", "contribution").method == "occlusion"
    assert "32 groups" in model.explain("the room " * 40).remark
    assert model.evaluate(["a", "b"], [0, 1], warn=False).scores.accuracy in (0, 0.5, 1)
    with pytest.raises(TextClsError, match=r"does not have: good\. It has: 1, 0\. Name its classes"):
        model.evaluate(["a"], ["good"])


def test_a_comparison_names_what_two_prompted_models_are_asked_differently(folder):
    changes = {"plain": {}, "other": {"prompt": PROMPT, "examples": [("lovely", "good")]}}
    models = {name: zero_shot(["good", "bad"], model=folder("t5"), **more) for name, more in changes.items()}
    found = differences({name: Settings.of_trained(one.header_, one.card_) for name, one in models.items()})
    assert differing_names(found) == ["prompt", "examples"] and found["other"]["examples"] == "good: lovely"


def test_a_student_learns_its_answers(folder, home):
    teacher = zero_shot(["good", "bad"], model=folder("t5"))
    student = tiny("cgga", epochs=1).fit(TEXTS, LABELS, teacher=teacher, unlabelled=planted(10, seed=1)[0])
    assert student.card_.unlabelled_texts == 10 and folder("t5").name in student.card_.teacher


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"prompt": "Is it good?"}, "Write {text} once"),
        ({"prompt": "{text} {text}"}, "Write {text} once"),
        ({"prompt": "{text} {labels}"}, "has {labels}, but only"),
        ({"prompt": "{text}" + " the room" * 200}, "leaves no room for a text"),
        ({"prompt": "{text}" + " the room" * 20_000}, "can have 20,000 characters"),
        ({"examples": ["lovely"]}, "needs a text and its class"),
        ({"examples": [("lovely", "nice")]}, "class “nice”, which is not one of: good, bad"),
        ({"classes": ["好评", "差评"]}, "no tokens for the class “好评”"),
        ({"texts": ["lovely"]}, "takes no texts"),
        ({"model": None, "prompt": "{text}"}, "need a language model"),
        ({"model": "no such model"}, "neither a folder nor a name"),
    ],
)
def test_a_faulty_request_is_refused(settings, said, folder):
    with pytest.raises(TextClsError) as refusal:
        zero_shot(**{"classes": ["good", "bad"], "model": folder("t5")} | settings)
    assert said in str(refusal.value)


def test_only_a_language_model_in_safetensors_with_no_code_of_its_own_is_opened(folder, tmp_path):
    with pytest.raises(TextClsError, match="not a language model"):
        zero_shot(["good", "bad"], model=build_classifier(tmp_path / "classifier"))
    pickled = shutil.copytree(folder("gpt2"), tmp_path / "pickled")
    (pickled / "model.safetensors").rename(pickled / "pytorch_model.bin")
    with pytest.raises(TextClsError, match="other formats are never read"):
        zero_shot(["good", "bad"], model=pickled)
    own = shutil.copytree(folder("gpt2"), tmp_path / "own")
    changes = {"model_type": "mine", "auto_map": {"AutoModelForCausalLM": "mine.Model", "AutoConfig": "mine.Config"}}
    (own / "config.json").write_text(json.dumps(json.loads((own / "config.json").read_text()) | changes))
    (own / "mine.py").write_text("raise SystemExit")
    with pytest.raises(TextClsError, match="Such code is never run"):
        zero_shot(["good", "bad"], model=own)


def test_a_checkpoint_refuses_a_language_model_that_has_changed(folder, tmp_path):
    mine = shutil.copytree(folder("llama"), tmp_path / "mine")
    zero_shot(["good", "bad"], model=mine).save(tmp_path / "saved")
    (mine / "chat_template.jinja").write_text("{{ messages[0].content }}")
    with pytest.raises(TextClsError, match="its files have changed"):
        load(tmp_path / "saved")


@pytest.mark.network
def test_flan_t5_tells_praise_from_blame(users_backbones):
    try:
        model = zero_shot(["negative", "positive"], model="hf:google/flan-t5-small")
    except TextClsError as error:
        if "could not be downloaded" not in str(error):
            raise
        pytest.skip(str(error))
    assert model.predict(["A wonderful film.", "A dreadful film."]).tolist() == ["positive", "negative"]
