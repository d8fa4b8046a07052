"""The stages of a hub classifier whose attention can be drawn."""

import numpy as np

from textcls_core.models.base.stages import Columns, ForwardPass, Stage
from textcls_core.models.base.wiring import Wiring
from textcls_core.models.families.pretrained.stages import piece_stages
from textcls_core.system.messages import Message

FIRST = Stage(
    "first",
    Message("The first state"),
    r"p = H_{\text{[CLS]}}",
    Message(
        "The classifier's head reads only the state of the mark before the text. Attention has gathered the whole "
        "text there."
    ),
)


def columns(trace: ForwardPass) -> Columns:
    first = FIRST.showing([], ["p"], trace.last("document"), Wiring(spans=np.zeros((1, 2), int)))
    stages = [*piece_stages(trace), first, trace.prediction()]
    return [[stage] for stage in stages]
