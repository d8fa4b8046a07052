"""How large a model is, with the backbone that it needs and that its checkpoint does not hold."""

import math
from dataclasses import dataclass

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.models.backbones.backbone import DEFAULTS, Backbone
from textcls_core.system.errors import TextClsError


@dataclass(frozen=True)
class Size:
    """Both are None if a backbone is not on this machine, and its size is not known."""

    parameters: int | None
    bytes: int | None

    def as_json(self) -> dict[str, int | None]:
        return {"total_parameters": self.parameters, "total_bytes": self.bytes}


# The shipped models are compared before their backbones are downloaded. A test holds these equal to the files.
OF_DEFAULTS = {
    DEFAULTS["zh"]: Size(102_882_442, 411_553_788),
    DEFAULTS["en"]: Size(33_360_000, 133_466_304),
    DEFAULTS["mixed"]: Size(117_653_760, 470_641_600),
}


def measured(backbone: Backbone) -> Size:
    """The size of its files of weights."""
    from safetensors import SafetensorError, safe_open

    try:
        files = [file for file in backbone.files_in(backbone.folder()) if file.suffix == ".safetensors"]
        parameters = 0
        for file in files:
            with safe_open(file, "numpy") as weights:
                tensors = map(weights.get_slice, weights.keys())
                parameters += sum(math.prod(one.get_shape()) for one in tensors if one.get_dtype() != "I64")
        return Size(parameters, sum(file.stat().st_size for file in files))
    except (TextClsError, SafetensorError, OSError):
        return Size(None, None)


def whole_size(checkpoint: Checkpoint) -> Size:
    own = checkpoint.card.parameters
    backbone = checkpoint.backbone
    if backbone is None:
        return Size(own, checkpoint.bytes)
    more = OF_DEFAULTS.get(backbone) or measured(backbone)
    if checkpoint.header.is_from_hub:  # its card counts all its parameters, and it has no weights but the hub's
        return Size(own, more.bytes)
    if more.parameters is None or more.bytes is None:
        return more
    return Size(own + more.parameters, checkpoint.bytes + more.bytes)
