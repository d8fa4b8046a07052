"""The labels of the catalogue's corpora, as Messages, so that the app can show them in its own language."""

from textcls_core.data.catalogue import CATALOGUE
from textcls_core.data.multi_label import is_packed, unpack
from textcls_core.system.messages import Message, joined

NO_LABEL = Message("no label")
_LABELS = (
    Message("negative"),
    Message("positive"),
    Message("1 star"),
    Message("2 stars"),
    Message("3 stars"),
    Message("4 stars"),
    Message("5 stars"),
    # thucnews-titles
    Message("education"),
    Message("entertainment"),
    Message("finance"),
    Message("game"),
    Message("politics"),
    Message("realty"),
    Message("science"),
    Message("society"),
    Message("sports"),
    Message("stocks"),
    # emotions
    Message("anger"),
    Message("disgust"),
    Message("fear"),
    Message("joy"),
    Message("neutral"),
    Message("sadness"),
    Message("surprise"),
    # r8
    Message("acq"),
    Message("crude"),
    Message("earn"),
    Message("grain"),
    Message("interest"),
    Message("money-fx"),
    Message("ship"),
    Message("trade"),
    # 20newsgroups
    Message("alt.atheism"),
    Message("comp.graphics"),
    Message("comp.os.ms-windows.misc"),
    Message("comp.sys.ibm.pc.hardware"),
    Message("comp.sys.mac.hardware"),
    Message("comp.windows.x"),
    Message("misc.forsale"),
    Message("rec.autos"),
    Message("rec.motorcycles"),
    Message("rec.sport.baseball"),
    Message("rec.sport.hockey"),
    Message("sci.crypt"),
    Message("sci.electronics"),
    Message("sci.med"),
    Message("sci.space"),
    Message("soc.religion.christian"),
    Message("talk.politics.guns"),
    Message("talk.politics.mideast"),
    Message("talk.politics.misc"),
    Message("talk.religion.misc"),
)
_BY_TEXT = {str(label): label for label in _LABELS}


def label_name(corpus: str | None, label: object) -> str:
    """The labels of a user's own corpus are their words, and stay as they are."""
    if is_packed(label):
        return joined([label_name(corpus, one) for one in unpack(str(label))] or [NO_LABEL], "; ")
    return _BY_TEXT.get(str(label), str(label)) if corpus in CATALOGUE else str(label)
