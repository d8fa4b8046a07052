"""What the library raises, and warns of, when the cause lies in the user's input."""

from textcls_core.system.messages import Message

OUT_OF_MEMORY = Message(
    "The computer ran out of memory. Lower batch_size, max_length or hidden_size, use fewer texts, or close other "
    "programs."
)


class TextClsError(ValueError):
    """A user's mistake. The message names the cause and the remedy."""


class TextClsWarning(UserWarning):
    """The work goes on, but the user should know something about the input."""


class TextClsNote(TextClsWarning):
    """Worth knowing, and no cause for doubt. The command line shows it as a plain line."""
