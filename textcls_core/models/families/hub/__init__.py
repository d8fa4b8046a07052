"""Classifiers that other people trained, from Hugging Face's hub or a folder. They are opened, and never trained."""

from dataclasses import replace

from textcls_core.models.backbones.hub_classifier import HUB_ENCODER, HUB_OTHER
from textcls_core.models.base.spec import Family, ModelSpec
from textcls_core.models.families.hub.featuriser import HubFeaturiser
from textcls_core.models.families.hub.network import HubEncoder, HubNetwork, HubOptions
from textcls_core.models.families.hub.stages import columns
from textcls_core.system.messages import Message

_ANY = Family(Message("Transformers"), HubOptions, HubNetwork, HubFeaturiser, capabilities=("contributions",))
_ENCODER = replace(
    _ANY,
    network=HubEncoder,
    capabilities=("uniform attention", "gradients", "contributions", "document vector"),
    stages=columns,
    reference=HubEncoder,
)
_SUMMARY = Message("A classifier that someone else trained, with its own tokenizer, head and labels.")

MODELS = [ModelSpec(HUB_ENCODER, _ENCODER, _SUMMARY, "attention"), ModelSpec(HUB_OTHER, _ANY, _SUMMARY, None)]
