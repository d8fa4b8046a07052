"""One text's way through a model, stage by stage. Each family says what its stages are."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from torch import Tensor

from textcls_core.explain.instance import Instance
from textcls_core.models.base.probe import Probe
from textcls_core.models.base.stages import Columns, ForwardPass, Stage, stage_code
from textcls_core.models.trained import TrainedModel
from textcls_core.system.devices import running_on
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

_YES_OR_NO: dict[str, Any] = {
    "equation": r"y_c = \sigma(z_c / \tau)",
    "purpose": Message(
        "Each label gets a probability of its own. The text has every label that reaches its threshold."
    ),
    "code": "y = (z / temperature).sigmoid()",
}


class Trace(ForwardPass):
    def __init__(
        self, trained: TrainedModel, text: str, heads_off: Iterable[tuple[int, int]] = (), follow: bool = False
    ) -> None:
        """`heads_off` are layers and heads of self-attention, counted from 0.

        With `follow`, each stage keeps its states with their gradients. That takes much more memory.
        """
        family = trained.spec.family
        if family.stages is None:
            raise TextClsError(Message("{name} has no stages to show. Choose another model.", name=trained.spec.name))
        activations: dict[str, list[Tensor]] = {}
        probe = Probe(heads_off=tuple(heads_off), activations=activations)
        instance = Instance(trained, text, follow=probe if follow else None)
        with running_on(trained.device):
            output = instance.followed.output.on_cpu() if follow else instance.run(probe)
        super().__init__(
            network=trained.network,
            featuriser=trained.featuriser,
            text=text,
            tokens=instance.tokens,
            batch=instance.batch,
            output=output,
            activations=activations,
            recorded=instance.followed.states if follow else activations,
            probabilities=dict(zip(trained.labels, trained.calibrated(output.logits_BC)[0].tolist(), strict=True)),
            log_odds=lambda logits_BC: instance.log_odds(logits_BC, self.predicted).item(),
        )
        self.trained = trained
        self.instance = instance
        self.predicted = int(output.logits_BC.argmax())
        with running_on(trained.device):
            columns = family.stages(self)
        if not trained.temperature_is_fitted:
            purpose = Message(
                "The model gives each label a score, and softmax turns the scores into probabilities. Its temperature "
                "τ is fixed at {temperature:g}. It was not fitted here, so confidence may differ from accuracy.",
                temperature=trained.temperature,
            )
            columns[-1] = [replace(stage, purpose=purpose) for stage in columns[-1]]
        if trained.thresholds:
            columns[-1] = [replace(stage, **_YES_OR_NO) for stage in columns[-1]]
        self.columns: Columns = [[self._with_code(stage) for stage in column] for column in columns]

    def _with_code(self, stage: Stage) -> Stage:
        reference = self.trained.spec.family.reference
        return stage if stage.code or reference is None else replace(stage, code=stage_code(reference, stage.kind))

    @cached_property
    def stages(self) -> dict[str, Stage]:
        return {stage.name: stage for column in self.columns for stage in column}
