"""The options and presets of the models on a backbone."""

from typing import Self

from pydantic import Field

from textcls_core.models.backbones.backbone import Backbone
from textcls_core.models.base.options import UNIT_HELP, GradientOptions, Options
from textcls_core.models.families.classic.options import TermOptions
from textcls_core.system.messages import Message
from textcls_core.text.language import Language
from textcls_core.text.tokens import Unit

FROZEN_FULL = {"max_length": 5000, "vocabulary_size": 50_000}
FROZEN_QUICK = {"train_size": 500, "validation_size": 200, "max_pieces": 64}
TUNED_FULL = {"epochs": 2, "learning_rate": 0.001, "dropout": 0.1, "embedding_dropout": 0, "token_dropout": 0}
TUNED_QUICK = {"train_size": 500, "validation_size": 200, "max_length": 64, "epochs": 1}


class BackboneOptions(Options):
    backbone: str = Field(
        "auto",
        description=Message("The pretrained encoder: a name on Hugging Face's hub, or a folder. auto: by language."),
    )
    revision: str = Field("", pattern="^[0-9a-f]{0,64}$")  # of the backbone; training fills it in

    def backbone_for(self, language: Language) -> Backbone:
        return self.pinned_backbone if self.revision else Backbone.named(self.backbone, language)

    def on_backbone(self, backbone: Backbone) -> Self:
        return self.model_copy(update={"backbone": backbone.name, "revision": backbone.revision})

    @property
    def pinned_backbone(self) -> Backbone:
        return Backbone(self.backbone, self.revision)


class FrozenOptions(BackboneOptions, TermOptions):
    max_pieces: int = Field(
        256, ge=1, le=512, description=Message("Word pieces that the encoder reads. TF-IDF reads up to max_length.")
    )
    tfidf: bool = Field(True, description=Message("Put the TF-IDF of 1- and 2-grams beside the encoder's vector."))
    c: float = Field(
        1.0, gt=0, le=10_000, description=Message("How closely to fit the training texts: the inverse of the penalty.")
    )
    prefix: str = Field("", max_length=50)  # is put before each text; training fills it in

    def on_backbone(self, backbone: Backbone) -> Self:
        return super().on_backbone(backbone).model_copy(update={"prefix": backbone.text_prefix})


class TunedOptions(BackboneOptions, GradientOptions):
    unit: Unit = Field("auto", description=UNIT_HELP)
    max_length: int = Field(
        256, ge=1, le=512, description=Message("Word pieces read from each text. The rest is cut off.")
    )
    lora_rank: int = Field(
        8,
        ge=0,
        le=256,
        description=Message("The width of the thin layers that LoRA learns. 0: tune and store the whole backbone."),
    )
    tuned_layers: int = Field(
        0, ge=0, le=48, description=Message("Tune only this many of the top layers, which is faster. 0: all of them.")
    )
