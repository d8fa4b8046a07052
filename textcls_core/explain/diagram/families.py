"""The diagram of each family, from its stages and options. No network is built for the built-in ones."""

from dataclasses import replace

from textcls_core.explain.diagram.blocks import TEXT_SO_FAR, WHOLE_TEXT, Block, Diagram
from textcls_core.explain.diagram.layers import diagram_of_layers
from textcls_core.models.base.changes import Changes
from textcls_core.models.base.options import Options, SequenceOptions
from textcls_core.models.base.spec import ModelSpec
from textcls_core.models.base.stages import BIGRU, EMBEDDING, MEAN, OUTPUT
from textcls_core.models.families.cahan import stages as cahan
from textcls_core.models.families.cahan.options import FlatLstmOptions, HierarchicalOptions
from textcls_core.models.families.cgga import stages as cgga
from textcls_core.models.families.cgga.options import GatedOptions
from textcls_core.models.families.classic import stages as classic
from textcls_core.models.families.classic.options import LinearOptions, NeighbourOptions, TermOptions
from textcls_core.models.families.gcn import stages as gcn
from textcls_core.models.families.gcn.options import GraphOptions
from textcls_core.models.families.hub.network import HubOptions
from textcls_core.models.families.pretrained import stages as pretrained
from textcls_core.models.families.pretrained.options import FrozenOptions, TunedOptions
from textcls_core.models.families.prompted.options import PromptedOptions
from textcls_core.models.families.transformer import POSITIONS
from textcls_core.models.families.transformer.network import TransformerOptions
from textcls_core.models.families.wca_dcnn import stages as wca_dcnn
from textcls_core.models.families.wca_dcnn.options import WordCnnOptions
from textcls_core.system.messages import Message

_ENCODER = Block(Message("Pretrained encoder"), "self-attention", layers=3)  # its real depth is in the backbone's files
_PIECES = Block(pretrained.PIECES.title, "table")
_MEAN = Block(MEAN.title, "pooling")


def diagram_of(spec: ModelSpec, options: Options) -> Diagram:
    """A subclass of a paper's model has that paper's options, and so gets its diagram."""
    match options:
        case GatedOptions():
            found = _cgga(options)
        case WordCnnOptions():
            found = _wca_dcnn(options)
        case HierarchicalOptions():
            found = _cahan(options)
        case FlatLstmOptions():
            found = _lstm(options)
        case GraphOptions():
            found = _gcn(options)
        case TransformerOptions():
            found = _transformer(options)
        case FrozenOptions():
            found = _frozen_encoder(options)
        case TunedOptions():
            found = _tuned_encoder(options)
        case HubOptions():
            found = Diagram([[_PIECES], [replace(_ENCODER, title=Message("Pretrained network"))], [_prediction(0)]])
        case PromptedOptions():
            found = Diagram([[_PIECES], [replace(_ENCODER, title=Message("Language model"))], [_prediction(0)]])
        case LinearOptions() | NeighbourOptions():
            found = _classic(options)
        case _:
            found = diagram_of_layers(spec, options)
    if spec.changes:
        found = _as_changed(found, spec.changes)
    hidden = getattr(options, "token_dropout", 0) if "token_dropout" in spec.settable else 0
    text = Block(Message("Text"), "text", dropout=hidden)
    window = found.window and min(found.window, options.max_length)
    return Diagram([[text], *found.columns], window, found.remark)


def _as_changed(diagram: Diagram, changes: Changes) -> Diagram:
    """A block that the user's code computes names that code, and says nothing of the paper's choice."""

    def changed(block: Block) -> Block:
        if not (methods := changes.among(block.methods)):
            return block
        notes = (Message("Changed:"), *methods)
        return replace(block, title=block.general_title or block.title, notes=notes)

    columns = [[changed(block) for block in column] for column in diagram.columns]
    if not changes.others:
        return replace(diagram, columns=columns)
    remark = Message("This is the paper's model. The variation changes: {methods}.", methods=", ".join(changes.others))
    return Diagram(columns, remark=remark)


def _size(count: int) -> str:
    return Message("Size {count}", count=count)


def _kernel(size: object) -> str:
    return Message("Kernel size {size}", size=size)


def _stacked(block: Block, layers: int) -> Block:
    if layers == 1:
        return block
    return replace(block, layers=layers, notes=(*block.notes, Message("{count} layers", count=layers)))


def _heads(count: int) -> str:
    return Message("1 head") if count == 1 else Message("{count} heads", count=count)


def _embedding(options: SequenceOptions, title: str = EMBEDDING.title) -> Block:
    return Block(title, "table", (_size(options.embedding_size),), dropout=options.embedding_dropout)


def _prediction(dropout: float) -> Block:
    return Block(OUTPUT.title, "bars", dropout=dropout)


def _cgga(options: GatedOptions) -> Diagram:
    convolutions, gates, grus = options.depths()
    embedding = _embedding(options)
    if options.bigrams:
        embedding = replace(embedding, notes=(*embedding.notes, Message("With bigrams")))
    columns = [[embedding]]
    convolution = Block(cgga.CONVOLUTION.title, "window", (_kernel(options.kernel_size),), window=options.kernel_size)
    if convolutions:
        columns.append([_stacked(convolution, convolutions)])
    branches = []
    if gates and options.activation == "relu":
        branches.append(_stacked(convolution, gates))
    elif gates:
        title = Message("{name} gate", name=options.activation.upper())
        gate = replace(convolution, title=title, glyph="gate", methods=cgga.GATE.methods, general_title=cgga.GATE.title)
        branches.append(_stacked(gate, gates))
    if grus:
        branches.append(_stacked(Block(BIGRU.title, "recurrent"), grus))
    columns.append(branches)
    if options.attention:
        pooling = replace(_MEAN, methods=cgga.POOLING.methods, general_title=cgga.ANY_POOLING.title)
        columns.append([replace(pooling, notes=(Message("The query"),))])
        columns.append([Block(cgga.HEADS.title, "attention", (_heads(options.heads),), heads=options.heads)])
    else:
        columns.append([_MEAN])
    columns.append([_prediction(options.dropout)])
    if not gates:
        return Diagram(columns, remark=WHOLE_TEXT)
    embedded = 2 if options.bigrams else 1  # a bigram's vector holds the next token too
    window = embedded + (convolutions + gates) * (options.kernel_size - 1)
    return Diagram(columns, window, Message("In the BiGRU it can see the whole text.") if grus else "")


def _wca_dcnn(options: WordCnnOptions) -> Diagram:
    channels = []
    if options.word_channel:
        channels.append(_embedding(options, wca_dcnn.WORD_CHANNEL.title if options.pair_channel else EMBEDDING.title))
    if options.pair_channel:
        channels.append(_embedding(options, wca_dcnn.PAIR_CHANNEL.title))
    if options.weighted:
        betas = 1 / (1 + options.z), options.z / (1 + options.z)
        channels = [replace(one, methods=wca_dcnn.WORD_CHANNEL.methods) for one in channels]
        channels = [replace(one, notes=(f"β = {beta:.2f}",)) for one, beta in zip(channels, betas, strict=True)]
    widths = [max(1, options.kernel_size + step) for step in (-1, 0, 1)]
    notes = Message("Kernel sizes"), ", ".join(map(str, widths))
    filters = Block(wca_dcnn.FILTERS.title, "window", notes, window=widths[-1], methods=wca_dcnn.FILTERS.methods)
    regions = (Message("{count} regions", count=options.regions),) if options.regions > 1 else ()
    columns = [
        channels,
        [_stacked(filters, options.layers)],
        [Block(wca_dcnn.MAX.title, "pooling", regions)],
        [Block(wca_dcnn.DENSE.title, "dense", (_size(options.filters),), dropout=options.dropout)],
        [_prediction(0)],
    ]
    remark = Message("A word's α is counted over the whole text.") if options.pair_channel else ""
    return Diagram(columns, 1 + options.layers * (widths[-1] - 1), remark)


def _cahan(options: HierarchicalOptions) -> Diagram:
    words = Block(cahan.WORD_ATTENTION.title, "attention", (Message("In each sentence"),))
    if options.context != "none":
        note = Message("Context c, gate λ") if options.gate else Message("Context c")
        words = replace(words, notes=(note,), handed_on="c", methods=cahan.overridable(options))
    columns = [
        [_embedding(options)],
        [_stacked(Block(BIGRU.title, "recurrent", (Message("In each sentence"),)), options.layers)],
        [words],
        [Block(cahan.SENTENCE_GRU.title, "recurrent")],
        [Block(cahan.SENTENCE_ATTENTION.title, "attention")],
        [_prediction(options.dropout)],
    ]
    return Diagram(columns, remark=Message("In the first BiGRU, one position can see its own sentence."))


def _lstm(options: FlatLstmOptions) -> Diagram:
    lstm = Block(cahan.LSTM.title, "recurrent", (_size(options.hidden_size),), both_ways=options.both_ways)
    pooling = Block(cahan.ATTENTION.title, "attention") if options.attention else _MEAN
    columns = [[_embedding(options)], [_stacked(lstm, options.layers)], [pooling], [_prediction(options.dropout)]]
    return Diagram(columns, remark=WHOLE_TEXT if options.both_ways else TEXT_SO_FAR)


def _gcn(options: GraphOptions) -> Diagram:
    columns = [
        [Block(gcn.WORDS.title, "table", (_size(options.hidden_size),), dropout=options.embedding_dropout)],
        [Block(gcn.NODE.title, "pooling", ("TF-IDF",), methods=gcn.NODE.methods)],
    ]
    if options.layers:
        hops = Message("1 hop") if options.layers == 1 else Message("{count} hops", count=options.layers)
        notes = hops, Message("Window {size}", size=options.kernel_size)
        columns.append([Block(gcn.HOPS.title, "graph", notes, layers=options.layers, methods=gcn.HOPS.methods)])
    if options.attention:
        columns.append([Block(gcn.NODE_ATTENTION.title, "attention")])
    remark = Message("The text's node can see all its known words, but not where they stand.")
    return Diagram([*columns, [_prediction(options.dropout)]], remark=remark)


def _transformer(options: TransformerOptions) -> Diagram:
    columns = [[_embedding(options)]]
    if options.positions:
        columns.append([Block(POSITIONS.title, "table")])
    attention = Block(Message("Self-attention"), "self-attention", (_heads(options.heads),))
    columns += [[_stacked(attention, options.layers)], [_MEAN], [_prediction(options.dropout)]]
    return Diagram(columns, remark=WHOLE_TEXT)


def _frozen_encoder(options: FrozenOptions) -> Diagram:
    features = [Block(pretrained.CENTRED.title, "table")]
    if options.tfidf:
        features.append(Block(classic.TF_IDF.title, "table", (Message("From the text"),)))
    encoder = replace(_ENCODER, notes=(Message("Frozen"),))
    return Diagram([[_PIECES], [encoder], [_MEAN], features, [_prediction(0)]], remark=WHOLE_TEXT)


def _tuned_encoder(options: TunedOptions) -> Diagram:
    note = Message("LoRA rank {rank}", rank=options.lora_rank) if options.lora_rank else Message("Fine-tuned")
    columns = [[_PIECES], [replace(_ENCODER, notes=(note,))], [_MEAN], [_prediction(options.dropout)]]
    return Diagram(columns, remark=WHOLE_TEXT)


def _classic(options: TermOptions) -> Diagram:
    terms = Block(classic.NGRAMS.title, "window", window=2 if options.bigrams else 1)
    values = classic.PRESENCE if getattr(options, "method", "") == "nb-svm" else classic.TF_IDF
    if isinstance(options, NeighbourOptions):
        last = Block(Message("Nearest neighbours"), "graph", (f"k = {options.neighbours}",))
    else:
        last = Block(classic.WEIGHTS.title, "dense")
    remark = Message("Each term is one or two tokens.") if options.bigrams else Message("Each term is one token.")
    return Diagram([[terms], [Block(values.title, "table")], [last], [_prediction(0)]], remark=remark)
