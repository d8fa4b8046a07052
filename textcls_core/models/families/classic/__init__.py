"""The classic baselines: linear models and nearest neighbours, on 1- and 2-grams."""

from dataclasses import replace

from textcls_core.models.base.featuriser import BigramFeaturiser
from textcls_core.models.base.spec import Family, ModelSpec
from textcls_core.models.families.classic.network import LinearModel, NearestNeighbours
from textcls_core.models.families.classic.options import FULL, QUICK, LinearOptions, NeighbourOptions
from textcls_core.models.families.classic.stages import columns
from textcls_core.system.messages import Message

LINEAR = Family(
    Message("Classic baselines"),
    LinearOptions,
    LinearModel,
    BigramFeaturiser,
    full=FULL,
    quick=QUICK,
    capabilities=("contributions", "document vector"),
    stages=columns,
    reference=LinearModel,
)
NEIGHBOURS = replace(LINEAR, options=NeighbourOptions, network=NearestNeighbours, stages=None, reference=None)

MODELS = [
    ModelSpec(
        "svm",
        LINEAR,
        Message("A linear SVM on TF-IDF of 1- and 2-grams: the baseline to beat."),
        evidence="contribution",
    ),
    ModelSpec(
        "tfidf-lr",
        LINEAR,
        Message("Logistic regression on the SVM's features."),
        evidence="contribution",
        fixed={"method": "logistic"},
        defaults={"c": 10},
    ),
    ModelSpec(
        "knn",
        NEIGHBOURS,
        Message("The most similar training texts, by TF-IDF cosine, vote on the label."),
        evidence=None,
    ),
    ModelSpec(
        "text-features",
        LINEAR,
        Message("The SVM, also given counts of negations, punctuation, capitals and tokens."),
        evidence="contribution",
        fixed={"surface": True},
    ),
    ModelSpec(
        "nb-svm",
        LINEAR,
        Message("An SVM on n-grams weighted by naive Bayes, which is hard to beat on reviews."),
        evidence="contribution",
        fixed={"method": "nb-svm"},
        defaults={"c": 0.03},
    ),
]
