"""A language model as a classifier. It reads a question about the text, and each class is scored as the answer.

Nothing is trained, and nothing is generated. `zero_shot` makes one.
"""

from textcls_core.models.backbones.language_model import PROMPTED
from textcls_core.models.base.spec import Family, ModelSpec
from textcls_core.models.families.prompted.network import PromptedFeaturiser, PromptedNetwork
from textcls_core.models.families.prompted.options import PromptedOptions
from textcls_core.system.messages import Message

_FAMILY = Family(Message("Transformers"), PromptedOptions, PromptedNetwork, PromptedFeaturiser)
SPEC = ModelSpec(PROMPTED, _FAMILY, Message("A language model that is asked which class a text has."), None)
MODELS = [SPEC]
