"""The models on a backbone, beyond the contract that every model keeps."""

import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import backbones
import numpy as np
import pytest
import safetensors.torch
import torch
from samples import planted, tiny, trained
from scipy import special

from textcls_core import TextClsError, load
from textcls_core.checkpoints import header, listing
from textcls_core.explain.details import Heads
from textcls_core.explain.instance import Instance
from textcls_core.explain.stages import Trace
from textcls_core.job import Job
from textcls_core.models.backbones.backbone import Backbone, MissingBackbone
from textcls_core.models.backbones.encoder import Encoder
from textcls_core.models.backbones.word_pieces import WordPieces
from textcls_core.models.fast_ops.linear import Linear, replace_linear_layers
from textcls_core.runs import classroom
from textcls_core.runs.importing import import_zip

pytestmark = pytest.mark.usefixtures("tiny_backbones")
TEXT = "The staff was splendidly kind, wasn't it?"


@pytest.fixture
def folder(backbone_folders, tmp_path):
    return shutil.copytree(backbone_folders["en"], tmp_path / "backbone")


def stock(folder, text):
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(folder, attn_implementation="eager")
    with torch.no_grad():
        return model(**AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt"), output_attentions=True)


def test_states_and_attention_are_those_of_transformers_on_the_text_as_typed(folder):
    trace, expected = Trace(trained("frozen-encoder").trained_, TEXT), stock(folder, TEXT)
    torch.testing.assert_close(trace.last("layers"), expected.last_hidden_state[0])
    np.testing.assert_allclose(Heads.of(trace.instance).weights_LATT, torch.cat(expected.attentions), atol=1e-6)
    assert trace.stages["pieces"].rows[:7] == ["[CLS]", "The", "staff", "was", "splendid", "##l", "##y"]


def test_attention_is_rollout_summed_over_each_words_pieces(folder):
    layers = [
        (layer[0].mean(0) + torch.eye(layer.shape[-1])) / 2 for layer in stock(folder, "was splendidly").attentions
    ]
    _, was, *pieces, _ = (layers[1] @ layers[0]).mean(0).tolist()
    scores = [token.score for token in trained("frozen-encoder").explain("was splendidly").tokens]
    assert scores == pytest.approx(np.array([was, sum(pieces)]) / (was + sum(pieces)), abs=1e-6)


def test_a_head_that_is_off_is_a_head_whose_values_are_zero():
    model = tiny("transformer", layers=2, heads=2).fit(*planted())
    before = model.predict_proba([TEXT])[0]
    heads = Heads.of(Instance(model.trained_, TEXT), [(0, 1), (7, 7)])
    values = model.trained_.network.blocks[0].query_key_value
    values.weight.data[-8:], values.bias.data[-8:] = 0, 0
    log_odds = special.logit([before, model.predict_proba([TEXT])[0]])[:, before.argmax()]
    assert heads.change == pytest.approx(log_odds[1] - log_odds[0], abs=1e-3)
    assert abs(heads.change) > 1e-3


def test_only_positions_let_a_transformer_tell_the_order():
    for positions in (True, False):
        model = tiny("transformer", positions=positions).fit(*planted())
        first, second = model.predict_proba(["the lovely room was filthy", "the filthy room was lovely"])
        assert (abs(first - second).max() > 1e-5) == positions


def test_marks_that_a_user_types_are_text_and_a_cut_is_told():
    model = tiny("bert", max_length=8, epochs=1).fit(*planted(40))
    assert Trace(model.trained_, "[SEP]").stages["pieces"].rows.count("[SEP]") == 1
    found = model.explain("the room was unforgettable and lovely")
    assert found.tokens[-1].text == "unforgettable" and "cut short" in found.warnings[0]


def test_lora_stores_an_adapter_and_rank_zero_everything_and_neither_changes_the_backbone(folder, tmp_path):
    before = trained("frozen-encoder").predict_proba([TEXT])
    for rank, stores_backbone in ((2, False), (0, True)):
        model = tiny("bert", lora_rank=rank).fit(*planted())
        model.save(tmp_path / "model")
        stored = safetensors.torch.load_file(tmp_path / "model" / header.WEIGHTS)
        assert any("word_embeddings" in name for name in stored) == stores_backbone
        np.testing.assert_array_equal(load(tmp_path / "model").predict_proba([TEXT]), model.predict_proba([TEXT]))
    np.testing.assert_array_equal(trained("frozen-encoder").predict_proba([TEXT]), before)


def test_two_adapters_share_one_backbone_and_never_each_others_answers():
    texts, labels = planted()
    models = [trained("bert"), tiny("bert").fit(texts, [*labels[1:], labels[0]])]
    first, second = (model.trained_.network.encoder.pretrained for model in models)
    assert len(first) > 30 and all(first[name].data_ptr() == second[name].data_ptr() for name in first)

    def answer(turn):
        return models[turn % 2].explain(texts[0]).probabilities["good"]

    alone = [answer(0), answer(1)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(answer, range(80))) == alone * 40
    assert alone[0] > alone[1] + 0.2


def test_a_checkpoint_names_its_backbone_and_refuses_another(folder, tmp_path):
    tiny("bert", backbone=str(folder), epochs=1).fit(*planted(40)).save(tmp_path / "model")
    found = listing.find(tmp_path / "model")
    assert (found.header.format, found.backbone.name) == (2, str(folder)) and "licence mit" in found.card.backbone
    job, corpus = Job(model="bert", data="", options={"backbone": str(folder)}), type("Corpus", (), {"fingerprint": ""})
    key = job.key(corpus)
    backbones.build(folder, "en", seed=1)
    assert job.key(corpus) != key
    with pytest.raises(TextClsError, match="its files have changed"):
        load(tmp_path / "model")
    shutil.rmtree(folder)
    with pytest.raises(TextClsError, match="is not on this machine"):
        load(tmp_path / "model")


@pytest.mark.parametrize("rank", [2, 0])
def test_only_the_top_layers_are_tuned_and_stored(rank):
    learned = tiny("bert", lora_rank=rank, tuned_layers=1, epochs=1).fit(*planted(40)).trained_.network.learned
    assert {name.split("/")[2] for name in learned} == {"1"}


@pytest.mark.parametrize(
    ("fault", "said"),
    [("pickle", "model.safetensors"), ("code", "of the kind mine"), ("cut", "cannot be read"), ("name", "neither")],
)
def test_a_backbone_that_cannot_be_used_is_refused(folder, fault, said):
    weights, config = folder / "model.safetensors", folder / "config.json"
    if fault == "pickle":
        weights.rename(folder / "pytorch_model.bin")
    elif fault == "code":
        config.write_text(json.dumps({"model_type": "mine", "auto_map": {"AutoModel": "mine.Model"}}), encoding="utf-8")
    elif fault == "cut":
        weights.write_bytes(weights.read_bytes()[:5000])
    with pytest.raises(TextClsError, match=said):
        tiny("bert", backbone="a/b/c" if fault == "name" else str(folder)).fit(*planted(40))


def test_an_imported_checkpoint_downloads_nothing_and_a_visitors_names_no_folder(home, tmp_path, monkeypatch):
    monkeypatch.setattr("socket.socket.connect", lambda *arguments: pytest.fail("it used the network"))
    trained("bert").save(tmp_path / "model")
    with pytest.raises(TextClsError, match="that the teacher has downloaded"):
        import_zip(tmp_path / shutil.make_archive(str(tmp_path / "a"), "zip", tmp_path / "model"), "visitor")
    fields = json.loads((tmp_path / "model" / header.MODEL).read_bytes())
    fields["options"] |= {"backbone": "some/other", "revision": "a" * 40}
    (tmp_path / "model" / header.MODEL).write_text(json.dumps(fields), encoding="utf-8")
    run = import_zip(tmp_path / shutil.make_archive(str(tmp_path / "a"), "zip", tmp_path / "model"))
    with pytest.raises(MissingBackbone, match=f"textcls download some/other@{'a' * 40}"):
        load(run.model_folder)


def test_a_visitor_trains_only_on_what_the_teacher_has_fetched(folder):
    for backbone in (str(folder), "some/other"):
        with pytest.raises(TextClsError, match="that the teacher has downloaded"):
            classroom.check_job(Job(model="bert", data="", preset="quick", options={"backbone": backbone}, owner="a"))


def test_vectors_are_encoded_once_and_a_damaged_cache_costs_only_time(home, monkeypatch):
    encoded, encode = [], Encoder.__call__

    def counting(encoder, batch, *arguments):
        encoded.append(len(batch))
        return encode(encoder, batch, *arguments)

    def train(**changes):
        encoded.clear()
        model = tiny("frozen-encoder", **changes).fit(*planted(60))
        return sum(encoded), model.predict_proba([TEXT])[0, 0]

    monkeypatch.setattr(Encoder, "__call__", counting)
    count, answer = train()
    assert count == 60 and train(c=3, tfidf=False)[0] == 0
    (cache,) = home.glob("cache/vectors-*.sqlite")
    with closing(sqlite3.connect(cache)) as database, database:
        assert database.execute("SELECT count(*) FROM vectors").fetchone() == (60,)  # and not the typed text
        database.execute("UPDATE vectors SET vector = zeroblob(length(vector)) WHERE rowid <= 7")
    assert train() == (7, pytest.approx(answer, abs=1e-3))
    cache.write_bytes(b"not a database" * 100)
    assert train() == (60, pytest.approx(answer, abs=1e-3))


def test_bert_trains_in_bfloat16_where_the_processor_has_it(monkeypatch):
    def losses(has_it, name, **changes):
        monkeypatch.setattr("textcls_core.training.loop.has_bfloat16", lambda device: has_it)
        return [epoch.train_loss for epoch in tiny(name, epochs=2, **changes).fit(*planted(60)).header_.history]

    single, mixed = losses(False, "bert"), losses(True, "bert")
    assert mixed != single == losses(True, "bert", mixed_precision=False) and mixed == pytest.approx(single, abs=0.1)
    assert losses(True, "lstm") == losses(False, "lstm")


def test_a_one_letter_word_keeps_its_piece_in_roberta():
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    pieces = ["<s>", "</s>", "<unk>", "I", "Ġa", "Ġfan", "Ġam"]
    tokenizer = Tokenizer(models.WordLevel({piece: number for number, piece in enumerate(pieces)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 1), ("<s>", 0), add_prefix_space=False)
    found = WordPieces(tokenizer, 2, 0, 20).pieces([["I", " am", " a", " fan"]], 20)
    assert found.names(0) == ["<s>", "I", "am", "a", "fan", "</s>"]
    assert found.owners.toarray()[1:-1].tolist() == np.eye(4).tolist()


def test_a_frozen_encoder_reads_its_backbones_prefix_and_a_stored_one_keeps_its_own(folder, tmp_path, monkeypatch):
    earlier = tiny("frozen-encoder").fit(*planted())
    earlier.save(tmp_path / "earlier")
    monkeypatch.setattr(Backbone, "text_prefix", "the staff, ")
    model = tiny("frozen-encoder").fit(*planted())
    trace = Trace(model.trained_, "was kind")
    torch.testing.assert_close(trace.last("layers"), stock(folder, "the staff, was kind").last_hidden_state[0])
    assert trace.stages["pieces"].rows[:5] == ["[CLS]", "the", "staff", ",", "was"]
    assert not model.trained_.network.centre.allclose(earlier.trained_.network.centre)  # no cached vector was reused

    found = model.explain("was kind", "contribution")
    log_odds = np.log(found.probabilities[found.label] / found.probabilities[found.rival])
    assert sum(token.score for token in found.tokens) + found.bias == pytest.approx(log_odds, abs=1e-3)
    np.testing.assert_allclose(load(tmp_path / "earlier").predict_proba([TEXT]), earlier.predict_proba([TEXT]))


def test_only_e5_has_a_prefix():
    names = ("intfloat/e5-small-v2", "intfloat/multilingual-e5-base", "google-bert/bert-base-chinese")
    assert [Backbone(name).text_prefix for name in names] == ["query: ", "query: ", ""]


def test_the_quick_linear_layer_is_pytorchs():
    model, values = torch.nn.Sequential(torch.nn.Linear(8, 5), torch.nn.Linear(5, 3, bias=False)), torch.randn(2, 4, 8)
    expected = model(values)
    replace_linear_layers(model)
    assert [type(layer) for layer in model] == [Linear, Linear]
    torch.testing.assert_close(model(values), expected)
    with torch.no_grad():
        torch.testing.assert_close(model(values), expected)
        torch.testing.assert_close(model(values.transpose(0, 1)), expected.transpose(0, 1))
