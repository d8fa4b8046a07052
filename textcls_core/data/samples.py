"""Small files to try the app on, taken from the corpora that are always installed."""

from textcls_core.data.corpus import Corpus
from textcls_core.data.writing import as_csv

SAMPLED = {"zh": "zh-reviews", "en": "en-reviews"}
ROWS = 400


def sample_file(corpus: Corpus, labelled: bool, rows: int = ROWS) -> bytes:
    """A CSV file of short test texts, which the shipped models have not seen. Its order is random."""
    test = corpus.rows[(corpus.rows["split"] == "test") & ~corpus.repeats("test", "train", "validation")]
    short = test.loc[test["text"].drop_duplicates().str.len().nsmallest(2 * ROWS).index]
    columns = ["text", "label"] if labelled else ["text"]
    return as_csv([columns, *short.sample(ROWS, random_state=0).head(rows)[columns].to_numpy().tolist()])
