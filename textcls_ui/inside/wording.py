"""The sentences that the picture says by itself. It fills in their fields in the browser."""

from typing import Any

from textcls_ui.shell.translations import t

_NAMES = ("token", "score", "label", "stage", "row", "rows", "number", "count", "value", "head", "share")
_FIELDS = {name: f"{{{name}}}" for name in _NAMES}


def picture_words() -> dict[str, Any]:
    return {
        "hints": {
            "evidence": t("Point at a dot or a link to follow the evidence. Click a heading to open its stage."),
            "vectors": t("Point at a row to follow it. Click a heading to open its stage."),
        },
        "hintOfFolds": t("This long text is folded by sentence. Point at a line to read it, and click to open it."),
        "switches": {"evidence": t("Show the vectors"), "vectors": t("Show the evidence")},
        "keys": t("The picture. Use the arrow keys to move through it, and Enter to open a stage."),
        "play": t("Play"),
        "stop": t("Stop"),
        "save": t("Save as SVG"),
        "unsure": t("Unsure"),
        "bias": t("bias"),
        "predicted": t("The answer is"),
        "comma": t(", "),
        "theBias": t(
            "The bias adds {score} to “{label}”. It is what no token adds, such as the constants in the layers.",
            **_FIELDS,
        ),
        "unknown": t("The model does not know this token."),
        "ofTokens": t("tokens {score}", **_FIELDS),
        "ofBias": t("bias {score}", **_FIELDS),
        "logOdds": t("log-odds {score}", **_FIELDS),
        "adds": t("{token} adds {score} to “{label}”.", **_FIELDS),
        "costs": t("{token} is worth {score} to “{label}”, measured by deleting it.", **_FIELDS),
        "folded": t("{score}, with “{row}” ({value}) as its strongest token: {token}", **_FIELDS),
        "holds": t("{stage}: the row of {row} holds {score} for “{label}”.", **_FIELDS),
        "textHolds": t("{stage}: this vector holds {score} for “{label}”.", **_FIELDS),
        "moves": t("{stage}: {score} for “{label}” moves from {row} to {token}.", **_FIELDS),
        "stays": t("{stage}: {score} for “{label}” stays in the row of {row}.", **_FIELDS),
        "gathers": t("{stage} takes {score} for “{label}” from {row}.", **_FIELDS),
        "carrier": t("head {head} ({score})", **_FIELDS),
        "carriers": t("It is carried most by {rows}. Click to switch off the heads named here.", **_FIELDS),
        "row": t("{stage}: “{row}” has {count} numbers.", **_FIELDS),
        "cell": t("{stage}, “{row}”: number {number} of {count} is {value}.", **_FIELDS),
        "value": t("{stage}, “{row}”: {value}.", **_FIELDS),
        "head": t("Head {head} gives “{row}” {share} of its attention.", **_FIELDS),
        "weight": t("“{row}” gets {share} of the attention.", **_FIELDS),
        "read": t("It read: {rows}", **_FIELDS),
        "readMany": t("It read {count} rows.", **_FIELDS),
        "readMost": t("It took most from {rows}.", **_FIELDS),
    }
