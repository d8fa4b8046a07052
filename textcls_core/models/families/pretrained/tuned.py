"""A backbone with a linear head, tuned by LoRA (Hu et al., 2021) or whole."""

from torch import nn

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Output, Sizes
from textcls_core.models.families.pretrained.network import BackboneNetwork
from textcls_core.models.families.pretrained.options import TunedOptions

_PRETRAINED_RATE = 0.05  # of the learning rate; more would undo the pretraining


class TunedEncoder(BackboneNetwork):
    options: TunedOptions
    bfloat16_on_cpu = True

    def __init__(self, options: TunedOptions, sizes: Sizes) -> None:
        super().__init__(options, sizes)
        self.max_pieces = options.max_length
        if options.lora_rank:
            self.encoder.add_lora(options.lora_rank, options.tuned_layers)
        else:
            self.encoder.unfreeze(options.tuned_layers)
        # Only these are trained and stored.
        self.learned = nn.ParameterDict({name.replace(".", "/"): one for name, one in self.encoder.learned().items()})
        self.dropout = nn.Dropout(options.dropout)
        self.output = nn.Linear(self.encoder.width, sizes.classes)

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        encoded = self.encoder(batch, self.pieces(batch), explain)
        batch.probe.record("document", encoded.vectors_BD)

        # Stage: output
        logits_BC = self.output(self.dropout(encoded.vectors_BD))  # y = softmax(W p + b)

        return Output(logits_BC, encoded.tokens_N)

    def parameter_groups(self) -> list[tuple[list[nn.Parameter], float]]:
        rate = 1.0 if self.options.lora_rank else _PRETRAINED_RATE
        return [(list(self.learned.values()), rate), (list(self.output.parameters()), 1.0)]
