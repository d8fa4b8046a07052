"""The sentences that the picture says by itself. It fills in their fields in the browser."""

from textcls_ui.shell.translations import t

_NAMES = ("token", "score", "total", "label", "stage", "row", "rows", "number", "count", "value", "head", "share")
_FIELDS = {name: f"{{{name}}}" for name in _NAMES}


def picture_words() -> dict[str, str]:
    return {
        "hint": t("Point at a row to follow it. Click a heading to open its stage."),
        "keys": t("The picture. Use the arrow keys to move through it, and Enter to open a stage."),
        "play": t("Play"),
        "stop": t("Stop"),
        "save": t("Save as SVG"),
        "unsure": t("Unsure"),
        "bias": t("bias"),
        "theBias": t("The bias"),
        "unknown": t("The model does not know this token."),
        "for": t("for {score}", **_FIELDS),
        "against": t("against {score}", **_FIELDS),
        "logOdds": t("log-odds {score}", **_FIELDS),
        "adds": t("{token} adds {score} to “{label}”. The sum so far is {total}.", **_FIELDS),
        "costs": t("{token} is worth {score} to “{label}”, measured by deleting it.", **_FIELDS),
        "row": t("{stage}: “{row}” has {count} numbers.", **_FIELDS),
        "cell": t("{stage}, “{row}”: number {number} of {count} is {value}.", **_FIELDS),
        "value": t("{stage}, “{row}”: {value}.", **_FIELDS),
        "head": t("Head {head} gives “{row}” {share} of its attention.", **_FIELDS),
        "weight": t("“{row}” gets {share} of the attention.", **_FIELDS),
        "read": t("It read: {rows}", **_FIELDS),
        "readMany": t("It read {count} rows.", **_FIELDS),
        "readMost": t("It took most from {rows}.", **_FIELDS),
    }
