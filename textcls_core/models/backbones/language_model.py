"""A model that predicts the next token, and so can be asked a question. Nothing here needs PyTorch."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from textcls_core.models.backbones.backbone import cached_names, read_config
from textcls_core.models.backbones.hub_model import HubModel
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

PROMPTED = "prompted"  # the name of the classifier that asks one
_WRITES_TEXT = re.compile("ForCausalLM|LMHeadModel|ForConditionalGeneration")  # in the name of its class


def is_language_model(settings: dict[str, Any]) -> bool:
    """Return whether this is the config.json of one."""
    return bool(_WRITES_TEXT.search(str(settings.get("architectures"))))


class LanguageModel(HubModel):
    PATTERNS = ("chat_template.jinja", *HubModel.PATTERNS)

    @classmethod
    def called(cls, name: str) -> Self:
        """A model that we suggest has its pinned revision, unless the name gives another."""
        named = super().called(name.strip().removeprefix(cls.PREFIX))
        pinned = {one.name: one.revision for one in SUGGESTED}
        return cls(named.name, named.revision or pinned.get(named.name, ""))

    @property
    def address(self) -> str:
        """What `called` takes for exactly this model."""
        return f"{self.name}@{self.revision}" if self.revision and not self.is_folder else self.name

    def check_kind(self, config: Path) -> None:
        if not is_language_model(read_config(self.name, config)):
            raise TextClsError(
                Message(
                    "{name} is not a language model that writes text, so it cannot be asked. Try {example}.",
                    name=self.name,
                    example=self.PREFIX + FLAN_T5_BASE.name,
                )
            )

    def classes_in_transformers(self) -> Any:
        from transformers import MODEL_FOR_CAUSAL_LM_MAPPING, MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING

        has_encoder = self.settings().get("is_encoder_decoder")
        return MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING if has_encoder else MODEL_FOR_CAUSAL_LM_MAPPING


FLAN_T5_BASE = LanguageModel("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2")
FLAN_T5_SMALL = LanguageModel("google/flan-t5-small", "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab")
SMOLLM2 = LanguageModel("HuggingFaceTB/SmolLM2-360M-Instruct", "a10cc1512eabd3dde888204e902eca88bddb4951")
SUGGESTED = (FLAN_T5_BASE, FLAN_T5_SMALL, SMOLLM2)


def offered() -> list[LanguageModel]:
    """Return those that we suggest, and then any others that have been downloaded to this machine."""
    found = list(SUGGESTED)
    for name in cached_names():
        with suppress(TextClsError):
            if (one := LanguageModel.called(name)) not in found:
                found.append(one.pinned())
    return found
