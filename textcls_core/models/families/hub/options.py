"""Which classifier it is. There is nothing for a user to set."""

from textcls_core.models.backbones.hub_classifier import HubClassifier
from textcls_core.models.families.pretrained.options import BackboneOptions
from textcls_core.text.tokens import Unit


class HubOptions(BackboneOptions):
    unit: Unit = "auto"
    max_length: int = 20_000  # tokens. The classifier's own limit on word pieces is reached first
    outputs_of_labels: tuple[tuple[int, ...], ...] = ()  # if several outputs of the head were given one name

    @property
    def pinned_backbone(self) -> HubClassifier:
        return HubClassifier(self.backbone, self.revision)
