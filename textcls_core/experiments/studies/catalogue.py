"""The studies: what each trains, and what its paper claims.

To add a study, declare its arms, claims and seeds here. This command measures the results that ship:

    textcls study NAME --run --out textcls_core/experiments/studies/measured

A result on another corpus than the study's first ships in a subfolder with that corpus's name. Each result records a
digest of its models and their options, and a test fails when that is not today's.
"""

from dataclasses import replace

from textcls_core.experiments.studies.design import TIME, Arm, Claim, Metric, Scale, Study
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

KERNELS = (3, 4, 5, 6, 7)
HOPS = (1, 2, 3)
WINDOWS = (5, 10, 15)

_AS_PUBLISHED = Message("The paper's settings where it states them, on a nearby corpus.")
_TINY = {
    "train_size": 0,
    "train_tokens": 150_000,
    "validation_size": 300,
    "embedding_size": 32,
    "hidden_size": 32,
    "filters": 24,
    "max_length": 100,
    "word2vec_passes": 3,
    "min_count": 2,
}
_SMALL = Message(
    "A small version: 150,000 tokens of training text, cut to 100 a text; 1,000 test texts; narrow networks; two seeds."
)


def _scales(shipped: Scale, epochs: int) -> dict[str, Scale]:
    """`epochs` are those of the small scale."""
    options = {**shipped.options, **_TINY, "epochs": epochs}
    return {
        "small": Scale(shipped.preset, options, _SMALL, seeds=2, test_size=1000, search=False),
        "shipped": shipped,
        "paper": Scale("paper", {}, _AS_PUBLISHED, seeds=shipped.seeds),
    }


def _over(first: str, second: str, metric: Metric, paper: str = "", swapped: bool = False) -> Claim:
    """`paper` has the paper's figures as it prints them. With `swapped`, our corpora are in the other order."""
    figures = tuple(map(float, paper.split(", "))) if paper else ()
    claim = Claim(f"{first} > {second}", (first,), (second,), metric, figures=figures[::-1] if swapped else figures)
    return replace(claim, paper=paper or claim.paper)


_NARROW_CGGA = {"hidden_size": 64, "word2vec_window": 5, "token_dropout": 0.05, "embedding_dropout": 0.1}
_HEADLINES = Scale(
    "paper",
    _NARROW_CGGA
    | {"train_size": 20_000, "validation_size": 4000, "epochs": 3, "batch_size": 64, "word2vec_passes": 15},
    Message(
        "The paper classifies full articles; thucnews-titles has headlines only. We train on at most "
        "20,000 texts, with 64 filters, and validate on 4,000."
    ),
)
_ARTICLES = Scale(
    "paper",
    _NARROW_CGGA
    | {"train_size": 3000, "validation_size": 1000, "epochs": 4, "batch_size": 32, "word2vec_passes": 5}
    | {"max_length": 400},
    Message("We train on 3,000 articles, read the first 400 characters of each, and use 64 filters."),
)


def _gated(
    name: str, question: str, arms: dict[str, Arm], *claims: Claim, seeds_on_headlines: int, seeds_on_articles: int
) -> Study:
    return Study(
        name,
        question,
        "CGGA",
        Message("THUCNews full text, SogouCS"),
        ("thucnews-titles", "sogou-news"),
        arms,
        claims,
        _scales(replace(_HEADLINES, seeds=seeds_on_headlines), epochs=3),
        shipped_on={"sogou-news": replace(_ARTICLES, seeds=seeds_on_articles)},
    )


_GATED_TITLES = {
    "ccnn": Message("the plain CNN"),
    "ccnn-a": Message("the CNN with attention"),
    "bigru": Message("the BiGRU"),
    "cgg": Message("CGGA without attention"),
    "cgga": "CGGA",
}
_GATES = _gated(
    "gates",
    Message("Does the GTRU gate beat the other activations in a character CNN?"),
    {
        name: Arm("ccnn", {"activation": name.lower()}, title=Message("the CNN with {name}", name=name))
        for name in ("ReLU", "GLU", "GTU", "GTRU")
    },
    _over("GTRU", "GLU", "macro_f1"),
    _over("GLU", "ReLU", "macro_f1"),
    _over("ReLU", "GTU", "macro_f1"),
    _over("GTRU", "ReLU", "macro_f1", "1.24, 6.28"),
    seeds_on_headlines=4,
    seeds_on_articles=10,
)
_PARALLEL = _gated(
    "parallel",
    Message("Is one shared convolution before the gate and the BiGRU better than two separate branches?"),
    {
        f"ccnn-bigru {name}": Arm(
            "ccnn-bigru", {"activation": name.lower()}, title=Message("the CNN with {name} beside a BiGRU", name=name)
        )
        for name in ("ReLU", "GTRU")
    }
    | {"cgg": Arm("cgg", title=_GATED_TITLES["cgg"])},
    _over("ccnn-bigru GTRU", "ccnn-bigru ReLU", "macro_recall", "0.08, 0.20"),
    _over("cgg", "ccnn-bigru GTRU", "macro_recall", "0.32, 0.05"),
    _over("cgg", "ccnn-bigru ReLU", "macro_recall", "0.40, 0.25"),
    seeds_on_headlines=10,
    seeds_on_articles=5,
)
_MULTI_HEAD = _gated(
    "multi-head",
    Message("Does multi-head attention help?"),
    {name: Arm(name, title=title) for name, title in _GATED_TITLES.items()},
    _over("ccnn-a", "ccnn", "macro_precision"),
    _over("cgga", "cgg", "macro_precision"),
    _over("cgga", "ccnn", "macro_precision", "2.24, 6.78"),
    _over("cgga", "bigru", "macro_precision", "0.76, 0.92"),
    seeds_on_headlines=10,
    seeds_on_articles=4,
)
_KERNEL_SIZE = _gated(
    "kernel-size",
    Message("Is 6 the best kernel size for CGGA?"),
    {f"size {size}": Arm("cgga", {"kernel_size": size}, title=Message("size {size}", size=size)) for size in KERNELS},
    Claim(
        "size 6 > the mean of 3, 4, 5 and 7",
        ("size 6",),
        tuple(f"size {k}" for k in KERNELS if k != 6),
        "macro_precision",
        sentence=Message("CGGA does better with a kernel of 6 than with 3, 4, 5 or 7, on average."),
    ),
    seeds_on_headlines=3,
    seeds_on_articles=3,
)

_PART_OF_SPEECH = Study(
    "part-of-speech",
    Message("Do part-of-speech weights and a second channel improve a word CNN?"),
    "WCA-DCNN",
    Message("NetEase culture and economy, hotel reviews"),
    ("hotel-reviews", "sogou-news"),
    {
        "knn": Arm("knn", title=Message("nearest neighbours")),
        "textcnn random": Arm("textcnn", {"embedding": "random"}, title=Message("TextCNN on random vectors")),
        "textcnn cbow": Arm("textcnn", {"embedding": "cbow"}, title=Message("TextCNN on CBOW vectors")),
        "textcnn skipgram": Arm("textcnn", {"embedding": "skipgram"}, title=Message("TextCNN on skip-gram vectors")),
        "wc-cnn": Arm("wc-cnn", title=Message("the part-of-speech channel alone")),
        "wc-dcnn": Arm("wc-dcnn", title=Message("the CNN with two unweighted channels")),
        "wca-dcnn": Arm("wca-dcnn", title="WCA-DCNN"),
    },
    (
        _over("textcnn random", "knn", "macro_f1"),
        _over("wc-cnn", "textcnn cbow", "macro_f1", "1.2, 0.9", swapped=True),
        _over("wc-cnn", "textcnn skipgram", "macro_f1", "1.2, 0.9", swapped=True),
        _over("wc-dcnn", "wc-cnn", "macro_f1"),
        _over("wca-dcnn", "wc-dcnn", "macro_f1", "1.0, 1.1", swapped=True),
    ),
    _scales(
        Scale(
            "paper",
            {"embedding_size": 64, "filters": 40, "max_length": 150, "epochs": 6},
            Message(
                "Our hotel reviews have no repeats, so no test text was trained on. We read 150 tokens "
                "of each text, with vectors of 64 and 40 filters where the paper has 100 of each."
            ),
            seeds=20,
        ),
        epochs=10,
    ),
    only_labels={"sogou-news": ("文化", "财经")},
    folds=5,
)

# Dropping a fifth of the letters, as the recipe drops words, would leave no word whole.
_LETTERS = {
    "unit": "char",
    "max_length": 1000,
    "kernel_size": 6,
    "embedding_size": 16,
    "embedding": "random",
    "token_dropout": 0,
    "embedding_dropout": 0,
}
_PLAIN_TRAINING = {"adversarial": 0, "embedding_rate": 1}  # which the full preset would give to the CNNs alone
_FLAT = ("word CNN", "char CNN", "lstm", "att-lstm", "att-bilstm")

_CONTEXT = Study(
    "context",
    Message("Does attention that remembers the earlier sentences beat HAN, and does HAN beat flat models?"),
    "CAHAN",
    "IMDB, Yelp 2013",
    ("imdb", "yelp"),
    {
        "text-features": Arm("text-features", title=Message("the SVM on text features")),
        "word CNN": Arm("textcnn", title=Message("the word CNN")),
        "char CNN": Arm("textcnn", _LETTERS, title=Message("the character CNN")),
        "lstm": Arm("lstm", title=Message("the LSTM")),
        "att-lstm": Arm("att-lstm", title=Message("the LSTM with attention")),
        "att-bilstm": Arm("att-bilstm", title=Message("the BiLSTM with attention")),
    }
    | {name: Arm(name, title=name.upper()) for name in ("han", "cahan-rnn", "cahan-sum")},
    (
        _over("han", "word CNN", "accuracy", "4.0, 3.5"),
        *(_over("han", other, "accuracy") for other in (*_FLAT[1:], "text-features")),
        _over("cahan-rnn", "han", "accuracy", "1.4, 1.0"),
        _over("cahan-rnn", "text-features", "accuracy", "8.2, 8.3"),
        _over("cahan-rnn", "word CNN", "accuracy", "5.4, 4.9"),
        _over("cahan-rnn", "lstm", "accuracy", "7.1, 7.5"),
        _over("cahan-rnn", "att-bilstm", "accuracy", "4.9, 3.8"),
        _over("cahan-sum", "cahan-rnn", "accuracy", "4.3, 4.7"),
        *(
            Claim(
                f"{name} converges sooner than the baseline networks",
                (*_FLAT, "han"),
                (name,),
                TIME,
                Message("1.0 or 1.25 h against 2.0 h"),
                sentence=Message("{name} converges sooner than the baseline networks.", name=name.upper()),
            )
            for name in ("cahan-sum", "cahan-rnn")
        ),
    ),
    _scales(
        Scale(
            "full",
            _PLAIN_TRAINING | {"train_size": 6000, "validation_size": 1000, "max_length": 250, "epochs": 4},
            Message(
                "We train on 6,000 texts cut to 250 words (1,000 characters for the character CNN), "
                "and test on 10,000. The networks use our recipe: vectors of 64 (16 for "
                "characters), AdamW, and stop words kept."
            ),
            seeds=3,
            test_size=10_000,
            doublings=2,
        ),
        epochs=3,
    ),
)


def cell(model: str, hops: int, window: int) -> str:
    return f"{model} K={hops} H={window}"


def _graph_arm(model: str, hops: int, window: int) -> Arm:
    return Arm(model, {"layers": hops, "kernel_size": window})


_WHOLE_POSTS = {"max_length": 5000, "vocabulary_size": 50_000}
_LINEAR_TITLES = {
    "svm": Message("the SVM"),
    "knn": Message("nearest neighbours"),
    "tfidf-lr": Message("logistic regression"),
}
_GRID = [(hops, window) for hops in HOPS for window in WINDOWS]
_FINAL = cell("gcn-attention", 3, 10)
_GRAPH = Study(
    "graph",
    Message("Does attention improve the graph network, and which matters more: hops K or window H?"),
    Message("GCN with attention"),
    Message("20 Newsgroups, with the test texts in the graph"),
    ("20newsgroups",),
    {name: Arm(name, _WHOLE_POSTS, title=title) for name, title in _LINEAR_TITLES.items()}
    | {cell(model, k, h): _graph_arm(model, k, h) for k, h in _GRID for model in ("gcn", "gcn-attention")}
    | {cell("gcn-attention", k, 10): _graph_arm("gcn-attention", k, 10) for k in (0, 4, 6)}
    | {f"{_FINAL} transductive": Arm("gcn-attention", {"layers": 3, "kernel_size": 10, "transductive": True})},
    (
        *(
            Claim(
                f"gcn-attention > {other.split()[0]}",
                (_FINAL,),
                (other,),
                "macro_precision",
                sentence=Message("{first} beats {second}.", first=Message("the GCN with attention"), second=title),
            )
            for other, title in {cell("gcn", 3, 10): Message("the plain GCN"), **_LINEAR_TITLES}.items()
        ),
        *(
            Claim(
                f"attention helps at K={k}, H={h}",
                (cell("gcn-attention", k, h),),
                (cell("gcn", k, h),),
                "macro_precision",
                sentence=Message("Attention helps the GCN at hops K={k} and window H={h}.", k=k, h=h),
            )
            for k, h in _GRID
        ),
        Claim(
            "K=3, H=10 > the mean of the other eight",
            (_FINAL,),
            tuple(cell("gcn-attention", k, h) for k, h in _GRID if (k, h) != (3, 10)),
            "macro_precision",
            sentence=Message("Three hops and a window of 10 beat the other eight settings, on average."),
        ),
        Claim(
            "K matters more than H (standard deviations)",
            tuple(tuple(cell("gcn-attention", k, h) for k in HOPS) for h in WINDOWS),
            tuple(tuple(cell("gcn-attention", k, h) for h in WINDOWS) for k in HOPS),
            "macro_precision",
            spread=True,
            sentence=Message("The number of hops moves the score more than the window does."),
        ),
    ),
    _scales(
        Scale(
            "paper",
            {"hidden_size": 48, "epochs": 8, "max_length": 600},
            Message(
                "The paper's graph holds the test texts; ours classifies texts that it never saw, except "
                "in the one transductive arm. It has 20,000 words, reads 600 tokens of each post, and is 48 wide. "
                "The search stops at 16 epochs, when the networks of two or more hops are still gaining."
            ),
            seeds=5,
            doublings=1,
        ),
        epochs=6,
    ),
    rates=(0.02, 0.04, 0.08),
)

TODAYS_MODELS = ("svm", "cgga", "wca-dcnn", "cahan-sum", "gcn-attention", "transformer", "frozen-encoder", "bert")
_FEW = {"train_size": 160, "validation_size": 40}
_AS_IT_COMES = Message("Each model has its default settings, with no search. Of 200 labels, 40 are for validation.")
_TODAY = Study(
    "today",
    Message("How do the papers' models compare with an SVM and with transformers, in accuracy and in time?"),
    "",
    "",
    ("mr", "hotel-reviews"),
    {f"{model}, 200": Arm(model, _FEW, title=Message("{model}, 200 labels", model=model)) for model in TODAYS_MODELS}
    | {f"{model}, all": Arm(model, {}, 1, Message("{model}, all labels", model=model)) for model in TODAYS_MODELS},
    (),
    {
        "small": Scale(
            "quick", {}, Message("Each model has its quick preset and one seed."), seeds=1, test_size=500, search=False
        ),
        "shipped": Scale("full", {}, _AS_IT_COMES, seeds=3, test_size=2000, search=False),
        "paper": Scale("full", {}, _AS_IT_COMES, seeds=3, search=False),
    },
    asks=True,
)

STUDIES = {
    study.name: study
    for study in (_GATES, _PARALLEL, _MULTI_HEAD, _KERNEL_SIZE, _PART_OF_SPEECH, _CONTEXT, _GRAPH, _TODAY)
}


def study_named(name: str) -> Study:
    if name not in STUDIES:
        raise TextClsError(
            Message("There is no study {name!r}. Choose from: {names}.", name=name, names=", ".join(STUDIES))
        )
    return STUDIES[name]
