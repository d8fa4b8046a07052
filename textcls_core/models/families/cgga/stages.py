"""CGGA's stages, and the closer look at its gate."""

from dataclasses import replace

import numpy as np
from torch import Tensor

from textcls_core.models.base import wiring
from textcls_core.models.base.stages import BIGRU, EMBEDDING, MEAN, Columns, ForwardPass, Idea, Stage
from textcls_core.models.families.cgga.network import GatedNetwork, apply_gate
from textcls_core.system.messages import Message

CONVOLUTION = Stage(
    "convolution",
    Message("Convolution"),
    r"F_t = W \cdot [\,x_{t-\lfloor (k-1)/2 \rfloor};\ \dots;\ x_{t+\lfloor k/2 \rfloor}\,] + b",
    Message(
        "A window of k tokens slides along the text, and each filter scores what it sees. This is how single "
        "characters become words and short phrases."
    ),
)
GATE = Stage(
    "gate",
    Message("Gated convolution"),
    "",
    Message(
        "One half of a convolution proposes a value, and the other half decides how much of it passes. With plain "
        "ReLU there is no second half, and only negative values are cut."
    ),
    detail="gate",
    methods=("gate",),
)
GATE_EQUATIONS = {
    "relu": r"\mathrm{relu}(X * W + b)",
    "glu": r"(X * W + b) \odot \sigma(X * V + c)",
    "gtu": r"\tanh(X * W + b) \odot \sigma(X * V + c)",
    "gtru": r"\mathrm{relu}(X * W + b) \odot \tanh(X * V + c)",
}
OTHER_GATES_CODE = {  # the reference network has the GTRU
    "relu": "G = self.W(F.T).T.relu()",
    "glu": "G = self.W(F.T).T * self.V(F.T).T.sigmoid()",
    "gtu": "G = self.W(F.T).T.tanh() * self.V(F.T).T.sigmoid()",
}
POOLING = replace(MEAN, methods=("combine", "pool"))
ANY_POOLING = replace(POOLING, title=Message("Pooling"))
HEADS = Stage(
    "heads",
    Message("Multi-head attention"),
    r"v = \mathrm{MultiHead}(p, H, H), \quad \alpha_t = \mathrm{softmax}_t\!\left(q \cdot k_t / \sqrt{d}\right)",
    Message(
        "The pooled vector p asks which positions matter, and each head answers with its own weights. The prediction "
        "sees only what the heads gather."
    ),
    detail="heads",
)
HEADS_AND_MEAN = replace(
    HEADS,
    equation=HEADS.equation.replace("v = ", "v = p + "),
    purpose=Message(
        "The pooled vector p asks which positions matter, and each head answers with its own weights. What the heads "
        "gather is added to p."
    ),
)


def columns(trace: ForwardPass) -> Columns:
    network: GatedNetwork = trace.network
    words = trace.words
    kernel = network.options.kernel_size

    def window(layers: int) -> wiring.Wiring:
        return wiring.window(len(words), layers * ((kernel - 1) // 2), layers * (kernel // 2))

    found = [[EMBEDDING.showing([network.embedding, network.bigram_embedding], words, trace.state("embedding"))]]
    if network.shared:
        reach = window(len(network.shared))
        found.append([CONVOLUTION.showing([network.shared], words, trace.state("convolution"), reach)])
    branches = []
    if network.gates:
        activation = network.options.activation
        gate = replace(GATE, equation=GATE_EQUATIONS[activation], code=OTHER_GATES_CODE.get(activation, ""))
        gate = gate if activation == "relu" else replace(gate, idea=_openness(trace))
        branches.append(gate.showing([network.gates], words, trace.state("gate"), window(len(network.gates))))
    if network.grus:
        whole_text = wiring.in_order(len(words), both_ways=True)
        branches.append(BIGRU.showing([network.grus], words, trace.state("bigru"), whole_text))
    pooling = ANY_POOLING if "pool" in network.changes.ideas else POOLING
    found += [branches, [pooling.showing([], ["p"], trace.state("mean"))]]
    if trace.output.heads_NA is not None:
        heads = HEADS_AND_MEAN if network.options.add_mean else HEADS
        attention = wiring.attending(trace.output.heads_NA.numpy(), tuple(branch.name for branch in branches))
        found.append([heads.showing([network.attention], ["v"], trace.state("document"), attention)])
    return [*found, [trace.prediction(network.output)]]


def _openness(trace: ForwardPass) -> Idea:
    """How far the last gate is open at a token: the size of what passes, over the size of the signal."""
    signal, gate = trace.last("gate_input").chunk(2, dim=1)
    if "gate" in trace.network.changes.ideas:
        return _gain(trace, _size_ratio(trace.last("gate"), signal))
    activation = trace.network.options.activation
    proposed = {"gtru": signal.relu(), "gtu": signal.tanh()}.get(activation, signal)
    open_N = _size_ratio(apply_gate(signal, gate, activation), proposed)
    most = int(open_N.argmax())
    least = int(open_N.argmin())
    return Idea(
        Message("How far the gate is open"),
        Message(
            "The gate is most open at “{first}” ({most:.0%}), and least open at “{second}” ({least:.0%}).",
            first=trace.words[most],
            most=open_N[most],
            second=trace.words[least],
            least=open_N[least],
        ),
        lambda token: Message(
            "At “{word}”, the gate lets {share:.0%} of the signal pass.", word=trace.words[token], share=open_N[token]
        ),
        open_N,
        form=".0%",
    )


def _size_ratio(passed_ND: Tensor, signal_ND: Tensor) -> np.ndarray:
    return (passed_ND.abs().sum(1) / signal_ND.abs().sum(1).clamp(min=1e-12)).numpy()


def _gain(trace: ForwardPass, gain_N: np.ndarray) -> Idea:
    """A user's gate may amplify the signal, so what passes is not a share of it."""
    most = int(gain_N.argmax())
    least = int(gain_N.argmin())
    return Idea(
        Message("Gate output ÷ signal"),
        Message(
            "The gate passes most at “{first}” (× {most:.2f}), and least at “{second}” (× {least:.2f}).",
            first=trace.words[most],
            most=gain_N[most],
            second=trace.words[least],
            least=gain_N[least],
        ),
        lambda token: Message(
            "At “{word}”, the gate's output is {gain:.2f} times as large as its signal.",
            word=trace.words[token],
            gain=gain_N[token],
        ),
        gain_N,
        full=max(1.0, float(gain_N.max())),
    )


def gate_parts(trace: ForwardPass) -> dict[str, np.ndarray]:
    """The two halves of the last gate, and what each kind of gate would make of those same halves."""
    if trace.network.options.activation == "relu":
        return {}
    signal, gate = trace.last("gate_input").chunk(2, dim=1)
    if "gate" in trace.network.changes.ideas:
        parts = {"signal": signal, "gate": gate, "self.gate(signal, gate)": trace.last("gate")}
    else:
        parts = {"relu(X*W + b)": signal.relu(), "tanh(X*V + c)": gate.tanh()}
        parts |= {name.upper(): apply_gate(signal, gate, name) for name in ("gtru", "glu", "gtu")}
    return {name: values.numpy() for name, values in parts.items()}
