"""The signals that the personal weighted sum and the ranker combine. A new one takes one line."""

from enum import Enum, auto
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np

from app.signals.query import Signal


class SignalKind(Enum):
    """What ties a signal's tags to the upload. The rules on other people's tags go by it."""

    UPLOADER = auto()
    """The uploader used or follows it."""
    TEXT = auto()
    """The upload's own text holds it."""
    TERMS = auto()
    """It is a term of a vocabulary, which the text is about."""
    LIKENESS = auto()
    """Other people's videos have text or tags like this one's."""
    PICTURES = auto()
    POPULARITY = auto()


class Registered(NamedTuple):
    function: str
    """As "module.function", within this package."""
    kind: SignalKind
    proposes: int
    """How many of its best tags become candidates."""
    weight: float
    """Its weight in the personal sum, until a site's uploads say otherwise."""

    @property
    def signal(self) -> Signal:
        signal: Signal = resolve_name(f"{__package__}.{self.function.replace('.', ':')}")
        return signal


SIGNALS = {
    "history": Registered("history.history", SignalKind.UPLOADER, 50, 0.2),
    "recent": Registered("history.recent", SignalKind.UPLOADER, 60, 0.25),
    "own-text": Registered("similar_text.own_text", SignalKind.UPLOADER, 50, 0.3),
    "own-lookalikes": Registered("pictures.own_lookalikes", SignalKind.UPLOADER, 30, 0.1),
    "patterns": Registered("patterns.patterns", SignalKind.UPLOADER, 25, 0.3),
    "channel": Registered("channel.channel", SignalKind.UPLOADER, 25, 0.3),
    "title": Registered("text.title", SignalKind.TEXT, 50, 0.7),
    "description": Registered("text.description", SignalKind.TEXT, 40, 0.3),
    "passages": Registered("key_phrases.key_phrases", SignalKind.TEXT, 40, 0.4),
    "topics": Registered("topics.topics", SignalKind.TERMS, 15, 0.3),
    "subjects": Registered("subjects.subjects", SignalKind.TERMS, 60, 0.6),
    "learned": Registered("learned.learned", SignalKind.LIKENESS, 50, 0.6),
    "similar-text": Registered("similar_text.similar_text", SignalKind.LIKENESS, 50, 0.4),
    "cooccurrence": Registered("cooccurrence.related", SignalKind.LIKENESS, 15, 0.05),
    "chosen": Registered("cooccurrence.chosen", SignalKind.LIKENESS, 40, 0.5),
    "lookalikes": Registered("pictures.lookalikes", SignalKind.PICTURES, 40, 0.4),
    "seen-tags": Registered("pictures.seen_tags", SignalKind.PICTURES, 30, 0.1),
    "classifiers": Registered("classifiers.recognised", SignalKind.PICTURES, 15, 0.2),
    "seen-companions": Registered("pictures.with_seen", SignalKind.PICTURES, 30, 0.2),
    "vocabulary": Registered("pictures.vocabulary", SignalKind.PICTURES, 30, 0.1),
    "trend": Registered("popularity.trend", SignalKind.POPULARITY, 10, 0.1),
}
DEFAULT_WEIGHTS = np.array([registered.weight for registered in SIGNALS.values()])
KINDS = np.array([registered.kind for registered in SIGNALS.values()])
