"""The options that several families share. Forms, `--set` and the contract tests are all made from these classes."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from textcls_core.models.backbones.backbone import Backbone
from textcls_core.system.messages import Message
from textcls_core.text.chinese import Segmenter
from textcls_core.text.language import Language
from textcls_core.text.tokens import Unit

Start = Literal["random", "cbow", "skipgram"]
UNIT_HELP = Message("What a token is. auto: characters for Chinese, words for English.")

FILE_OPTIONS = ("user_dictionary", "word2vec_file")

# What the families' quick presets start from:
SAMPLE = {"train_tokens": 450_000, "validation_size": 1000, "max_length": 150}
SMALL_NETWORK = {
    **SAMPLE,
    "embedding_size": 48,
    "learning_rate": 0.008,
    "epochs": 2,
    "word2vec_window": 5,
    "word2vec_tokens": 1_200_000,
}
# Passages of many texts teach more than a few whole ones, and a start from the labels more than a long word2vec.
SHORT_RUN = SMALL_NETWORK | {
    "train_tokens": 800_000,
    "passage_length": 70,
    "vocabulary_size": 5000,
    "embedding_size": 32,
    "word2vec_window": 2,
    "word2vec_tokens": 500_000,
    "label_start": 8,
    "token_dropout": 0.1,
    "embedding_dropout": 0.1,
}
# What the full presets of the CNNs add, for corpora of a few thousand texts; and the same, turned off.
REGULARISED = {"adversarial": 1, "embedding_rate": 3, "learning_rate": 0.003}
PLAIN = {"adversarial": 0, "embedding_rate": 1}
TINY = PLAIN | {
    "train_size": 2000,
    "train_tokens": 0,
    "validation_size": 400,
    "max_length": 50,
    "passage_length": 0,
    "embedding": "random",
    "label_start": 0,
    "embedding_size": 16,
    "hidden_size": 32,
    "filters": 16,
    "bigrams": 0,
    "dropout": 0,
    "embedding_dropout": 0,
    "token_dropout": 0,
    "epochs": 10,
    "batch_size": 100,
    "learning_rate": 0.03,
}


class Options(BaseModel):
    """How much text a model reads."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    unit: Unit = Field("word", description=UNIT_HELP)
    max_length: int = Field(
        400, ge=1, le=20_000, description=Message("Tokens read from each text. The rest is cut off.")
    )
    vocabulary_size: int = Field(
        20_000, ge=10, le=500_000, description=Message("The most frequent tokens that are kept.")
    )
    min_count: int = Field(2, ge=1, le=1000, description=Message("A token seen fewer times in training is unknown."))
    train_size: int = Field(0, ge=0, description=Message("Train on a sample of this many texts. 0: all of them."))
    train_tokens: int = Field(0, ge=0, description=Message("Train on a sample of about this many tokens. 0: no limit."))
    validation_size: int = Field(
        0, ge=0, description=Message("Validate on a sample of this many texts. 0: all of them.")
    )
    class_weights: Literal["none", "balanced"] = Field(
        "none", description=Message("balanced: a rare class counts as much as a common one, at some cost in accuracy.")
    )
    user_dictionary: str = Field(
        "", description=Message("A jieba user dictionary: a file of words to keep whole, one a line.")
    )
    segmenter: Segmenter = Field(
        "rjieba",
        description=Message("What cuts Chinese into words. rjieba is faster. A user dictionary always uses jieba."),
    )
    whole_numbers: bool = Field(True, description=Message("Keep a number such as 23.4% as one token."))
    split_unknown: bool = Field(
        False, description=Message("Cut a Chinese word that is not in the vocabulary into shorter words that are.")
    )
    unsure_below: float = Field(
        0, ge=0, le=1, description=Message('Say "unsure" of an answer whose confidence is below this. 0: never.')
    )

    @model_validator(mode="after")
    def _dictionary_needs_words(self) -> Self:
        if self.user_dictionary and self.unit != "word":
            raise ValueError(Message("user_dictionary needs unit=word, but unit is {unit}", unit=self.unit))
        return self

    def backbone_for(self, language: Language) -> Backbone | None:
        """The pretrained encoder that the model needs for texts in this language, if any."""
        return None

    def on_backbone(self, backbone: Backbone) -> Self:
        """A copy that names exactly this backbone, as a checkpoint must."""
        return self


class GradientOptions(Options):
    """How gradient descent runs."""

    epochs: int = Field(
        5, ge=1, le=500, description=Message("Passes over the training texts. The best on validation is kept.")
    )
    patience: int = Field(
        0, ge=0, le=500, description=Message("Stop early after this many epochs with no gain. 0: never.")
    )
    learning_rate: float = Field(0.003, gt=0, le=1, description=Message("The peak of the one-cycle schedule."))
    batch_size: int = Field(
        0,
        ge=0,
        le=4096,
        description=Message("Texts in one step. 0: usually 32, but it depends on the size of the corpus."),
    )
    optimizer: Literal["adamw", "sgd"] = Field("adamw", description=Message("AdamW, or SGD with momentum 0.9."))
    weight_decay: float = Field(0.01, ge=0, le=10, description=Message("How strongly weights are pulled towards zero."))
    dropout: float = Field(
        0.3, ge=0, le=0.9, description=Message("Share of the text's vector hidden at each training step.")
    )
    embedding_dropout: float = Field(
        0.3, ge=0, le=0.9, description=Message("Share of each token's vector hidden in training.")
    )
    token_dropout: float = Field(
        0.2, ge=0, le=0.9, description=Message("Share of the tokens made unknown in training.")
    )
    teacher_weight: float = Field(
        0.5, ge=0, le=1, description=Message("With a teacher: how much its answer counts against a text's own label.")
    )
    mixed_precision: bool = Field(
        True,
        description=Message("Train in bfloat16 on a CUDA GPU, unless the network is recurrent. bert can on a CPU too."),
    )

    def texts_per_step(self, texts: int) -> int:
        return self.batch_size or min(32, max(4, texts // 50))


class SequenceOptions(GradientOptions):
    """Where the token vectors of a CNN or a recurrent network come from."""

    embedding_size: int = Field(64, ge=4, le=1024, description=Message("Numbers in each token's vector."))
    embedding: Start = Field(
        "skipgram", description=Message("How token vectors start: at random, or from word2vec on the training texts.")
    )
    word2vec_window: int = Field(10, ge=1, le=50, description=Message("Tokens on each side that word2vec looks at."))
    word2vec_passes: int = Field(
        30, ge=1, le=100, description=Message("Passes of word2vec over the training texts, at most.")
    )
    word2vec_tokens: int = Field(
        10_000_000,
        ge=0,
        description=Message("word2vec makes fewer passes so as to read about this many tokens. 0: no limit."),
    )
    word2vec_file: str = Field(
        "", description=Message("Start from your own vectors: a file in word2vec's or GloVe's format.")
    )
    freeze_embedding: bool = Field(
        False, description=Message("Keep the token vectors as they start. Only the rest of the network learns.")
    )
    teacher_vectors: float = Field(
        0.5,
        ge=0,
        le=1,
        description=Message(
            "With a pretrained teacher: the share of each word's vector that starts from the teacher's."
        ),
    )
    label_start: float = Field(
        0,
        ge=0,
        le=100,
        description=Message(
            "Each token's vector also starts from how it is spread over the labels, this strongly. 0: off."
        ),
    )
    embedding_rate: float = Field(
        1, gt=0, le=100, description=Message("The token vectors learn at this multiple of learning_rate.")
    )
    adversarial: float = Field(
        0,
        ge=0,
        le=100,
        description=Message(
            "Also train on each text's vectors moved this far the worst way. It doubles the time. 0: off."
        ),
    )
    passage_length: int = Field(
        0,
        ge=0,
        le=20_000,
        description=Message(
            "At each step, train on a random passage of this many tokens from each text. 0: all of it."
        ),
    )

    @model_validator(mode="after")
    def _file_needs_a_start(self) -> Self:
        if self.word2vec_file and self.embedding == "random":
            raise ValueError(Message("word2vec_file cannot be used with embedding=random"))
        if self.freeze_embedding and self.embedding == "random":
            raise ValueError(Message("freeze_embedding cannot be used with embedding=random"))
        return self

    def texts_per_step(self, texts: int) -> int:
        """A step over 32 short passages spends most of its time outside the arithmetic, so a big corpus takes more."""
        if self.batch_size or not self.passage_length:
            return super().texts_per_step(texts)
        return max(super().texts_per_step(texts), min(96, texts // 128))

    @property
    def label_strength(self) -> float:
        """The user's own vectors are left as they are."""
        return 0 if self.word2vec_file else self.label_start

    def passes_over(self, tokens: int) -> int:
        """A small corpus needs many passes before its vectors help; a large one needs few."""
        return min(self.word2vec_passes, max(1, round(self.word2vec_tokens / tokens)) if self.word2vec_tokens else 100)
