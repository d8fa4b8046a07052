"""Whatever transformers saved, we answer as its pipeline does, or name the cause in one line."""

import json
import random
import shutil
import string
import sys

import pytest
from backbones import COMMIT, build_classifier
from samples import FILLER

from textcls_core import TextClsError, load
from textcls_core.checkpoints.hub import find_on_hub, parse
from textcls_core.models.backbones.hub_classifier import HubClassifier

_pick = random.Random(0).choice
_WORDS = [*FILLER["en"], "don't", "zebra,", "(so)", "好"]
LONG = [" ".join(_pick(_WORDS) for _ in range(count)) for count in (*range(20, 70, 5), 700)]
TEXTS = ["the room was lovely.", " so bad!! ", *LONG]
STARS = ("1 star", "2 stars", "3 stars", "4 stars", "5 stars")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return build_classifier(tmp_path_factory.mktemp("classifier"), labels=STARS)


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy")


def change(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def from_pipeline(folder, **settings):
    from transformers import pipeline

    theirs = pipeline("text-classification", str(folder), top_k=None, truncation=True, device="cpu", **settings)
    return [{one["label"]: one["score"] for one in answer} for answer in theirs(TEXTS)]


def assert_as_pipeline(folder, **settings):
    model = load(folder)
    for ours, theirs in zip(model.classify(TEXTS), from_pipeline(folder, **settings), strict=True):
        assert ours.probabilities == pytest.approx(theirs, abs=1e-4)
    return model


def bertweet(folder):
    from transformers import BertweetTokenizer

    pieces = [*string.ascii_lowercase, *(f"{letter}@@" for letter in string.ascii_lowercase)]
    (folder / "vocab.txt").write_text("".join(f"{piece} 1\n" for piece in pieces))
    (folder / "bpe.codes").write_text("")
    return BertweetTokenizer(str(folder / "vocab.txt"), str(folder / "bpe.codes"), model_max_length=64)


def japanese(folder):
    from transformers import BertJapaneseTokenizer

    (folder / "vocab.txt").write_text("\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *FILLER["en"]]))
    return BertJapaneseTokenizer(str(folder / "vocab.txt"), word_tokenizer_type="basic", model_max_length=64)


@pytest.mark.parametrize("tokenizer_in", [bertweet, japanese])
def test_a_tokenizer_that_is_written_in_python(tokenizer_in, folder, tmp_path):
    (folder / "tokenizer.json").unlink()
    tokenizer_in(tmp_path).save_pretrained(folder)
    model = assert_as_pipeline(folder)
    for method in model.methods:
        assert any(token.score for token in model.explain(" ".join(FILLER["en"][:3]), method).tokens)


def test_a_tokenizer_that_lacks_a_package_names_it(folder, tmp_path, monkeypatch):
    japanese(tmp_path).save_pretrained(folder)
    change(folder / "tokenizer_config.json", word_tokenizer_type="mecab")
    monkeypatch.setitem(sys.modules, "fugashi", None)
    with pytest.raises(TextClsError, match=r"needs a package.*fugashi"):
        load(folder)


@pytest.mark.parametrize(
    ("kind", "positions", "stated", "limit"),
    [("roberta", 512, 512, 511), ("roberta", 60, 10**30, 59), ("mpnet", 64, 64, 62), ("bert", 66, 10**30, 66)],
)
def test_a_long_text_is_cut_to_the_positions_that_there_are(kind, positions, stated, limit, tmp_path):
    build_classifier(tmp_path, kind, max_position_embeddings=positions)
    change(tmp_path / "tokenizer_config.json", model_max_length=stated)
    assert_as_pipeline(tmp_path, max_length=limit)


@pytest.mark.parametrize("kind", ["bert", "gpt2"])
def test_a_tokenizer_that_cuts_the_start_of_a_text(kind, tmp_path):
    change(build_classifier(tmp_path, kind) / "tokenizer_config.json", truncation_side="left")
    model = assert_as_pipeline(tmp_path)
    explanation = model.explain(LONG[-1], "occlusion")
    assert explanation.tokens[-1].end == len(LONG[-1]) and len(explanation.tokens) < 70
    assert "here the last" in explanation.warnings[0]


@pytest.mark.parametrize("classes", [["BertForMultiLabelSequenceClassification"], ["Mine"], ["BertModel"], None])
def test_a_head_is_found_whatever_its_class_was_called(classes, folder):
    change(folder / "config.json", architectures=classes)
    assert_as_pipeline(folder)


@pytest.mark.parametrize("kind", ["bert", "gpt2"])
def test_labels_with_one_name_add_their_probabilities(kind, tmp_path):
    folder = build_classifier(tmp_path / "stars", kind, STARS)
    model = load(f"hf:{folder}#1 star=bad,2 stars=bad,4 stars=good,5 stars=good")
    model.save(tmp_path / "saved")
    expected = [
        [one["3 stars"], one["1 star"] + one["2 stars"], one["4 stars"] + one["5 stars"]]
        for one in from_pipeline(folder)
    ]
    for opened in (model, load(tmp_path / "saved")):
        assert opened.classes_.tolist() == ["3 stars", "bad", "good"]
        for answer, (middle, bad, good) in zip(opened.classify(TEXTS), expected, strict=True):
            assert answer.probabilities == pytest.approx({"3 stars": middle, "bad": bad, "good": good}, abs=1e-4)
    for method in model.methods:
        assert any(token.score for token in model.explain(TEXTS[0], method).tokens)


def test_labels_of_a_multi_label_model_are_never_added(folder):
    change(folder / "config.json", problem_type="multi_label_classification")
    with pytest.raises(TextClsError, match="its own name"):
        load(f"hf:{folder}#1 star=bad,2 stars=bad")


def add_token(folder, special=False):
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder)
    if special:
        tokenizer.add_special_tokens({"pad_token": "<padding>"})
    else:
        tokenizer.add_tokens(["wifi"])
    tokenizer.save_pretrained(folder)


def add_adapter(folder):
    (folder / "adapter_config.json").write_text("{}")


def only_adapter(folder):
    add_adapter(folder)
    (folder / "config.json").unlink()
    (folder / "model.safetensors").rename(folder / "adapter_model.safetensors")


def configured(**changes):
    return lambda folder: change(folder / "config.json", **changes)


def labelled(*labels, first=0):
    return configured(id2label=dict(enumerate(labels, first)))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (add_token, "more tokens than its weights"),
        (add_adapter, "holds an adapter"),
        (only_adapter, "holds an adapter"),
        (labelled("a", "b"), "2 names of labels for the 5 outputs"),
        (labelled(*"abcdef"), "6 names of labels for the 5 outputs"),
        (labelled(*STARS, first=1), "from 0"),
        (labelled("CONTRADICTION", "NEUTRAL", "ENTAILMENT"), "pairs of texts"),
        (labelled("not_duplicate", "duplicate"), "pairs of texts"),
        (configured(vocab_size=1000), "word_embeddings.weight"),
        (configured(quantization_config={"quant_method": "gptq"}), "quantised"),
        (configured(transformers_weights="other.safetensors"), "other weights"),
        (configured(architectures=["BertForTokenClassification"]), "not a text classifier"),
    ],
)
def test_a_refusal_names_its_cause(spoil, cause, folder, textcls):
    spoil(folder)
    assert cause in textcls("predict", f"hf:{folder}", "a room").refusal


def test_a_special_token_with_no_vector_harms_only_a_text_that_has_it(folder):
    add_token(folder, special=True)
    model = assert_as_pipeline(folder)
    with pytest.raises(TextClsError, match="more tokens than its weights"):
        model.classify(["a <padding>"])


@pytest.mark.parametrize(
    ("address", "name", "revision"),
    [
        ("https://huggingface.co/tiny/bert", "tiny/bert", ""),
        ("hf:https://huggingface.co/tiny/bert/", "tiny/bert", ""),
        ("huggingface.co/tiny/bert/tree/main", "tiny/bert", ""),
        ("https://hf.co/tiny/bert?text=I+like+you", "tiny/bert", ""),
        ("https://huggingface.co/tiny/bert#how-to-use", "tiny/bert", ""),
        ("https://huggingface.co/bert/blob/main/config.json", "bert", ""),
        (f"https://huggingface.co/tiny/bert/tree/{COMMIT}", "tiny/bert", COMMIT),
    ],
)
def test_the_address_of_its_page_names_a_model(address, name, revision):
    assert parse(address) == (HubClassifier(name, revision), {})


@pytest.mark.parametrize("address", ["https://huggingface.co/datasets/imdb", "https://hf.co/tiny/bert/tree/other"])
def test_another_address_is_not_taken_for_it(address):
    with pytest.raises(TextClsError, match="neither a folder nor a name"):
        parse(address)


def test_what_the_hub_refuses_is_explained(original, hub, textcls, monkeypatch, home):
    def find(name, token=""):
        monkeypatch.setenv("HF_TOKEN", token)
        return find_on_hub(f"hf:https://huggingface.co/{name}")

    hub.files = {file.name: file.read_bytes() for file in original.iterdir()}
    hub.files["adapter_config.json"] = b"{}"
    assert "holds an adapter" in textcls("download", "hf:tiny/bert").err

    del hub.files["adapter_config.json"]
    hub.token = "hf_test"
    with pytest.raises(TextClsError, match=r"is gated.*HF_TOKEN") as gated:
        find("tiny/bert")
    assert "connection" not in str(gated.value)
    with pytest.raises(TextClsError, match="no such model"):
        find("no/such")
    assert find("tiny/bert", "hf_test").header.labels == list(STARS)
