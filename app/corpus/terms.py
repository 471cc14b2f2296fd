"""The hashed terms under which a video's text is indexed."""

from enum import IntEnum

import numpy as np

from app.arrays import Ints
from app.corpus.video import Video
from app.tags import fold
from app.text import hashes, ngrams, words

LONGEST_PHRASE = 3
"""Words in the longest title phrase that is counted."""
DESCRIPTION_CHARACTERS = 500
"""How much of a description is indexed. The rest is mostly links and credits."""


class Field(IntEnum):
    """Where a word or phrase was found. A term is its hash XOR one of these arbitrary masks."""

    TITLE = 0
    DESCRIPTION = 0x9E3779B9
    TAGS = 0x7F4A7C15
    """A word of any tag."""
    TITLE_AS_TAG = 0x3C6EF372
    """A phrase of the title that is also a whole tag."""
    TITLE_IN_TAGS = 0xDAA66D2B
    """A word of the title that is also in some tag."""
    CONCEPT = 0x78DDE6E4


def description_words(description: str) -> list[str]:
    return list(dict.fromkeys(words(fold(description[:DESCRIPTION_CHARACTERS]))))


def terms_of(video: Video, folded_tags: list[str]) -> Ints:
    title = words(fold(video.title))
    phrases = set(ngrams(title, LONGEST_PHRASE))
    tag_words = set(words(" ".join(folded_tags)))
    fields = {
        Field.TITLE: phrases,
        Field.DESCRIPTION: description_words(video.description),
        Field.TAGS: tag_words,
        Field.TITLE_AS_TAG: phrases.intersection(folded_tags),
        Field.TITLE_IN_TAGS: tag_words.intersection(title),
        Field.CONCEPT: [video.concept] if video.concept else [],
    }
    masks = np.array(list(fields)).repeat([len(found) for found in fields.values()])
    terms: Ints = hashes([text for found in fields.values() for text in found]) ^ masks
    return terms
