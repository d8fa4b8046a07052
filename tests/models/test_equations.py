"""Each network against its equations, worked out again one token at a time in plain NumPy."""

import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Sizes, TrainingSet
from textcls_core.models.families.cgga.options import NORM_EPSILON
from textcls_core.models.fast_ops.cooccurrence import positive_pmi
from textcls_core.models.fast_ops.sequences import Sequences
from textcls_core.models.layers.recurrent import BiGRU
from textcls_core.models.registry import MODELS

WORDS = 9


def batch_of(*texts, sentences=None, pairs=None):
    words = np.array([word for text in texts for word in text], dtype=np.int64)
    zeros = np.zeros_like(words)
    pairs, sentences = (zeros if given is None else np.array(given) for given in (pairs, sentences))
    return Batch(words, pairs, sentences, np.zeros((len(words), 3), bool), np.array([len(text) for text in texts]))


def build(name, pairs=1, retired=None, **changes):
    torch.manual_seed(0)
    network = MODELS[name].build(MODELS[name].resolve("full", changes, retired), Sizes(WORDS, pairs, 3))
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    return network.eval()


def weights_of(network):
    return {name: value.double().numpy() for name, value in network.state_dict().items()}


def agrees(tensor, expected, tolerance=1e-4):
    np.testing.assert_allclose(tensor.detach().numpy(), expected, atol=tolerance, rtol=tolerance)
    return True


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def relu(x):
    return np.maximum(x, 0)


def softmax(x):
    return np.exp(x) / np.exp(x).sum()


def linear(w, name, x):
    return x @ w[f"{name}.weight"].T + w.get(f"{name}.bias", 0)


def convolve(w, name, rows):
    kernel = w[f"{name}.weight"]
    width = kernel.shape[2]
    outputs = np.tile(w[f"{name}.bias"], (len(rows), 1))
    for t in range(len(rows)):
        for j in range(width):
            if 0 <= (source := t + j - (width - 1) // 2) < len(rows):
                outputs[t] += kernel[:, :, j] @ rows[source]
    return outputs


def gru(w, name, rows, suffix=""):
    W, U, a, b = (w[f"{name}.gru.{part}_l0{suffix}"] for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh"))
    h, states = np.zeros(U.shape[1]), []
    for x in rows:
        (x_r, x_z, x_n), (h_r, h_z, h_n) = np.split(W @ x + a, 3), np.split(U @ h + b, 3)
        z = sigmoid(x_z + h_z)
        h = (1 - z) * np.tanh(x_n + sigmoid(x_r + h_r) * h_n) + z * h
        states.append(h)
    return np.array(states)


def bigru(w, name, rows):
    return np.hstack([gru(w, name, rows), gru(w, name, rows[::-1], "_reverse")[::-1]])


GATES = {
    "glu": lambda signal, gate: signal * sigmoid(gate),
    "gtu": lambda signal, gate: np.tanh(signal) * sigmoid(gate),
    "gtru": lambda signal, gate: relu(signal) * np.tanh(gate),
}


@pytest.mark.parametrize("activation", ["relu", *GATES])
def test_ccnn_and_its_gates(activation):
    network, text = build("ccnn", activation=activation, embedding_size=4, hidden_size=4, bigrams=0), [3, 1, 4, 1, 5]
    w = weights_of(network)
    both = convolve(w, "gates.0.convolution", w["embedding.weight"][text])
    states = relu(both) if activation == "relu" else GATES[activation](*np.split(both, 2, axis=1))
    assert agrees(network(batch_of(text)).logits_BC[0], linear(w, "output", states.mean(0)))


@pytest.mark.parametrize(
    ("kernel_size", "add_mean", "equal_lengths", "local_keys"),
    [(1, False, True, False), (4, True, False, False), (7, False, True, True)],
)
def test_cgga(kernel_size, add_mean, equal_lengths, local_keys):
    sizes = {"layers": 2, "embedding_size": 4, "hidden_size": 6, "heads": 2, "bigrams": 0}
    sizes |= {"equal_lengths": equal_lengths, "local_keys": local_keys}
    network = build("cgga", kernel_size=kernel_size, retired={"add_mean": add_mean}, **sizes)
    w, text = weights_of(network), [3, 1, 4, 1, 5]
    F = convolve(w, "shared.0", w["embedding.weight"][text])
    F = F + relu(convolve(w, "shared.1", F))
    H = np.hstack([GATES["gtru"](*np.split(convolve(w, "gates.0.convolution", F), 2, axis=1)), bigru(w, "grus.0", F)])
    p = H.mean(0)
    H = H / np.sqrt((H**2).mean(1, keepdims=True) + NORM_EPSILON) if equal_lengths else H
    K = linear(w, "attention.key", H[:, :6] if local_keys else H)
    q, V = linear(w, "attention.query", p), linear(w, "attention.value", H)
    heads = [softmax(K[:, part] @ q[part] / math.sqrt(3)) for part in (slice(0, 3), slice(3, 6))]
    v = add_mean * p + linear(w, "attention.merge", np.concatenate([heads[0] @ V[:, :3], heads[1] @ V[:, 3:]]))
    output = network(batch_of(text), explain=True)
    assert agrees(output.logits_BC[0], linear(w, "output", v), 1e-3)
    assert agrees(output.heads_NA, np.array(heads).T)


@pytest.mark.parametrize("name", ["bigru", "ccnn-bigru"])
def test_the_bigru_ablations_with_bigrams_and_two_layers(name):
    network, text, pairs = build(name, 3, embedding_size=4, hidden_size=4, layers=2), [3, 1, 4, 1], [0, 2, 1, 0]
    w = weights_of(network)
    x = np.hstack([w["embedding.weight"][text], w["bigram_embedding.weight"][pairs]])
    H = bigru(w, "grus.0", x)
    if name == "bigru":
        H = bigru(w, "grus.1", H)
    else:
        G = relu(convolve(w, "gates.0.convolution", x))
        H = np.hstack([G + relu(convolve(w, "gates.1.convolution", G)), H])
    assert agrees(network(batch_of(text, pairs=pairs)).logits_BC[0], linear(w, "output", H.mean(0)))


def test_textcnn_with_two_layers():
    network, text = build("textcnn", embedding_size=4, filters=5, layers=2), [3, 1, 4, 1]
    w = weights_of(network)
    first = [relu(convolve(w, f"widths.{i}.first", w["word_embedding.weight"][text])) for i in range(3)]
    pooled = np.concatenate([(c + relu(convolve(w, f"widths.{i}.rest.0", c))).max(0) for i, c in enumerate(first)])
    assert agrees(network(batch_of(text)).logits_BC[0], linear(w, "output", relu(linear(w, "dense", pooled))))


def test_wca_dcnn():
    network, text, pairs = build("wca-dcnn", 3, embedding_size=4, filters=5, z=3), [3, 1, 4, 1], [0, 2, 0, 1]
    w = weights_of(network)
    symbols = [3, WORDS + 1, 4, WORDS]  # a rare pair falls back to its word
    L = np.hstack([0.25 * w["word_embedding.weight"][text], 0.75 * w["pair_embedding.weight"][symbols]])
    assert [w[f"widths.{i}.first.weight"].shape[2] for i in range(3)] == [2, 3, 4]
    pooled = np.concatenate([relu(convolve(w, f"widths.{i}.first", L)).max(0) for i in range(3)])
    assert agrees(
        network(batch_of(text, pairs=pairs)).logits_BC[0], linear(w, "output", relu(linear(w, "dense", pooled)))
    )


def test_each_region_is_pooled_apart():
    network, text = build("textcnn", embedding_size=4, filters=5, regions=2), [3, 1, 4, 1, 5]
    w = weights_of(network)
    responses = [relu(convolve(w, f"widths.{i}.first", w["word_embedding.weight"][text])) for i in range(3)]
    pooled = np.concatenate([part.max(0) for c in responses for part in (c[:3], c[3:])])
    logits = network(batch_of(text)).logits_BC[0]
    assert agrees(logits, linear(w, "output", relu(linear(w, "dense", pooled))))


@pytest.mark.parametrize(
    ("former", "expected"),
    [(False, [0.25, 0.25, 0.25, 0, 0.25, 0]), (True, [1 / 6, 1 / 2, 1 / 6, 1 / 2, 1 / 6, 1 / 2])],
)
def test_alpha_is_the_share_of_a_words_class_among_the_words_of_its_text(former, expected):
    spec = MODELS["wca-dcnn"]
    featuriser = spec.family.featuriser(
        spec.resolve(
            "full",
            retired={"alpha_counts_punctuation": True, "adverb_list": False, "segmenter": "jieba"} if former else {},
        ),
        "zh",
    )
    alphas = featuriser.alphas(featuriser.read(["the dog chased cats quickly", "酒店很干净，喜欢。", "。"]))
    np.testing.assert_allclose(alphas[:11], [0.2, 0.4, 0.2, 0.4, 0.2, *expected])
    assert np.isfinite(alphas).all()


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("han", {}),
        ("cahan-sum", {}),
        ("cahan-sum", {"centroid": True}),
        ("cahan-sum", {"gate": False}),
        ("cahan-rnn", {}),
    ],
)
def test_hierarchical_attention(name, changes):
    network, sentences = build(name, embedding_size=4, hidden_size=3, **changes), [[3, 1], [4, 1, 5], [8], [2, 6]]
    w, vectors, weights, gates = weights_of(network), [], [], []
    for sentence in sentences:
        h = bigru(w, "word_grus.0", w["embedding.weight"][sentence])
        inner = h @ w["word_attention.W.weight"].T
        if name != "han":
            c = np.zeros(w["W_c.weight"].shape[1])
            if vectors and name == "cahan-rnn":
                c = gru(w, "sentence_gru", vectors)[-1]
            elif vectors:
                c = np.mean(vectors, 0) if changes.get("centroid") else np.sum(vectors, 0)
            if changes.get("gate", True):
                gate = sigmoid(linear(w, "A", h) + linear(w, "B", c))
                inner = (1 - gate) * inner + gate * linear(w, "W_c", c)
                gates += list(gate.mean(1))
            else:
                inner = inner + linear(w, "W_c", c)
        alpha = softmax(np.tanh(inner + w["word_attention.W.bias"]) @ w["word_attention.u.weight"][0])
        vectors.append(alpha @ h)
        weights += list(alpha)
    states = bigru(w, "sentence_gru", np.array(vectors))
    beta = softmax(np.tanh(linear(w, "sentence_attention.W", states)) @ w["sentence_attention.u.weight"][0])

    words = [word for sentence in sentences for word in sentence]
    output = network(batch_of(words, sentences=[0, 0, 1, 1, 1, 2, 3, 3]), explain=True)
    assert agrees(output.logits_BC[0], linear(w, "output", beta @ states))
    assert agrees(output.in_sentence_N, weights)
    assert agrees(output.sentences_S, beta)
    assert agrees(output.gates_N, gates) if gates else output.gates_N is None


def test_att_bilstm_matches_a_stock_bidirectional_lstm():
    network, text = build("att-bilstm", embedding_size=4, hidden_size=3), [3, 1, 4, 1, 5]
    stock, layer = torch.nn.LSTM(4, 3, bidirectional=True), network.lstms[0]
    stock.load_state_dict(layer.ahead.state_dict() | {f"{k}_reverse": v for k, v in layer.back.state_dict().items()})
    w, h = weights_of(network), stock(network.embedding.weight[text])[0].detach().numpy()
    alpha = softmax(np.tanh(linear(w, "attention.W", h)) @ w["attention.u.weight"][0])
    assert agrees(network(batch_of(text, [2] * 8)).logits_BC[0], linear(w, "output", alpha @ h))


@given(st.lists(st.integers(1, 7), min_size=1, max_size=5))
def test_the_cpu_gru_has_the_values_and_gradients_of_the_stock_one(lengths):
    torch.manual_seed(0)
    layer, batch = BiGRU(3, 4).double(), batch_of(*[[1] * length for length in lengths])
    inputs = torch.randn(len(lengths) * max(lengths), 3, dtype=torch.float64, requires_grad=True)
    direction, results = torch.randn(len(inputs), 8, dtype=torch.float64), []
    for function in (layer, layer.stock):
        states = function(inputs, Sequences.padded(batch))
        results.append([states, *torch.autograd.grad((states * direction).sum(), [inputs, *layer.parameters()])])
    torch.testing.assert_close(*results)


def pmi_by_counting(texts, window, min_windows=1):
    windows = [set(text[i : i + window]) - {0} for text in texts for i in range(max(1, len(text) - window + 1))]
    alone = Counter(word for words in windows for word in words)
    pmi = np.zeros((WORDS, WORDS))
    for (i, j), together in Counter(pair for words in windows for pair in combinations(sorted(words), 2)).items():
        if together >= min_windows:
            pmi[i, j] = pmi[j, i] = max(0, math.log(together * len(windows) / (alone[i] * alone[j])))
    return pmi


@given(
    st.lists(st.lists(st.integers(0, WORDS - 1), min_size=1, max_size=14), min_size=1, max_size=5),
    st.integers(2, 6),
    st.integers(1, 3),
)
def test_pmi_equals_counting_every_window(texts, window, min_windows):
    found = positive_pmi(batch_of(*texts), WORDS, window, min_windows).toarray()
    np.testing.assert_allclose(found, pmi_by_counting(texts, window, min_windows), atol=1e-5)


def tf_idf(texts, training):
    counts, seen = (np.array([np.bincount(text, minlength=WORDS) for text in some]) for some in (texts, training))
    values = np.where(counts, 1 + np.log(np.maximum(counts, 1)), 0) * (
        np.log((1 + len(seen)) / (1 + (seen > 0).sum(0))) + 1
    )
    return values / np.linalg.norm(values, axis=1, keepdims=True)


@pytest.mark.parametrize("name", ["gcn", "gcn-attention"])
@pytest.mark.parametrize(("hops", "sum_depths"), [(2, True), (2, False), (0, False)])
def test_graph(name, hops, sum_depths):
    texts, new = [[1, 2, 3, 1], [3, 4, 5], [5, 6, 7, 8, 6], [1, 2]], [2, 6, 6, 4]
    network = build(
        name, hidden_size=4, kernel_size=3, min_windows=1, layers=hops, sum_depths=sum_depths, scale_by_labels=False
    )
    network.prepare(TrainingSet(batch_of(*texts), np.zeros(4), 0, None, np.ones(3)))
    w, X = weights_of(network.eval()), tf_idf(texts, texts)
    A = np.block([[pmi_by_counting(texts, 3), X.T], [X, np.zeros((4, 4))]]) + np.eye(WORDS + 4)
    D = A.sum(1)
    H = [np.vstack([w["embedding.weight"], X @ w["embedding.weight"]])]
    for depth in range(hops):
        H.append(relu(linear(w, f"W.{depth}", A / np.sqrt(np.outer(D, D)) @ H[-1])))

    a = tf_idf([new], texts)[0]
    h, delta = [a @ H[0][:WORDS]], 1 + a.sum()
    for depth in range(hops):
        h.append(relu(linear(w, f"W.{depth}", a / np.sqrt(delta * D[:WORDS]) @ H[depth][:WORDS] + h[-1] / delta)))

    H, h = (sum(H), sum(h)) if sum_depths else (H[-1], h[-1])
    for text, state in ((texts[2], H[WORDS + 2]), (new, h)):  # a training text gets its own row of the graph
        if name == "gcn-attention":
            nodes = np.vstack([H[sorted(set(text))], state])
            alpha = softmax(linear(w, "key", nodes) @ linear(w, "query", state) / 2)
            state = state + linear(w, "value", alpha @ nodes)
        assert agrees(
            network(batch_of(text)).logits_BC[0], linear(w, "output", state), 5e-3
        )  # states are half precision


def test_svm_and_knn_equal_scikit_learns():
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.svm import LinearSVC

    random = np.random.default_rng(0)
    texts = [random.integers(1, WORDS, random.integers(3, 9)).tolist() for _ in range(45)]
    labels, X = np.arange(40) % 3, tf_idf(texts, texts[:40])
    svm, knn = build("svm"), build("knn", neighbours=5)
    for network in (svm, knn):
        network.prepare(TrainingSet(batch_of(*texts[:40]), labels, 0, None, np.ones(3)))
    assert agrees(svm(batch_of(*texts[40:])).logits_BC, LinearSVC().fit(X[:40], labels).decision_function(X[40:]), 5e-3)
    stock = KNeighborsClassifier(5, metric="cosine", weights=lambda distance: 1 - distance).fit(X[:40], labels)
    assert agrees(knn(batch_of(*texts[40:])).logits_BC, stock.predict_proba(X[40:]), 5e-3)
