"""A whole classifier that transformers saved, with its own head and labels. Nothing here needs PyTorch."""

import re
from pathlib import Path
from typing import Any

from textcls_core.models.backbones.backbone import (
    damaged,
    read_config,
)
from textcls_core.models.backbones.hub_model import HubModel, weight_shapes
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

# The two models that such a classifier can be: one whose attention we can draw, and any other.
HUB_ENCODER = "hub-encoder"
HUB_OTHER = "hub-classifier"
HUB_MODELS = (HUB_ENCODER, HUB_OTHER)
_MOST_LABELS = 1000
# Parts of the names of classes in transformers, and of the weights of their heads.
_OTHER_TASK = re.compile("(Token|Image|Audio)Classification|QuestionAnswering|MultipleChoice")
_NO_TASK = re.compile("Model|LM|PreTraining|Generation")
_HEAD = re.compile(r"classif|score\.")
# Labels that only a model of pairs has: of inference, or of paraphrases.
_OF_PAIRS = re.compile(r"(not?[_ -])?entail(ment|s|ed)?|not[_ -](equivalent|duplicate|paraphrase)", re.IGNORECASE)


def no_head(name: str) -> TextClsError:
    return TextClsError(
        Message(
            "{name} is not a text classifier: it has no head that gives labels. An encoder without a head can "
            "be the backbone of the model bert.",
            name=name,
        )
    )


class HubClassifier(HubModel):
    def classes_in_transformers(self) -> Any:
        from transformers import MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING

        return MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING

    def check_kind(self, config: Path) -> None:
        settings = read_config(self.name, config)
        if not self._may_have_head(settings, config.parent):
            raise no_head(self.name)
        labels = self._labels(settings)
        if settings.get("problem_type") == "regression" or len(labels) < 2:
            raise TextClsError(Message("{name} gives a number and not a label, so it cannot be used.", name=self.name))
        if any(map(_OF_PAIRS.fullmatch, labels)):
            raise TextClsError(
                Message(
                    "{name} judges pairs of texts, so its answer for one text means nothing. To classify by the names "
                    "of your classes, use zero_shot in Python, or Own classes in the app.",
                    name=self.name,
                )
            )

    def _may_have_head(self, settings: dict[str, Any], folder: Path) -> bool:
        """People give their classes any name, so the weights decide. Before a download, only config.json is here."""
        classes = str(settings.get("architectures"))
        if _OTHER_TASK.search(classes):
            return False
        if "Classif" in classes:
            return True
        if self.is_here:
            return any(map(_HEAD.search, weight_shapes(self.name, self._weights_in(folder))))
        has_named_labels = any(not label.startswith("LABEL_") for label in self._labels(settings))
        return has_named_labels or not _NO_TASK.search(classes)

    def _labels(self, settings: dict[str, Any]) -> list[str]:
        try:
            names = settings.get("id2label") or {}
            count = len(names) or int(settings.get("num_labels", 2))
            if count > _MOST_LABELS:
                raise TextClsError(
                    Message("{name} has more than {limit:,} labels.", name=self.name, limit=_MOST_LABELS)
                )
            return [str(names[str(number)]) if names else f"LABEL_{number}" for number in range(count)]
        except KeyError as error:
            raise TextClsError(
                Message(
                    "In the config.json of {name}, id2label must number the labels from 0, with no gap.", name=self.name
                )
            ) from error
        except (LookupError, TypeError, ValueError) as error:
            raise damaged(self.name) from error

    @property
    def labels(self) -> list[str]:
        return self._labels(self.settings())

    @property
    def multi_label(self) -> bool:
        return self.settings().get("problem_type") == "multi_label_classification"
