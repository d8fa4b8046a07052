"""What the library raises, and warns of, when the cause lies in the user's input."""

from textcls_core.system.messages import Message

OUT_OF_MEMORY = Message(
    "The computer ran out of memory. Lower batch_size, max_length or hidden_size, use fewer texts, or close other "
    "programs."
)


class TextClsError(ValueError):
    """A user's mistake. The message names the cause and the remedy.

    >>> from textcls_core import TextClassifier
    >>> try:
    ...     TextClassifier("svm", preset="huge").check_settings()
    ... except TextClsError as error:
    ...     print(str(error).split(".")[0])
    There is no preset 'huge'
    """


class TextClsWarning(UserWarning):
    """The work goes on, but the user should know something about the input.

    >>> import warnings
    >>> from textcls_core import load
    >>> with warnings.catch_warnings(record=True, action="always", category=TextClsWarning) as caught:
    ...     _ = load("en-reviews/svm").score([""], ["positive"])
    >>> caught[0].category.__name__
    'TextClsWarning'
    """


class TextClsNote(TextClsWarning):
    """Worth knowing, and no cause for doubt. The command line shows it as a plain line."""
